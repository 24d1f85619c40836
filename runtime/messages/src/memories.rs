//! `approval` to `agent`: keep a memory, an endorsement or a routine that a person has approved.

use ngari_audit::Hash;

use crate::release::Delivery;
use crate::{Frozen, MIB};

ngari_channel::protocol! {
    peer "the agent", limit MIB;
    fn remember(approval: String, digest: Hash, action: Frozen) -> Delivery, within 60;
}
