//! Reads the times of events and reminders, by the owner's clock. No I/O.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Timestamp, ToSpan, ZonedDateTime};
use ngari_books::Period;
use ngari_books::words::excerpt;
use ngari_calendar::EventTime;
use ngari_calendar::hours::{WorkingHours, time_of_day};
use ngari_error::Fault;
use regex::Regex;

use crate::errors::DiaryError;

const USUAL_LENGTH: SignedDuration = SignedDuration::from_hours(1);
/// When a reminder for a day off is due, if it names no time.
const MORNING: Time = Time::constant(9, 0, 0, 0);

/// A bare number is a time only after "at", since it may be a day of the month.
static TIME_OF_DAY: LazyLock<Regex> = LazyLock::new(|| {
    let marked = r"\d{1,2}(?:[:.]\d\d)? ?[ap]\.?m\b\.?|\d{1,2}:\d\d\b|noon\b";
    Regex::new(&format!(r"\b(?:at )?(?<marked>{marked})|\bat (?<bare>\d{{1,2}}(?:\.\d\d)?)\b"))
        .expect("a fixed pattern")
});

/// What a text says of a moment.
#[derive(Clone, Copy)]
enum Said {
    Day(Date),
    Time(Time),
    Instant(Timestamp),
}

/// As RFC 5545 says, a time that the clocks repeat is the first of the two.
fn instant(local: DateTime, zone: &TimeZone) -> Result<Timestamp, Fault> {
    let time = || local.strftime("%Y-%m-%d %H:%M").to_string();
    let candidates = zone.to_ambiguous_timestamp(local);
    if matches!(candidates.offset(), AmbiguousOffset::Gap { .. }) {
        return Err(DiaryError::SkippedTime { time: time() }.into());
    }
    Ok(candidates.earlier().map_err(|_| DiaryError::BadTime { text: time() })?)
}

/// Such as "in 20 minutes" or "in a week".
fn from_now(text: &str, now: &ZonedDateTime) -> Option<Said> {
    let (count, unit) = text.strip_prefix("in ")?.split_once(' ')?;
    let count = if matches!(count, "a" | "an") { 1 } else { i64::from(count.parse::<u16>().ok()?) };
    let later = |span| now.timestamp().checked_add(span).ok().map(Said::Instant);
    let day = |span| now.date().checked_add(span).ok().map(Said::Day);
    match unit.trim_end_matches('s') {
        "minute" => later(count.minutes()),
        "hour" => later(count.hours()),
        "day" => day(count.days()),
        "week" => day(count.weeks()),
        _ => None,
    }
}

/// The day and the time in words such as "Friday at 3", or `None` if they are something else.
fn in_words(text: &str, now: &ZonedDateTime) -> Option<(Option<Date>, Option<Time>)> {
    let text = text.replace("tonight", "today evening");
    let rest = TIME_OF_DAY.replace(&text, " ");
    let mut words = Vec::from_iter(rest.split([' ', ',']).filter(|word| !word.is_empty()));
    let usual_hour = |word: &&str| match *word {
        "morning" => Some(9),
        "afternoon" => Some(14),
        "evening" => Some(18),
        _ => None,
    };
    let part_of_day = words.iter().find_map(usual_hour);
    words.retain(|word| usual_hour(word).is_none() && !["on", "the", "this", "of"].contains(word));
    words.pop_if(|word| *word == "in");

    let time = match TIME_OF_DAY.captures(&text) {
        Some(found) => {
            let written = found.name("marked").or(found.name("bare"))?.as_str().replace(' ', "");
            let time = time_of_day(&written.replace("noon", "12pm"))?;
            // Nobody books "at 3" or "at 3:30" for the night, but "03:30" is on the 24-hour clock.
            let is_afternoon = match part_of_day {
                Some(hour) => hour > 12 && time.hour() < 12 && !written.contains('m'),
                None => {
                    (1..=6).contains(&time.hour())
                        && !written.starts_with('0')
                        && !written.contains('m')
                }
            };
            Some(if is_afternoon { time + 12.hours() } else { time })
        }
        None => part_of_day.map(|hour| Time::constant(hour, 0, 0, 0)),
    };
    if words.is_empty() {
        return Some((None, time));
    }
    let days = words.join(" ");
    if let Some(Said::Day(day)) = from_now(&days, now) {
        return Some((Some(day), time));
    }
    let period = Period::ahead(&days, now.date()).ok().filter(|it| it.from == it.to)?;
    Some((Some(period.from), time))
}

