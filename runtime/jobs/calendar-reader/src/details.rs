//! What one `VEVENT` says of itself: its times, its words, and the owner's reply.

use calcard::common::PartialDateTime;
use calcard::icalendar::{
    ICalendarComponent, ICalendarDuration, ICalendarEntry, ICalendarMethod,
    ICalendarParameterName as Parameter, ICalendarParameterValue, ICalendarParticipationStatus,
    ICalendarProperty as Property, ICalendarStatus, ICalendarTransparency, ICalendarValue as Value,
};
use jiff::civil::Time;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use ngari_calendar::{Event, LONGEST_TEXT, NO_TITLE};

use crate::moments::{Form, Moment, local_time, offset_of, starts_of};
use crate::problem::Problem;
use crate::series::Reader;
use crate::zones::Zone;

/// What all the occurrences of one component have in common.
pub(crate) struct Details {
    summary: String,
    location: Option<String>,
    declined: bool,
    shows_as_free: bool,
    pub(crate) length: Length,
}

/// Days are counted on the calendar, so one of them may have 23 or 25 hours.
#[derive(Clone, Copy, Default)]
pub(crate) struct Length {
    days: i64,
    exact: SignedDuration,
}

impl Length {
    pub(crate) fn stated(duration: &ICalendarDuration) -> Self {
        if duration.neg {
            return Self::default();
        }
        let days = 7 * i64::from(duration.weeks) + i64::from(duration.days);
        Self { days, exact: SignedDuration::from_secs(duration.as_seconds() - 86_400 * days) }
    }

    pub(crate) fn between(start: &Moment, end: &Moment) -> Result<Self, Problem> {
        if start.is_date() {
            let days = start.local.date().until(end.day_meant(&start.zone)?)?.get_days();
            return Ok(Self { days: days.max(0).into(), ..Self::default() });
        }
        let exact = start.instant()?.duration_until(end.instant()?);
        Ok(Self { days: 0, exact: exact.max(SignedDuration::ZERO) })
    }
}

pub(crate) fn value<'a>(
    component: &'a ICalendarComponent,
    property: &Property,
) -> Option<&'a Value> {
    component.property(property)?.values.first()
}

fn text(event: &ICalendarComponent, property: &Property) -> Option<String> {
    let text = ngari_rendering::one_line(value(event, property)?.as_text()?);
    Some(text.chars().take(LONGEST_TEXT).collect()).filter(|text: &String| !text.is_empty())
}

pub(crate) fn title(event: &ICalendarComponent) -> String {
    text(event, &Property::Summary).unwrap_or_else(|| NO_TITLE.into())
}

pub(crate) fn location(event: &ICalendarComponent) -> Option<String> {
    text(event, &Property::Location)
}

/// The entry's `TZID`, which is empty if it has none.
pub(crate) fn zone_name(entry: &ICalendarEntry) -> String {
    // The parser splits a name that is not quoted at its commas.
    let parts = entry.parameters(&Parameter::Tzid);
    parts.filter_map(|part| part.as_text()).collect::<Vec<_>>().join(",")
}

/// When the component was last written, if it says so.
pub(crate) fn written_at(event: &ICalendarComponent) -> Option<Timestamp> {
    let stamp = |property: &Property| {
        let written = value(event, property)?.as_partial_date_time()?;
        offset_of(written).unwrap_or(Offset::UTC).to_timestamp(local_time(written).ok()?).ok()
    };
    [Property::Dtstamp, Property::LastModified].iter().filter_map(stamp).max()
}

/// Exchange writes an event that lasts all day from midnight to midnight, with this mark.
fn is_marked_all_day(event: &ICalendarComponent) -> bool {
    event.entries.iter().any(|entry| {
        let is_set =
            |value: &Value| value.as_text().is_some_and(|it| it.eq_ignore_ascii_case("TRUE"));
        entry.name.as_str().eq_ignore_ascii_case("X-MICROSOFT-CDO-ALLDAYEVENT")
            && entry.values.iter().any(is_set)
    })
}

