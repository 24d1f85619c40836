//! A summary as a person reads it, in a reply or a mail.

use ngari_rendering::{Block, Column, Document, Table, counted};
use rust_decimal::Decimal;

use crate::ledger::{Omission, located};
use crate::summary::{Side, Sums};
use crate::{Grouping, Summary};

/// The totals always cover every invoice. These limits keep the mail readable.
const MOST_ROWS: usize = 300;
const MOST_OMISSIONS: usize = 50;

impl Summary {
    pub fn to_document(&self) -> Document {
        let mut document = Document::default();
        document.push(Block::Heading(self.title()));
        document.push(Block::Paragraph(self.headline()));
        if self.received.count > 0 {
            list(&mut document, &self.received, "Supplier", self.query.by);
        }
        if self.issued.count > 0 {
            document.push(Block::Heading("Invoices that you issued".into()));
            list(&mut document, &self.issued, "Customer", self.query.by);
        }
        if !self.left_out.is_empty() {
            let shown = self.left_out.iter().take(MOST_OMISSIONS);
            let line = |o: &Omission| format!("{}: {}", located(&o.source, &o.place), o.reason);
            document.push(Block::Heading("Left out of the totals".into()));
            document.push(Block::List(shown.map(line).collect()));
            rest(&mut document, self.left_out.len(), MOST_OMISSIONS);
            document
                .push(Block::Paragraph("`ngari invoices correct` counts or dismisses one.".into()));
        }
        if !self.copies.is_empty() {
            document.push(Block::Heading("Duplicates, not counted again".into()));
            document.push(Block::List(self.copies.iter().take(MOST_OMISSIONS).cloned().collect()));
            rest(&mut document, self.copies.len(), MOST_OMISSIONS);
        }
        for note in &self.notes {
            document.push(Block::Paragraph(note.clone()));
        }
        document
    }

    fn title(&self) -> String {
        let party = self
            .query
            .party
            .iter()
            .map(|name| format!(", with \"{}\"", crate::words::excerpt(name)));
        let due = self
            .query
            .due
            .iter()
            .map(|due| format!(", due {}", due.to_string().replace("of ", "on ")));
        format!("Invoices {}{}", self.query.period, party.chain(due).collect::<String>())
    }

    fn headline(&self) -> String {
        let mut lines = Vec::new();
        for (side, verb) in [(&self.received, "received"), (&self.issued, "issued")] {
            let totals: Vec<_> = side.totals.iter().map(|(code, sum)| money(*sum, code)).collect();
            if side.count > 0 {
                let count = counted(side.count, "invoice");
                lines.push(format!(
                    "{count} {verb}, totalling {}, tax included.",
                    totals.join(" and ")
                ));
            }
        }
        if lines.is_empty() {
            lines.push(match self.files {
                0 => "There are no documents to look in. The owner adds them with `ngari documents add`.".into(),
                files => {
                    format!("No such invoice was found in the vault's {}.", counted(files, "file"))
                }
            });
        }
        if self.duplicates > 0 {
            lines.push(format!(
                "{} counted only once.",
                match self.duplicates {
                    1 => "1 duplicate was".into(),
                    more => format!("{more} duplicates were"),
                }
            ));
        }
        if !self.left_out.is_empty() {
            lines.push(format!(
                "{} could not be counted: see below.",
                counted(self.left_out.len(), "item")
            ));
        }
        lines.join("\n")
    }
}

fn list(document: &mut Document, side: &Side, party: &str, by: Option<Grouping>) {
    if let Some(by) = by {
        let title = match by {
            Grouping::Supplier => party,
            Grouping::Month => "Month",
            Grouping::DueDate => "Due",
        };
        let row = |(name, Sums { count, totals }): (&String, &Sums)| {
            let totals: Vec<_> = totals.iter().map(|(code, sum)| money(*sum, code)).collect();
            vec![name.clone(), count.to_string(), totals.join(" and ")]
        };
        let columns =
            vec![Column::text(title), Column::figures("Invoices"), Column::figures("Total")];
        let rows = side.groups.iter().take(MOST_ROWS).map(row).collect();
        document.push(Block::Table(Table { columns, rows }));
        return rest(document, side.groups.len(), MOST_ROWS);
    }
    let has_due = side.invoices.iter().take(MOST_ROWS).any(|line| line.due.is_some());
    let mut columns = vec![
        Column::text("Date"),
        Column::text(party),
        Column::text("Number"),
        Column::figures("Total"),
        Column::text("Source"),
    ];
    columns.extend(has_due.then(|| Column::text("Due")));
    let rows = side.invoices.iter().take(MOST_ROWS).map(|line| {
        let mut row = vec![
            line.date.to_string(),
            line.party.clone().unwrap_or_default(),
            line.number.clone().unwrap_or_default(),
            money(line.total, line.currency.code()),
            located(&crate::words::excerpt(&line.source), &line.place),
        ];
        row.extend(has_due.then(|| line.due.map(|day| day.to_string()).unwrap_or_default()));
        row
    });
    document.push(Block::Table(Table { columns, rows: rows.collect() }));
    rest(document, side.count, MOST_ROWS);
}

fn rest(document: &mut Document, count: usize, shown: usize) {
    if count > shown {
        document.push(Block::Paragraph(format!(
            "{} more are not listed here. `ngari tool invoice_summary` with --json gives them all.",
            count - shown
        )));
    }
}

/// With no mark between thousands, which half the world would read as the decimal mark.
fn money(amount: Decimal, code: &str) -> String {
    format!("{amount} {code}")
}
