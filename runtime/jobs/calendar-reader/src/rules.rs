//! Steps through a recurrence rule, in local time and with no regard to zones.

use calcard::common::timezone::Tz;
use calcard::common::{CalendarScale, PartialDateTime};
use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarComponentType, ICalendarDay, ICalendarEntry,
    ICalendarFrequency as Frequency, ICalendarProperty as Property,
    ICalendarRecurrenceRule as Rule, ICalendarSkip, ICalendarValue as Value,
};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::problem::Problem;

/// The most repeats of one rule, from its start until the period's end.
const MOST_REPEATS: usize = 200_000;

/// The rules that a component gives as `RRULE` or as `EXRULE`.
pub(crate) fn rules_of(
    component: &ICalendarComponent,
    property: &Property,
) -> Result<Vec<Rule>, Problem> {
    let rule = |entry: &ICalendarEntry| match entry.values.first() {
        Some(Value::RecurrenceRule(rule)) => Ok((**rule).clone()),
        _ => Err(Problem::UnreadableRule),
    };
    component.properties(property).map(rule).collect()
}

/// The local times that `rule` gives from `start` to `last`, both included. The rule's own `UNTIL`
/// is not looked at, since its meaning depends on a zone: the caller folds it into `last`.
pub(crate) fn expand(
    rule: &Rule,
    start: DateTime,
    last: DateTime,
) -> Result<Vec<DateTime>, Problem> {
    let is_gregorian = matches!(rule.rscale, None | Some(CalendarScale::Gregorian));
    if !is_gregorian || !matches!(rule.skip, None | Some(ICalendarSkip::Omit)) {
        return Err(Problem::UnsupportedRule);
    }
    if last < start {
        return Ok(Vec::new());
    }
    let rule = Rule { until: Some(floating(last)), byday: uniform_weekdays(rule), ..rule.clone() };
    let entry = |name, value| ICalendarEntry { name, params: Vec::new(), values: vec![value] };
    let event = ICalendarComponent {
        component_type: ICalendarComponentType::VEvent,
        entries: vec![
            entry(Property::Dtstart, Value::PartialDateTime(Box::new(floating(start)))),
            entry(Property::Rrule, Value::RecurrenceRule(Box::new(rule))),
        ],
        component_ids: Vec::new(),
    };
    let expanded = ICalendar { components: vec![event] }.expand_dates(Tz::Floating, MOST_REPEATS);
    if !expanded.errors.is_empty() {
        return Err(Problem::UnreadableRule);
    }
    if expanded.events.len() >= MOST_REPEATS {
        return Err(Problem::TooManyRepeats);
    }
    let seconds = expanded.events.iter().map(|it| it.start.naive_local().and_utc().timestamp());
    let instants = seconds.filter_map(|seconds| Timestamp::from_second(seconds).ok());
    Ok(instants.map(|instant| Offset::UTC.to_datetime(instant)).collect())
}

/// `BYDAY` with a number on every day, or on none. calcard takes `MO,1TU` for the days that are
/// both, and lets `1MO` match every day in a weekly rule.
fn uniform_weekdays(rule: &Rule) -> Vec<ICalendarDay> {
    let has_numbers = rule.byday.iter().any(|day| day.ordwk.is_some());
    let most_in_a_period = match rule.freq {
        Frequency::Yearly if has_numbers && rule.bymonth.is_empty() => 53,
        Frequency::Yearly | Frequency::Monthly if has_numbers => 5,
        _ => return rule.byday.iter().map(|day| ICalendarDay { ordwk: None, ..*day }).collect(),
    };
    let mut days = Vec::new();
    for day in &rule.byday {
        let numbers = day.ordwk.map_or(1..=most_in_a_period, |number| number..=number);
        days.extend(numbers.map(|number| ICalendarDay { ordwk: Some(number), ..*day }));
    }
    days
}

fn floating(local: DateTime) -> PartialDateTime {
    PartialDateTime {
        year: Some(local.year() as u16),
        month: Some(local.month() as u8),
        day: Some(local.day() as u8),
        hour: Some(local.hour() as u8),
        minute: Some(local.minute() as u8),
        second: Some(local.second() as u8),
        ..Default::default()
    }
}
