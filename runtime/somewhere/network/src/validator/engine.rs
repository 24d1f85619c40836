//! Drives Malachite from height to height. It decides nothing itself, and waits for nothing.

use std::collections::{BTreeMap, VecDeque};
use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use malachite_consensus::{
    Error, Input, LocallyProposedValue, Params, State, ValuePayload, process,
};
use malachite_types::{CommitCertificate, Signature, TimeoutKind};
use ngari_error::Fault;
use ngari_ledger::{Checked, Ledger, Step};
use ngari_somewhere::{Certificate, Code, Id, Key, Refusal, SKEW, Vote};
use ngari_somewhere_api::network::now;

use super::chain::Chain;
use super::context::{Block, Height, Member, Members, Offer, Somewhere, number};
use super::host::{Host, unexpected};
use super::journal::Journal;
use super::messages::{Entry, Gossip, Said};
use crate::Folder;
use crate::errors::ValidatorError;

const MOST_WAITING: usize = 1024;
/// Of one peer's messages for heights that have not begun here.
const MOST_EARLY: usize = 64;
/// In one round. A second shows that its proposer lies.
const MOST_OFFERS: usize = 2;
/// The wait for a proposer that cannot be reached.
const BRIEFLY: Duration = Duration::from_millis(10);

pub(super) struct Engine {
    state: State<Somewhere>,
    pub(super) host: Host,
    /// Whether Malachite runs the next height. Else this validator only follows.
    is_running: bool,
    waiting: VecDeque<Checked>,
    early: BTreeMap<Key, VecDeque<Said>>,
    /// Whether each block of this height is valid, by the round in which it was offered.
    judged: BTreeMap<(u32, Id), bool>,
    /// The last block that was executed, which is nearly always the one that is decided.
    executed: Option<Step>,
}

impl Engine {
    pub(super) fn open(folder: &Folder) -> Result<Self, Fault> {
        let (secret, chain) = (folder.secret()?, Chain::open(folder)?);
        let params = Params {
            address: Member(secret.key()),
            threshold_params: Default::default(),
            value_payload: ValuePayload::ProposalAndParts,
            enabled: true,
        };
        // Its own queue for later heights is not used: a block can be judged only at its height.
        let state = State::new(Somewhere, Height(0), chain.ledger.committee().into(), params, 1, 1);
        let host = Host::new(secret, chain, Journal::open(&folder.0.join("consensus.wal"))?);
        let (waiting, early, judged) = Default::default();
        let mut engine =
            Self { state, host, is_running: false, waiting, early, judged, executed: None };
        engine.begin_height().map(|()| engine)
    }

    pub(super) fn ledger(&self) -> &Ledger {
        &self.host.chain.ledger
    }

    fn next_height(&self) -> Height {
        Height(self.ledger().tip().height + 1)
    }

    fn time(&self) -> u64 {
        now().max(self.ledger().tip().at)
    }

    fn feed(&mut self, input: Input<Somewhere>) -> Result<(), Fault> {
        let outcome: Result<(), Error<Somewhere>> = process!(
            input: input,
            state: &mut self.state,
            metrics: &(),
            with: effect => Ok::<_, Infallible>(self.host.perform(effect)?)
        );
        match outcome {
            Err(error @ Error::ReplayDivergence(..)) => Err(unexpected(error)),
            other => {
                other.unwrap_or_else(|error| tracing::warn!("{error}"));
                Ok(())
            }
        }
    }

    fn begin_height(&mut self) -> Result<(), Fault> {
        let (height, members) = (self.next_height(), self.ledger().committee().into());
        let entries = self.host.journal.turn_to(height)?;
        self.judged.clear();
        (self.is_running, self.host.decided) = (entries.is_some(), None);
        let Some(entries) = entries else { return Ok(()) };
        self.feed(Input::StartHeight(height, members, false, None, Default::default()))?;

        let inputs = Vec::from_iter(entries.iter().cloned().map(Entry::input));
        self.state.index_wal_entries(&inputs);
        self.host.replayed = entries;
        inputs.into_iter().try_for_each(|input| self.feed(input))?;
        self.state.reset_entries_index();
        for entry in std::mem::take(&mut self.host.replayed) {
            if let Entry::Judged { offer, is_valid } = entry {
                self.judged.insert((offer.round, offer.block.id), is_valid);
                self.hear_of(offer.block.proposal.transaction.clone());
            }
        }
        for (from, early) in std::mem::take(&mut self.early) {
            early.into_iter().try_for_each(|said| self.hear(from, Gossip::Consensus(said)))?;
        }
        Ok(())
    }

