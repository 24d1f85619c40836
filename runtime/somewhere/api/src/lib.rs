//! The node as a participant of a Somewhere network: what leaves it, what it keeps, and who may ask.

mod error;
pub mod market;
pub mod network;
pub mod orders;

use jiff::Timestamp;
use ngari_error::Fault;
use ngari_somewhere::{Key, LARGEST, Receipt};
use serde::{Deserialize, Serialize};

pub use error::SomewhereRequestError;

// All that the node's other parts know of the protocol.
pub use ngari_somewhere::market::Task;
pub use ngari_somewhere::rules::Predicate;
pub use ngari_somewhere::sealed::check_text;
pub use ngari_somewhere::{Id, Instruction, parse};

/// `approval` to the participant: the only channel on which a message or a credit can leave.
pub mod ledger_actions {
    use ngari_audit::Hash;

    use ngari_approvals::Delivery;
    use ngari_approvals::Frozen;
    use ngari_channel::KIB;

    ngari_channel::protocol! {
        peer "the participant", limit 256 * KIB;
        /// A refusal means that nothing was signed.
        fn release(approval: String, digest: Hash, action: Frozen) -> Delivery, within 900;
    }
}

/// `agent` to the participant. No call carries anything of the agent's to the network.
pub mod wallet {
    use super::{Credits, Id, Inbox};
    use crate::market::{PendingWork, WorkOutcome};

    ngari_channel::protocol! {
        peer "the participant", limit 16 * ngari_channel::MIB;
        fn balance() -> Credits, within 600;
        /// Fetches what is new.
        fn inbox() -> Inbox, within 600;
        /// Received messages that are written as handoffs, and have not been taken.
        fn handoffs() -> Vec<(Id, String)>, within 30;
        fn take(message: Id) -> (), within 30;
        /// It waits up to a minute for one. Each comes again until it has been tended.
        fn chores() -> Vec<PendingWork>, within 120;
        fn tend(operation: Id, is_work: bool, tended: WorkOutcome) -> (), within 30;
    }
}

/// `intake` to the participant, for the owner's commands and the console.
pub mod account {
    use ngari_channel::Descriptor;
    use ngari_somewhere::mail::Continuity;
    use ngari_somewhere::portable::Portable;
    use ngari_somewhere::views::Listed;
    use ngari_somewhere::{Instruction, Object};

    use super::{Id, Line, Membership};
    use crate::market::{Compared, Holdings};

    ngari_channel::protocol! {
        peer "the participant", limit 64 * ngari_channel::MIB;
        /// It first asks for the operator's decision, and goes on with joining.
        fn membership() -> Option<Membership>, within 600;
        fn claim() -> Line, within 600;
        /// The latest first. With a peer, only that conversation, fetched anew.
        fn history(peer: Option<Id>) -> Vec<Line>, within 600;
        /// Acknowledges the messages that cannot be decrypted, and says how many.
        fn dismiss() -> usize, within 600;
        /// As three validators have just proved them.
        fn objects(ids: Vec<Id>) -> Vec<Option<Object>>, within 600;
        /// Refuses an order's write if the ledger would now. It signs nothing.
        fn rehearse(instruction: Instruction) -> crate::orders::ShownObjects, within 600;
        fn contracts() -> Vec<Listed>, within 600;
        /// The cheapest first.
        fn quotes(contract: Id) -> Vec<Compared>, within 600;
        fn holdings() -> Holdings, within 600;
        /// Makes an operation's chore come again.
        fn redo(operation: Id) -> (), within 30;
        fn resume() -> Continuity, within 600;
        /// Of the identity, its balance, and these.
        fn snapshot(ids: Vec<Id>) -> Portable, within 600;
        /// A file with no name.
        fn archive() -> Descriptor, within 3600;
    }
}

