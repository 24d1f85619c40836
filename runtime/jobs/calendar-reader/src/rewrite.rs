//! Works out the lines of a resource in which one event is moved or cancelled.
//!
//! It edits lines, and does not write the parsed calendar anew, so that alarms, guests, notes and
//! properties which the parser does not know all stay as they are.

use std::ops::Range;

use calcard::icalendar::{
    ICalendarComponent, ICalendarMethod, ICalendarProperty as Property, ICalendarValue as Value,
};
use calcard::{Entry, Parser};
use ngari_calendar::content_lines::{guests_in, is_mark, is_named, title_in, unfolded};
use ngari_calendar::versions::Slot;
use ngari_calendar::write::{Clock, Line, Rewrite, RewriteRequest, Written};
use ngari_calendar::{Details, EventTime};

use crate::details::{location, title, value, zone_name};
use crate::moments::Form;
use crate::problem::Problem;
use crate::series::{Reader, holds_onwards};
use crate::zones::{Definitions, Zones};
use crate::{Owner, lines};

/// What an occurrence that is split off its series does not take along.
const OF_THE_SERIES: [&str; 5] = ["RRULE", "RDATE", "EXRULE", "EXDATE", "RECURRENCE-ID"];
/// Exchange's marks of an event that lasts all day.
const ALL_DAY_MARKS: [&str; 2] =
    ["X-MICROSOFT-CDO-ALLDAYEVENT", "X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT"];

/// The rewrite of each `VCALENDAR` in `ics` that holds the event. An error says why it cannot be made.
pub fn rewrites(
    ics: &str,
    request: &RewriteRequest,
    owner: &Owner,
) -> Result<Vec<Rewrite>, String> {
    let mut starts = Vec::new();
    let mut offset = 0;
    for line in ics.split_inclusive('\n') {
        // With white space before it, the mark is the rest of a folded line.
        if line.trim_end().eq_ignore_ascii_case("BEGIN:VCALENDAR") {
            starts.push(offset);
        }
        offset += line.len();
    }
    let ends = starts.iter().skip(1).copied().chain([ics.len()]);
    let each = starts.iter().zip(ends).map(|(start, end)| {
        rewrite(&ics[*start..end], *start, request, owner).map_err(|problem| problem.to_string())
    });
    each.filter_map(Result::transpose).collect()
}

/// One `VEVENT`, both parsed and as lines.
struct Component<'a> {
    parsed: &'a ICalendarComponent,
    /// From its `BEGIN` to its `END`.
    lines: Range<usize>,
    /// The occurrence that it replaces, if it is an override.
    slot: Option<Slot>,
}

fn rewrite(
    text: &str,
    offset: usize,
    request: &RewriteRequest,
    owner: &Owner,
) -> Result<Option<Rewrite>, Problem> {
    let Entry::ICalendar(calendar) = Parser::new(&lines::normalised(text)).entry() else {
        return Ok(None);
    };
    let events =
        Vec::from_iter(calendar.components.iter().filter(|it| it.component_type.is_event()));
    let is_meant = |event: &&ICalendarComponent| event.uid().map(str::trim) == Some(&request.uid);
    if !events.iter().any(is_meant) {
        return Ok(None);
    }
    let original = unfolded(text);
    let ranges = ranges_of_events(&original);
    let masters = events.iter().filter(|event| !event.is_recurrence_override());
    if ranges.len() != events.len() || !events.iter().all(is_meant) || masters.count() > 1 {
        return Err(Problem::StoredWithOthers);
    }

    let day = request.slot.map(|slot| slot.day).unwrap_or_default();
    let zones = Zones::of(&calendar, &mut Definitions::for_period_ending(day));
    let reader = Reader { zones, owner, from: day, to: day, method: ICalendarMethod::Publish };
    let master = events.iter().find(|event| !event.is_recurrence_override());
    let series_start = master.and_then(|master| reader.start(master).ok());
    let mut components = Vec::new();
    for (parsed, lines) in events.into_iter().zip(ranges) {
        let is_compared = request.slot.is_some() && parsed.is_recurrence_override();
        let slot = is_compared.then(|| reader.replaced_slot(parsed, series_start.as_ref()));
        components.push(Component { parsed, lines, slot: slot.transpose()? });
    }
    Editor { reader, original, components }.edit(request, offset).map(Some)
}

fn ranges_of_events(lines: &[String]) -> Vec<Range<usize>> {
    let positions = |mark| (0..lines.len()).filter(move |index| is_mark(&lines[*index], mark));
    let pairs = positions("BEGIN:VEVENT").zip(positions("END:VEVENT"));
    pairs.filter(|(begin, end)| begin < end).map(|(begin, end)| begin..end + 1).collect()
}

struct Editor<'a> {
    reader: Reader<'a>,
    original: Vec<String>,
    components: Vec<Component<'a>>,
}

