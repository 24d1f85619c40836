//! Gives a draft its number, once the owner has approved it or its mail.

use std::sync::Arc;

use ngari_agent_callbacks::Renewal;
use ngari_audit::Value;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_notary_api::log;
use ngari_sales::Paper;

use super::mailing::{Carried, Claim};
use super::register::Prepared;
use super::{Records, Sales};
use crate::errors::PaperError;

/// A mail that has waited longer than this many days gets an invoice with a new date.
const MOST_DAYS_BACK: i32 = 3;

/// Only the code that answers `approval` has it.
pub(crate) struct Issuer {
    pub(crate) sales: Arc<Sales>,
    pub(crate) log: log::Client,
}

impl Records {
    /// Whether `paper` can be issued as it is printed, after the papers with the numbers `before`.
    /// Its number must be the next, and dates must not go backwards along the series.
    fn can_issue(&self, paper: &Paper, before: &[String]) -> bool {
        let latest = self.papers.iter().filter(|it| it.is_issued()).map(|it| it.paper.date).max();
        paper.number == Some(self.next_number(paper.kind, paper.date, before))
            && latest.is_none_or(|latest| latest <= paper.date || latest > self.today)
            && (0..=MOST_DAYS_BACK).contains(&(self.today - paper.date).get_days())
    }
}

impl Issuer {
    /// Issues `paper` with the next number, and returns it as it was issued.
    pub(crate) async fn issue(&self, paper: Paper, approval: &str) -> Result<Paper, Fault> {
        let sales = &self.sales;
        let _changing = sales.changing.lock().await;
        let records = sales.records().await?;
        sales.register.paper(&paper.id)?.ok_or(PaperError::DraftDiscarded)?.require_draft()?;
        records.require_all_read()?;
        records.check_credits([&paper])?;
        let number = records.next_number(paper.kind, records.today, &[]);
        let prepared = sales.prepare(Paper { date: records.today, ..paper }, number).await?;
        self.commit(&prepared, approval).await.map(|()| prepared.paper)
    }

    /// The caller holds the lock. Once the register has the paper it is issued, and nothing that fails
    /// later is reported as if it were not.
    async fn commit(&self, prepared: &Prepared, approval: &str) -> Result<(), Fault> {
        let Carried { id, number, digest } = prepared.carried();
        let mut entry = AuditEvent::InvoiceIssued.entry().by("owner");
        entry.approval = Some(approval.into());
        let entry =
            entry.with("number", Value::public(number)).with("content", Value::Private(digest));
        self.log.append(entry).await?;
        let stored = self.sales.register.put(&prepared.paper, &prepared.file)?;
        let filed = self.sales.file(&stored).await;
        if let Err(fault) = filed.and(self.sales.register.drop_prepared(&id, digest)) {
            tracing::error!("{fault}");
        }
        Ok(())
    }

    /// Makes a mail's claim true, or says how the mail must change. No draft is issued unless all can be.
    pub(crate) async fn honour(
        &self,
        approval: &str,
        claim: &str,
        to: &[String],
    ) -> Result<Option<Renewal>, Fault> {
        let (sales, claim) = (&self.sales, Claim::parse(claim)?);
        let _changing = sales.changing.lock().await;
        let records = sales.records().await?;
        if let Some(chased) = &claim.reminder {
            return sales.note_reminder(&records, chased, approval).await.map(|()| None);
        }
        let (mut to_issue, mut numbers) = (Vec::new(), Vec::new());
        for Carried { id, number, digest } in &claim.papers {
            let stored = sales.register.paper(id)?.ok_or(PaperError::DraftDiscarded)?;
            if stored.digest == *digest {
                continue;
            }
            records.require_all_read()?;
            let prepared = sales.register.prepared(id, *digest)?;
            match prepared.filter(|it| stored.is_draft() && records.can_issue(&it.paper, &numbers))
            {
                Some(prepared) => to_issue.push(prepared),
                None => return self.renewal(&records, &claim).await.map(Some),
            }
            numbers.push(number.clone());
        }
        records.check_credits(to_issue.iter().map(|prepared| &prepared.paper))?;
        let own_addresses = sales.preferences.own_addresses().await?;
        for prepared in &to_issue {
            self.commit(prepared, approval).await?;
        }
        if let Some(address) = to
            .iter()
            .find(|address| !own_addresses.iter().any(|own| own.eq_ignore_ascii_case(address)))
        {
            claim.papers.iter().try_for_each(|it| {
                sales.register.note_recipient(&it.id, &address.to_lowercase())
            })?;
        }
        Ok(None)
    }

    async fn renewal(&self, records: &Records, old: &Claim) -> Result<Renewal, Fault> {
        let sales = &self.sales;
        let ids: Vec<&str> = old.papers.iter().map(|carried| carried.id.as_str()).collect();
        let mut waiting = sales.waiting_numbers(records, &ids).await?;
        let mut claim = Claim::default();
        let (mut reasons, mut phrases, mut attachments) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_first_draft = true;
        for Carried { id, number, digest } in &old.papers {
            let stored = sales.register.paper(id)?.ok_or(PaperError::DraftDiscarded)?;
            let new = if stored.is_draft() {
                let paper = sales.ready_to_issue(records, &stored).await?;
                let next =
                    |waiting: &[String]| records.next_number(paper.kind, paper.date, waiting);
                // The owner has passed over the mails that were ahead of this one, so it goes first.
                if std::mem::take(&mut is_first_draft) && next(&waiting) == *number {
                    waiting.clear();
                }
                let number = next(&waiting);
                waiting.push(number.clone());
                sales.prepare(paper, number).await?
            } else {
                Prepared { file: sales.file_of(&stored)?, paper: stored.paper }
            };
            let carried = new.carried();
            if carried.digest != *digest {
                let before = sales.register.prepared(id, *digest)?.map(|prepared| prepared.paper);
                let before = before.iter().flat_map(Paper::changeable_phrases);
                phrases.extend(before.zip(new.paper.changeable_phrases()));
                reasons.push(reason(number, &new.paper));
                attachments.push((*digest, new.file));
            }
            claim.papers.push(carried);
        }
        Ok(Renewal {
            reason: reasons.join(", and "),
            claim: Some(claim.to_text()?),
            phrases,
            attachments,
        })
    }
}

fn reason(old_number: &str, new: &Paper) -> String {
    let (noun, number) = (new.kind.noun(), new.number.as_deref().unwrap_or_default());
    match number == old_number {
        true => format!("its {noun} {number} must bear the date {}", new.date),
        false => format!("its {noun} must bear the number {number}, and not {old_number}"),
    }
}
