//! Follows the node's own history on the ledger, to learn what others have done that concerns it.

use jiff::Timestamp;
use ngari_audit::{Entry, Value};
use ngari_events::AuditEvent;
use ngari_somewhere::views::{Receipts, View};
use ngari_somewhere::{Instruction, Receipt};
use ngari_somewhere_api::network::random_id;
use ngari_somewhere_api::orders::deed;
use ngari_somewhere_api::{Kind, Line, Settlement};
use ngari_store::Table;

use crate::gateway::Trouble;
use crate::outbox::new_line;
use crate::writes::object_of;
use crate::{LINES, Member};

/// The height of the last receipt that has been taken in.
const FOLLOWED: Table<u64> = Table::new("followed");
/// At one look, so that the node's other work is not held up.
const MOST_PAGES: usize = 16;

impl Member<'_> {
    pub(crate) async fn receipts(
        &self,
        after: u64,
        through: Option<u64>,
    ) -> Result<Receipts, Trouble> {
        let view = View::Archive { after, through };
        let request = self.network.read(&self.secret, "inbox", &view, random_id()?.nonce());
        let page: Receipts = self.gateway.post("/v1/ledger/inbox", &request).await?;
        page.verify(&self.network, view)?;
        Ok(page)
    }

    pub(crate) async fn follow(&self) -> Result<(), Trouble> {
        for _ in 0..MOST_PAGES {
            let after = self.node.store.get(&FOLLOWED, "")?.unwrap_or_default();
            let Receipts { items, next, .. } = self.receipts(after, None).await?;
            let last = items.last().map(|it| it.certificate.proposal.height);
            for receipt in items {
                self.take_in(receipt).await?;
            }
            last.iter().try_for_each(|last| self.node.store.put(&FOLLOWED, "", last))?;
            if next.is_none() {
                return self.refresh().await;
            }
        }
        self.node.stirred.notify_one();
        Ok(())
    }

    async fn take_in(&self, receipt: Receipt) -> Result<(), Trouble> {
        let proposal = &receipt.certificate.proposal;
        let (transaction, instruction) =
            (&proposal.transaction, proposal.transaction.instruction()?);
        let (id, parts) = (transaction.id(), instruction.parts());
        let is_of_the_market = |it: &&Instruction| {
            !matches!(
                it,
                Instruction::PublishContract { .. } | Instruction::CreateProgramResource(_)
            )
        };
        let objects = Vec::from_iter(
            parts.iter().filter(is_of_the_market).filter_map(|it| object_of(it, transaction)),
        );
        let is_a_party = !objects.is_empty() && self.hold(&objects, proposal.height).await?;

        let received = |part: &Instruction| match part {
            Instruction::Transfer(it) if it.to == self.actor => Some(it.amount),
            _ => None,
        };
        let (peer, amount) =
            (Some(transaction.actor), parts.iter().filter_map(received).reduce(|a, b| a + b));
        let at = Timestamp::from_second(proposal.at.cast_signed()).unwrap_or_default();
        let line = match self.node.store.get(&LINES, &id.to_string())? {
            Some(known) if matches!(known.state, Settlement::Done | Settlement::Unsettled) => {
                return Ok(());
            }
            Some(taken_for_lost) => taken_for_lost,
            None if transaction.actor == self.actor => {
                Line { at, ..self.line_of(&instruction, transaction) }
            }
            None if is_a_party => {
                let (text, object) = (Some(deed(&instruction)), objects.first().copied());
                Line { at, peer, amount, text, object, ..new_line(id, Kind::Notice) }
            }
            None if amount.is_some() => Line { at, peer, amount, ..new_line(id, Kind::Income) },
            None => return Ok(()),
        };
        let (tool, approval) =
            (Some(format!("somewhere_{}", transaction.kind)), line.approval_id.clone());
        let entry = Entry { tool, approval, ..AuditEvent::LedgerReceipt.entry() };
        self.record(entry.with("id", Value::public(id)), &receipt).await?;
        let line = Line { state: Settlement::Done, cause: None, receipt: Some(receipt), ..line };
        Ok(self.node.store.put(&LINES, &id.to_string(), &line)?)
    }
}
