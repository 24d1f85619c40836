//! The occurrences of one event: its rule and further dates, less what was excluded or moved.

use std::collections::BTreeMap;

use calcard::common::PartialDateTime;
use calcard::common::timezone::Tz;
use calcard::icalendar::timezone::TzResolver;
use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarComponentType, ICalendarEntry, ICalendarParameterName,
    ICalendarPeriod, ICalendarProperty as Property, ICalendarStatus, ICalendarValue as Value,
};
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan};

use crate::{Event, Version, text};

/// Of one rule, from its start until the period's end.
const MOST_STEPS: usize = 200_000;

pub(crate) struct Reader<'a> {
    pub(crate) zones: TzResolver<&'a str>,
    /// The owner's, in which an event without a zone lies too.
    pub(crate) own: &'a TimeZone,
    pub(crate) from: Date,
    pub(crate) to: Date,
    /// The whole calendar is a notice of cancellation.
    pub(crate) cancels: bool,
}

#[derive(Clone)]
struct Moment {
    clock: DateTime,
    zone: TimeZone,
    all_day: bool,
}

type Outcome<T> = Result<T, String>;

fn no_date<E>(_: E) -> String {
    "it has a date that does not exist".into()
}

impl Moment {
    fn instant(&self) -> Outcome<Timestamp> {
        self.zone.to_timestamp(self.clock).map_err(no_date)
    }

    /// What the clock of this one's zone shows at the other.
    fn clock_at(&self, other: &Self) -> Outcome<DateTime> {
        match self.all_day || other.all_day {
            true => Ok(other.clock.date().to_datetime(self.clock.time())),
            false => Ok(self.zone.to_datetime(other.instant()?)),
        }
    }
}

fn floating(clock: DateTime) -> PartialDateTime {
    let [month, day, hour, minute, second] =
        [clock.month(), clock.day(), clock.hour(), clock.minute(), clock.second()]
            .map(|it| Some(it as u8));
    PartialDateTime {
        year: Some(clock.year() as u16),
        month,
        day,
        hour,
        minute,
        second,
        ..Default::default()
    }
}

