//! What a validator can be asked. Each answer is a `Result` whose error is a `Refusal`.

use ngari_somewhere::{Checkpoint, Envelope, Signed, Transaction};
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
    /// Answered with a `Vote`.
    Endorse {
        request: Signed<Envelope>,
        checkpoint: Box<Checkpoint>,
        /// Validators may hold different votes for one handover, so they sign the list that is shown.
        membership: Vec<ngari_somewhere::Certificate>,
    },
}
