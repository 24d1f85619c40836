//! Which heights concern whom, and the pages of receipts that are made from that.

use std::collections::BTreeSet;

use ngari_error::Fault;
use ngari_somewhere::views::{Receipts, SCANNED, View, page};
use ngari_somewhere::{Envelope, Id, Instruction, Objects, Proposal};
use ngari_store::{Batch, Error, Table};

use super::chain::{Chain, in_order};

/// By the list, the identity and the height.
const LISTS: Table<u64> = Table::new("history");
/// There, once the lists hold every height.
const IS_WHOLE: Table<bool> = Table::new("history is whole");
const AT_ONCE: usize = 1000;

#[derive(Clone, Copy)]
enum List {
    Readable,
    Signed,
    Published,
}

impl List {
    fn of(self, identity: Id) -> String {
        format!("{}{identity}", self as u8)
    }
}

pub(super) fn note(
    batch: &Batch,
    proposal: &Proposal,
    readers: &BTreeSet<Id>,
) -> Result<(), Error> {
    let (actor, height) = (proposal.transaction.actor, proposal.height);
    let published = (proposal.transaction.kind == "publish_contract").then_some(List::Published);
    let own = [List::Signed].into_iter().chain(published).map(|list| list.of(actor));
    let mut lists = readers.iter().map(|reader| List::Readable.of(*reader)).chain(own);
    lists.try_for_each(|list| batch.put(&LISTS, &(list + &in_order(height)), &height))
}

fn concerns(transaction: &Envelope, program: Id) -> bool {
    match transaction.instruction() {
        Ok(Instruction::PublishContract { descriptor }) => descriptor.id() == program,
        Ok(Instruction::CreateProgramResource(resource)) => resource.program == program,
        Ok(Instruction::Invoke(plan)) => plan.calls.iter().any(|call| call.program == program),
        _ => false,
    }
}

impl Chain {
    /// A store without the lists has no work for hire, so each transaction names its own readers.
    pub(super) fn complete_history(&self) -> Result<(), Fault> {
        if self.store.get(&IS_WHOLE, "")?.is_some() {
            return Ok(());
        }
        let readers = |transaction: &Envelope| match transaction.instruction() {
            Ok(Instruction::Transfer(it)) => [transaction.actor, it.to].into(),
            _ => [transaction.actor].into(),
        };
        for from in (1..=self.ledger.tip().height).step_by(AT_ONCE) {
            let some = self.certificates(from, AT_ONCE)?;
            let mut proposals = some.iter().map(|it| &it.proposal);
            self.store.write(|batch| {
                proposals.try_for_each(|it| note(batch, it, &readers(&it.transaction)))
            })?;
        }
        self.store.put(&IS_WHOLE, "", &true)
    }

    pub(super) fn may_read(&self, reader: Id, height: u64) -> Result<bool, Fault> {
        Ok(self.store.get(&LISTS, &(List::Readable.of(reader) + &in_order(height)))?.is_some())
    }

    pub(super) fn view(&self, reader: Id, view: View) -> Result<Receipts, Fault> {
        let tip = self.ledger.tip().height;
        let (list, through) = match view {
            View::Archive { through, .. } => (List::Readable.of(reader), through.or(Some(tip))),
            View::Programs { publisher, .. } => (List::Published.of(publisher), None),
            View::ProgramActivity { .. } => (List::Signed.of(reader), None),
        };
        let from = in_order(view.after().saturating_add(1));
        let heights =
            self.store.page(&LISTS, &list, &from, SCANNED + 1)?.into_iter().map(|it| it.1);
        let heights = heights.take_while(|height| *height <= through.unwrap_or(tip));
        let (heights, next) = page(heights, SCANNED, |height| *height);
        let receipts = heights.into_iter().filter_map(|height| self.receipt_at(height).transpose());
        let mut items: Vec<_> = receipts.collect::<Result<_, _>>()?;
        if let View::ProgramActivity { program, .. } = view {
            items.retain(|it| concerns(&it.certificate.proposal.transaction, program));
        }
        let objects = through.map(|_| {
            let named =
                items.iter().flat_map(|it| it.certificate.proposal.transaction.expected.keys());
            let is_readable =
                |id: &Id| self.ledger.find(*id).is_some_and(|it| it.is_readable_by(reader));
            BTreeSet::from_iter(named.copied().filter(is_readable)).into_iter().collect()
        });
        Ok(Receipts { items, next, objects, through })
    }
}
