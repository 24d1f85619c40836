//! What reading a file yields.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::invoice::{Invoice, Issued};
use crate::statement::Statement;
use crate::{Correction, Period, located};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    pub invoices: Vec<Invoice>,
    pub statements: Vec<Statement>,
    pub left_out: Vec<LeftOut>,
    /// Tables with dates and amounts under headings that are not known. Each is also left out.
    pub unknown_tables: Vec<UnknownTable>,
    /// Why nothing at all could be read.
    pub unreadable: Option<String>,
    /// The places that the owner has dismissed. Only a correction adds to it.
    #[serde(skip)]
    pub dismissed: Vec<Option<String>>,
    /// Set if the file is a mail.
    pub envelope: Option<Envelope>,
}

/// What a mail's headers say. Anyone can forge them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Envelope {
    pub name: Option<String>,
    pub address: Option<String>,
    pub sent: Option<Issued>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnknownTable {
    pub place: Option<String>,
    /// The key under which [`Hints::layouts`](crate::Hints::layouts) holds the owner's answer.
    pub key: String,
    pub headings: Vec<String>,
    /// Its first row, as an example.
    pub example: Vec<String>,
}

impl Reading {
    pub fn unreadable(cause: impl ToString) -> Self {
        Self { unreadable: Some(cause.to_string()), ..Self::default() }
    }

    /// Whether it says nothing that concerns the books.
    pub fn is_empty(&self) -> bool {
        self.invoices.is_empty()
            && self.statements.is_empty()
            && self.left_out.is_empty()
            && self.unreadable.is_none()
    }

    /// Adds what a sheet or an attachment holds, under that part's name.
    pub fn take_in(&mut self, part: Option<&str>, mut other: Self) {
        let Some(part) = part else { return *self = other };
        let within = |place: &mut Option<String>| *place = Some(located(part, place));
        other.invoices.iter_mut().for_each(|it| within(&mut it.place));
        other.statements.iter_mut().for_each(|it| within(&mut it.place));
        other.left_out.iter_mut().for_each(|it| within(&mut it.place));
        other.unknown_tables.iter_mut().for_each(|it| within(&mut it.place));
        self.invoices.append(&mut other.invoices);
        self.statements.append(&mut other.statements);
        self.left_out.append(&mut other.left_out);
        self.unknown_tables.append(&mut other.unknown_tables);
        if let Some(reason) = other.unreadable {
            self.add(Some(part.into()), Err(reason.into()));
        }
    }

    pub fn add(&mut self, place: Option<String>, outcome: Result<Invoice, Doubt>) {
        let is_plausible = |day: Date| Period::ALL_TIME.contains(day);
        match outcome {
            // No period would hold it, so it would be missing from every total without a word.
            Ok(invoice) if !is_plausible(invoice.issued.day(&TimeZone::UTC)) => {
                let year = invoice.issued.day(&TimeZone::UTC).year();
                self.add(place, Err(format!("its date is in the year {year}").into()));
            }
            Ok(invoice) => self.invoices.push(Invoice {
                place,
                due: invoice.due.filter(|it| is_plausible(*it)),
                ..invoice
            }),
            Err(doubt) => self.left_out.push(LeftOut { place, doubt }),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LeftOut {
    pub place: Option<String>,
    pub doubt: Doubt,
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{place}: {}", self.doubt.reason),
            None => f.write_str(&self.doubt.reason),
        }
    }
}

/// Why one paper or row is not counted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Doubt {
    pub reason: String,
    pub kind: DoubtKind,
    /// The days to which it may belong. If there are none, it concerns every period.
    pub dates: Vec<Issued>,
    /// What could be read of it. Its number and party identify the same invoice in another file,
    /// and a correction starts from these values.
    pub known: Box<Correction>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DoubtKind {
    /// It may be an invoice, and something about it is unclear.
    #[default]
    Unclear,
    /// It is an invoice that is marked as cancelled or as a draft.
    Void,
    /// It is a quote, an order, a statement of account or another paper that charges nothing.
    NoInvoice,
    /// It asks for the payment of the invoice whose number it gives.
    Reminder,
    /// It confirms the payment of the invoice whose number it gives.
    Confirmation,
    /// It is a statement, or a row of one, so a payment may be missing.
    Payment,
}

impl From<String> for Doubt {
    fn from(reason: String) -> Self {
        Self { reason, ..Self::default() }
    }
}

impl Doubt {
    pub fn on(issued: Issued) -> impl Fn(String) -> Self {
        move |reason| Self { reason, dates: vec![issued], ..Self::default() }
    }

    pub fn of_kind(self, kind: DoubtKind) -> Self {
        Self { kind, ..self }
    }

    pub fn knowing(self, known: Correction) -> Self {
        Self { known: Box::new(known), ..self }
    }
}
