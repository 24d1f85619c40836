//! Puts the final form of each draft into a mail that is proposed, with the claim that issues it.

use std::collections::BTreeMap;

use ngari_audit::Hash;
use ngari_error::{Fault, OrFault};
use ngari_rendering::{Block, Document};
use ngari_sales::{Kind, Paper};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::chasing::Chased;
use super::register::Prepared;
use super::{Records, Sales, StoredPaper};
use crate::errors::PaperError;

/// What becomes true when a mail is approved. It is frozen with the mail, and an approval may wait
/// through an upgrade, so the names of its fields must not change.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claim {
    /// The node's papers that it carries.
    pub(super) papers: Vec<Carried>,
    /// Set if it is a payment reminder.
    pub(super) reminder: Option<Chased>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Carried {
    pub(super) id: String,
    pub(super) number: String,
    /// That of the PDF in the mail.
    pub(super) digest: Hash,
}

impl Claim {
    pub(crate) fn to_text(&self) -> Result<String, Fault> {
        serde_json::to_string(self).cannot("describe the mail")
    }

    pub(super) fn parse(text: &str) -> Result<Self, Fault> {
        serde_json::from_str(text).cannot("read what the mail carries")
    }
}

impl Prepared {
    pub(super) fn carried(&self) -> Carried {
        let (id, number) = (self.paper.id.clone(), self.paper.number.clone().unwrap_or_default());
        Carried { id, number, digest: Hash::of(self.file.bytes()) }
    }
}

/// The node's papers among a mail's attachments.
#[derive(Default)]
pub(crate) struct Enclosed {
    pub(crate) papers: Vec<Paper>,
    /// Those of them that approving the mail issues, in words.
    pub(crate) to_be_issued: Vec<String>,
    pub(crate) claim: Option<String>,
}

impl Sales {
    /// The claim of each mail that waits, with the id of its approval.
    pub(super) async fn waiting_claims(&self) -> Result<Vec<(String, Claim)>, Fault> {
        let all = self.approvals.waiting_claims().await?.into_iter();
        Ok(all.filter_map(|(id, claim)| Some((id, Claim::parse(&claim).ok()?))).collect())
    }

    /// The numbers that drafts other than `these` bear in the mails that wait.
    pub(super) async fn waiting_numbers(
        &self,
        records: &Records,
        these: &[&str],
    ) -> Result<Vec<String>, Fault> {
        let is_a_draft =
            |id: &str| records.papers.iter().any(|it| it.paper.id == id && it.is_draft());
        let carried = self.waiting_claims().await?.into_iter().flat_map(|(_, claim)| claim.papers);
        let others = carried.filter(|it| is_a_draft(&it.id) && !these.contains(&it.id.as_str()));
        Ok(others.map(|carried| carried.number).collect())
    }

    /// A draft as it is to be issued today, but for its number. It has the owner's present details.
    pub(crate) async fn ready_to_issue(
        &self,
        records: &Records,
        draft: &StoredPaper,
    ) -> Result<Paper, Fault> {
        draft.require_draft()?;
        records.require_all_read()?;
        records.require_known_series()?;
        let seller = self.letterhead(records).await?.seller;
        let paper = Paper { date: records.today, seller, ..draft.paper.clone() };
        paper.seller.check(paper.charges_tax())?;
        records.check_credits([&paper]).map(|()| paper)
    }

    /// Prints `paper` with `number`, and keeps that PDF until its mail is approved.
    pub(super) async fn prepare(&self, paper: Paper, number: String) -> Result<Prepared, Fault> {
        let paper = Paper { number: Some(number), ..paper };
        if let Some(earlier) = self.register.prepared_as(&paper)? {
            return Ok(earlier);
        }
        let prepared = Prepared { file: self.print(&paper.sheet()).await?.file, paper };
        self.register.put_prepared(&prepared).map(|()| prepared)
    }

    /// Finds the node's papers among the files of a mail to others. A draft is replaced by the
    /// invoice that it has become, or that it will be once the mail is approved.
    pub(crate) async fn enclose(&self, body: &mut Document) -> Result<Enclosed, Fault> {
        let mut found = Vec::new();
        for block in &mut body.blocks {
            if let Block::File(file) = block
                && let Some(id) = self.register.id_of(Hash::of(file.bytes()))?
            {
                found.push((id, file));
            }
        }
        let mut enclosed = Enclosed::default();
        if found.is_empty() {
            return Ok(enclosed);
        }
        let _changing = self.changing.lock().await;
        let records = self.records().await?;
        let ids: Vec<&str> = found.iter().map(|(id, _)| id.as_str()).collect();
        let mut waiting = self.waiting_numbers(&records, &ids).await?;
        let mut claim = Claim::default();
        for (id, file) in found {
            let stored = self.register.paper(&id)?.ok_or(PaperError::DraftDiscarded)?;
            let earlier = claim.papers.iter().find(|carried| carried.id == id);
            let prepared = if stored.is_draft() {
                let paper = self.ready_to_issue(&records, &stored).await?;
                let next = || records.next_number(paper.kind, paper.date, &waiting);
                let number = earlier.map_or_else(next, |carried| carried.number.clone());
                waiting.push(number.clone());
                self.prepare(paper, number).await?
            } else {
                Prepared { file: self.file_of(&stored)?, paper: stored.paper.clone() }
            };
            if earlier.is_none() {
                claim.papers.push(prepared.carried());
                enclosed
                    .to_be_issued
                    .extend(stored.is_draft().then(|| prepared.paper.description()));
                enclosed.papers.push(prepared.paper);
            }
            *file = prepared.file;
        }
        Ok(Enclosed { claim: Some(claim.to_text()?), ..enclosed })
    }
}

impl Records {
    /// Fails if the credit notes among `papers` come to more than is left of their invoices.
    pub(super) fn check_credits<'a>(
        &self,
        papers: impl IntoIterator<Item = &'a Paper>,
    ) -> Result<(), Fault> {
        let mut by_invoice = BTreeMap::<_, Decimal>::new();
        for paper in papers.into_iter().filter(|paper| paper.kind == Kind::CreditNote) {
            let Some(invoice) = &paper.basis else { continue };
            let sum = by_invoice.entry((&invoice.number, &paper.customer.name)).or_default();
            *sum += paper.sums().total;
            self.credited(&invoice.number, Some(&paper.customer.name))?.0.check(*sum)?;
        }
        Ok(())
    }
}