    pub(super) fn is_waiting(&self, txid: Id) -> bool {
        self.waiting.iter().any(|it| it.id == txid)
    }

    pub(super) fn offer(&mut self, checked: &Checked) -> Result<(), Refusal> {
        if !self.is_waiting(checked.id) {
            self.ledger().admits(checked, self.time())?;
            Code::Unavailable.unless(self.waiting.len() < MOST_WAITING, "too many writes wait")?;
            self.waiting.push_back(checked.clone());
        }
        Ok(())
    }

    pub(super) fn forget_if_stale(&mut self, checked: &Checked) {
        if self.is_waiting(checked.id) && self.ledger().admits(checked, self.time()).is_err() {
            self.waiting.retain(|it| it.id != checked.id);
        }
    }

    fn hear_of(&mut self, transaction: ngari_somewhere::Transaction) {
        if !self.is_waiting(transaction.id())
            && let Ok(checked) = Checked::new(self.ledger().network(), transaction)
        {
            let _ = self.offer(&checked);
        }
    }

    pub(super) fn hear(&mut self, from: Key, gossip: Gossip) -> Result<(), Fault> {
        let said = match gossip {
            Gossip::Transaction(transaction) => {
                self.hear_of(*transaction);
                return Ok(());
            }
            Gossip::Consensus(said) => said,
        };
        if said.height() > self.next_height() {
            let early = self.early.entry(from).or_default();
            early.drain(..(early.len() + 1).saturating_sub(MOST_EARLY));
            early.push_back(said);
        } else if said.height() == self.next_height()
            && self.is_running
            && self.host.decided.is_none()
        {
            match said {
                Said::Offer(offer, signature) => self.judge(offer, signature)?,
                other => self.feed(Entry::Said(other).input())?,
            }
        }
        Ok(())
    }

    fn judge(&mut self, offer: Offer, signature: Signature<Somewhere>) -> Result<(), Fault> {
        let reach = number(self.state.round())
            .saturating_add(malachite_consensus::MAX_FUTURE_ROUND_LOOKAHEAD);
        let is_its_turn = *Members::from(self.ledger().committee())
            .proposer(offer.height, offer.round)
            == offer.by;
        if offer.round > reach
            || !is_its_turn
            || !offer.by.0.signed(offer.text(self.ledger()), &signature)
        {
            return Ok(());
        }
        let (round, id) = (offer.round, offer.block.id);
        if !self.judged.contains_key(&(round, id)) {
            if self.judged.keys().filter(|it| it.0 == round).count() >= MOST_OFFERS {
                return Ok(());
            }
            let is_valid = self.is_valid(&offer);
            self.judged.insert((round, id), is_valid);
            self.feed(Entry::Judged { offer: offer.clone(), is_valid }.input())?;
        }
        self.feed(Entry::Said(Said::Offer(offer, signature)).input())
    }

    fn is_valid(&mut self, Offer { block, round, valid_round, by, .. }: &Offer) -> bool {
        // A block that is offered again keeps its time, however long the network has stood still.
        // The proposer's word that it was once timely does not count.
        let polka = self.state.polka_certificate(valid_round.unwrap_or(*round).into(), &block.id);
        let was_timely =
            polka.is_some() || self.judged.iter().any(|(it, valid)| *valid && it.1 == block.id);
        let outcome = match was_timely || block.proposal.at.abs_diff(now()) <= SKEW {
            true => self.ledger().follow(&block.proposal),
            false => Err(Code::InvalidRequest.because("its time is over 30 seconds off")),
        };
        let refused = |it: &Refusal| {
            tracing::warn!("the offer of {by} does not follow from the ledger: {it}")
        };
        self.executed = outcome.inspect_err(refused).ok();
        if self.executed.is_some() {
            self.hear_of(block.proposal.transaction.clone());
        }
        self.executed.is_some()
    }

