//! `inference` to `courier`: how far the model's download is.
//!
//! The call carries nothing, so a model has no way to put bytes on the network.

use ngari_channel::KIB;
use ngari_service::control::Condition;

ngari_channel::protocol! {
    peer "the courier", limit 16 * KIB;
    fn progress() -> Condition, within 10;
}
