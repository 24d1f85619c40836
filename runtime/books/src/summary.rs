//! The invoices of one period, with one total for each currency.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use rust_decimal::Decimal;
use serde::Serialize;

use crate::duplicates::{self, Sighting};
use crate::{Currency, Direction, LeftOut, Period, Reading};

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
        let mut sightings = Vec::new();
        for (source, reading) in files {
            let seen = reading.invoices.iter();
            sightings.extend(seen.map(|invoice| Sighting {
                source,
                day: invoice.issued.day(zone),
                invoice,
            }));
        }
        let mut left_out = withdraw_void(&mut sightings, files, period, zone);
        let numbered = sightings.iter().filter_map(|one| known_as(&one.invoice.number, one.day));
        let numbered: HashSet<_> = numbered.collect();
        for (source, reading) in files {
            let mut omit = |place: &Option<String>, reason: &String| {
                left_out.push(Omission {
                    source: source.clone(),
                    place: place.clone(),
                    reason: reason.clone(),
                });
            };
            reading.unreadable.iter().for_each(|reason| omit(&None, reason));
            // A row that the owner wrote for a page that could not be read takes its place.
            let is_replaced = |part: &LeftOut| match part.dates[..] {
                [day] if !part.void => {
                    known_as(&part.number, day.day(zone)).is_some_and(|it| numbered.contains(&it))
                }
                _ => false,
            };
            for part in reading.left_out.iter().filter(|part| !is_replaced(part)) {
                if part.dates.is_empty()
                    || part.dates.iter().any(|day| period.contains(day.day(zone)))
                {
                    omit(&part.place, &part.reason);
                }
            }
        }

        // Over all time, since a second version of an invoice may bear a date outside the period.
        let mut sorted = duplicates::sort(sightings);
        let within = |sighting: &Sighting| period.contains(sighting.day);
        left_out.extend(sorted.disputed.iter().filter(|(one, _)| within(one)).map(dispute));
        sorted.counted.retain(within);
        sorted.repeated.retain(within);
        sorted.counted.sort_by_key(|sighting| sighting.day);

        let mut summary = Self {
            from: period.from,
            to: period.to,
            received: Side::default(),
            issued: Side::default(),
            left_out,
            duplicates: sorted.repeated.len(),
            copies: sorted
                .repeated
                .iter()
                .map(|it| located(it.source, &it.invoice.place))
                .collect(),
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

fn known_as(number: &Option<String>, day: Date) -> Option<(String, Date)> {
    Some((duplicates::number_key(number.as_ref()?), day))
}

/// Takes out the invoices that another file, such as a later export, marks as cancelled.
fn withdraw_void(
    sightings: &mut Vec<Sighting>,
    files: &[(String, Reading)],
    period: Period,
    zone: &TimeZone,
) -> Vec<Omission> {
    let mut void = HashMap::new();
    for (source, reading) in files {
        for part in reading.left_out.iter().filter(|part| part.void) {
            let keys = part.dates.iter().filter_map(|day| known_as(&part.number, day.day(zone)));
            void.extend(keys.map(|key| (key, (source, &part.place))));
        }
    }
    let mut omissions = Vec::new();
    sightings.retain(|one| {
        let mark = known_as(&one.invoice.number, one.day).and_then(|key| void.get(&key));
        let Some((source, place)) = mark.filter(|mark| mark.0 != one.source) else { return true };
        omissions.extend(period.contains(one.day).then(|| Omission {
            source: one.source.into(),
            place: one.invoice.place.clone(),
            reason: format!("it is marked as cancelled or a draft in {}", located(source, place)),
        }));
        false
    });
    omissions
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
