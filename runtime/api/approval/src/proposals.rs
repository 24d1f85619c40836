//! `agent` to `approval`: put an action before a person. Nothing here can approve one.

use std::collections::BTreeMap;

use ngari_approvals::peers::Peer;
use ngari_approvals::{Approval, Origin};
use ngari_calendar::write::CalendarWrite;
use ngari_channel::MIB;
use ngari_rendering::Document;
use serde::{Deserialize, Serialize};

use crate::actions::NewGrant;
use crate::agent_actions::AgentAction;

ngari_channel::protocol! {
    peer "the approval service", limit 16 * MIB;
    /// The same mail in the same turn gives the same approval.
    fn propose_mail(origin: Origin, draft: Draft) -> Approval, within 60;
    fn propose_agent_action(origin: Origin, action: AgentAction) -> Approval, within 60;
    /// Queues a grant for approval. With no `origin` the owner is asking, and the result is `None`
    /// unless `approval.button_only` is on.
    fn propose_grant(origin: Option<Origin>, grant: NewGrant) -> Option<Approval>, within 60;
    fn propose_ledger_action(origin: Origin, ledger_action: ngari_somewhere_api::LedgerAction) -> Approval, within 60;
    fn propose_calendar_write(origin: Origin, write: CalendarWrite) -> Approval, within 60;
    fn pin_state() -> crate::pin::PinState, within 600;
    /// Whether the participant runs.
    fn has_joined() -> bool, within 30;
    /// Returns the peers that are not void.
    fn peers() -> Vec<Peer>, within 30;
    /// Something has been revoked. `approval` asks the agent which approvals that concerns, so the
    /// caller must hold no lock that the answer needs.
    fn void_revoked() -> (), within 60;
    fn look_up(id: String) -> Approval, within 30;
    /// The approvals that wait for a person, the oldest first.
    fn waiting() -> Vec<WaitingApproval>, within 30;
    /// The mail addresses that the owner has set as their own.
    fn own_addresses() -> Vec<String>, within 30;
    /// The ids of the mails to which a reply has left the box.
    fn answered_mail() -> Vec<String>, within 30;
    /// The claim of each mail that waits, after the id of its approval.
    fn waiting_claims() -> Vec<(String, String)>, within 60;
    /// The stored values of the settings that the agent defines, by key.
    fn agent_settings() -> BTreeMap<String, String>, within 30;
}

/// As much of an [`Approval`] as a list of them shows.
#[derive(Debug, Serialize, Deserialize)]
pub struct WaitingApproval {
    pub id: String,
    pub tool: String,
    pub to: String,
    pub subject: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    /// Addresses with commas between them, among which `me` stands for the owner's.
    pub to: String,
    /// The same for those who get a copy.
    pub cc: String,
    pub subject: String,
    pub body: Document,
    /// Further attachments, which the text does not mention.
    pub files: Vec<ngari_rendering::File>,
    pub thread: Option<ngari_mail::Thread>,
    /// Sentences for the owner alone, the gravest first.
    pub warnings: Vec<String>,
    /// Handed back to the agent once the mail is approved, and before it is released.
    pub claim: Option<String>,
}
