//! Time zones: those that a file defines with `VTIMEZONE`, and those that it only names.
//!
//! A file's own rules decide, except under a name of the tz database such as `Europe/Rome`. There
//! the file's rules are a copy of the database's, and often cover only the year of the export.

use std::collections::HashMap;
use std::rc::Rc;

use calcard::common::timezone::Tz;
use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarProperty as Property, ICalendarValue as Value,
};
use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ToSpan};

use crate::details::value;
use crate::moments::{local_time, offset_of, starts_of};
use crate::problem::Problem;
use crate::rules::{expand, rules_of};

/// How far past the period a zone's rules are followed, for events that end or were moved later.
const YEARS_AHEAD: i16 = 10;

#[derive(Clone)]
pub(crate) enum Zone {
    Database(TimeZone),
    /// The changes of offset, in order. There is at least one.
    Defined(Rc<[Transition]>),
}

pub(crate) struct Transition {
    at: Timestamp,
    before: Offset,
    after: Offset,
}

impl Zone {
    /// As RFC 5545 says, a local time that is skipped or repeated has the offset before the change.
    pub(crate) fn to_instant(&self, local: DateTime) -> Result<Timestamp, Problem> {
        Ok(match self {
            Self::Database(zone) => zone.to_timestamp(local)?,
            Self::Defined(transitions) => {
                let has_passed =
                    |it: &Transition| it.before.max(it.after).to_datetime(it.at) <= local;
                offset_in_force(transitions, has_passed).to_timestamp(local)?
            }
        })
    }

    pub(crate) fn to_local(&self, instant: Timestamp) -> DateTime {
        match self {
            Self::Database(zone) => zone.to_datetime(instant),
            Self::Defined(transitions) => {
                offset_in_force(transitions, |it| it.at <= instant).to_datetime(instant)
            }
        }
    }
}

fn offset_in_force(transitions: &[Transition], has_passed: impl Fn(&Transition) -> bool) -> Offset {
    match transitions.partition_point(has_passed) {
        0 => transitions[0].before,
        passed => transitions[passed - 1].after,
    }
}

/// The `VTIMEZONE`s that have been worked out so far. An account repeats its zone in every event.
pub(crate) struct Definitions {
    horizon: DateTime,
    known: Vec<(Vec<ICalendarComponent>, Option<Zone>)>,
}

impl Definitions {
    pub(crate) fn for_period_ending(last_day: Date) -> Self {
        let horizon = last_day.saturating_add(YEARS_AHEAD.years());
        Self { horizon: horizon.min(jiff::civil::date(9999, 1, 1)).into(), known: Vec::new() }
    }

    /// The zone that these `STANDARD` and `DAYLIGHT` parts define, unless they cannot be read.
    fn zone(&mut self, observances: &[&ICalendarComponent]) -> Option<Zone> {
        let same =
            self.known.iter().find(|(known, _)| known.iter().eq(observances.iter().copied()));
        if let Some((_, zone)) = same {
            return zone.clone();
        }
        let each = observances.iter().map(|observance| transitions_of(observance, self.horizon));
        let zone = each.collect::<Option<Vec<_>>>().map(|transitions| {
            let mut transitions: Vec<_> = transitions.into_iter().flatten().collect();
            transitions.sort_by_key(|transition| transition.at);
            Zone::Defined(transitions.into())
        });
        self.known.push((observances.iter().copied().cloned().collect(), zone.clone()));
        zone
    }
}

/// Each time that one `STANDARD` or `DAYLIGHT` part comes into force.
fn transitions_of(observance: &ICalendarComponent, horizon: DateTime) -> Option<Vec<Transition>> {
    let written = |property| value(observance, &property).and_then(Value::as_partial_date_time);
    let after = offset_of(written(Property::Tzoffsetto)?)?;
    let before = written(Property::Tzoffsetfrom).and_then(offset_of).unwrap_or(after);
    let to_local = |written| {
        let time = local_time(written).ok()?;
        match offset_of(written) {
            Some(offset) => Some(before.to_datetime(offset.to_timestamp(time).ok()?)),
            None => Some(time),
        }
    };
    let start = local_time(written(Property::Dtstart)?).ok()?;
    let mut onsets = vec![start];
    for entry in observance.properties(&Property::Rdate) {
        for date in starts_of(entry) {
            onsets.push(to_local(date.ok()?)?);
        }
    }
    let rules = rules_of(observance, &Property::Rrule).ok()?;
    for rule in &rules {
        let last = match &rule.until {
            Some(until) if until.hour.is_none() => to_local(until)?.end_of_day(),
            Some(until) => to_local(until).unwrap_or(horizon),
            None => horizon,
        };
        onsets.extend(expand(rule, start, last.min(horizon)).ok()?);
    }
    let transition =
        |onset| Some(Transition { at: before.to_timestamp(onset).ok()?, before, after });
    onsets.into_iter().map(transition).collect()
}

