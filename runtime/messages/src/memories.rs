//! `approval` to `agent`: carry out what a person has approved, such as a memory or a routine.

use ngari_audit::Hash;

use crate::release::Delivery;
use crate::{Frozen, MIB};

ngari_channel::protocol! {
    peer "the agent", limit MIB;
    fn remember(approval: String, digest: Hash, action: Frozen) -> Delivery, within 600;
}
