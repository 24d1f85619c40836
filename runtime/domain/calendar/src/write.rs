//! A change to a calendar account, as a person approves it, and the text that the server then gets.
//!
//! The agent writes no iCalendar. A new event is composed here from its details. A changed one is
//! made of lines that the server's copy already has, and of lines that are composed here, and
//! [`Change::is_true_of`] holds it to that. These types are frozen in approvals, so the names of
//! their variants and fields must not change.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use ngari_rendering::one_line;
use serde::{Deserialize, Serialize};

use crate::content_lines::{guests_in, is_mark, title_in, with_text};
use crate::versions::Slot;
use crate::{Details, EventTime};

const LOCAL_FORM: &str = "%Y%m%dT%H%M%S";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CalendarWrite {
    /// The user and the host. `approval` takes them from its settings, whatever the agent gives.
    pub account: String,
    /// The calendar's name and its `href`. The server must list it under both.
    pub calendar: String,
    pub calendar_link: String,
    /// The owner's time zone, in which the times are shown.
    pub zone: String,
    pub change: Change,
    /// Sentences for the owner alone, such as that it clashes with another event.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Add(Details),
    Move {
        target: Target,
        to: Details,
        lines: Vec<Line>,
    },
    /// With `lines`, one occurrence goes and they are what remains. Without, the resource is deleted.
    Cancel {
        target: Target,
        lines: Option<Vec<Line>>,
    },
}

/// The event that is changed, as it was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// The `href` of its resource, which the server must list in the calendar.
    pub link: String,
    pub etag: String,
    pub details: Details,
    pub repeats: bool,
    pub guests: BTreeSet<String>,
}

/// One line of a changed event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Line {
    /// As the server has it, unfolded.
    Kept(String),
    /// This and the next three have the values that the event is moved to.
    Start(Clock),
    End(Clock),
    Title,
    Location,
    RecurrenceId(Written),
    Exdate(Written),
    Sequence(u32),
    /// `DTSTAMP`, with the time of sending.
    Stamp,
}

/// The clock by which a time is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    Utc,
    /// By its `TZID`.
    Zone(String),
    /// It names no zone, so it is the owner's.
    Floating,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Written {
    Date(Date),
    Time(DateTime, Clock),
}

/// What the agent asks of a job, to learn the lines of a change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RewriteRequest {
    pub uid: String,
    /// The one occurrence that changes. Without it, the whole event does.
    pub slot: Option<Slot>,
    /// What it is moved to. Without it, it is cancelled.
    pub to: Option<Details>,
}

/// What the job answers for one `VCALENDAR` that holds the event.
#[derive(Debug, Serialize, Deserialize)]
pub struct Rewrite {
    /// The byte of the input at which that `VCALENDAR` starts.
    pub offset: usize,
    pub title: String,
    pub guests: BTreeSet<String>,
    /// Somebody else organises it, and has invited the owner.
    pub is_an_invitation: bool,
    /// `None` if nothing of the resource remains.
    pub lines: Option<Vec<Line>>,
}

impl Written {
    fn line(&self, name: &str) -> String {
        match self {
            Self::Date(day) => format!("{name};VALUE=DATE:{}", day.strftime("%Y%m%d")),
            Self::Time(time, Clock::Utc) => format!("{name}:{}Z", time.strftime(LOCAL_FORM)),
            Self::Time(time, Clock::Floating) => format!("{name}:{}", time.strftime(LOCAL_FORM)),
            Self::Time(time, Clock::Zone(zone)) => {
                let zone = one_line(zone).replace('"', "");
                let quote = if zone.contains([':', ';', ',']) { "\"" } else { "" };
                format!("{name};TZID={quote}{zone}{quote}:{}", time.strftime(LOCAL_FORM))
            }
        }
    }

