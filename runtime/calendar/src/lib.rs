//! The events of a period, from iCalendar text. It parses a file, so it runs in a confined job.
//!
//! calcard parses, knows Outlook's names for zones, and steps through a rule. Exceptions are
//! applied here, since it matches a moved occurrence by its sequence number and not by its UID.

mod series;
mod versions;

use std::collections::BTreeMap;

use calcard::icalendar::{ICalendarComponent, ICalendarMethod, ICalendarProperty, ICalendarValue};
use calcard::{Entry, Parser};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::series::Reader;
pub use crate::versions::{Version, current};

const MOST_EVENTS: usize = 5000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Event {
    /// When it starts, by which events are sorted.
    #[serde(rename = "starts_at")]
    pub at: Timestamp,
    pub summary: String,
    /// RFC 3339 in the owner's zone, or a date if it lasts all day.
    pub start: String,
    /// As in iCalendar, an event that lasts all day ends on the day after its last.
    pub end: String,
    pub location: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    pub versions: Vec<Version>,
    /// What could not be read, and why.
    pub left_out: Vec<String>,
}

fn text(event: &ICalendarComponent, property: &ICalendarProperty) -> Option<String> {
    let text = ngari_report::one_line(event.property(property)?.values.first()?.as_text()?);
    Some(text.chars().take(300).collect()).filter(|text: &String| !text.is_empty())
}

impl Listing {
    pub fn unreadable(cause: impl Into<String>) -> Self {
        Self { versions: Vec::new(), left_out: vec![cause.into()] }
    }
}

/// Without spaces at the end of a line, unless that line is continued.
fn trimmed(ics: &str) -> String {
    let following = ics.lines().skip(1).chain([""]);
    let lines =
        ics.lines().zip(following).map(|(line, next)| match next.starts_with([' ', '\t']) {
            true if !next.trim().is_empty() => line,
            _ => line.trim_end(),
        });
    lines.flat_map(|line| [line, "\r\n"]).collect()
}

/// Those that touch the days from `from` to `to`, in `zone`.
pub fn events(ics: &str, (from, to): (Date, Date), zone: &TimeZone) -> Listing {
    let ics = trimmed(ics);
    let count = |mark: &str| ics.lines().filter(|line| line.eq_ignore_ascii_case(mark)).count();
    // The parser would give an event whose exceptions are lost.
    if count("BEGIN:VCALENDAR") > count("END:VCALENDAR") {
        return Listing::unreadable("it is cut short");
    }
    let (mut parser, mut listing) = (Parser::new(&ics), Listing::default());
    let (mut calendars, mut events) = (0, 0);
    loop {
        let calendar = match parser.entry() {
            Entry::ICalendar(calendar) => calendar,
            Entry::Eof => break,
            _ => {
                listing.left_out.push("a part of it is not iCalendar, or is cut short".into());
                continue;
            }
        };
        calendars += 1;
        let method =
            calendar.components.first().and_then(|it| it.property(&ICalendarProperty::Method));
        let cancels =
            method.is_some_and(|it| it.values == [ICalendarValue::Method(ICalendarMethod::Cancel)]);
        let reader = Reader { zones: calendar.build_tz_resolver(), own: zone, from, to, cancels };
        let mut by_uid = BTreeMap::<_, Vec<_>>::new();
        for (number, event) in calendar.components.iter().enumerate() {
            if event.component_type.is_event() {
                by_uid.entry(event.uid().ok_or(number)).or_default().push(event);
            }
        }
        for series in by_uid.into_values() {
            match reader.versions(&series) {
                Ok(versions) => {
                    events += versions.iter().map(|it| it.events.len()).sum::<usize>();
                    if events > MOST_EVENTS {
                        return Listing::unreadable(format!(
                            "it has over {MOST_EVENTS} events in that period"
                        ));
                    }
                    listing.versions.extend(versions);
                }
                Err(cause) => {
                    let name = text(series[0], &ICalendarProperty::Summary).unwrap_or_default();
                    listing.left_out.push(format!("\"{name}\": {cause}"));
                }
            }
        }
    }
    if calendars == 0 && listing.left_out.is_empty() {
        listing.left_out.push("it holds no calendar".into());
    }
    listing.left_out.dedup();
    listing
}
