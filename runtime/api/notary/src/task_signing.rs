//! `agent` to the notary: log and sign how a delegated task has ended.

use ngari_audit::PublicKey;
use ngari_channel::MIB;
use ngari_formats::result::{Claim, Signed};

ngari_channel::protocol! {
    peer "the notary", limit MIB;
    /// The steps are taken from the log, and not from the caller.
    fn sign(claim: Claim) -> Signed, within 600;
    /// The key that signs now.
    fn public_key() -> PublicKey, within 30;
}