fn read(text: &str, now: &ZonedDateTime) -> Result<Said, Fault> {
    let (text, zone) = (text.trim(), now.time_zone());
    let bad = || Fault::from(DiaryError::BadTime { text: excerpt(text) });
    let lower = text.to_lowercase();
    let said = if let Ok(instant) = text.parse() {
        Said::Instant(instant)
    } else if let Some(local) = text.parse().ok().filter(|_| text.contains(':')) {
        Said::Instant(instant(local, zone)?)
    } else if let Some(said) = from_now(&lower, now) {
        said
    } else {
        match in_words(&lower, now).ok_or_else(bad)? {
            (Some(day), Some(time)) => Said::Instant(instant(day.to_datetime(time), zone)?),
            (Some(day), None) => Said::Day(day),
            (None, Some(time)) => Said::Time(time),
            (None, None) => return Err(bad()),
        }
    };
    match said {
        Said::Day(day) if !Period::ALL_TIME.contains(day) => Err(bad()),
        Said::Instant(at) if !Period::ALL_TIME.contains(zone.to_datetime(at).date()) => Err(bad()),
        // iCalendar has no fractions of a second.
        Said::Instant(at) => {
            Timestamp::from_second(at.as_second()).map(Said::Instant).map_err(|_| bad())
        }
        Said::Day(_) | Said::Time(_) => Ok(said),
    }
}

/// When an event takes place. One that is moved keeps what is not given from `before`: its day, its
/// time of day, and its length. A new one with only a day lasts all day.
pub(crate) fn of_an_event(
    start: Option<&str>,
    end: Option<&str>,
    before: Option<EventTime>,
    now: &ZonedDateTime,
) -> Result<EventTime, Fault> {
    let zone = now.time_zone();
    let start = match (start.map(|text| read(text, now)).transpose()?, before) {
        (Some(Said::Day(day)), Some(EventTime::Hours { start, .. })) if !is_a_day(end, now) => {
            Said::Instant(instant(day.to_datetime(zone.to_datetime(start).time()), zone)?)
        }
        (Some(Said::Time(time)), _) => {
            let day = before.map_or(now.date(), |before| before.days(zone).0);
            Said::Instant(instant(day.to_datetime(time), zone)?)
        }
        (Some(said), _) => said,
        (None, Some(EventTime::Days { first, .. })) => Said::Day(first),
        (None, Some(EventTime::Hours { start, .. })) => Said::Instant(start),
        (None, None) => return Err(DiaryError::BadTime { text: String::new() }.into()),
    };
    let (time, is_in_order) = match (start, end.map(|text| read(text, now)).transpose()?) {
        (Said::Day(first), Some(Said::Day(last))) => {
            (EventTime::Days { first, last }, first <= last)
        }
        (Said::Day(first), None) => {
            let more_days = match before {
                Some(EventTime::Days { first, last }) => last - first,
                _ => 0.days(),
            };
            (EventTime::Days { first, last: first.saturating_add(more_days) }, true)
        }
        (Said::Instant(start), Some(Said::Instant(end))) => {
            (EventTime::Hours { start, end }, start < end)
        }
        (Said::Instant(start), Some(Said::Time(time))) => {
            let end = instant(zone.to_datetime(start).date().to_datetime(time), zone)?;
            (EventTime::Hours { start, end }, start < end)
        }
        (Said::Instant(start), None) => {
            let length = match before {
                Some(EventTime::Hours { start, end }) => start.duration_until(end),
                _ => USUAL_LENGTH,
            };
            (EventTime::Hours { start, end: start.checked_add(length).unwrap_or(start) }, true)
        }
        _ => return Err(DiaryError::HalfAllDay.into()),
    };
    if is_in_order { Ok(time) } else { Err(DiaryError::EndsTooEarly.into()) }
}

fn is_a_day(text: Option<&str>, now: &ZonedDateTime) -> bool {
    text.is_some_and(|text| matches!(read(text, now), Ok(Said::Day(_))))
}

