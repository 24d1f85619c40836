//! What validators say to each other, what they sign for it, and what they write ahead.

use malachite_consensus::{Input, ProposedValue};
use malachite_types::{
    NilOrVal, PolkaCertificate, RoundCertificate, RoundCertificateType, SignedMessage, SignedVote,
    Timeout, Validity, ValueOrigin, VoteType,
};
use ngari_ledger::Ledger;
use ngari_somewhere::{CONSENSUS, Id, Phase, Signature, Transaction, canonical, vote_body};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::context::{Ballot, Height, Offer, Somewhere, number};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Gossip {
    Consensus(Said),
    /// One that waits, for a proposer that the gateway has not reached.
    Transaction(Box<Transaction>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Said {
    Vote(Ballot, Signature),
    Offer(Offer, Signature),
    Polka(Bundle, Id),
    Round(Bundle, RoundCertificateType),
}

/// Votes of one round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bundle {
    height: Height,
    round: u32,
    votes: Vec<(Ballot, Signature)>,
}

/// One input of Malachite's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    Said(Said),
    Judged { offer: Offer, is_valid: bool },
    Timeout(Timeout),
}

impl Ballot {
    /// For a precommit, these are the very bytes that a client verifies.
    pub(crate) fn text(&self, ledger: &Ledger) -> String {
        let phase = if self.kind == VoteType::Precommit { Phase::Commit } else { Phase::Prevote };
        let value = if let NilOrVal::Val(id) = self.value { Some(id) } else { None };
        let place = (self.height.0, self.round.into());
        canonical(&vote_body(ledger.network().id, phase, place, ledger.tip().head, value))
    }
}

impl Offer {
    pub(crate) fn text(&self, ledger: &Ledger) -> String {
        canonical(&json!({
            "version": CONSENSUS, "network": ledger.network().id, "phase": "propose",
            "height": self.height, "view": self.round, "valid_view": self.valid_round,
            "value": self.block.id,
        }))
    }
}

impl Bundle {
    fn signed(self) -> Vec<SignedVote<Somewhere>> {
        self.votes
            .into_iter()
            .map(|(ballot, signature)| SignedMessage::new(ballot, signature))
            .collect()
    }
}

fn pairs(votes: impl Iterator<Item = SignedVote<Somewhere>>) -> Vec<(Ballot, Signature)> {
    votes.map(|vote| (vote.message, vote.signature)).collect()
}

impl From<PolkaCertificate<Somewhere>> for Said {
    fn from(it: PolkaCertificate<Somewhere>) -> Self {
        let votes = pairs(it.votes(&Somewhere));
        Self::Polka(Bundle { height: it.height, round: number(it.round), votes }, it.value_id)
    }
}

impl From<RoundCertificate<Somewhere>> for Said {
    fn from(it: RoundCertificate<Somewhere>) -> Self {
        let votes = pairs(it.votes(&Somewhere));
        Self::Round(Bundle { height: it.height, round: number(it.round), votes }, it.cert_type)
    }
}

impl Said {
    pub(crate) fn height(&self) -> Height {
        match self {
            Self::Vote(Ballot { height, .. }, _)
            | Self::Offer(Offer { height, .. }, _)
            | Self::Polka(Bundle { height, .. }, _)
            | Self::Round(Bundle { height, .. }, _) => *height,
        }
    }
}

impl Entry {
    /// Nothing, for an input that Malachite never writes ahead.
    pub(crate) fn of(input: Input<Somewhere>) -> Option<Self> {
        Some(match input {
            Input::Vote(vote) => Self::Said(Said::Vote(vote.message, vote.signature)),
            Input::Proposal(offer) => Self::Said(Said::Offer(offer.message, offer.signature)),
            Input::PolkaCertificate(polka) => Self::Said(polka.into()),
            Input::TimeoutElapsed(timeout) => Self::Timeout(timeout),
            Input::ProposedValue(it, _) => {
                let (round, valid_round) = (number(it.round), it.valid_round.as_u32());
                let offer = Offer {
                    height: it.height,
                    round,
                    valid_round,
                    block: it.value,
                    by: it.proposer,
                };
                Self::Judged { offer, is_valid: it.validity.is_valid() }
            }
            _ => return None,
        })
    }

    pub(crate) fn input(self) -> Input<Somewhere> {
        match self {
            Self::Said(Said::Vote(ballot, signature)) => {
                Input::Vote(SignedMessage::new(ballot, signature))
            }
            Self::Said(Said::Offer(offer, signature)) => {
                Input::Proposal(SignedMessage::new(offer, signature))
            }
            Self::Said(Said::Polka(it, id)) => Input::PolkaCertificate(PolkaCertificate::new(
                it.height,
                it.round.into(),
                id,
                it.signed(),
            )),
            Self::Said(Said::Round(it, kind)) => Input::RoundCertificate(
                RoundCertificate::new_from_votes(it.height, it.round.into(), kind, it.signed()),
            ),
            Self::Timeout(timeout) => Input::TimeoutElapsed(timeout),
            Self::Judged { offer, is_valid } => {
                let value = ProposedValue {
                    height: offer.height,
                    round: offer.round.into(),
                    valid_round: offer.valid_round.into(),
                    proposer: offer.by,
                    value: offer.block,
                    validity: Validity::from_bool(is_valid),
                };
                Input::ProposedValue(value, ValueOrigin::Consensus)
            }
        }
    }
}