    /// A height that the others have decided. False if it is not the next, or does not verify.
    pub(super) fn catch_up(&mut self, certificate: Certificate) -> Result<bool, Fault> {
        let ledger = self.ledger();
        if certificate.proposal.height != self.next_height().0
            || certificate.verify(ledger.network(), &ledger.committee()).is_err()
        {
            return Ok(false);
        }
        self.commit(certificate).map(|()| true)
    }

    fn commit(&mut self, certificate: Certificate) -> Result<(), Fault> {
        let executed = self.executed.take().filter(|step| step.proposal == certificate.proposal);
        let step = executed.map_or_else(|| self.ledger().follow(&certificate.proposal), Ok);
        let step =
            step.map_err(|refusal| ValidatorError::Diverged { cause: refusal.to_string() })?;
        self.host.chain.commit(step, certificate)?;
        self.waiting.retain(|it| self.host.chain.ledger.is_current(it));
        self.begin_height()
    }

    fn certified(&self, decided: CommitCertificate<Somewhere>) -> Result<Certificate, Fault> {
        let (_, block) = self.state.decided_value().ok_or_else(|| unexpected("no block"))?;
        let votes = decided.commit_signatures.iter();
        Ok(Certificate {
            proposal: Arc::unwrap_or_clone(block.proposal),
            view: number(decided.round).into(),
            votes: votes
                .map(|it| Vote { validator: it.address.0, signature: it.signature })
                .collect(),
        })
    }

    /// The oldest that can be executed. Those before it are dropped.
    fn next_block(&mut self) -> Option<Block> {
        loop {
            if let Ok(step) = self.ledger().execute(self.waiting.front()?, self.time()) {
                let block = Block { id: step.tip.head, proposal: step.proposal.clone().into() };
                self.executed = Some(step);
                return Some(block);
            }
            self.waiting.pop_front();
        }
    }

    /// Does all that is due, and gives what is then to be sent.
    pub(super) fn advance(
        &mut self,
        is_silent: impl Fn(Key) -> bool,
    ) -> Result<Vec<Gossip>, Fault> {
        let mut to_send = Vec::new();
        loop {
            // Before a commit, which empties the journal.
            if !self.host.outbox.is_empty() {
                self.host.journal.sync()?;
                to_send.append(&mut self.host.outbox);
            }
            let due =
                self.host.timers.iter().find(|(_, at)| **at <= Instant::now()).map(|it| *it.0);
            if let Some(decided) = self.host.decided.take() {
                self.commit(self.certified(decided)?)?;
            } else if let Some(round) = self.host.turn
                && let Some(block) = self.next_block()
            {
                self.host.turn = None;
                self.feed(Input::Propose(LocallyProposedValue::new(
                    self.next_height(),
                    round,
                    block,
                )))?;
            } else if let Some((timeout, wait)) =
                self.host.unstarted.take_if(|_| !self.waiting.is_empty())
            {
                let proposer = self.state.get_proposer(self.next_height(), timeout.round).0;
                let wait =
                    if number(timeout.round) < 4 && is_silent(proposer) { BRIEFLY } else { wait };
                self.host.timers.insert(timeout, Instant::now() + wait);
            } else if let Some(timeout) = due {
                self.host.timers.remove(&timeout);
                if timeout.kind == TimeoutKind::Rebroadcast {
                    let oldest = self.waiting.front().map(|it| it.transaction.clone().into());
                    to_send.extend(oldest.map(Gossip::Transaction));
                }
                self.feed(Input::TimeoutElapsed(timeout))?;
            } else {
                return Ok(to_send);
            }
        }
    }

    pub(super) fn next_timeout(&self) -> Option<Instant> {
        self.host.timers.values().min().copied()
    }
}
