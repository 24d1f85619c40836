//! When a routine runs, by the owner's clock. No I/O.

use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::civil::{Date, DateTime, Time};
use regex::Regex;
use serde::{Deserialize, Serialize};

const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

static FORM: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?:(?<hour>[0-9]{1,2})(?:[:.](?<minute>[0-9]{2}))? ?(?<half>[ap]\.?m\.?)?(?: o'clock)?|noon)";
    let form = format!(
        r"(?is)^\s*(?<every>(?:every|each) )?(?<days>.{{3,80}}?),? at {time}(?:[,:;]\s*|\s+)(?<request>[^0-9\s].*)$"
    );
    Regex::new(&form).expect("a fixed pattern")
});

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Schedule {
    days: Days,
    time: Time,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Days {
    /// Days of the week, counted from Monday as 0.
    OfWeek(Vec<i8>),
    /// A day of the month. A month that is too short uses its last day.
    OfMonth(i8),
}

fn days(text: &str) -> Option<Days> {
    let text = text.replace(['-', '–'], " to ");
    let words = text.split([' ', ',']).filter(|word| {
        !["", "and", "on", "from", "the", "of", "morning", "afternoon", "evening", "night"]
            .contains(word)
    });
    let date = |word: &str| {
        word.trim_end_matches(char::is_alphabetic).parse().ok().filter(|day| (1..=31).contains(day))
    };
    match &words.collect::<Vec<_>>()[..] {
        [] | ["day" | "daily" | "nightly"] => Some(Days::OfWeek((0..7).collect())),
        ["weekday" | "weekdays"] | ["working", "day" | "days"] => {
            Some(Days::OfWeek((0..5).collect()))
        }
        ["weekend" | "weekends"] => Some(Days::OfWeek(vec![5, 6])),
        ["month" | "monthly"] | ["month" | "monthly", "first"] | ["first", "month"] => {
            Some(Days::OfMonth(1))
        }
        ["month" | "monthly", "last", "day"] | ["last", "day", "month"] => Some(Days::OfMonth(31)),
        ["month" | "monthly", day] | [day, "month"] => date(day).map(Days::OfMonth),
        [first, "to" | "through" | "until", last] => {
            let (first, last) = (weekday(first)?, weekday(last)?);
            let mut days =
                Vec::from_iter((0..=(last - first).rem_euclid(7)).map(|it| (first + it) % 7));
            days.sort_unstable();
            Some(Days::OfWeek(days))
        }
        names => {
            let names = names.iter().filter(|it| !["week", "weekly"].contains(*it));
            let days: Vec<i8> = names.map(|name| weekday(name)).collect::<Option<_>>()?;
            (!days.is_empty()).then_some(Days::OfWeek(days))
        }
    }
}

/// Counted from Monday as 0. The name may be in the plural, or cut to three letters.
fn weekday(name: &str) -> Option<i8> {
    let fits = |day: &str| {
        day.eq_ignore_ascii_case(name.trim_end_matches('s')) || day[..3].eq_ignore_ascii_case(name)
    };
    (0..).zip(WEEKDAYS).find(|(_, day)| fits(day)).map(|(number, _)| number)
}

/// Whether days that follow no "every" recur all the same. "Monday at 8" is just one day.
fn recur(days: &str) -> bool {
    let is_adverb = |word: &str| ["daily", "nightly", "weekly", "monthly"].contains(&word);
    let is_plural = |word: &str| word.ends_with("days") || word == "weekends";
    let is_range = days.contains(['-', '–'])
        || [" to ", " through ", " until "].iter().any(|it| days.contains(it));
    is_range || days.split([' ', ',']).any(|word| is_adverb(word) || is_plural(word))
}

impl Schedule {
    /// Returns the schedule at the start of `text`, and the request that follows it.
    pub(super) fn parse(text: &str) -> Option<(Self, &str)> {
        let parts = FORM.captures(text)?;
        let number =
            |name, usual: i8| parts.name(name).map_or(Some(usual), |it| it.as_str().parse().ok());
        let (when, hour) = (parts["days"].to_lowercase(), number("hour", 12)?);
        if parts.name("every").is_none() && !recur(&when) {
            return None;
        }
        let is_night = when.contains("night");
        // At night, 9 is in the evening and 2 is in the morning.
        let is_late =
            when.contains("evening") || when.contains("afternoon") || (is_night && hour >= 6);
        let hour = match parts.name("half").map(|half| half.as_str().starts_with(['p', 'P'])) {
            Some(is_pm) if hour <= 12 => hour % 12 + 12 * i8::from(is_pm),
            None if is_night && hour == 12 => 0,
            None if is_late && hour < 12 => hour + 12,
            _ => hour,
        };
        let time = Time::new(hour, number("minute", 0)?, 0, 0).ok()?;
        Some((Self { days: days(&when)?, time }, parts.name("request")?.as_str()))
    }

    fn has(&self, day: Date) -> bool {
        match &self.days {
            Days::OfWeek(days) => days.contains(&day.weekday().to_monday_zero_offset()),
            Days::OfMonth(date) => day.day() == day.days_in_month().min(*date),
        }
    }

    fn from(&self, now: DateTime, step: i32) -> impl Iterator<Item = DateTime> {
        now.date()
            .series(step.days())
            .take(33)
            .filter(|day| self.has(*day))
            .map(|day| day.to_datetime(self.time))
    }

    /// The latest scheduled time that is not after `now`. It is a local time without a zone, so it
    /// occurs only once even on the night when the clocks change.
    pub(super) fn latest(&self, now: DateTime) -> Option<DateTime> {
        self.from(now, -1).find(|slot| *slot <= now)
    }

    pub(super) fn next(&self, now: DateTime) -> Option<DateTime> {
        self.from(now, 1).find(|slot| *slot > now)
    }
}

impl std::fmt::Display for Schedule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let days = match &self.days {
            Days::OfWeek(days) if days.len() == 7 => "day".into(),
            Days::OfWeek(days) if *days == [0, 1, 2, 3, 4] => "weekday".into(),
            Days::OfWeek(days) => {
                days.iter().map(|day| WEEKDAYS[*day as usize]).collect::<Vec<_>>().join(" and ")
            }
            Days::OfMonth(31) => "month on the last day".into(),
            Days::OfMonth(date) => format!("month on day {date}"),
        };
        write!(f, "every {days} at {}", self.time.strftime("%H:%M"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schedule_is_read_as_people_say_it() {
        for (text, read) in [
            ("every Monday at 8, do it", "every Monday at 08:00"),
            ("Each monday and Thursday at 5:30 p.m.: do it", "every Monday and Thursday at 17:30"),
            ("Every Friday evening at 6 do it", "every Friday at 18:00"),
            ("every morning at 7.15, do it", "every day at 07:15"),
            ("every weekday at noon, do it", "every weekday at 12:00"),
            ("every month on the 2nd at 12am, do it", "every month on day 2 at 00:00"),
            ("daily at 8, do it", "every day at 08:00"),
            ("every night at 9, do it", "every day at 21:00"),
            ("Nightly at 2, do it", "every day at 02:00"),
            ("Monday to Friday at 5pm, do it", "every weekday at 17:00"),
            ("every Sat-Mon at 6, do it", "every Monday and Saturday and Sunday at 06:00"),
            ("On Tuesdays and Thursdays at 7, do it", "every Tuesday and Thursday at 07:00"),
            ("monthly on the 15th at 9, do it", "every month on day 15 at 09:00"),
        ] {
            let (schedule, request) = Schedule::parse(text).unwrap();
            assert_eq!((&*schedule.to_string(), request), (read, "do it"));
        }
        for text in [
            "every other Monday at 8, do it",
            "every Monday at 25, do it",
            "every Monday at 8",
            "On Monday at 8, do it",
            "Send it to Sam at 8, please",
            "every invoice at 100, do it",
        ] {
            assert!(Schedule::parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn a_short_month_has_it_on_its_last_day() {
        let (schedule, _) = Schedule::parse("every month on the 30th at 9, do it").unwrap();
        let now = "2027-03-01T00:00".parse().unwrap();
        let found = [schedule.latest(now), schedule.next(now)].map(|it| it.unwrap().to_string());
        assert_eq!(found, ["2027-02-28T09:00:00", "2027-03-30T09:00:00"]);
    }
}
