//! A change to the calendar account.
//!
//! What the agent says of an existing event is shown here as it was frozen. The courier makes the
//! change only if the server's copy has that title and those guests.

use jiff::tz::TimeZone;
use ngari_audit::{Entry, Value};
use ngari_calendar::write::{CalendarWrite, Change, Target};
use ngari_calendar::{Details, LONGEST_TEXT};
use ngari_error::Fault;
use ngari_rendering::{File, counted, one_line};

use super::{Approvable, Lifetime, shown_warnings};
use crate::errors::CalendarDraftError;
use crate::wording::Heading;

/// Names the account, which the agent cannot choose, and refuses text that could not be shown whole.
pub(crate) fn finish_calendar_write(
    account: Option<String>,
    mut write: CalendarWrite,
) -> Result<CalendarWrite, Fault> {
    write.account = account.ok_or(CalendarDraftError::NoAccount)?;
    let is_too_long = match &write.change {
        Change::Add(details) | Change::Move { to: details, .. } => details
            .location
            .iter()
            .chain([&details.title])
            .any(|it| it.chars().count() > LONGEST_TEXT),
        Change::Cancel { .. } => false,
    };
    if is_too_long || TimeZone::get(&write.zone).is_err() {
        return Err(CalendarDraftError::Malformed.into());
    }
    if let Some(Target { guests, .. }) = write.change.target().filter(|it| !it.guests.is_empty()) {
        let guests = Vec::from_iter(guests.iter().map(String::as_str)).join(", ");
        let warning =
            format!("The calendar's server may mail this change to its guests: {guests}.");
        write.warnings.insert(0, warning);
    }
    write.warnings = shown_warnings(&write.warnings);
    Ok(write)
}

fn facts(label: &str, Details { title, time, location }: &Details, zone: &TimeZone) -> Vec<String> {
    let mut lines = vec![format!("{label}: {title}"), format!("When: {}", time.in_words(zone))];
    lines.extend(location.iter().map(|place| format!("Where: {place}")));
    lines
}

fn reach(change: &Change) -> Option<&'static str> {
    change.target().filter(|target| target.repeats).map(|_| match change {
        Change::Cancel { lines: None, .. } => "the whole series",
        _ => "this occurrence only",
    })
}

impl Approvable for CalendarWrite {
    fn heading(&self) -> Heading {
        let zone = self.time_zone();
        let mut purpose = match &self.change {
            Change::Add(details) => format!("add {}", details.in_words(&zone)),
            Change::Move { target: Target { details: old, .. }, to, .. } => {
                let is_only_moved = (&old.title, &old.location) == (&to.title, &to.location);
                let new = if is_only_moved { to.time.in_words(&zone) } else { to.in_words(&zone) };
                format!("move \"{}\" to {new}", old.title)
            }
            Change::Cancel { target, .. } => format!("cancel {}", target.details.in_words(&zone)),
        };
        purpose.extend(reach(&self.change).map(|reach| format!(" ({reach})")));
        Heading::request(self.change.tool(), &format!("{purpose} in \"{}\"", self.calendar))
    }

    fn body(&self) -> Option<String> {
        let zone = self.time_zone();
        let mut lines = match &self.change {
            Change::Add(details) => facts("Add", details, &zone),
            Change::Move { target, to, .. } => {
                [facts("Move", &target.details, &zone), vec![String::new()], facts("To", to, &zone)]
                    .concat()
            }
            Change::Cancel { target, .. } => facts("Cancel", &target.details, &zone),
        };
        lines.push(String::new());
        lines.extend(reach(&self.change).map(|reach| format!("It repeats. This changes {reach}.")));
        lines.push(format!("Calendar: {}, of {}", self.calendar, self.account));
        lines.push(format!("Time zone: {}", self.zone));
        match self.change.target().map(|target| &target.guests).filter(|it| !it.is_empty()) {
            Some(guests) => {
                lines.push(format!(
                    "The server may mail this to {}:",
                    counted(guests.len(), "guest")
                ));
                lines.extend(guests.iter().cloned());
            }
            None => lines.push("It has no guests.".into()),
        }
        Some(Vec::from_iter(lines.iter().map(|line| one_line(line))).join("\n"))
    }

    fn attachments(&self) -> &[File] {
        &[]
    }

    fn describe_in(&self, entry: Entry) -> Entry {
        entry
            .with("to", Value::private(&self.account))
            .with("body", Value::private(self.body().unwrap_or_default()))
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Usual
    }
}
