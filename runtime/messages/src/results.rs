//! `agent` to supervisor: log and sign how a delegated task has ended.

use ngari_audit::PublicKey;
use ngari_wire::result::{Claim, Signed};

use crate::MIB;

ngari_channel::protocol! {
    peer "the supervisor", limit MIB;
    /// The steps are taken from the log, and not from the caller.
    fn sign(claim: Claim) -> Signed, within 600;
    /// The key that signs now.
    fn public_key() -> PublicKey, within 30;
}
