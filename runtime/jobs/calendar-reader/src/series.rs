//! The occurrences of one event: its rule and further dates, less what was excluded or moved.
//!
//! The *master* is the component that holds the rule. An *override* has the same UID and a
//! `RECURRENCE-ID`, and replaces one occurrence, or with `RANGE=THISANDFUTURE` all from there on.

use std::collections::BTreeMap;

use calcard::icalendar::{
    ICalendarComponent, ICalendarMethod, ICalendarParameterName, ICalendarPeriod,
    ICalendarProperty as Property, ICalendarValue as Value,
};
use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, Timestamp};
use ngari_calendar::versions::{Occurrence, Revision, Role, Slot, Version};

use crate::Owner;
use crate::details::{Details, Length, value, written_at};
use crate::moments::{Moment, starts_of};
use crate::problem::Problem;
use crate::rules::{expand, rules_of};
use crate::zones::Zones;

/// Rules are followed this far past the period's last midnight, which covers any two zones.
const MARGIN: SignedDuration = SignedDuration::from_hours(3 * 24);

/// Reads the events of one `VCALENDAR` that touch a period.
pub(crate) struct Reader<'a> {
    pub(crate) zones: Zones,
    pub(crate) owner: &'a Owner,
    pub(crate) from: Date,
    pub(crate) to: Date,
    pub(crate) method: ICalendarMethod,
}

/// An override that holds for all later occurrences too.
struct LastingChange {
    /// How far the override moves those occurrences.
    shift: SignedDuration,
    /// The new details of those occurrences, or `None` if the override cancels them.
    details: Option<Details>,
}

/// What a master's rules give.
#[derive(Default)]
struct Repeats {
    starts: Vec<DateTime>,
    /// A rule may give more after the time up to which it was followed.
    goes_on: bool,
}

fn repeats(master: &ICalendarComponent) -> bool {
    master.has_property(&Property::Rrule) || master.has_property(&Property::Rdate)
}

pub(crate) fn holds_onwards(event: &ICalendarComponent) -> bool {
    let id = event.property(&Property::RecurrenceId);
    id.is_some_and(|id| id.has_parameter(&ICalendarParameterName::Range))
}

