//! The events of a period from iCalendar text, and that text with one event changed. It parses a
//! file, so it runs in a confined job.
//!
//! calcard parses the text and steps through a rule. Time zones and exceptions are applied here,
//! because calcard guesses a zone from its name alone, and matches a moved occurrence by its
//! sequence number instead of its UID.

mod details;
mod lines;
mod moments;
mod problem;
mod rewrite;
mod rules;
mod series;
mod zones;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarMethod, ICalendarProperty, ICalendarValue,
};
use calcard::{Entry, Parser};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use ngari_calendar::{Listing, Wanted};

pub use crate::rewrite::rewrites;
use crate::series::Reader;
use crate::zones::{Definitions, Zones};

const MOST_EVENTS: usize = 5000;

/// The person whose calendar is read.
pub struct Owner {
    /// Times are given in this zone, and an event that names no zone lies in it.
    pub zone: TimeZone,
    /// The mail addresses by which the owner is known among an event's attendees.
    pub addresses: Vec<String>,
}

/// The `wanted` events that touch the days from `from` to `to`, in the owner's zone.
pub fn events(ics: &str, (from, to): (Date, Date), wanted: &Wanted, owner: &Owner) -> Listing {
    let ics = lines::normalised(ics);
    let count = |mark: &str| ics.lines().filter(|line| line.eq_ignore_ascii_case(mark)).count();
    // The parser would give an event whose exceptions are lost.
    if count("BEGIN:VCALENDAR") > count("END:VCALENDAR") {
        return Listing::unreadable("it is cut short");
    }
    let mut parser = Parser::new(&ics);
    let mut listing = Listing::default();
    let mut definitions = Definitions::for_period_ending(to);
    let mut has_calendar = false;
    let mut event_count = 0;
    loop {
        let calendar = match parser.entry() {
            Entry::ICalendar(calendar) => calendar,
            Entry::Eof => break,
            _ => {
                listing.left_out.push("a part of it is not iCalendar, or is cut short".into());
                continue;
            }
        };
        has_calendar = true;
        let zones = Zones::of(&calendar, &mut definitions);
        let reader = Reader { zones, owner, from, to, method: method_of(&calendar) };
        for (uid, series) in events_by_uid(&calendar) {
            if !wanted.may_be_of(&uid) {
                continue;
            }
            match reader.versions(&uid, &series) {
                Ok(mut versions) => {
                    // A version without occurrences stays, since it may overrule one in another file.
                    for version in &mut versions {
                        let repeats = version.repeats;
                        version.occurrences.retain(|it| {
                            wanted.may_mean(&uid, repeats.then_some(it.slot), &it.event.summary)
                        });
                    }
                    event_count += versions.iter().map(|it| it.occurrences.len()).sum::<usize>();
                    if event_count > MOST_EVENTS {
                        let cause = format!("it has over {MOST_EVENTS} events in that period");
                        return Listing::unreadable(cause);
                    }
                    listing.versions.extend(versions);
                }
                Err(problem) => {
                    listing.left_out.push(format!("\"{}\": {problem}", details::title(series[0])));
                }
            }
        }
    }
    if !has_calendar && listing.left_out.is_empty() {
        listing.left_out.push("it holds no calendar".into());
    }
    listing.left_out.dedup();
    listing
}

fn method_of(calendar: &ICalendar) -> ICalendarMethod {
    let root = calendar.components.first();
    match root.and_then(|root| details::value(root, &ICalendarProperty::Method)) {
        Some(ICalendarValue::Method(method)) => method.clone(),
        _ => ICalendarMethod::Publish,
    }
}

fn events_by_uid(calendar: &ICalendar) -> BTreeMap<String, Vec<&ICalendarComponent>> {
    let mut by_uid = BTreeMap::<_, Vec<_>>::new();
    for event in calendar.components.iter().filter(|it| it.component_type.is_event()) {
        let uid = event.uid().map(str::trim).filter(|uid| !uid.is_empty());
        by_uid.entry(uid.map_or_else(|| content_uid(event), String::from)).or_default().push(event);
    }
    by_uid
}

/// Stands in for a missing UID, so that two exports of one event are still one event.
fn content_uid(event: &ICalendarComponent) -> String {
    let mut hasher = DefaultHasher::new();
    for entry in event.entries.iter().filter(|entry| entry.name != ICalendarProperty::Dtstamp) {
        format!("{entry:?}").hash(&mut hasher);
    }
    format!("content {:x}", hasher.finish())
}
