//! An answer as it goes to someone other than the owner: with no file's path, no note on what was
//! left out and no advice, and with the names of those whose business it holds.

use std::collections::BTreeSet;

use ngari_rendering::{Block, Document, counted};

use super::Summary;
use super::presentation::table_of_invoices;
use super::summary::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Owner,
    Others,
}

#[derive(Debug, Default)]
pub struct ForOthers {
    pub document: Document,
    /// The answer found nothing, so there is nothing to send.
    pub is_empty: bool,
    /// The suppliers and customers whose invoices are in its figures.
    pub parties: BTreeSet<String>,
    /// Its figures are not those of named parties alone.
    pub is_of_the_whole_business: bool,
    /// What the owner should know before it is sent, besides the answer's caveats.
    pub notes: Vec<String>,
}

impl ForOthers {
    pub(super) fn of_the_whole_business(document: Document, is_empty: bool) -> Self {
        Self { document, is_empty, is_of_the_whole_business: true, ..Self::default() }
    }

    pub(super) fn of_summary(summary: &Summary) -> Self {
        let mut document = Document { blocks: vec![Block::Heading(summary.title())] };
        let mut notes = Vec::new();
        let sides =
            [(&summary.received, "Supplier", "received"), (&summary.issued, "Customer", "issued")];
        for (side, role, verb) in sides {
            if side.count > 0 {
                add_side(&mut document, summary, side, role, verb);
                if summary.query.is_about_payments() && side.known.until.is_none() {
                    notes = vec!["No payments are known, so an invoice that it calls open may have been paid.".into()];
                }
            }
        }
        let parties: BTreeSet<&str> = summary.entries().filter_map(|entry| entry.party).collect();
        Self {
            document,
            is_empty: summary.entries().next().is_none(),
            parties: parties.into_iter().map(String::from).collect(),
            is_of_the_whole_business: summary.entries().any(|entry| entry.party.is_none()),
            notes,
        }
    }
}

fn add_side(document: &mut Document, summary: &Summary, side: &Side, role: &str, verb: &str) {
    let with_open = summary.query.is_about_payments();
    let count = counted(side.count, "invoice");
    let mut sentences = vec![format!("{count} {verb}, totalling {}, tax included.", side.totals)];
    if with_open {
        sentences.push(format!("Of that, {} is still to be paid.", side.outstanding));
        sentences.extend(side.known.until.map(|day| format!("Payments up to {day} are included.")));
    }
    document.push(Block::Paragraph(sentences.join("\n")));

    let (table, all_rows) = match summary.query.by {
        Some(by) => (summary.table_of_groups(side, role, by), side.groups.len()),
        None => (table_of_invoices(side, role, with_open, Audience::Others), side.count),
    };
    let unlisted = all_rows - table.rows.len();
    document.push(Block::Table(table));
    if unlisted > 0 {
        document.push(Block::Paragraph(format!("{unlisted} more are not listed here.")));
    }
}
