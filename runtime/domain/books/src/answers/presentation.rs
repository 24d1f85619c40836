//! A summary as a person reads it, in a reply or a mail.

use ngari_rendering::{Block, Column, Document, Table, counted};
use serde_json::Value;
use serde_json::value::RawValue;

use super::summary::{Side, Sums};
use super::{Audience, Caveats, ForOthers, Grouping, Report, Summary, json_of, opening};
use crate::words::excerpt;
use crate::{Direction, Period};

/// The totals always cover every invoice. These limits keep the mail readable.
const MOST_ROWS: usize = 300;
const MOST_COPIES: usize = 50;

impl Report for Summary<'_> {
    fn body(&self) -> Document {
        match &self.query.number {
            Some(number) => self.payment_document(number),
            None if self.query.is_about_debts() && self.query.by.is_none() => self.debts_document(),
            None => self.list_document(),
        }
    }

    fn for_others(&self) -> ForOthers {
        ForOthers::of_summary(self)
    }

    /// A summary may list 100,000 invoices. Written here, it is compiled for speed, as the agent is
    /// not, and its buffer need not grow.
    fn to_json(&self, beside: &Value) -> serde_json::Result<Box<RawValue>> {
        const BYTES_FOR_AN_INVOICE: usize = 400;
        json_of(self, beside, (self.received.count + self.issued.count) * BYTES_FOR_AN_INVOICE)
    }

    fn caveats(&self) -> &Caveats<'_> {
        &self.caveats
    }

    fn note(&mut self, sentence: String) {
        self.caveats.notes.insert(sentence);
    }
}

impl Summary<'_> {
    fn list_document(&self) -> Document {
        let mut document = Document::default();
        document.push(Block::Heading(self.title()));
        document.append(opening(self.headline()));
        for (side, party) in [(&self.received, "Supplier"), (&self.issued, "Customer")] {
            if side.count > 0 && party == "Customer" {
                document.push(Block::Heading("Invoices that you issued".into()));
            }
            match self.query.by {
                _ if side.count == 0 => {}
                Some(by) => {
                    document.push(Block::Table(self.table_of_groups(side, party, by)));
                    rest(&mut document, side.groups.len(), MOST_ROWS);
                }
                None => list(&mut document, side, party, self.query.is_about_payments()),
            }
        }
        if !self.copies.is_empty() {
            document.push(Block::Heading("Duplicates, not counted again".into()));
            document.push(Block::List(self.copies.iter().take(MOST_COPIES).cloned().collect()));
            rest(&mut document, self.copies.len(), MOST_COPIES);
        }
        document
    }

    pub(super) fn title(&self) -> String {
        let party = self.query.party.iter().map(|name| format!(", with \"{}\"", excerpt(name)));
        let due = self
            .query
            .due
            .iter()
            .map(|due| format!(", due {}", due.to_string().replace("of ", "on ")));
        let status = self.query.status.iter().map(|status| format!(", {}", status.as_str()));
        format!(
            "Invoices {}{}",
            self.query.period,
            party.chain(due).chain(status).collect::<String>()
        )
    }

    /// What the question narrows the invoices to, as words that follow "invoices".
    pub(super) fn filters(&self) -> String {
        let party = self.query.party.iter().map(|name| format!(" with \"{}\"", excerpt(name)));
        let period =
            (self.query.period != Period::ALL_TIME).then(|| format!(" {}", self.query.period));
        let due = self
            .query
            .due
            .iter()
            .map(|due| format!(" due {}", due.to_string().replace("of ", "on ")));
        party.chain(period).chain(due).collect()
    }

    fn headline(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (side, direction) in
            [(&self.received, Direction::Received), (&self.issued, Direction::Issued)]
        {
            let (verb, role) = if direction == Direction::Issued {
                ("issued", "customer")
            } else {
                ("received", "supplier")
            };
            if side.count == 0 {
                continue;
            }
            lines.push(format!(
                "{} {verb}, totalling {}, tax included.",
                counted(side.count, "invoice"),
                side.totals
            ));
            if self.query.is_about_payments() {
                lines.push(format!("Of that, {} is still to be paid.", side.outstanding));
            }
            if self.query.by == Some(Grouping::Party) && side.groups.len() > 1 {
                let largest = self.largest_first(side).into_iter().next();
                lines.extend(largest.map(|(name, sums)| {
                    format!("The largest {role} is {name}, with {}.", sums.totals)
                }));
            }
        }
        if lines.is_empty() {
            lines.push(match self.caveats.files {
                0 => "There are no documents to look in. The owner adds them with `ngari documents add`.".into(),
                files => format!("No such invoice was found in the vault's {}.", counted(files, "file")),
            });
        } else if self.query.is_about_payments() {
            lines = self.with_payments_known(lines);
        }
        match self.duplicates {
            0 => {}
            1 => lines.push("1 duplicate was counted only once.".into()),
            more => lines.push(format!("{more} duplicates were counted only once.")),
        }
        lines
    }

    /// Sums in different currencies cannot be compared, so the owner's own decides.
    fn largest_first<'a>(&self, side: &'a Side) -> Vec<(&'a String, &'a Sums)> {
        let only = side.invoices.first().map(|it| it.currency).filter(|_| side.totals.len() == 1);
        let mut groups = Vec::from_iter(&side.groups);
        groups.sort_by_key(|(_, sums)| {
            std::cmp::Reverse(sums.totals.in_currency(only.or(self.ledger.currency)))
        });
        groups
    }

    pub(super) fn table_of_groups(&self, side: &Side, party: &str, by: Grouping) -> Table {
        let (title, groups) = match by {
            Grouping::Party => (party, self.largest_first(side)),
            Grouping::Month => ("Month", Vec::from_iter(&side.groups)),
            Grouping::DueDate => ("Due", Vec::from_iter(&side.groups)),
        };
        let row = |(name, sums): (&String, &Sums)| {
            vec![name.clone(), sums.count.to_string(), sums.totals.to_string()]
        };
        let columns =
            vec![Column::text(title), Column::figures("Invoices"), Column::figures("Total")];
        Table { columns, rows: groups.into_iter().take(MOST_ROWS).map(row).collect() }
    }
}

