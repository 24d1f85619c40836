//! The invoices that a question picks out, with one total for each currency.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use ngari_rendering::counted;
use rust_decimal::Decimal;
use serde::Serialize;

use crate::invoice::party_key;
use crate::ledger::{Ledger, Line, Omission};
use crate::{Period, Reading};

#[derive(Clone, Debug)]
pub struct Query {
    /// The period in which an invoice's date of issue must fall.
    pub period: Period,
    /// A part of the supplier's or the customer's name.
    pub party: Option<String>,
    pub due: Option<Period>,
    pub by: Option<Grouping>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    Supplier,
    Month,
    DueDate,
}

#[derive(Debug, Serialize)]
pub struct Summary {
    pub from: Date,
    pub to: Date,
    #[serde(flatten)]
    pub received: Side,
    /// The owner's own invoices, which are never added to those received.
    pub issued: Side,
    pub left_out: Vec<Omission>,
    /// How many further copies of the counted invoices were found.
    pub duplicates: usize,
    /// Where they stand.
    pub copies: Vec<String>,
    pub notes: BTreeSet<String>,
    /// How many files were looked at.
    pub files: usize,
    #[serde(skip)]
    pub(crate) query: Query,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sums {
    /// Credit notes included.
    pub count: usize,
    /// Gross, with credit notes subtracted.
    #[cfg_attr(feature = "typescript", ts(as = "BTreeMap<String, String>"))]
    pub totals: BTreeMap<&'static str, Decimal>,
}

#[derive(Debug, Default, Serialize)]
pub struct Side {
    pub count: usize,
    pub totals: BTreeMap<&'static str, Decimal>,
    pub groups: BTreeMap<String, Sums>,
    pub invoices: Vec<Arc<Line>>,
}

impl Grouping {
    /// The key and the name of a line's group.
    pub(crate) fn of(self, line: &Line) -> (String, String) {
        let name = match self {
            Self::Supplier => line.party.clone(),
            Self::Month => Some(line.date.strftime("%Y-%m").to_string()),
            Self::DueDate => line.due.map(|day| day.to_string()),
        };
        let name = name.unwrap_or_else(|| "(not stated)".into());
        (if self == Self::Supplier { line.party_key.clone() } else { name.clone() }, name)
    }
}

impl Query {
    pub fn of(period: Period) -> Self {
        Self { period, party: None, due: None, by: None }
    }
}

impl Sums {
    pub(crate) fn of<'a>(lines: impl IntoIterator<Item = &'a Arc<Line>>) -> Self {
        let (mut count, mut totals) = (0, BTreeMap::<_, Decimal>::new());
        for line in lines {
            let total = totals.entry(line.currency.code()).or_default();
            (count, *total) = (count + 1, line.currency.round(*total + line.total));
        }
        Self { count, totals }
    }
}

impl Side {
    pub(crate) fn of(invoices: Vec<Arc<Line>>, by: Option<Grouping>) -> Self {
        // By a key that spelling does not change, each with the first name under which it came.
        let mut groups = BTreeMap::<String, (String, Vec<&Arc<Line>>)>::new();
        for (line, by) in invoices.iter().filter_map(|line| Some((line, by?))) {
            let (key, name) = by.of(line);
            groups.entry(key).or_insert((name, Vec::new())).1.push(line);
        }
        let groups = groups.into_values().map(|(name, lines)| (name, Sums::of(lines))).collect();
        let Sums { count, totals } = Sums::of(&invoices);
        Self { count, totals, groups, invoices }
    }
}

impl Summary {
    /// `files` are the readings of all files, each with its path.
    pub fn of(files: &[(String, Reading)], period: Period, zone: &TimeZone) -> Self {
        let files: Vec<_> = files.iter().map(|(path, reading)| (path.as_str(), reading)).collect();
        Ledger::of(&files, zone).summary(Query::of(period))
    }
}

impl Ledger {
    pub fn summary(&self, query: Query) -> Summary {
        let wanted = query.party.as_deref().map(party_key);
        let of_party = |line: &&Arc<Line>| {
            query.period.contains(line.date)
                && wanted.as_ref().is_none_or(|it| line.party_key.contains(it))
        };
        let is_due = |line: &&Arc<Line>| {
            query.due.is_none_or(|due| line.due.is_some_and(|day| due.contains(day)))
        };
        let (issued, received): (Vec<_>, Vec<_>) = self
            .counted
            .iter()
            .filter(of_party)
            .filter(is_due)
            .cloned()
            .partition(|line| line.by_the_owner);
        let mut notes: BTreeSet<_> =
            received.iter().chain(&issued).filter_map(|it| it.assumed.as_ref()).collect();
        let lacking = |what: &str, count: usize| {
            (count > 0).then(|| {
                format!("Not included, for want of a {what}: {}.", counted(count, "invoice"))
            })
        };
        let undue = query.due.and_then(|_| {
            lacking(
                "due date",
                self.counted.iter().filter(of_party).filter(|it| it.due.is_none()).count(),
            )
        });
        let unnamed = wanted.as_ref().and_then(|_| {
            let unnamed = self
                .counted
                .iter()
                .filter(|it| query.period.contains(it.date) && it.party.is_none());
            lacking("name", unnamed.count())
        });
        notes.extend(undue.iter().chain(&unnamed));
        let copies = self.repeated.iter().filter(of_party).filter(is_due);
        let copies: Vec<_> =
            copies.map(|line| crate::ledger::located(&line.source, &line.place)).collect();
        let concerns = |it: &&Omission| {
            it.days.is_empty() || it.days.iter().any(|day| query.period.contains(*day))
        };
        Summary {
            from: query.period.from,
            to: query.period.to,
            notes: notes.into_iter().cloned().collect(),
            received: Side::of(received, query.by),
            issued: Side::of(issued, query.by),
            left_out: self.left_out.iter().filter(concerns).cloned().collect(),
            duplicates: copies.len(),
            copies,
            files: self.files,
            query,
        }
    }
}