impl Reader<'_> {
    /// `series` are the components that share `uid`.
    pub(crate) fn versions(
        &self,
        uid: &str,
        series: &[&ICalendarComponent],
    ) -> Result<Vec<Version>, Problem> {
        use ICalendarMethod::{Counter, Declinecounter, Refresh, Reply};
        let is_reply = matches!(self.method, Reply | Refresh | Counter | Declinecounter);
        let (overrides, masters): (Vec<_>, Vec<_>) =
            series.iter().copied().partition(|event| event.is_recurrence_override());
        // Some feeds give different events one UID. Within a file, the time of writing must not
        // make one of them replace another.
        let masters_written_at = masters.iter().filter_map(|master| written_at(master)).max();
        let mut versions = Vec::new();
        for master in &masters {
            // A notice of cancellation need not give a start.
            let (role, occurrences) = match self.is_cancelled(master) {
                true => (Role::Master { excluded: Vec::new(), last: None }, Vec::new()),
                false => self.expand_master(master, &overrides)?,
            };
            let revision = self.revision(master, masters_written_at);
            let (uid, repeats) = (uid.into(), repeats(master));
            versions.push(Version { uid, role, revision, is_reply, repeats, occurrences });
        }
        let series_start = masters.iter().find_map(|master| self.start(master).ok());
        for event in overrides {
            let slot = self.replaced_slot(event, series_start.as_ref())?;
            let mut occurrences = Vec::new();
            if !self.is_cancelled(event) {
                let details = self.details(event)?;
                let found = self.event(&details, &self.start(event)?, details.length)?;
                occurrences.extend(found.map(|event| Occurrence { slot, event }));
            }
            let role = Role::Override { slot, onwards: holds_onwards(event) };
            let revision = self.revision(event, written_at(event));
            let uid = uid.into();
            versions.push(Version { uid, role, revision, is_reply, repeats: true, occurrences });
        }
        Ok(versions)
    }

    fn revision(&self, event: &ICalendarComponent, written_at: Option<Timestamp>) -> Revision {
        Revision {
            sequence: value(event, &Property::Sequence).and_then(Value::as_integer).unwrap_or(0),
            is_cancelled: self.is_cancelled(event),
            written_at,
        }
    }

    fn slot(&self, moment: &Moment) -> Result<Slot, Problem> {
        let day = moment.day_meant(&self.owners_zone())?;
        Ok(Slot { at: moment.instant()?, day, is_date: moment.is_date() })
    }

    /// The occurrence that an override replaces. Its master may be in another file.
    pub(crate) fn replaced_slot(
        &self,
        event: &ICalendarComponent,
        series_start: Option<&Moment>,
    ) -> Result<Slot, Problem> {
        let zone = series_start.map_or_else(|| self.owners_zone(), |start| start.zone.clone());
        let id = self.moments(event, &Property::RecurrenceId, &zone)?.pop();
        let id = id.ok_or(Problem::UnreadableDate)?;
        match series_start {
            Some(start) => slot_in_series(start, start.local_time_of(&id)?),
            None => self.slot(&id),
        }
    }

    /// The local times that a master's `RRULE`s or `EXRULE`s give, up to `horizon`.
    fn repeats(
        &self,
        master: &ICalendarComponent,
        property: &Property,
        start: &Moment,
        horizon: DateTime,
    ) -> Result<Repeats, Problem> {
        let mut repeats = Repeats::default();
        for mut rule in rules_of(master, property)? {
            let mut last = DateTime::MAX;
            // The year 9999 stands for "never", and its end is more than a zone can convert.
            if let Some(until) = rule.until.as_ref().filter(|it| it.year < Some(9999)) {
                let until = self.moment(until, None, &start.zone)?;
                last = start.local_time_of(&until)?;
                if until.is_date() {
                    last = last.end_of_day();
                }
            }
            if start.is_date() {
                // RFC 5545 says that these are ignored in a series of dates.
                rule.byhour.clear();
                rule.byminute.clear();
                rule.bysecond.clear();
            }
            let starts = expand(&rule, start.local, last.min(horizon))?;
            repeats.goes_on |= last > horizon && rule.count != Some(starts.len() as u32);
            repeats.starts.extend(starts);
        }
        Ok(repeats)
    }

    /// The `RDATE`s, each with its own length if it is a period.
    fn further_dates(
        &self,
        master: &ICalendarComponent,
        start: &Moment,
    ) -> Result<Vec<(DateTime, Option<Length>)>, Problem> {
        let mut dates = Vec::new();
        for entry in master.properties(&Property::Rdate) {
            let moment = |written| self.moment(written, Some(entry), &start.zone);
            for (written, value) in starts_of(entry).zip(&entry.values) {
                let date = moment(written?)?;
                let length = match value {
                    Value::Period(ICalendarPeriod::Range { end, .. }) => {
                        Some(Length::between(&date, &moment(end)?)?)
                    }
                    Value::Period(ICalendarPeriod::Duration { duration, .. }) => {
                        Some(Length::stated(duration))
                    }
                    _ => None,
                };
                dates.push((start.local_time_of(&date)?, length));
            }
        }
        Ok(dates)
    }

    /// By the local time of the first occurrence that each changes.
    fn lasting_changes(
        &self,
        overrides: &[&ICalendarComponent],
        start: &Moment,
    ) -> Result<BTreeMap<DateTime, LastingChange>, Problem> {
        let mut changes = BTreeMap::new();
        for event in overrides.iter().filter(|event| holds_onwards(event)) {
            let was = start.zone.to_local(self.replaced_slot(event, Some(start))?.at);
            let shift = was.duration_until(start.local_time_of(&self.start(event)?)?);
            let details = (!self.is_cancelled(event)).then(|| self.details(event)).transpose()?;
            changes.insert(was, LastingChange { shift, details });
        }
        Ok(changes)
    }

    /// Single overrides are not applied here but in [`ngari_calendar::current`], which sees every file.
    fn expand_master(
        &self,
        master: &ICalendarComponent,
        overrides: &[&ICalendarComponent],
    ) -> Result<(Role, Vec<Occurrence>), Problem> {
        let start = self.start(master)?;
        let changes = self.lasting_changes(overrides, &start)?;
        // A lasting change may move later occurrences back into the period.
        let moved_back = changes.values().map(|change| -change.shift).max().unwrap_or_default();
        let reach = MARGIN + moved_back.max(SignedDuration::ZERO);
        let horizon = DateTime::from(self.to).saturating_add(reach);

        let repeats = self.repeats(master, &Property::Rrule, &start, horizon)?;
        let mut starts: BTreeMap<DateTime, Option<Length>> =
            repeats.starts.into_iter().chain([start.local]).map(|local| (local, None)).collect();
        starts.extend(self.further_dates(master, &start)?);
        let last = match starts.last_key_value() {
            Some((last, _)) if !repeats.goes_on => Some(slot_in_series(&start, *last)?),
            _ => None,
        };

        let mut excluded = Vec::new();
        for date in self.moments(master, &Property::Exdate, &start.zone)? {
            let slot = slot_in_series(&start, start.local_time_of(&date)?)?;
            excluded.push(Slot { is_date: slot.is_date || date.is_date(), ..slot });
        }
        for local in self.repeats(master, &Property::Exrule, &start, horizon)?.starts {
            starts.remove(&local);
        }

        let own_details = self.details(master)?;
        let mut occurrences = Vec::new();
        for (local, own_length) in starts {
            let (details, shift) = match changes.range(..=local).next_back() {
                Some((_, change)) => (change.details.as_ref(), change.shift),
                None => (Some(&own_details), SignedDuration::ZERO),
            };
            let Some(details) = details else { continue };
            let length = own_length.unwrap_or(details.length);
            if let Some(event) =
                self.event(details, &start.at(local.saturating_add(shift)), length)?
            {
                occurrences.push(Occurrence { slot: slot_in_series(&start, local)?, event });
            }
        }
        occurrences
            .retain(|occurrence| !excluded.iter().any(|slot| slot.matches(&occurrence.slot)));
        Ok((Role::Master { excluded, last }, occurrences))
    }
}

fn slot_in_series(start: &Moment, local: DateTime) -> Result<Slot, Problem> {
    Ok(Slot { at: start.at(local).instant()?, day: local.date(), is_date: start.is_date() })
}
