//! `inference` to `courier`: how far the model's download is.
//!
//! The call carries nothing, so a model has no way to put bytes on the network.

use crate::KIB;
use crate::control::Condition;

ngari_channel::protocol! {
    peer "the courier", limit 16 * KIB;
    fn progress() -> Condition, within 10;
}