impl Editor<'_> {
    fn edit(&self, request: &RewriteRequest, offset: usize) -> Result<Rewrite, Problem> {
        let master = self.components.iter().find(|it| !it.parsed.is_recurrence_override());
        let own = self.components.iter().find(|component| {
            component.slot.zip(request.slot).is_some_and(|(its, meant)| its.matches(&meant))
        });
        if own.is_some_and(|own| holds_onwards(own.parsed)) {
            return Err(Problem::ChangesLaterOnes);
        }
        let lasting = self.components.iter().filter(|component| {
            holds_onwards(component.parsed)
                && component.slot.zip(request.slot).is_some_and(|(its, meant)| its.at < meant.at)
        });
        let lasting = lasting.max_by_key(|component| component.slot.map(|slot| slot.at));
        // The component that says what the occurrence is like.
        let source = own.or(lasting).or(master).unwrap_or(&self.components[0]);

        // Each edit gives a range of the original, and the lines that take its place.
        let mut edits = Vec::new();
        match (&request.to, request.slot.zip(master), own) {
            (Some(to), Some((slot, master)), None) => {
                let id = Line::RecurrenceId(self.written(slot, master)?);
                let end = self.components.iter().map(|it| it.lines.end).max().unwrap_or_default();
                edits.push((end..end, self.moved(source, to, Some(id))?));
            }
            (Some(to), ..) => edits.push((source.lines.clone(), self.moved(source, to, None)?)),
            (None, Some((slot, master)), _) => {
                let exdate = Line::Exdate(self.written(slot, master)?);
                edits.push((master.lines.clone(), self.revised(master, &[], vec![exdate])));
                edits.extend(own.map(|own| (own.lines.clone(), Vec::new())));
            }
            (None, None, Some(own)) if self.components.len() > 1 => {
                edits.push((own.lines.clone(), Vec::new()));
            }
            (None, None, _) => {}
        }
        Ok(Rewrite {
            offset,
            title: title_in(&self.original[source.lines.clone()]),
            guests: guests_in(&self.original),
            is_an_invitation: self.reader.is_an_invitation(source.parsed),
            lines: (!edits.is_empty()).then(|| self.with(edits)),
        })
    }

    fn with(&self, mut edits: Vec<(Range<usize>, Vec<Line>)>) -> Vec<Line> {
        let mut lines = Vec::from_iter(self.original.iter().cloned().map(Line::Kept));
        edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
        for (range, replacement) in edits {
            lines.splice(range, replacement);
        }
        lines
    }

    /// The clock by which the component gives its start.
    fn clock(&self, component: &Component) -> Result<Option<Clock>, Problem> {
        let entry = component.parsed.property(&Property::Dtstart).ok_or(Problem::NoStart)?;
        let zone = self.reader.owners_zone();
        let start = self.reader.moments(component.parsed, &Property::Dtstart, &zone)?.pop();
        Ok(match (start.ok_or(Problem::NoStart)?.form, zone_name(entry)) {
            (Form::Date, _) => None,
            (Form::Utc, _) => Some(Clock::Utc),
            (Form::LocalTime, name) if name.is_empty() => Some(Clock::Floating),
            (Form::LocalTime, name) => Some(Clock::Zone(name)),
        })
    }

    /// An occurrence's place, in the form of its series' start, as RFC 5545 asks.
    fn written(&self, slot: Slot, master: &Component) -> Result<Written, Problem> {
        let Some(clock) = self.clock(master)? else { return Ok(Written::Date(slot.day)) };
        let start = self.reader.start(master.parsed)?;
        if !start.is_date() {
            let usual = start.at(slot.day.to_datetime(start.local.time()));
            // The usual time stands for the occurrence even on the day when the clocks skip it.
            let is_usual = usual.instant()? == slot.at;
            let local = if is_usual { usual.local } else { start.zone.to_local(slot.at) };
            return Ok(Written::Time(local, clock));
        }
        // Exchange writes a series of whole days with the time of a midnight.
        Ok(match clock {
            Clock::Utc => Written::Time(jiff::tz::Offset::UTC.to_datetime(slot.at), clock),
            _ => Written::Time(slot.day.into(), clock),
        })
    }

    /// With `id`, the result is a new override, made from the series' component.
    fn moved(
        &self,
        source: &Component,
        to: &Details,
        id: Option<Line>,
    ) -> Result<Vec<Line>, Problem> {
        let clock = self.clock(source).ok().flatten().unwrap_or(Clock::Utc);
        let mut dropped = vec!["DTSTART", "DTEND", "DURATION"];
        let mut added = vec![Line::Start(clock.clone()), Line::End(clock)];
        if id.is_some() {
            dropped.extend(OF_THE_SERIES);
            added.extend(id);
        }
        let is_all_day = matches!(to.time, EventTime::Days { .. });
        if is_all_day != self.reader.start(source.parsed)?.is_date() {
            dropped.extend(ALL_DAY_MARKS);
        }
        if to.title != title(source.parsed) {
            dropped.push("SUMMARY");
            added.push(Line::Title);
        }
        if to.location != location(source.parsed) {
            // The others would put the old place on a map.
            dropped.extend(["LOCATION", "GEO", "X-APPLE-STRUCTURED-LOCATION"]);
            added.push(Line::Location);
        }
        Ok(self.revised(source, &dropped, added))
    }

    /// The component's lines as a later revision, without its own properties of the `dropped` names.
    /// An alarm has a `DURATION` and a `SUMMARY` too, which stay.
    fn revised(&self, component: &Component, dropped: &[&str], mut added: Vec<Line>) -> Vec<Line> {
        let mut dropped = [dropped, &["DTSTAMP", "LAST-MODIFIED"]].concat();
        added.push(Line::Stamp);
        // Only the organiser counts the revisions (RFC 5546, section 2.1.4).
        if !self.reader.is_an_invitation(component.parsed) {
            let sequence = value(component.parsed, &Property::Sequence).and_then(Value::as_integer);
            let sequence = sequence.and_then(|it| u32::try_from(it).ok()).unwrap_or(0);
            dropped.push("SEQUENCE");
            added.push(Line::Sequence(sequence.saturating_add(1)));
        }
        let (mut lines, mut depth) = (Vec::new(), 0);
        for line in &self.original[component.lines.clone()] {
            depth += i32::from(is_named(line, "BEGIN")) - i32::from(is_named(line, "END"));
            if depth != 1 || !dropped.iter().any(|name| is_named(line, name)) {
                lines.push(Line::Kept(line.clone()));
            }
            // They follow the event's `BEGIN`, and so stand before any alarm.
            lines.append(&mut added);
        }
        lines
    }
}