/// When a reminder is due. A day alone means when work starts on it, and a time alone its next coming.
pub(crate) fn of_a_reminder(
    text: &str,
    hours: &WorkingHours,
    now: &ZonedDateTime,
) -> Result<Timestamp, Fault> {
    let zone = now.time_zone();
    match read(text, now)? {
        Said::Instant(at) => Ok(at),
        Said::Day(day) => instant(day.to_datetime(hours.start_on(day).unwrap_or(MORNING)), zone),
        Said::Time(time) => {
            let days_ahead = i32::from(time < now.time()).days();
            instant(now.date().saturating_add(days_ahead).to_datetime(time), zone)
        }
    }
}

/// Such as "Thursday 7 January 2027, 14:00".
pub(crate) fn moment_in_words(at: Timestamp, zone: &TimeZone) -> String {
    EventTime::Hours { start: at, end: at }.in_words(zone)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A Tuesday.
    fn now() -> ZonedDateTime {
        "2027-01-05T10:20[Europe/Rome]".parse().unwrap()
    }

    fn event(
        start: &str,
        end: Option<&str>,
        before: Option<EventTime>,
    ) -> Result<EventTime, Fault> {
        of_an_event(Some(start), end, before, &now())
    }

    fn listed(time: Result<EventTime, Fault>) -> String {
        let (start, end) = time.unwrap().as_listed(now().time_zone());
        format!("{start} {end}").replace(":00+01:00", "").replace("2027-", "")
    }

    #[test]
    fn a_time_is_read_as_people_say_it() {
        for (text, read) in [
            ("2027-01-07T14:00", "01-07T14:00"),
            ("2027-01-07 14:00", "01-07T14:00"),
            ("2027-01-07T14:00:00Z", "01-07T15:00"),
            ("tomorrow at 14:30", "01-06T14:30"),
            ("Friday at 3", "01-08T15:00"),
            ("Friday at 2:30", "01-08T14:30"),
            ("Friday at 04:30", "01-08T04:30"),
            ("Friday at 4:30 am", "01-08T04:30"),
            ("Friday morning at 4", "01-08T04:00"),
            ("on Monday at 8", "01-11T08:00"),
            ("3.30 pm on 9 January", "01-09T15:30"),
            ("January 9 at noon", "01-09T12:00"),
            ("tomorrow at 7 in the evening", "01-06T19:00"),
            ("tonight", "01-05T18:00"),
            ("in 20 minutes", "01-05T10:40"),
            ("in 2 days at 11", "01-07T11:00"),
            ("8:00", "01-06T08:00"),
            ("Wednesday", "01-06T07:00"),
            ("Sunday", "01-10T09:00"),
        ] {
            let at = of_a_reminder(text, &WorkingHours::parse("7-15").unwrap(), &now()).unwrap();
            let local = now().time_zone().to_datetime(at);
            assert_eq!(local.strftime("%m-%dT%H:%M").to_string(), read, "{text}");
        }
        for text in ["", "soon", "next week", "2027-02-30T10:00", "at 25", "9999-01-01T10:00"] {
            let error = event(text, None, None).unwrap_err();
            assert!(error.is(DiaryError::BadTime { text: text.into() }), "{text}");
        }
    }

    #[test]
    fn a_moved_event_keeps_what_is_not_given() {
        let lunch = event("2027-01-07T12:00", Some("13:30"), None).ok();
        assert_eq!(listed(event("Friday", None, lunch)), "01-08T12:00 01-08T13:30");
        assert_eq!(listed(event("15:00", None, lunch)), "01-07T15:00 01-07T16:30");
        assert_eq!(listed(event("Friday", Some("Friday"), lunch)), "01-08 01-09");
        let fair = event("2027-01-07", Some("2027-01-09"), None).ok();
        assert_eq!(listed(event("2027-01-14", None, fair)), "01-14 01-17");
        assert_eq!(listed(event("2027-01-14T09:00", None, fair)), "01-14T09:00 01-14T10:00");
    }

    #[test]
    fn a_time_that_the_clocks_skip_is_refused_and_one_that_they_repeat_is_the_first() {
        let skipped = event("2027-03-28T02:30", None, None).unwrap_err();
        assert!(skipped.is(DiaryError::SkippedTime { time: String::new() }));
        assert_eq!(
            listed(event("2027-10-31T02:30", None, None)),
            "10-31T02:30:00+02:00 10-31T02:30"
        );
        let backwards = event("2027-01-07T12:00", Some("11:00"), None).unwrap_err();
        assert!(backwards.is(DiaryError::EndsTooEarly));
    }
}