/// A call of `account`, as a command or the console asks `intake` for it.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "SomewhereCall"))]
#[serde(rename_all = "snake_case")]
pub enum Asked {
    Membership,
    Claim,
    History {
        peer: Option<String>,
    },
    Dismiss,
    Objects(Vec<Id>),
    Rehearse(
        #[cfg_attr(feature = "typescript", ts(type = "object"))] Box<ngari_somewhere::Instruction>,
    ),
    Contracts,
    Quotes(Id),
    Holdings,
    Redo(Id),
    Resume,
    Snapshot(Vec<Id>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LedgerAction {
    Join(Joining),
    Message {
        to: Id,
        text: String,
        /// What the owner is told before they approve it. None of this is sent.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        warnings: Vec<String>,
    },
    Transfer {
        to: Id,
        amount: u64,
    },
    Order(Box<crate::orders::Order>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Joining {
    pub origin: String,
    /// With none, the first genesis that the origin gives is pinned.
    pub genesis: Option<Id>,
    /// What the operator is told.
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Membership {
    pub state: AdmissionState,
    pub origin: String,
    pub public_key: Key,
    pub genesis: Option<Id>,
    pub identity: Option<Id>,
    /// The operator's. It is outside text.
    pub note: String,
    /// Why joining does not go on just now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hindrance: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum AdmissionState {
    Pending,
    Rejected,
    /// Not yet registered, or with no encryption key published.
    Approved,
    Joined,
}

/// As three validators have just proved it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Credits {
    pub identity: Id,
    pub amount: u64,
    pub has_claimed: bool,
    pub height: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Inbox {
    /// The latest first.
    pub messages: Vec<Line>,
    /// Why there may be newer ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hindrance: Option<Fault>,
}

/// One write or message.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "HistoryLine"))]
pub struct Line {
    /// Of the transaction or the message.
    pub id: Id,
    /// When it was signed here, or for another's message, when it was accepted.
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub at: Timestamp,
    pub kind: Kind,
    pub state: Settlement,
    pub peer: Option<Id>,
    pub amount: Option<u64>,
    pub text: Option<String>,
    /// Why it has failed, is unsettled, or cannot be decrypted.
    pub cause: Option<String>,
    pub approval_id: Option<String>,
    #[cfg_attr(feature = "typescript", ts(type = "unknown"))]
    pub receipt: Option<Receipt>,
    /// The program, resource, grant or operation that it makes or changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<Id>,
    /// A quote, a worker's certificate, or the consent to a link.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(type = "unknown"))]
    pub signed: Option<serde_json::Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "HistoryKind"))]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Register,
    Claim,
    Transfer,
    Sent,
    Received,
    /// Another's transfer to this node.
    Income,
    /// Its text says to do what, as does the next one's.
    Order,
    /// Another's write to a grant or an operation of this node's.
    Notice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Settlement {
    /// Its bytes are sent again until the outcome is known.
    Unsettled,
    Done,
    Failed,
    /// Its sequence number is used, and no receipt shows by what.
    Unknown,
}

impl Kind {
    /// In the audit log.
    pub fn tool(self) -> &'static str {
        match self {
            Self::Register => "somewhere_register",
            Self::Claim => "somewhere_claim",
            Self::Transfer => "somewhere_transfer",
            Self::Sent => "somewhere_send",
            Self::Received => "somewhere_inbox",
            Self::Income | Self::Order | Self::Notice => "somewhere_history",
        }
    }
}

impl Settlement {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Unsettled => "unsettled",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
        }
    }
}

pub fn not_joined() -> Fault {
    SomewhereRequestError::NotJoined.into()
}

/// As a person types or pastes it.
pub fn identity(typed: &str) -> Result<Id, Fault> {
    typed.trim().to_lowercase().parse().map_err(|_| SomewhereRequestError::NotAnIdentity.into())
}

/// Accepts no separators, since 1.000 and 1,000 each have two meanings.
pub fn amount(typed: &str) -> Result<u64, Fault> {
    let amount = typed.trim().parse().ok().filter(|it| (1..=LARGEST).contains(it));
    amount.ok_or_else(|| SomewhereRequestError::NotAnAmount.into())
}

pub fn credits(amount: u64) -> String {
    format!("{amount} test credit{}", if amount == 1 { "" } else { "s" })
}
