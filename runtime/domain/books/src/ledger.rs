//! Every invoice in the vault, counted once, and all that was left out.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use rust_decimal::Decimal;
use serde::Serialize;

use crate::duplicates::{self, Sighting};
use crate::invoice::party_key;
use crate::{Currency, Direction, LeftOut, Reading};

pub struct Ledger {
    /// The invoices that count towards totals, sorted by date.
    pub(crate) counted: Vec<Arc<Line>>,
    /// Duplicates of invoices, which are not counted again.
    pub(crate) repeated: Vec<Arc<Line>>,
    pub(crate) left_out: Vec<Omission>,
    pub(crate) files: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Invoice"))]
pub struct Line {
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub date: Date,
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    pub due: Option<Date>,
    pub number: Option<String>,
    pub party: Option<String>,
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    pub total: Decimal,
    pub currency: Currency,
    pub source: String,
    pub place: Option<String>,
    #[serde(skip)]
    pub(crate) party_key: String,
    #[serde(skip)]
    pub(crate) by_the_owner: bool,
    #[serde(skip)]
    pub(crate) assumed: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Omission {
    pub source: String,
    pub place: Option<String>,
    pub reason: String,
    /// The days to which the omitted entry may belong. If there are none, it concerns every period.
    #[serde(skip)]
    pub(crate) days: Vec<Date>,
}

fn line(Sighting { source, day, invoice }: Sighting) -> Arc<Line> {
    Arc::new(Line {
        date: day,
        due: invoice.due,
        number: invoice.number.clone(),
        party: invoice.party.clone(),
        total: invoice.total,
        currency: invoice.currency,
        source: source.into(),
        place: invoice.place.clone(),
        party_key: invoice.party.as_deref().map(party_key).unwrap_or_default(),
        by_the_owner: invoice.direction == Some(Direction::Issued),
        assumed: invoice.assumed.clone(),
    })
}

impl Ledger {
    /// `files` are the readings of all files, each with its path.
    pub fn of(files: &[(&str, &Reading)], zone: &TimeZone) -> Self {
        let mut sightings = Vec::new();
        for (source, reading) in files {
            let seen = reading.invoices.iter();
            sightings.extend(seen.map(|invoice| Sighting {
                source,
                day: invoice.issued.day(zone),
                invoice,
            }));
        }
        let mut left_out = withdraw_void(&mut sightings, files, zone);
        let numbered = sightings.iter().filter_map(|one| known_as(&one.invoice.number, one.day));
        let numbered: HashSet<_> = numbered.collect();
        // A row that the owner wrote for a page that could not be read takes its place.
        let is_replaced = |part: &LeftOut| match part.doubt.dates[..] {
            [day] if !(part.doubt.kind == crate::DoubtKind::Void) => {
                known_as(&part.doubt.known.number, day.day(zone))
                    .is_some_and(|it| numbered.contains(&it))
            }
            _ => false,
        };
        for (source, reading) in files {
            let omit = |place: &Option<String>, reason: &String, days| Omission {
                source: source.to_string(),
                place: place.clone(),
                reason: reason.clone(),
                days,
            };
            left_out
                .extend(reading.unreadable.iter().map(|reason| omit(&None, reason, Vec::new())));
            for part in reading.left_out.iter().filter(|part| !is_replaced(part)) {
                let days = part.doubt.dates.iter().map(|day| day.day(zone)).collect();
                left_out.push(omit(&part.place, &part.doubt.reason, days));
            }
        }
        let mut sorted = duplicates::sort(sightings);
        left_out.extend(sorted.disputed.iter().map(dispute));
        sorted.counted.sort_by_key(|sighting| sighting.day);
        let [counted, repeated] =
            [sorted.counted, sorted.repeated].map(|all| all.into_iter().map(line).collect());
        Self { counted, repeated, left_out, files: files.len() }
    }
}

fn known_as(number: &Option<String>, day: Date) -> Option<(String, Date)> {
    Some((duplicates::number_key(number.as_ref()?), day))
}

/// Takes out the invoices that another file, such as a later export, marks as cancelled.
fn withdraw_void(
    sightings: &mut Vec<Sighting>,
    files: &[(&str, &Reading)],
    zone: &TimeZone,
) -> Vec<Omission> {
    let mut void = HashMap::new();
    for (source, reading) in files {
        for part in
            reading.left_out.iter().filter(|part| (part.doubt.kind == crate::DoubtKind::Void))
        {
            let keys = part
                .doubt
                .dates
                .iter()
                .filter_map(|day| known_as(&part.doubt.known.number, day.day(zone)));
            void.extend(keys.map(|key| (key, (source, &part.place))));
        }
    }
    let mut omissions = Vec::new();
    sightings.retain(|one| {
        let mark = known_as(&one.invoice.number, one.day).and_then(|key| void.get(&key));
        let Some((source, place)) = mark.filter(|mark| *mark.0 != one.source) else { return true };
        omissions.push(Omission {
            days: vec![one.day],
            source: one.source.into(),
            place: one.invoice.place.clone(),
            reason: format!("it is marked as cancelled or a draft in {}", located(source, place)),
        });
        false
    });
    omissions
}

/// `invoices.csv, line 4`.
pub fn located(source: &str, place: &Option<String>) -> String {
    match place {
        Some(place) => format!("{source}, {place}"),
        None => source.into(),
    }
}

fn dispute((one, other): &(Sighting, Sighting)) -> Omission {
    let says = |s: &Sighting| format!("{} {} on {}", s.invoice.total, s.invoice.currency, s.day);
    Omission {
        days: vec![one.day],
        source: one.source.into(),
        place: one.invoice.place.clone(),
        reason: format!(
            "invoice {} is {} here, but {} in {}; remove or correct the wrong one",
            one.invoice.number.as_deref().unwrap_or_default(),
            says(one),
            says(other),
            located(other.source, &other.invoice.place),
        ),
    }
}