impl Reader<'_> {
    fn moment(&self, written: &PartialDateTime, zone: Option<&str>) -> Outcome<Moment> {
        let [month, day, hour, minute, second] =
            [written.month, written.day, written.hour, written.minute, written.second]
                .map(|it| it.unwrap_or(0) as i8);
        let year = written.year.unwrap_or(0) as i16;
        let zone = match (written.hour, written.tz_hour, zone) {
            (Some(_), Some(hours), _) => {
                let minutes = 60 * i32::from(hours) + i32::from(written.tz_minute.unwrap_or(0));
                let seconds = if written.tz_minus { -60 } else { 60 } * minutes;
                jiff::tz::Offset::from_seconds(seconds).map_err(no_date)?.to_time_zone()
            }
            (Some(_), None, Some(name)) => {
                let known =
                    self.zones.resolve(name).and_then(|zone| TimeZone::get(&zone.name()?).ok());
                known.ok_or_else(|| {
                    format!("its time zone \"{:.60}\" is unknown", ngari_report::one_line(name))
                })?
            }
            _ => self.own.clone(),
        };
        let clock =
            DateTime::new(year, month, day, hour, minute, second.min(59), 0).map_err(no_date)?;
        Ok(Moment { clock, zone, all_day: written.hour.is_none() })
    }

    fn moments(&self, event: &ICalendarComponent, property: &Property) -> Outcome<Vec<Moment>> {
        let entries = event.entries.iter().filter(|entry| entry.name == *property);
        let values =
            entries.flat_map(|entry| entry.values.iter().map(|value| (value, entry.tz_id())));
        let each = values.map(|(value, zone)| match value {
            Value::PartialDateTime(written) => self.moment(written, zone),
            Value::Period(
                ICalendarPeriod::Range { start, .. } | ICalendarPeriod::Duration { start, .. },
            ) => self.moment(start, zone),
            _ => Err("it has a date that cannot be read".into()),
        });
        each.collect()
    }

    fn start(&self, event: &ICalendarComponent) -> Outcome<Moment> {
        let own = self.moments(event, &Property::Dtstart)?.pop();
        own.or(self.moments(event, &Property::RecurrenceId)?.pop()).ok_or("it has no start".into())
    }

    /// The clock's readings at which the rule starts one, until the period is over.
    fn steps(&self, event: &ICalendarComponent, start: &Moment) -> Outcome<Vec<DateTime>> {
        let Some(entry) = event.property(&Property::Rrule) else { return Ok(Vec::new()) };
        let Some(Value::RecurrenceRule(rule)) = entry.values.first() else {
            return Err("its rule of repeats cannot be read".into());
        };
        // A later one may have been moved into the period with all that follow it.
        let (mut rule, mut until) =
            (rule.clone(), DateTime::from(self.to.saturating_add(35.days())));
        if let Some(written) = &rule.until {
            let end = self.moment(written, None)?;
            until = until.min(if written.tz_hour.is_some() || end.all_day {
                start.clock_at(&end)?
            } else {
                end.clock
            });
        }
        if until < start.clock {
            return Ok(Vec::new());
        }
        rule.until = rule.count.is_none().then(|| floating(until));
        let entry = |name, value| ICalendarEntry { name, params: Vec::new(), values: vec![value] };
        let entries = vec![
            entry(Property::Dtstart, Value::PartialDateTime(Box::new(floating(start.clock)))),
            entry(Property::Rrule, Value::RecurrenceRule(rule)),
        ];
        let bare = ICalendarComponent {
            component_type: ICalendarComponentType::VEvent,
            entries,
            component_ids: Vec::new(),
        };
        let expanded = ICalendar { components: vec![bare] }.expand_dates(Tz::Floating, MOST_STEPS);
        if !expanded.errors.is_empty() || expanded.events.len() >= MOST_STEPS {
            return Err("its rule of repeats is wrong, or repeats too often".into());
        }
        let clock =
            |seconds| Timestamp::from_second(seconds).ok().map(|it| TimeZone::UTC.to_datetime(it));
        Ok(expanded
            .events
            .iter()
            .filter_map(|it| clock(it.start.naive_local().and_utc().timestamp()))
            .collect())
    }

    fn is_cancelled(&self, event: &ICalendarComponent) -> bool {
        self.cancels || event.status() == Some(&ICalendarStatus::Cancelled)
    }

    fn version(&self, event: &ICalendarComponent, events: Vec<Event>) -> Outcome<Version> {
        let replaces = self.moments(event, &Property::RecurrenceId)?.pop();
        let sequence = event.property(&Property::Sequence).and_then(|it| it.values.first());
        Ok(Version {
            uid: event.uid().map(String::from),
            replaces: replaces.map(|it| it.instant()).transpose()?,
            sequence: sequence.and_then(Value::as_integer).unwrap_or(0),
            is_cancelled: self.is_cancelled(event),
            events,
        })
    }

    /// `series` are the components that share a UID.
    pub(crate) fn versions(&self, series: &[&ICalendarComponent]) -> Outcome<Vec<Version>> {
        let (moved, masters): (Vec<_>, Vec<_>) =
            series.iter().partition(|it| it.is_recurrence_override());
        let mut versions = Vec::new();
        for master in masters {
            // A notice of that need not give a start.
            if self.is_cancelled(master) {
                versions.push(self.version(master, Vec::new())?);
                continue;
            }
            let (start, mut events) = (self.start(master)?, Vec::new());
            let clocks = |event, property| -> Outcome<Vec<DateTime>> {
                self.moments(event, &property)?.iter().map(|other| start.clock_at(other)).collect()
            };
            let all =
                [self.steps(master, &start)?, clocks(master, Property::Rdate)?, vec![start.clock]];
            // Each with the component that describes it, and how far that has moved it.
            let mut all: BTreeMap<_, _> =
                all.concat().into_iter().map(|at| (at, (master, SignedDuration::ZERO))).collect();
            for &other in &moved {
                let (was, entry) = (
                    clocks(other, Property::RecurrenceId)?,
                    other.property(&Property::RecurrenceId),
                );
                let Some(&was) = was.first() else { continue };
                all.remove(&was);
                if entry.is_some_and(|entry| entry.has_parameter(&ICalendarParameterName::Range)) {
                    let by = was.duration_until(start.clock_at(&self.start(other)?)?);
                    all.range_mut(was..).for_each(|(_, later)| *later = (other, by));
                }
            }
            for gone in clocks(master, Property::Exdate)? {
                all.remove(&gone);
            }
            for (clock, (event, by)) in all {
                events.extend(
                    self.event(
                        event,
                        &Moment { clock: clock.saturating_add(by), ..start.clone() },
                    )?,
                );
            }
            versions.push(self.version(master, events)?);
        }
        for event in moved {
            let events = Vec::from_iter(self.event(event, &self.start(event)?)?);
            versions.push(self.version(event, events)?);
        }
        Ok(versions)
    }

    fn length(&self, event: &ICalendarComponent) -> Outcome<SignedDuration> {
        let start = self.start(event)?;
        let stated = event.property(&Property::Duration).and_then(|entry| entry.values.first());
        let length = match (self.moments(event, &Property::Dtend)?.pop(), stated) {
            (Some(end), _) if start.all_day => start.clock.duration_until(end.clock),
            (Some(end), _) => start.instant()?.duration_until(end.instant()?),
            (None, Some(Value::Duration(length))) => SignedDuration::from_secs(length.as_seconds()),
            (None, _) => SignedDuration::ZERO,
        };
        Ok(length.max(SignedDuration::from_hours(if start.all_day { 24 } else { 0 })))
    }

    /// Nothing if it is cancelled, or lies outside the period.
    fn event(&self, event: &ICalendarComponent, start: &Moment) -> Outcome<Option<Event>> {
        let (at, length) = (start.instant()?, self.length(event)?);
        let (first, after) = match start.all_day {
            true => (start.clock, start.clock.saturating_add(length)),
            false => (
                self.own.to_datetime(at),
                self.own.to_datetime(at.checked_add(length).map_err(no_date)?),
            ),
        };
        let touches =
            first.date() <= self.to && (first.date() >= self.from || after > self.from.into());
        if !touches || self.is_cancelled(event) {
            return Ok(None);
        }
        let shown = |at: Timestamp| at.display_with_offset(self.own.to_offset(at)).to_string();
        let (start, end) = match start.all_day {
            true => (first.date().to_string(), after.date().to_string()),
            false => (shown(at), shown(at.checked_add(length).map_err(no_date)?)),
        };
        let summary = text(event, &Property::Summary).unwrap_or_else(|| "(no title)".into());
        Ok(Some(Event { at, summary, start, end, location: text(event, &Property::Location) }))
    }
}
