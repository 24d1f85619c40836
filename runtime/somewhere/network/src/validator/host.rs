//! Does what Malachite asks for: signs, verifies, writes ahead, and notes what is to be sent.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use malachite_consensus::{
    ConsensusMsg, Effect, LivenessMsg, Resumable, Resume, SignedConsensusMsg,
};
use malachite_types::{
    CertificateError, CommitCertificate, LinearTimeouts, NilOrVal, Round, RoundCertificateType,
    SignedMessage, SignedVote, Timeout, TimeoutKind, VoteType,
};
use ngari_error::Fault;
use ngari_somewhere::{QUORUM, Secret};

use super::chain::Chain;
use super::context::{Ballot, Somewhere};
use super::journal::Journal;
use super::messages::{Entry, Gossip, Said};
use crate::errors::ValidatorError;

const TIMEOUTS: LinearTimeouts = LinearTimeouts {
    propose: Duration::from_millis(1000),
    propose_delta: Duration::from_millis(500),
    prevote: Duration::from_millis(200),
    prevote_delta: Duration::from_millis(200),
    precommit: Duration::from_millis(50),
    precommit_delta: Duration::from_millis(200),
    rebroadcast: Duration::from_millis(1000),
    max_timeout: Duration::from_secs(10),
};
/// So many cannot all be lying.
const ONE_HONEST: usize = 2;

pub(super) struct Host {
    pub(super) secret: Secret,
    pub(super) chain: Chain,
    pub(super) journal: Journal,
    /// What is being read back from the journal, and so needs no writing.
    pub(super) replayed: Vec<Entry>,
    pub(super) timers: HashMap<Timeout, Instant>,
    /// The wait for a proposal starts only once a transaction waits, so an idle network is silent.
    pub(super) unstarted: Option<(Timeout, Duration)>,
    /// The round in which this validator has yet to propose.
    pub(super) turn: Option<Round>,
    pub(super) decided: Option<CommitCertificate<Somewhere>>,
    pub(super) outbox: Vec<Gossip>,
}

impl Host {
    pub(super) fn new(secret: Secret, chain: Chain, journal: Journal) -> Self {
        let (replayed, timers, outbox) = Default::default();
        Self {
            secret,
            chain,
            journal,
            replayed,
            timers,
            unstarted: None,
            turn: None,
            decided: None,
            outbox,
        }
    }

    fn say(&mut self, said: impl Into<Said>) {
        self.outbox.push(Gossip::Consensus(said.into()));
    }

    #[expect(clippy::result_large_err, reason = "it is the type that Malachite takes")]
    fn verify(
        &self,
        votes: impl Iterator<Item = SignedVote<Somewhere>>,
        needed: usize,
    ) -> Result<(), CertificateError<Somewhere>> {
        let (ledger, mut voters) = (&self.chain.ledger, BTreeSet::new());
        for SignedMessage { message: ballot, signature } in votes {
            if !ledger.committee().validators.contains(&ballot.by.0) {
                return Err(CertificateError::UnknownValidator(ballot.by));
            } else if !voters.insert(ballot.by) {
                return Err(CertificateError::DuplicateVote(ballot.by));
            } else if !ballot.by.0.signed(ballot.text(ledger), &signature) {
                return Err(CertificateError::VerificationError(None));
            }
        }
        let (signed, expected) = (voters.len() as u64, needed as u64);
        let too_few = CertificateError::NotEnoughVotingPower { signed, total: 4, expected };
        (signed >= expected).then_some(()).ok_or(too_few)
    }

