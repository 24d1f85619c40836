//! A Somewhere network's processes, and the operator's channel to its gateway.

use ngari_channel::MIB;
use ngari_error::{Fault, OrFault};
use ngari_somewhere::admission::{Applicant, Status};
use ngari_somewhere::{Committee, Handover, Id, Identity, Key, Object, Proposal, Receipt};
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the gateway", limit 64 * MIB;
    /// The oldest first.
    fn requests() -> Vec<Admission>, within 30;
    fn decide(key: Key, status: Status, note: String) -> Admission, within 30;
    /// Gives the link with which one person can enrol a passkey.
    fn invite(name: String) -> String, within 30;
    /// This and the next two are what two validators say alike. A page that is empty is the last.
    fn identities(after: Option<Id>) -> Vec<(Id, Identity)>, within 60;
    /// The latest first.
    fn heights(before: u64) -> Vec<Proposal>, within 60;
    fn object(id: Id) -> Option<Object>, within 60;
    /// The network's id, and its committee as a quorum has just proved it.
    fn committee() -> (Id, Committee), within 60;
    fn hand_over(handover: Handover) -> Receipt, within 60;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Admission {
    pub public_key: Key,
    /// Outside text.
    #[serde(flatten)]
    pub applicant: Applicant,
    pub payload_base64: String,
    pub status: Status,
    pub note: String,
    /// In Unix seconds, as are all of a network's times.
    pub asked_at: u64,
}

pub fn now() -> u64 {
    jiff::Timestamp::now().as_second().try_into().unwrap_or_default()
}

pub fn random_id() -> Result<Id, Fault> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).cannot("draw random bytes").map(|()| Id(bytes))
}
