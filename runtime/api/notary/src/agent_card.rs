//! `a2a` to the notary: the agent card. The caller chooses only the origin that it names.

use ngari_channel::KIB;

ngari_channel::protocol! {
    peer "the notary", limit 256 * KIB;
    fn card(origin: String) -> serde_json::Value, within 30;
}
