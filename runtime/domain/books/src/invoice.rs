//! What reading a file yields.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
pub use ngari_book_types::{Direction, Hints};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::Currency;
use crate::words::fold;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    pub invoices: Vec<Invoice>,
    pub left_out: Vec<LeftOut>,
    /// Why nothing at all could be read.
    pub unreadable: Option<String>,
}

impl Reading {
    pub fn unreadable(cause: impl ToString) -> Self {
        Self { unreadable: Some(cause.to_string()), ..Self::default() }
    }

    /// Adds what a sheet or an attachment holds, under that part's name.
    pub fn take_in(&mut self, part: Option<&str>, mut other: Self) {
        let Some(part) = part else { return *self = other };
        let within = |place: &mut Option<String>| *place = Some(crate::located(part, place));
        other.invoices.iter_mut().for_each(|it| within(&mut it.place));
        other.left_out.iter_mut().for_each(|it| within(&mut it.place));
        self.invoices.append(&mut other.invoices);
        self.left_out.append(&mut other.left_out);
        other
            .unreadable
            .into_iter()
            .for_each(|reason| self.add(Some(part.into()), Err(reason.into())));
    }

    pub fn add(&mut self, place: Option<String>, outcome: Result<Invoice, Doubt>) {
        match outcome {
            Ok(invoice) => self.invoices.push(Invoice { place, ..invoice }),
            Err(Doubt { reason, dates, number, void }) => {
                self.left_out.push(LeftOut { place, reason, dates, number, void });
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invoice {
    /// The line or page, where a file holds more than one invoice.
    pub place: Option<String>,
    pub number: Option<String>,
    pub issued: Issued,
    pub due: Option<Date>,
    /// The other side: the supplier of a received invoice, the customer of an issued one.
    pub party: Option<String>,
    /// The party is only the first line of a letterhead.
    pub party_is_guess: bool,
    pub direction: Option<Direction>,
    /// Gross, and negative for a credit note.
    pub total: Decimal,
    pub currency: Currency,
    /// What was taken for granted in reading it.
    pub assumed: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Issued {
    On(Date),
    /// An instant, whose date depends on the owner's time zone.
    At(Timestamp),
}

impl Issued {
    pub fn day(self, zone: &TimeZone) -> Date {
        match self {
            Self::On(date) => date,
            Self::At(instant) => instant.to_zoned_datetime(zone.clone()).date(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LeftOut {
    pub place: Option<String>,
    pub reason: String,
    /// The days to which it may belong. If there are none, it concerns every period.
    pub dates: Vec<Issued>,
    /// The invoice's number, which identifies the same invoice in another file.
    pub number: Option<String>,
    /// Whether the invoice is marked as cancelled.
    pub void: bool,
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{place}: {}", self.reason),
            None => f.write_str(&self.reason),
        }
    }
}

/// Why one invoice cannot be counted.
#[derive(Debug, Default)]
pub struct Doubt {
    pub reason: String,
    pub dates: Vec<Issued>,
    pub number: Option<String>,
    pub void: bool,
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
}

/// A file's text, cut to a length that a table can show.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    let text = ngari_rendering::one_line(text);
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// A name without case, accents, punctuation and legal form.
pub fn party_key(name: &str) -> String {
    const FORMS: &str =
        "ltd limited llc inc co corp plc gmbh ag kg ug srl spa sa sas sarl sl bv nv ab the and";
    let words = name.split(|c: char| c.is_whitespace() || c == ',').map(fold);
    words.filter(|word| !FORMS.split(' ').any(|form| form == word)).collect()
}

/// Which side the owner is on, and who is on the other.
pub fn sides<'a>(
    supplier: Option<&'a str>,
    customer: Option<&'a str>,
    hints: &Hints,
) -> (Option<Direction>, Option<&'a str>) {
    let owner = hints.business.as_deref().map(party_key);
    let is_owner = |name: Option<&str>| name.is_some() && name.map(party_key) == owner;
    if is_owner(supplier) {
        (Some(Direction::Issued), customer)
    } else {
        (is_owner(customer).then_some(Direction::Received), supplier)
    }
}