impl Reader<'_> {
    pub(crate) fn owners_zone(&self) -> Zone {
        Zone::Database(self.owner.zone.clone())
    }

    /// `written` is a value of `entry`. If that names no zone, a time lies in `otherwise`.
    pub(crate) fn moment(
        &self,
        written: &PartialDateTime,
        entry: Option<&ICalendarEntry>,
        otherwise: &Zone,
    ) -> Result<Moment, Problem> {
        let local = local_time(written)?;
        if written.hour.is_none() {
            return Ok(Moment { local, zone: self.owners_zone(), form: Form::Date });
        }
        if let Some(offset) = offset_of(written) {
            let form = if offset == Offset::UTC { Form::Utc } else { Form::LocalTime };
            return Ok(Moment { local, zone: Zone::Database(offset.to_time_zone()), form });
        }
        let name = entry.map(zone_name).unwrap_or_default();
        let zone = if name.is_empty() { otherwise.clone() } else { self.zones.get(&name)? };
        Ok(Moment { local, zone, form: Form::LocalTime })
    }

    /// All the dates and times that `event` gives for `property`.
    pub(crate) fn moments(
        &self,
        event: &ICalendarComponent,
        property: &Property,
        otherwise: &Zone,
    ) -> Result<Vec<Moment>, Problem> {
        let mut moments = Vec::new();
        for entry in event.properties(property) {
            for written in starts_of(entry) {
                moments.push(self.moment(written?, Some(entry), otherwise)?);
            }
        }
        Ok(moments)
    }

    pub(crate) fn start(&self, event: &ICalendarComponent) -> Result<Moment, Problem> {
        let zone = self.owners_zone();
        let has_start = event.has_property(&Property::Dtstart);
        let property = if has_start { Property::Dtstart } else { Property::RecurrenceId };
        let start = self.moments(event, &property, &zone)?.pop().ok_or(Problem::NoStart)?;
        let may_be_midnight = start.form == Form::Utc || start.local.time() == Time::midnight();
        if may_be_midnight && is_marked_all_day(event) {
            return Ok(Moment { local: start.day_meant(&zone)?.into(), zone, form: Form::Date });
        }
        Ok(start)
    }

    pub(crate) fn is_cancelled(&self, event: &ICalendarComponent) -> bool {
        self.method == ICalendarMethod::Cancel
            || event.status() == Some(&ICalendarStatus::Cancelled)
    }

    /// Whether an `ATTENDEE` or an `ORGANIZER` is the owner.
    fn is_the_owner(&self, person: &ICalendarEntry) -> bool {
        let is_owners = |address: &str| {
            self.owner.addresses.iter().any(|own| own.eq_ignore_ascii_case(address.trim()))
        };
        // iCloud names a person by a path, and gives the address as a parameter.
        let by_parameter = person.parameter(&Parameter::Email).and_then(|it| it.as_text());
        person.calendar_address().into_iter().chain(by_parameter).any(is_owners)
    }

    fn is_declined(&self, event: &ICalendarComponent) -> bool {
        let declined = ICalendarParameterValue::Partstat(ICalendarParticipationStatus::Declined);
        event.properties(&Property::Attendee).any(|attendee| {
            attendee.parameter(&Parameter::Partstat) == Some(&declined)
                && self.is_the_owner(attendee)
        })
    }

    /// Whether somebody else organises it, and has invited the owner.
    pub(crate) fn is_an_invitation(&self, event: &ICalendarComponent) -> bool {
        event.property(&Property::Organizer).is_some_and(|it| !self.is_the_owner(it))
            && event.properties(&Property::Attendee).any(|it| self.is_the_owner(it))
    }

    pub(crate) fn details(&self, event: &ICalendarComponent) -> Result<Details, Problem> {
        let start = self.start(event)?;
        let end = self.moments(event, &Property::Dtend, &start.zone)?.pop();
        let length = match (end, value(event, &Property::Duration)) {
            (Some(end), _) => Length::between(&start, &end)?,
            (None, Some(Value::Duration(duration))) => Length::stated(duration),
            (None, _) => Length::default(),
        };
        Ok(Details {
            summary: title(event),
            location: location(event),
            declined: self.is_declined(event),
            shows_as_free: event.transparency() == Some(&ICalendarTransparency::Transparent),
            length,
        })
    }

    /// The occurrence that begins at `start`, unless it lies outside the period.
    pub(crate) fn event(
        &self,
        details: &Details,
        start: &Moment,
        length: Length,
    ) -> Result<Option<Event>, Problem> {
        let zone = &self.owner.zone;
        let days_later =
            |days: i64| start.local.saturating_add(SignedDuration::from_hours(24 * days));
        let at = start.instant()?;
        let until = match start.is_date() {
            true => start
                .at(days_later((length.days + length.exact.as_hours() / 24).max(1)))
                .instant()?,
            false => start.at(days_later(length.days)).instant()?.checked_add(length.exact)?,
        };
        let first_day = zone.to_datetime(at).date();
        let end = zone.to_datetime(until);
        let has_ended = first_day < self.from
            && if start.is_date() { end.date() <= self.from } else { end <= self.from.into() };
        if has_ended || first_day > self.to {
            return Ok(None);
        }
        let shown = |instant: Timestamp| match start.is_date() {
            true => zone.to_datetime(instant).date().to_string(),
            false => instant.display_with_offset(zone.to_offset(instant)).to_string(),
        };
        Ok(Some(Event {
            at,
            summary: details.summary.clone(),
            start: shown(at),
            end: shown(until),
            location: details.location.clone(),
            declined: details.declined,
            shows_as_free: details.shows_as_free,
        }))
    }
}
