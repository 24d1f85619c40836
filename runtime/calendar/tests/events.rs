//! Calendars as programs write them.

#![allow(clippy::unwrap_used)]

use jiff::tz::TimeZone;

/// Each event's start and title, then what was left out.
fn told(events: &[&str], from: &str, to: &str, zone: &str) -> Vec<String> {
    read(&calendar(events), from, to, zone)
}

fn calendar(events: &[&str]) -> String {
    let events: String = events
        .iter()
        .map(|it| format!("BEGIN:VEVENT\n{}\nEND:VEVENT\n", it.replace(" | ", "\n")))
        .collect();
    format!("BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR\n")
}

fn read(ics: &str, from: &str, to: &str, zone: &str) -> Vec<String> {
    let days = (from.parse().unwrap(), to.parse().unwrap());
    let listing = ngari_calendar::events(ics, days, &TimeZone::get(zone).unwrap());
    ngari_calendar::current(&listing.versions)
        .iter()
        .map(|it| format!("{} {}", it.start, it.summary))
        .chain(listing.left_out)
        .collect()
}

const THURSDAYS: &str =
    "UID:a | SUMMARY:Lunch | DTSTART;TZID=Europe/Rome:20260319T130000 | RRULE:FREQ=WEEKLY";

#[test]
fn a_moved_occurrence_is_listed_once_and_the_series_follows_summer_time() {
    let moved = "UID:a | SEQUENCE:3 | SUMMARY:Late | RECURRENCE-ID:20260326T120000Z | DTSTART;TZID=Europe/Rome:20260327T130000";
    let other = "UID:b | SUMMARY:Other | DTSTART:20260326T120000Z";
    assert_eq!(
        told(&[moved, THURSDAYS, other], "2026-03-20", "2026-04-02", "UTC"),
        [
            "2026-03-26T12:00:00+00:00 Other",
            "2026-03-27T12:00:00+00:00 Late",
            "2026-04-02T11:00:00+00:00 Lunch"
        ]
    );
}

#[test]
fn a_series_ends_with_its_last_and_lacks_what_is_excluded_or_cancelled() {
    let days = |events: &[&str]| {
        told(events, "2026-03-01", "2026-05-01", "UTC")
            .iter()
            .map(|it| it[5..10].to_owned())
            .collect::<Vec<_>>()
    };
    for end in [";UNTIL=20260402T110000Z", ";UNTIL=20260402", ";COUNT=3"] {
        assert_eq!(days(&[&format!("{THURSDAYS}{end}")]), ["03-19", "03-26", "04-02"], "{end}");
    }
    let series = format!(
        "{THURSDAYS};COUNT=4 | EXDATE;TZID=Europe/Rome:20260319T130000,20260409T130000 | RDATE:20260420T100000Z"
    );
    let cancelled = "UID:a | RECURRENCE-ID;TZID=Europe/Rome:20260326T130000 | STATUS:CANCELLED";
    assert_eq!(days(&[&series, cancelled]), ["04-02", "04-20"]);
    let onwards =
        "UID:a | RECURRENCE-ID;RANGE=THISANDFUTURE:20260326T120000Z | DTSTART:20260327T120000Z";
    assert_eq!(days(&[&format!("{THURSDAYS};COUNT=3"), onwards]), ["03-19", "03-27", "04-03"]);
}

#[test]
fn an_event_that_lasts_all_day_keeps_its_days_in_every_zone() {
    let weekly = "SUMMARY:Closed | DTSTART;VALUE=DATE:20260907 | DTEND;VALUE=DATE:20260908 | RRULE:FREQ=WEEKLY";
    let fair = "SUMMARY:Fair | DTSTART;VALUE=DATE:20260906 | DTEND;VALUE=DATE:20260909";
    for zone in ["America/Los_Angeles", "Pacific/Auckland"] {
        let found = told(&[weekly, fair], "2026-09-08", "2026-09-28", zone);
        assert_eq!(
            found,
            ["2026-09-06 Fair", "2026-09-14 Closed", "2026-09-21 Closed", "2026-09-28 Closed"]
        );
    }
}

#[test]
fn the_zones_that_outlook_writes_are_known_and_an_unknown_one_is_named() {
    let at_nine = |zone| {
        told(
            &[&format!("SUMMARY:A | DTSTART;TZID={zone}:20260701T090000")],
            "2026-07-01",
            "2026-07-01",
            "UTC",
        )
    };
    for zone in [
        "W. Europe Standard Time",
        "\"(UTC+01:00) Amsterdam, Berlin, Bern, Rome, Stockholm, Vienna\"",
    ] {
        assert_eq!(at_nine(zone), ["2026-07-01T07:00:00+00:00 A"]);
    }
    assert_eq!(at_nine("Mars"), ["\"A\": its time zone \"Mars\" is unknown"]);
}

#[test]
fn a_rule_without_bounds_is_named_and_the_rest_is_listed() {
    let endless = "SUMMARY:Tick | DTSTART:20200101T000000Z | RRULE:FREQ=SECONDLY";
    let found = told(&[endless, THURSDAYS], "2026-03-19", "2026-03-19", "Europe/Rome");
    assert_eq!(found[0], "2026-03-19T13:00:00+01:00 Lunch");
    assert!(found[1].contains("repeats too often"));
}

#[test]
fn an_update_or_a_cancellation_in_a_calendar_of_its_own_overrules_the_invitation() {
    let all = |parts: &[&str]| read(&parts.concat(), "2026-03-19", "2026-03-27", "UTC");
    let series = calendar(&[THURSDAYS]);
    let later = calendar(&["UID:a | SEQUENCE:1 | SUMMARY:New | DTSTART:20260320T090000Z"]);
    let one = calendar(&[
        "UID:a | SUMMARY:One | RECURRENCE-ID:20260326T120000Z | DTSTART:20260327T120000Z",
    ]);
    let off = calendar(&["UID:a | SEQUENCE:1"]).replace("VERSION", "METHOD:CANCEL\nVERSION");
    assert_eq!(all(&[&later, &series]), ["2026-03-20T09:00:00+00:00 New"]);
    assert_eq!(
        all(&[&series, &one]),
        ["2026-03-19T12:00:00+00:00 Lunch", "2026-03-27T12:00:00+00:00 One"]
    );
    assert_eq!(all(&[&off, &series, &later, &one]), [""; 0]);
}

#[test]
fn spaces_at_the_ends_of_lines_change_nothing_and_a_cut_file_is_named() {
    let day = |ics: &str| read(ics, "2026-03-19", "2026-03-19", "UTC");
    let ics = calendar(&[THURSDAYS]);
    assert_eq!(day(&ics.replace('\n', " \n")), ["2026-03-19T12:00:00+00:00 Lunch"]);
    assert_eq!(
        day(&ics.replace("Lunch", "Long \n lunch")),
        ["2026-03-19T12:00:00+00:00 Long lunch"]
    );
    assert_eq!(day(&ics[..ics.find("RRULE").unwrap()]), ["it is cut short"]);
}
