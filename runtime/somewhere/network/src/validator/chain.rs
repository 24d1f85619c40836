//! The committed ledger, in memory and on the disk.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use ngari_error::Fault;
use ngari_ledger::{Entry, Ledger, Step, Tip};
use ngari_somewhere::{Certificate, Id, Instruction, Key, Receipt};
use ngari_store::{Store, Table};

use crate::Folder;
use crate::errors::ValidatorError;

const OBJECTS: Table<(Id, Entry)> = Table::new("objects");
/// By the height.
const CERTIFICATES: Table<Certificate> = Table::new("certificates");
const HANDOVERS: Table<Certificate> = Table::new("handovers");
/// By the transaction's id.
const HEIGHTS: Table<u64> = Table::new("heights");
const TIP: Table<Tip> = Table::new("tip");

/// For how long after the next height a state still counts as current.
const CURRENT: Duration = Duration::from_secs(5);

pub(super) struct Chain {
    pub(super) ledger: Ledger,
    pub(super) membership: Vec<Certificate>,
    pub(super) store: Store,
    /// Each with the moment at which it was passed.
    passed: VecDeque<(Tip, Instant)>,
}

pub(super) fn in_order(height: u64) -> String {
    format!("{height:020}")
}

impl Chain {
    pub(super) fn open(folder: &Folder) -> Result<Self, Fault> {
        let network = folder.network()?;
        let store = folder.store("ledger.redb", &network)?;
        let ledger = match store.get(&TIP, "")? {
            None => Ledger::new(network),
            Some(tip) => {
                let entries = store.values(&OBJECTS)?;
                Ledger::resume(network, entries, tip)
                    .map_err(|flaw| ValidatorError::LedgerDamaged { cause: flaw.to_string() })?
            }
        };
        let membership = store.values(&HANDOVERS)?;
        let chain = Self { ledger, membership, store, passed: VecDeque::new() };
        chain.complete_history().map(|()| chain)
    }

    pub(super) fn commit(&mut self, step: Step, certificate: Certificate) -> Result<(), Fault> {
        let (transaction, height) = (&step.proposal.transaction, step.tip.height);
        let is_a_handover =
            matches!(transaction.instruction(), Ok(Instruction::ReplaceValidator(_)));
        self.store.write(|batch| {
            step.changed.iter().try_for_each(|it| batch.put(&OBJECTS, &it.0.to_string(), it))?;
            if is_a_handover {
                batch.put(&HANDOVERS, &in_order(height), &certificate)?;
            }
            batch.put(&CERTIFICATES, &in_order(height), &certificate)?;
            batch.put(&HEIGHTS, &transaction.id().to_string(), &height)?;
            super::history::note(batch, &step.proposal, &step.readers)?;
            batch.put(&TIP, "", &step.tip)
        })?;
        self.membership.extend(is_a_handover.then_some(certificate));
        while self.passed.pop_front_if(|(_, when)| when.elapsed() > CURRENT).is_some() {}
        self.passed.push_back((self.ledger.tip(), Instant::now()));
        self.ledger.apply(step);
        Ok(())
    }

    pub(super) fn certificate(&self, height: u64) -> Result<Option<Certificate>, Fault> {
        self.store.get(&CERTIFICATES, &in_order(height))
    }

    pub(super) fn certificates(&self, from: u64, most: usize) -> Result<Vec<Certificate>, Fault> {
        let found = self.store.page(&CERTIFICATES, "", &in_order(from), most)?;
        Ok(found.into_iter().map(|it| it.1).collect())
    }

    /// The handovers up to that height, and at it.
    pub(super) fn membership_at(&self, height: u64) -> &[Certificate] {
        &self.membership[..self.membership.partition_point(|it| it.proposal.height <= height)]
    }

    pub(super) fn receipt(&self, txid: Id) -> Result<Option<Receipt>, Fault> {
        self.store.get(&HEIGHTS, &txid.to_string())?.map_or(Ok(None), |it| self.receipt_at(it))
    }

    pub(super) fn receipt_at(&self, height: u64) -> Result<Option<Receipt>, Fault> {
        let membership = self.membership_at(height - 1).to_vec();
        Ok(self.certificate(height)?.map(|certificate| Receipt { certificate, membership }))
    }

    pub(super) fn head_at(&self, height: u64) -> Result<Option<Id>, Fault> {
        Ok(match (height, self.current(height)) {
            (0, _) => Some(self.ledger.network().id),
            (_, Some(tip)) => Some(tip.head),
            _ => self.certificate(height)?.map(|it| it.proposal.id()),
        })
    }

    /// The state at that height, if it is the latest or has only just been passed.
    pub(super) fn current(&self, height: u64) -> Option<Tip> {
        let recent = self.passed.iter().rev().take_while(|(_, when)| when.elapsed() <= CURRENT);
        [self.ledger.tip()].into_iter().chain(recent.map(|it| it.0)).find(|it| it.height == height)
    }

    /// It was a member, and is one no more.
    pub(super) fn has_replaced(&self, key: Key) -> bool {
        let later =
            self.membership.iter().filter_map(|it| match it.proposal.transaction.instruction() {
                Ok(Instruction::ReplaceValidator(handover)) => Some(handover.validators),
                _ => None,
            });
        let mut committees = [self.ledger.network().genesis.validators].into_iter().chain(later);
        !self.ledger.committee().validators.contains(&key) && committees.any(|it| it.contains(&key))
    }
}
