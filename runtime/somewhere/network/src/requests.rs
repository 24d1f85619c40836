//! What a validator can be asked. Each answer is a `Result` whose error is a `Refusal`.

use ngari_somewhere::{Checkpoint, Envelope, Id, Signed, Transaction};
use serde::{Deserialize, Serialize};

use crate::validator::Gossip;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Request {
    Gossip(Vec<Gossip>),
    /// Answered with some certificates, from that height on.
    Heights {
        from: u64,
    },
    /// `floor` is the highest height that the gateway has seen. A validator first waits to reach it.
    Query {
        floor: u64,
        query: Box<Query>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Query {
    /// This and the next are answered with a `Receipt`.
    Submit(Transaction),
    Receipt(Signed<Envelope>),
    /// Answered with `Evidence` that has one vote.
    Prove(Signed<Envelope>),
    /// Answered with `Receipts`.
    Inbox(Signed<Envelope>),
    Hint(Hint),
    /// Answered with a `Vote`.
    Endorse {
        request: Signed<Envelope>,
        checkpoint: Box<Checkpoint>,
        /// Validators may hold different votes for one handover, so they sign the list that is shown.
        membership: Vec<ngari_somewhere::Certificate>,
    },
}

/// Answered with no proof, so it counts only when two validators say the same.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hint {
    Object(Id),
    Contracts {
        after: Option<Id>,
    },
    Suppliers {
        contract: Id,
        after: Option<Id>,
    },
    Identities {
        after: Option<Id>,
    },
    /// Proposals, the latest first.
    Heights {
        before: u64,
    },
}