pub(super) fn list(document: &mut Document, side: &Side, party: &str, with_open: bool) {
    document.push(Block::Table(table_of_invoices(side, party, with_open, Audience::Owner)));
    rest(document, side.count, MOST_ROWS);
}

pub(super) fn table_of_invoices(
    side: &Side,
    party: &str,
    with_open: bool,
    audience: Audience,
) -> Table {
    let with_source = audience == Audience::Owner;
    let has_due = side.invoices.iter().take(MOST_ROWS).any(|entry| entry.due.is_some());
    let mut columns = vec![
        Column::text("Date"),
        Column::text(party),
        Column::text("Number"),
        Column::figures("Total"),
    ];
    columns.extend(with_open.then(|| Column::figures("Open")));
    columns.extend(with_source.then(|| Column::text("Source")));
    columns.extend(has_due.then(|| Column::text("Due")));
    let rows = side.invoices.iter().take(MOST_ROWS).map(|entry| {
        let mut row = vec![
            entry.date.to_string(),
            entry.party.unwrap_or_default().into(),
            entry.number.unwrap_or_default().into(),
            entry.money(entry.total),
        ];
        row.extend(with_open.then(|| entry.money(entry.outstanding)));
        row.extend(with_source.then(|| crate::located(&excerpt(entry.source), &entry.line.place)));
        row.extend(has_due.then(|| entry.due.map(|day| day.to_string()).unwrap_or_default()));
        row
    });
    Table { columns, rows: rows.collect() }
}

pub(super) fn rest(document: &mut Document, count: usize, shown: usize) {
    if count > shown {
        document.push(Block::Paragraph(format!(
            "{} more are not listed here. `ngari tool invoice_summary` with --json gives them all.",
            count - shown
        )));
    }
}