    /// It falls back on UTC where `clock` cannot name the instant: in a zone that only the file
    /// defines, and in the second of the two hours that share their times when the clocks go back.
    fn of(instant: Timestamp, clock: &Clock, owners_zone: &TimeZone) -> Self {
        let zone = match clock {
            Clock::Utc => None,
            Clock::Zone(name) => TimeZone::get(name).ok().filter(|_| name.contains('/')),
            Clock::Floating => Some(owners_zone.clone()),
        };
        let names_it = |zone: &TimeZone| {
            zone.to_timestamp(zone.to_datetime(instant)).is_ok_and(|it| it == instant)
        };
        match zone.filter(names_it) {
            Some(zone) => Self::Time(zone.to_datetime(instant), clock.clone()),
            None => Self::Time(TimeZone::UTC.to_datetime(instant), Clock::Utc),
        }
    }
}

impl Line {
    /// `details` are those that the event has after the change.
    fn text(&self, details: &Details, zone: &TimeZone, now: Timestamp) -> Option<String> {
        let written = |clock| match details.time {
            EventTime::Days { first, last } => {
                [first, last.tomorrow().unwrap_or(last)].map(Written::Date)
            }
            EventTime::Hours { start, end } => [start, end].map(|it| Written::of(it, clock, zone)),
        };
        Some(match self {
            Self::Kept(line) => line.clone(),
            Self::Start(clock) => written(clock)[0].line("DTSTART"),
            // An end must be later than the start, so an event without a length has none.
            Self::End(_) if details.time.instants(zone).is_empty() => return None,
            Self::End(clock) => written(clock)[1].line("DTEND"),
            Self::Title => with_text("SUMMARY", &details.title),
            Self::Location => with_text("LOCATION", details.location.as_ref()?),
            Self::RecurrenceId(slot) => slot.line("RECURRENCE-ID"),
            Self::Exdate(slot) => slot.line("EXDATE"),
            Self::Sequence(number) => format!("SEQUENCE:{number}"),
            Self::Stamp => Written::of(now, &Clock::Utc, zone).line("DTSTAMP"),
        })
    }

    /// Whether it adds no text of its own to `copy`, but for the details that a person is shown.
    fn is_drawn_from(&self, copy: &[String]) -> bool {
        match self {
            Self::Kept(line) => copy.contains(line),
            Self::RecurrenceId(Written::Time(_, Clock::Zone(name)))
            | Self::Exdate(Written::Time(_, Clock::Zone(name))) => {
                copy.iter().any(|line| line.replace('\\', "").contains(name))
            }
            _ => true,
        }
    }
}

const NEW_EVENT: [Line; 5] =
    [Line::Stamp, Line::Start(Clock::Utc), Line::End(Clock::Utc), Line::Title, Line::Location];

impl Change {
    pub fn tool(&self) -> &'static str {
        match self {
            Self::Add(_) => "add_event",
            Self::Move { .. } => "move_event",
            Self::Cancel { .. } => "cancel_event",
        }
    }

    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Add(_) => None,
            Self::Move { target, .. } | Self::Cancel { target, .. } => Some(target),
        }
    }

    /// The lines of the resource after the change, and the event's details then.
    fn result(&self) -> (&[Line], &Details) {
        match self {
            Self::Add(details) => (&NEW_EVENT, details),
            Self::Move { to, lines, .. } => (lines, to),
            Self::Cancel { target, lines } => {
                (lines.as_deref().unwrap_or_default(), &target.details)
            }
        }
    }

    /// Whether `copy`, the server's lines, has the title and the guests that a person was shown, and
    /// the change adds nothing else to it.
    pub fn is_true_of(&self, copy: &[String]) -> bool {
        let Some(target) = self.target() else { return false };
        let (lines, _) = self.result();
        let mut events = copy.split(|line| is_mark(line, "BEGIN:VEVENT")).skip(1);
        let kept = Vec::from_iter(lines.iter().filter_map(|line| match line {
            Line::Kept(text) => Some(text.clone()),
            _ => None,
        }));
        events.any(|event| title_in(event) == target.details.title)
            && guests_in(copy) == target.guests
            && guests_in(&kept).is_subset(&target.guests)
            && lines.iter().all(|line| line.is_drawn_from(copy))
    }
}