/// The zones of one calendar, by the [`key`] of their names.
pub(crate) struct Zones(HashMap<String, Result<Zone, Problem>>);

impl Zones {
    pub(crate) fn of(calendar: &ICalendar, definitions: &mut Definitions) -> Self {
        let mut zones = HashMap::new();
        for definition in calendar.timezones() {
            let Some(name) = value(definition, &Property::Tzid).and_then(Value::as_text) else {
                continue;
            };
            let parts = definition.component_ids.iter();
            let observances: Vec<_> =
                parts.filter_map(|id| calendar.component_by_id(*id)).collect();
            let mut zone =
                TimeZone::get(name).ok().filter(|_| name.contains('/')).map(Zone::Database);
            if zone.is_none() && !observances.is_empty() {
                zone = definitions.zone(&observances);
            }
            let zone = zone.or_else(|| by_name(name)).or_else(|| by_location(definition));
            let unreadable = || Problem::UnreadableZone(ngari_rendering::one_line(name));
            zones.insert(key(name), zone.ok_or_else(unreadable));
        }
        Self(zones)
    }

    pub(crate) fn get(&self, name: &str) -> Result<Zone, Problem> {
        match self.0.get(&key(name)) {
            Some(zone) => zone.clone(),
            None => {
                by_name(name).ok_or_else(|| Problem::UnknownZone(ngari_rendering::one_line(name)))
            }
        }
    }
}

/// A definition and its uses differ in quoting, escaping and case. Outlook drops the punctuation.
fn key(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric() || matches!(c, '+' | '-')).collect()
}

fn from_calcard(zone: Tz) -> Option<Zone> {
    TimeZone::get(&zone.name()?).ok().map(Zone::Database)
}

/// A name of the tz database or of Windows, or a label such as `(UTC+01:00) Amsterdam, Berlino`.
fn by_name(name: &str) -> Option<Zone> {
    let name = name.trim();
    if let Ok(zone) = TimeZone::get(name) {
        return Some(Zone::Database(zone));
    }
    // A label's offset is that of winter, so it must not stand in for the zone.
    let label = name.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let places = label.map_or(name, |(_, places)| places.trim());
    match places.parse() {
        Ok(zone) => from_calcard(zone),
        Err(()) => places.split(',').find_map(|city| by_city(city, label?.0)),
    }
}

/// The zone that the tz database names after `city`, if its standard time is that of `label`.
fn by_city(city: &str, label: &str) -> Option<Zone> {
    const REGIONS: [&str; 7] =
        ["Europe", "America", "Asia", "Australia", "Africa", "Pacific", "Atlantic"];
    let city = city.trim().replace(' ', "_");
    let zone = REGIONS.iter().find_map(|region| TimeZone::get(&format!("{region}/{city}")).ok())?;
    let now = Timestamp::now();
    let standard = zone.to_offset(now).min(zone.to_offset(now + (182 * 24).hours()));
    let minutes = standard.seconds().abs() / 60;
    let sign = if standard.is_negative() { '-' } else { '+' };
    let written = format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60);
    let stated = label.trim().trim_start_matches(char::is_alphabetic);
    (stated == written || (stated.is_empty() && standard == Offset::UTC))
        .then_some(Zone::Database(zone))
}

/// Finds the zone that a definition names in `X-LIC-LOCATION` or `X-MICROSOFT-CDO-TZID`.
fn by_location(definition: &ICalendarComponent) -> Option<Zone> {
    let mut hints = definition.clone();
    for name in hints.properties_mut(&Property::Tzid) {
        // calcard would first guess by the name.
        name.values = vec![Value::Text(String::new())];
    }
    from_calcard(hints.timezone()?.1)
}
