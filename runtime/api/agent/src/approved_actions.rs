//! `approval` to `agent`: carry out what a person has approved, such as a memory or a routine,
//! and say which approvals a revocation has overtaken.

use jiff::Timestamp;
use ngari_approvals::{Delivery, Frozen, Origin};
use ngari_audit::Hash;
use ngari_channel::MIB;
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the agent", limit MIB;
    fn carry_out(approval: String, digest: Hash, action: Frozen) -> Delivery, within 600;
    /// The ids of those that must become void.
    fn revoked(waiting: Vec<Waiting>) -> Vec<String>, within 60;
}

/// An approval that depends on something that the agent keeps, and can revoke.
#[derive(Debug, Serialize, Deserialize)]
pub struct Waiting {
    pub id: String,
    pub origin: Origin,
    pub created_at: Timestamp,
    /// It would let a grant, a share, a link or a connection begin. Otherwise a grant has asked for it.
    pub gives_access: bool,
}