    /// After a failure, the validator must stop.
    pub(super) fn perform(
        &mut self,
        effect: Effect<Somewhere>,
    ) -> Result<Resume<Somewhere>, Fault> {
        let ledger = &self.chain.ledger;
        match effect {
            Effect::SignVote(ballot, resume) => {
                let signature = self.secret.sign_text(&ballot.text(ledger));
                return Ok(resume.resume_with(SignedMessage::new(ballot, signature)));
            }
            Effect::SignProposal(offer, resume) => {
                let signature = self.secret.sign_text(&offer.text(ledger));
                return Ok(resume.resume_with(SignedMessage::new(offer, signature)));
            }
            Effect::VerifySignature(signed, key, resume) => {
                let text = match &signed.message {
                    ConsensusMsg::Vote(ballot) => ballot.text(ledger),
                    ConsensusMsg::Proposal(offer) => offer.text(ledger),
                };
                return Ok(resume.resume_with(key.signed(text, &signed.signature)));
            }
            Effect::VerifyCommitCertificate(it, _, _, resume) => {
                let ballot = |by| {
                    Ballot::new(
                        VoteType::Precommit,
                        it.height,
                        it.round,
                        NilOrVal::Val(it.value_id),
                        by,
                    )
                };
                let signatures = it.commit_signatures.iter();
                let votes =
                    signatures.map(|one| SignedMessage::new(ballot(one.address), one.signature));
                return Ok(resume.resume_with(self.verify(votes, QUORUM)));
            }
            Effect::VerifyPolkaCertificate(it, _, _, resume) => {
                return Ok(resume.resume_with(self.verify(it.votes(&Somewhere), QUORUM)));
            }
            Effect::VerifyRoundCertificate(it, _, _, resume) => {
                let prevote = it.votes(&Somewhere).find(|vote| vote.kind == VoteType::Prevote);
                return Ok(resume.resume_with(match (&it.cert_type, prevote) {
                    (RoundCertificateType::Skip, _) => {
                        self.verify(it.votes(&Somewhere), ONE_HONEST)
                    }
                    (_, None) => self.verify(it.votes(&Somewhere), QUORUM),
                    (_, Some(vote)) => Err(CertificateError::InvalidVoteType(vote.by)),
                }));
            }

            Effect::WalAppend(height, input, _) => {
                let entry = Entry::of(input).ok_or_else(|| unexpected("an input"))?;
                if !self.replayed.contains(&entry) {
                    self.journal.append(height, &entry)?;
                }
            }
            Effect::PublishConsensusMsg(SignedConsensusMsg::Proposal(offer), _) => {
                self.say(Said::Offer(offer.message, offer.signature));
            }
            Effect::PublishConsensusMsg(SignedConsensusMsg::Vote(vote), _)
            | Effect::PublishLivenessMsg(LivenessMsg::Vote(vote), _)
            | Effect::RepublishVote(vote, _) => self.say(Said::Vote(vote.message, vote.signature)),
            Effect::PublishLivenessMsg(LivenessMsg::PolkaCertificate(it), _) => self.say(it),
            Effect::PublishLivenessMsg(LivenessMsg::SkipRoundCertificate(it), _)
            | Effect::RepublishRoundCertificate(it, _) => self.say(it),

            Effect::CancelAllTimeouts(_) => {
                (self.timers, self.unstarted, self.turn) = Default::default()
            }
            Effect::CancelTimeout(timeout, _) => {
                self.timers.remove(&timeout);
                if timeout.kind == TimeoutKind::Propose {
                    (self.unstarted, self.turn) = (None, None);
                }
            }
            Effect::ScheduleTimeout(timeout, _) => {
                match (timeout.kind, TIMEOUTS.duration_for(timeout)) {
                    (TimeoutKind::Propose, wait) => self.unstarted = Some((timeout, wait)),
                    (_, wait) => _ = self.timers.insert(timeout, Instant::now() + wait),
                }
            }
            Effect::GetValue(_, round, ..) => self.turn = Some(round),
            Effect::Decide(certificate, ..) => self.decided = Some(certificate),
            Effect::Finalize(.., evidence, _) if !evidence.is_empty() => {
                tracing::warn!(
                    "a validator has signed twice at height {}",
                    ledger.tip().height + 1
                );
            }
            // An offer carries its whole block.
            Effect::Finalize(..) | Effect::StartRound(..) | Effect::RestreamProposal(..) => {}
            _ => return Err(unexpected("an effect")),
        }
        Ok(Resume::Continue)
    }
}

pub(super) fn unexpected(what: impl std::fmt::Display) -> Fault {
    ValidatorError::UnexpectedOutput { what: what.to_string() }.into()
}
