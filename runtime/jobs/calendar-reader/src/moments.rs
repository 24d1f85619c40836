//! Dates and times as a calendar writes them, and how one is read against the start of a series.

use calcard::common::PartialDateTime;
use calcard::icalendar::{ICalendarEntry, ICalendarPeriod, ICalendarValue as Value};
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};

use crate::problem::Problem;
use crate::zones::Zone;

#[derive(Clone)]
pub(crate) struct Moment {
    pub(crate) local: DateTime,
    /// The time zone of `local`. For a date without a time, it is the owner's zone.
    pub(crate) zone: Zone,
    pub(crate) form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Date,
    LocalTime,
    Utc,
}

impl Moment {
    pub(crate) fn is_date(&self) -> bool {
        self.form == Form::Date
    }

    pub(crate) fn instant(&self) -> Result<Timestamp, Problem> {
        self.zone.to_instant(self.local)
    }

    /// The same kind of moment, at another local time.
    pub(crate) fn at(&self, local: DateTime) -> Self {
        Self { local, ..self.clone() }
    }

    /// The local time in this series that `other` stands for, as an `EXDATE` or a `RECURRENCE-ID`.
    pub(crate) fn local_time_of(&self, other: &Self) -> Result<DateTime, Problem> {
        if self.is_date() || other.is_date() {
            Ok(other.day_meant(&self.zone)?.to_datetime(self.local.time()))
        } else {
            Ok(self.zone.to_local(other.instant()?))
        }
    }

    /// The day that this moment stands for, where a date was called for.
    ///
    /// Outlook writes such a day as its local midnight in UTC, and Google as its last local second.
    /// Neither names the zone, which need not be the owner's.
    pub(crate) fn day_meant(&self, owners_zone: &Zone) -> Result<Date, Problem> {
        /// From this hour on, a time in UTC is midnight only in zones where the next day begins.
        const EASTERN_MIDNIGHTS: i8 = 13;
        if self.form != Form::Utc {
            return Ok(self.local.date());
        }
        let ends_a_day = self.local.minute() % 15 == 14;
        let mut boundary = self.instant()?;
        if ends_a_day {
            boundary = boundary.saturating_add((60 - self.local.second()).seconds())?;
        }
        let for_owner = owners_zone.to_local(boundary);
        let utc = Offset::UTC.to_datetime(boundary);
        let is_some_midnight = utc.minute() % 15 == 0 && utc.second() == 0;
        let day_begun = if for_owner.time() == Time::midnight() || !is_some_midnight {
            for_owner.date()
        } else if utc.hour() >= EASTERN_MIDNIGHTS {
            utc.date().tomorrow()?
        } else {
            utc.date()
        };
        Ok(if ends_a_day { day_begun.yesterday()? } else { day_begun })
    }
}

/// The date and time as they are written. A date alone gives its midnight.
pub(crate) fn local_time(written: &PartialDateTime) -> Result<DateTime, Problem> {
    let part = |value: Option<u8>| value.unwrap_or(0) as i8;
    let day = Date::new(written.year.unwrap_or(0) as i16, part(written.month), part(written.day))?;
    let leapless_second = part(written.second).min(59);
    Ok(day.to_datetime(Time::new(part(written.hour), part(written.minute), leapless_second, 0)?))
}

pub(crate) fn offset_of(written: &PartialDateTime) -> Option<Offset> {
    let minutes = 60 * i32::from(written.tz_hour?) + i32::from(written.tz_minute.unwrap_or(0));
    Offset::from_seconds(if written.tz_minus { -60 * minutes } else { 60 * minutes }).ok()
}

/// Each date of an entry, or for a period its start.
pub(crate) fn starts_of(
    entry: &ICalendarEntry,
) -> impl Iterator<Item = Result<&PartialDateTime, Problem>> {
    entry.values.iter().map(|value| match value {
        Value::PartialDateTime(written) => Ok(&**written),
        Value::Period(
            ICalendarPeriod::Range { start, .. } | ICalendarPeriod::Duration { start, .. },
        ) => Ok(start),
        _ => Err(Problem::UnreadableDate),
    })
}
