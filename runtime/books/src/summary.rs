//! The invoices of one period, with one total for each currency.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use rust_decimal::Decimal;
use serde::Serialize;

use crate::duplicates::{self, Sighting};
use crate::{Currency, Direction, Period, Reading};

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
    pub notes: BTreeSet<String>,
    /// How many files were looked at.
    pub files: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Side {
    /// Credit notes included.
    pub count: usize,
    /// Gross, with credit notes subtracted.
    pub totals: BTreeMap<&'static str, Decimal>,
    pub invoices: Vec<Line>,
}

#[derive(Debug, Serialize)]
pub struct Line {
    pub date: Date,
    pub number: Option<String>,
    pub party: Option<String>,
    pub total: Decimal,
    pub currency: Currency,
    pub source: String,
    pub place: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Omission {
    pub source: String,
    pub place: Option<String>,
    pub reason: String,
}

impl Summary {
    /// `files` are the readings of all files, each with its path.
    pub fn of(files: &[(String, Reading)], period: Period, zone: &TimeZone) -> Self {
        let mut left_out = Vec::new();
        let mut sightings = Vec::new();
        for (source, reading) in files {
            let mut omit = |place: &Option<String>, reason: &String| {
                left_out.push(Omission {
                    source: source.clone(),
                    place: place.clone(),
                    reason: reason.clone(),
                });
            };
            reading.unreadable.iter().for_each(|reason| omit(&None, reason));
            for part in &reading.left_out {
                if part.dates.is_empty()
                    || part.dates.iter().any(|day| period.contains(day.day(zone)))
                {
                    omit(&part.place, &part.reason);
                }
            }
            let seen = reading.invoices.iter();
            sightings.extend(seen.map(|invoice| Sighting {
                source,
                day: invoice.issued.day(zone),
                invoice,
            }));
        }

        // Over all time, since a second version of an invoice may bear a date outside the period.
        let mut sorted = duplicates::sort(sightings);
        let within = |sighting: &Sighting| period.contains(sighting.day);
        left_out.extend(sorted.disputed.iter().filter(|(one, _)| within(one)).map(dispute));
        sorted.counted.retain(within);
        sorted.counted.sort_by_key(|sighting| sighting.day);

        let mut summary = Self {
            from: period.from,
            to: period.to,
            received: Side::default(),
            issued: Side::default(),
            left_out,
            duplicates: sorted.repeated.iter().filter(|sighting| within(sighting)).count(),
            notes: sorted.counted.iter().filter_map(|s| s.invoice.assumed.clone()).collect(),
            files: files.len(),
        };
        for sighting in sorted.counted {
            match sighting.invoice.direction {
                Some(Direction::Issued) => summary.issued.add(sighting),
                Some(Direction::Received) | None => summary.received.add(sighting),
            }
        }
        summary
    }
}

impl Side {
    fn add(&mut self, Sighting { source, day, invoice }: Sighting) {
        self.count += 1;
        let total = self.totals.entry(invoice.currency.code()).or_default();
        *total = invoice.currency.round(*total + invoice.total);
        self.invoices.push(Line {
            date: day,
            number: invoice.number.clone(),
            party: invoice.party.clone(),
            total: invoice.total,
            currency: invoice.currency,
            source: source.into(),
            place: invoice.place.clone(),
        });
    }
}

/// `invoices.csv, line 4`.
pub(crate) fn located(source: &str, place: &Option<String>) -> String {
    match place {
        Some(place) => format!("{source}, {place}"),
        None => source.into(),
    }
}

fn dispute((one, other): &(Sighting, Sighting)) -> Omission {
    let says = |s: &Sighting| format!("{} {} on {}", s.invoice.total, s.invoice.currency, s.day);
    Omission {
        source: one.source.into(),
        place: one.invoice.place.clone(),
        reason: format!(
            "invoice {} is {} here, but {} in {}; remove the wrong one",
            one.invoice.number.as_deref().unwrap_or_default(),
            says(one),
            says(other),
            located(other.source, &other.invoice.place),
        ),
    }
}