impl CalendarWrite {
    pub fn time_zone(&self) -> TimeZone {
        TimeZone::get(&self.zone).unwrap_or(TimeZone::UTC)
    }

    /// The lines that the server is to store, or `None` if the resource is to be deleted. Only a new
    /// event gets `uid`.
    pub fn lines(&self, uid: &str, now: Timestamp) -> Option<Vec<String>> {
        let ((lines, details), zone) = (self.change.result(), self.time_zone());
        let lines = lines.iter().filter_map(|line| line.text(details, &zone, now));
        match self.change {
            Change::Add(_) => {
                let head =
                    ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//ngari//EN", "BEGIN:VEVENT"];
                let head = head.map(String::from).into_iter().chain([with_text("UID", uid)]);
                let tail = ["END:VEVENT", "END:VCALENDAR"].map(String::from);
                Some(head.chain(lines).chain(tail).collect())
            }
            Change::Cancel { lines: None, .. } => None,
            Change::Move { .. } | Change::Cancel { .. } => Some(lines.collect()),
        }
    }

    /// Whether `copy` has the times and the texts that this change writes. A server may rewrite them
    /// in another form, so a "no" proves nothing.
    pub fn shows_in(&self, copy: &[String]) -> bool {
        let ((lines, details), zone) = (self.change.result(), self.time_zone());
        let telling = lines
            .iter()
            .filter(|it| !matches!(it, Line::Kept(_) | Line::Sequence(_) | Line::Stamp));
        let telling =
            Vec::from_iter(telling.filter_map(|it| it.text(details, &zone, Timestamp::UNIX_EPOCH)));
        !telling.is_empty() && telling.iter().all(|line| copy.contains(line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content_lines::unfolded;

    const COPY: &str = "BEGIN:VEVENT\nSUMMARY:Audit\nATTENDEE:mailto:jo@example.org\nEND:VEVENT";

    fn cancellation(title: &str, guests: &[&str], lines: Vec<Line>) -> Change {
        let time = EventTime::Days { first: Date::ZERO, last: Date::ZERO };
        let details = Details { title: title.into(), time, location: None };
        let guests = guests.iter().map(ToString::to_string).collect();
        let target = Target { link: "/a".into(), etag: "1".into(), details, repeats: true, guests };
        Change::Cancel { target, lines: Some(lines) }
    }

    #[test]
    fn a_change_is_true_only_with_the_servers_title_guests_and_lines() {
        let (copy, jo) = (unfolded(COPY), ["jo@example.org"]);
        let kept = || Vec::from_iter(unfolded(COPY).into_iter().map(Line::Kept));
        assert!(cancellation("Audit", &jo, kept()).is_true_of(&copy));
        assert!(!cancellation("Lunch", &jo, kept()).is_true_of(&copy));
        assert!(!cancellation("Audit", &[], kept()).is_true_of(&copy));
        let in_a_zone = Written::Time(DateTime::ZERO, Clock::Zone("the takings".into()));
        for smuggled in [Line::Kept("DESCRIPTION:the takings".into()), Line::Exdate(in_a_zone)] {
            let lines = [kept(), vec![smuggled]].concat();
            assert!(!cancellation("Audit", &jo, lines).is_true_of(&copy));
        }
    }

    #[test]
    fn a_time_keeps_its_zone_unless_the_zone_cannot_name_it() {
        let line = |instant: &str, zone: &str| {
            Written::of(instant.parse().unwrap(), &Clock::Zone(zone.into()), &TimeZone::UTC)
                .line("X")
        };
        assert_eq!(line("2027-10-31T00:30Z", "Europe/Rome"), "X;TZID=Europe/Rome:20271031T023000");
        assert_eq!(line("2027-10-31T01:30Z", "Europe/Rome"), "X:20271031T013000Z");
        assert_eq!(line("2027-10-31T00:30Z", "W. Europe Standard Time"), "X:20271031T003000Z");
    }
}
