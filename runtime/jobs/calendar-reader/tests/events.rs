//! Calendars as programs write them.

#![allow(clippy::unwrap_used)]

use jiff::tz::TimeZone;
use ngari_calendar::{Event, Wanted};
use ngari_calendar_reader::Owner;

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

fn listed(ics: &str, from: &str, to: &str, zone: &str) -> (Vec<Event>, Vec<String>) {
    let days = (from.parse().unwrap(), to.parse().unwrap());
    let owner =
        Owner { zone: TimeZone::get(zone).unwrap(), addresses: vec!["owner@example.com".into()] };
    let listing = ngari_calendar_reader::events(ics, days, &Wanted::All, &owner);
    let found = ngari_calendar::current(&listing.versions);
    (found.into_iter().map(|it| it.event).collect(), listing.left_out)
}

fn read(ics: &str, from: &str, to: &str, zone: &str) -> Vec<String> {
    let (events, left_out) = listed(ics, from, to, zone);
    let line = |event: &Event| {
        let mark = if event.declined { " (declined)" } else { "" };
        format!("{} {}{mark}", event.start, event.summary)
    };
    events.iter().map(line).chain(left_out).collect()
}

/// The month and day of each event of 2026. Nothing may be left out.
#[track_caller]
fn days_in(ics: &str, zone: &str) -> Vec<String> {
    let (events, left_out) = listed(ics, "2026-01-01", "2026-12-31", zone);
    assert_eq!(left_out, [""; 0]);
    events.iter().map(|event| event.start[5..10].to_owned()).collect()
}

/// A calendar with one event, and the definition of the zone `name`.
fn with_zone(name: &str, observances: &str, event: &str) -> String {
    let zone = format!(
        "BEGIN:VTIMEZONE\nTZID:{name}\n{}\nEND:VTIMEZONE\n",
        observances.replace(" | ", "\n")
    );
    calendar(&[event]).replacen("BEGIN:VEVENT", &(zone + "BEGIN:VEVENT"), 1)
}

/// Sydney's rules, as Outlook writes them.
const SOUTHERN: &str = "BEGIN:STANDARD | DTSTART:16010101T030000 | TZOFFSETFROM:+1100 | TZOFFSETTO:+1000 | \
    RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=1SU;BYMONTH=4 | END:STANDARD | \
    BEGIN:DAYLIGHT | DTSTART:16010101T020000 | TZOFFSETFROM:+1000 | TZOFFSETTO:+1100 | \
    RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=1SU;BYMONTH=10 | END:DAYLIGHT";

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

#[test]
fn a_zone_follows_the_rules_in_its_file_whatever_it_is_called() {
    for (defined, used) in [
        ("Office time", "Office time"),
        (r"(UTC+10:00) Camberra\, Melburne\, Sídney", "\"(UTC+10:00) Camberra, Melburne, Sídney\""),
        ("Camberra, Melburne", "Camberra, Melburne"),
        ("\"tzone://Microsoft/Custom\"", "\"tzone://Microsoft/Custom\""),
        // Both names are known, and stand for other rules.
        ("Pacific Standard Time", "Pacific Standard Time"),
        ("EST", "EST"),
    ] {
        let event =
            format!("SUMMARY:A | DTSTART;TZID={used}:20260329T120000 | RRULE:FREQ=WEEKLY;COUNT=2");
        assert_eq!(
            read(&with_zone(defined, SOUTHERN, &event), "2026-03-01", "2026-05-01", "UTC"),
            ["2026-03-29T01:00:00+00:00 A", "2026-04-05T02:00:00+00:00 A"],
            "{defined}"
        );
    }
}

#[test]
fn a_time_that_is_skipped_or_repeated_has_the_offset_before_the_change() {
    for (local, utc) in [
        ("20260405T023000", "2026-04-04T15:30"),
        ("20260405T030000", "2026-04-04T17:00"),
        ("20261004T023000", "2026-10-03T16:30"),
        ("20261004T030000", "2026-10-03T16:00"),
    ] {
        let ics = with_zone("Own", SOUTHERN, &format!("SUMMARY:A | DTSTART;TZID=Own:{local}"));
        assert_eq!(read(&ics, "2026-01-01", "2026-12-31", "UTC"), [format!("{utc}:00+00:00 A")]);
    }
}

#[test]
fn a_zones_rules_may_end_and_its_changes_may_be_listed() {
    let observances = "BEGIN:DAYLIGHT | DTSTART:20200301T020000 | TZOFFSETFROM:+0330 | TZOFFSETTO:+0430 | \
        RRULE:FREQ=YEARLY;UNTIL=20240229T223000Z | RDATE:20260601T020000 | END:DAYLIGHT | \
        BEGIN:STANDARD | DTSTART:20201001T020000 | TZOFFSETFROM:+0430 | TZOFFSETTO:+0330 | \
        RRULE:FREQ=YEARLY | END:STANDARD";
    let event = "SUMMARY:A | DTSTART;TZID=Own:20240701T120000 | RRULE:FREQ=YEARLY";
    assert_eq!(
        read(&with_zone("Own", observances, event), "2024-01-01", "2026-12-31", "UTC"),
        [
            "2024-07-01T07:30:00+00:00 A",
            "2025-07-01T08:30:00+00:00 A",
            "2026-07-01T07:30:00+00:00 A"
        ]
    );
}

#[test]
fn a_zone_of_the_tz_database_keeps_its_summer_time_where_the_file_has_only_its_winter() {
    let winter = "BEGIN:STANDARD | DTSTART:20251026T030000 | TZOFFSETFROM:+0200 | TZOFFSETTO:+0100 | END:STANDARD";
    let ics = with_zone("Europe/Rome", winter, THURSDAYS);
    assert_eq!(read(&ics, "2026-07-02", "2026-07-02", "UTC"), ["2026-07-02T11:00:00+00:00 Lunch"]);
}

#[test]
fn the_winter_offset_in_a_zones_label_never_stands_in_for_its_rules() {
    let in_july = |name: &str| format!("SUMMARY:A | DTSTART;TZID=\"{name}\":20260701T090000");
    let day = |ics: String| read(&ics, "2026-07-01", "2026-07-01", "UTC");
    let by_city = in_july("(UTC+01:00) Bruxelles, Copenhague, Madrid, Paris");
    assert_eq!(day(calendar(&[&by_city])), ["2026-07-01T07:00:00+00:00 A"]);
    let label = "(UTC+01:00) Varsavia, Zagabria";
    assert!(day(calendar(&[&in_july(label)]))[0].ends_with("is unknown"));
    let broken = with_zone(label, &SOUTHERN.replace("FREQ=YEARLY", "FREQ=OFTEN"), &in_july(label));
    assert!(day(broken)[0].contains("the rules of its time zone"));
}

#[test]
fn what_a_rule_leaves_empty_or_unset_is_as_if_it_were_not_there() {
    let days =
        |rest: &str| days_in(&calendar(&[&format!("DTSTART;VALUE=DATE:20260504 | {rest}")]), "UTC");
    for rest in ["RRULE:", "RRULE:; | EXDATE: | RDATE;VALUE=DATE: | DTEND:", "RECURRENCE-ID:"] {
        assert_eq!(days(rest), ["05-04"], "{rest}");
    }
    for rule in [
        "COUNT=-1;UNTIL=20260520",
        "UNTIL=20260520;COUNT=0;INTERVAL=-1",
        "UNTIL=;COUNT=3;BYDAY=;",
        "COUNT=9;UNTIL=20260518",
        "COUNT=3;UNTIL=99991231T235959Z",
        "COUNT=3;BYDAY=1MO;BYHOUR=9,10",
        "COUNT=4 | EXDATE;VALUE=DATE:20260525,",
    ] {
        assert_eq!(
            days(&format!("RRULE:FREQ=WEEKLY;{rule}")),
            ["05-04", "05-11", "05-18"],
            "{rule}"
        );
    }
}

#[test]
fn all_the_days_and_all_the_rules_of_an_event_count() {
    let days =
        |rest: &str| days_in(&calendar(&[&format!("DTSTART:20260504T090000Z | {rest}")]), "UTC");
    assert_eq!(days("RRULE:FREQ=WEEKLY;BYDAY=MO, WE;COUNT=3"), ["05-04", "05-06", "05-11"]);
    assert_eq!(
        days("RRULE:FREQ=MONTHLY;BYDAY=MO,2TU;COUNT=4"),
        ["05-04", "05-11", "05-12", "05-18"]
    );
    assert_eq!(
        days("RRULE:FREQ=DAILY;COUNT=2 | RRULE:FREQ=MONTHLY;COUNT=2"),
        ["05-04", "05-05", "06-04"]
    );
    assert_eq!(days("RRULE:FREQ=DAILY;COUNT=3 | EXRULE:FREQ=WEEKLY;BYDAY=TU"), ["05-04", "05-06"]);
    let lunar = "SUMMARY:A | DTSTART:20260504T090000Z | RRULE:RSCALE=CHINESE;FREQ=YEARLY";
    assert!(told(&[lunar], "2026-01-01", "2027-12-31", "UTC")[0].contains("not supported"));
}

#[test]
fn a_day_that_is_written_in_utc_is_the_organisers_day_wherever_the_owner_lives() {
    let daily = "UID:a | DTSTART;VALUE=DATE:20260703 | RRULE:FREQ=DAILY";
    // The 5th of July: its midnight in Rome, Tokyo, London and Denver, and its end in three zones.
    for written in [
        "20260704T220000Z",
        "20260704T150000Z",
        "20260705T000000Z",
        "20260705T060000Z",
        "20260705T215959Z",
        "20260705T235959Z",
        "20260706T035959Z",
    ] {
        for zone in ["Europe/Rome", "America/Denver", "Asia/Kolkata"] {
            let ended = calendar(&[&format!("{daily};UNTIL={written}")]);
            assert_eq!(days_in(&ended, zone), ["07-03", "07-04", "07-05"], "{written} {zone}");
            let excluded = calendar(&[&format!("{daily};COUNT=4 | EXDATE:{written}")]);
            assert_eq!(days_in(&excluded, zone), ["07-03", "07-04", "07-06"], "{written} {zone}");
            let series = calendar(&[&format!("{daily};COUNT=3")]);
            let moved = calendar(&[&format!(
                "UID:a | RECURRENCE-ID:{written} | DTSTART;VALUE=DATE:20260709"
            )]);
            assert_eq!(
                days_in(&(series + &moved), zone),
                ["07-03", "07-04", "07-09"],
                "{written} {zone}"
            );
        }
    }
    let in_auckland = calendar(&[&format!("{daily};UNTIL=20260704T120000Z")]);
    assert_eq!(days_in(&in_auckland, "Pacific/Auckland"), ["07-03", "07-04", "07-05"]);
}

#[test]
fn what_exchange_marks_as_all_day_keeps_its_day() {
    let event = "SUMMARY:Fair | DTSTART;TZID=Europe/Rome:20260703T000000 | DTEND;TZID=Europe/Rome:20260704T000000";
    let marked = |mark| {
        told(
            &[&format!("{event} | X-MICROSOFT-CDO-ALLDAYEVENT:{mark}")],
            "2026-07-01",
            "2026-07-09",
            "UTC",
        )
    };
    assert_eq!(marked("TRUE"), ["2026-07-03 Fair"]);
    assert_eq!(marked("FALSE"), ["2026-07-02T22:00:00+00:00 Fair"]);
}

#[test]
fn an_edited_occurrence_goes_when_it_is_deleted_later_and_stays_when_it_is_edited_later() {
    let moved = "UID:a | SEQUENCE:2 | RECURRENCE-ID:20260402T110000Z | DTSTART:20260403T110000Z";
    let excluded = ";COUNT=3 | EXDATE;TZID=Europe/Rome:20260402T130000";
    for (rest, sequence, stays) in [
        (excluded, 3, false),
        (excluded, 2, false),
        (excluded, 1, true),
        (";COUNT=3 | EXDATE;VALUE=DATE:20260402", 3, false),
        (";COUNT=3 | EXDATE:20260402T130000", 3, false),
        (";UNTIL=20260401T215959Z", 3, false),
        (";COUNT=2", 3, false),
        (";COUNT=3", 3, true),
    ] {
        let series = format!("{THURSDAYS}{rest} | SEQUENCE:{sequence}");
        let expected = &["03-19", "03-26", "04-03"][..2 + usize::from(stays)];
        for ics in [calendar(&[&series, moved]), calendar(&[moved]) + &calendar(&[&series])] {
            assert_eq!(days_in(&ics, "UTC"), expected, "{series}");
        }
    }
}

#[test]
fn events_that_look_alike_are_two_and_copies_of_one_are_one() {
    let booking = |rest: &str| format!("SUMMARY:Table | DTSTART:20260601T180000Z | {rest}");
    let count = |one: &str, other: &str| {
        days_in(&(calendar(&[&booking(one)]) + &calendar(&[&booking(other)])), "UTC").len()
    };
    assert_eq!(count("UID:a", "UID:b"), 2);
    assert_eq!(count("UID:a", "UID:a"), 1);
    assert_eq!(count("DESCRIPTION:for two", "DESCRIPTION:for six"), 2);
    assert_eq!(count("DTSTAMP:20260101T000000Z", "DTSTAMP:20260202T000000Z"), 1);
}

#[test]
fn of_two_files_with_one_sequence_number_the_later_counts() {
    let old = "UID:a | DTSTAMP:20260101T000000Z | DTSTART:20260601T180000Z";
    let new = "UID:a | DTSTAMP:20260102T000000Z | DTSTART:20260602T180000Z";
    assert_eq!(days_in(&(calendar(&[new]) + &calendar(&[old])), "UTC"), ["06-02"]);
    // One feed that gives all its events the same UID.
    assert_eq!(days_in(&calendar(&[new, old]), "UTC"), ["06-01", "06-02"]);
}

#[test]
fn a_duration_counts_days_on_the_calendar_and_a_further_date_may_have_its_own() {
    let event = "DTSTART;TZID=Europe/Rome:20260328T120000 | DURATION:P1D | RDATE;VALUE=PERIOD:20260410T100000Z/PT2H";
    let (events, _) = listed(&calendar(&[event]), "2026-03-01", "2026-05-01", "Europe/Rome");
    let ends: Vec<_> = events.iter().map(|event| &event.end).collect();
    assert_eq!(ends, ["2026-03-29T12:00:00+02:00", "2026-04-10T14:00:00+02:00"]);
}

#[test]
fn only_what_the_owner_has_declined_is_marked() {
    let is_declined = |attendee: &str| {
        let ics = calendar(&[&format!("{THURSDAYS} | ATTENDEE;{attendee}")]);
        listed(&ics, "2026-03-19", "2026-03-19", "UTC").0[0].declined
    };
    assert!(is_declined("CN=\"Shop, the\";PARTSTAT=DECLINED:MAILTO:Owner@Example.com"));
    assert!(is_declined("partstat=declined;EMAIL=owner@example.com:/123/principal/"));
    assert!(!is_declined("PARTSTAT=TENTATIVE:mailto:owner@example.com"));
    assert!(!is_declined("PARTSTAT=DECLINED:mailto:co-owner@example.com"));

    let once = "UID:a | SUMMARY:Lunch | RECURRENCE-ID:20260326T120000Z | DTSTART:20260326T120000Z | \
                ATTENDEE;PARTSTAT=DECLINED:mailto:owner@example.com";
    let reply = calendar(&[&once.replace("Lunch", "Declined: Lunch")])
        .replace("VERSION", "METHOD:REPLY\nVERSION");
    for ics in [calendar(&[THURSDAYS, once]), calendar(&[THURSDAYS]) + &reply] {
        assert_eq!(
            read(&ics, "2026-03-19", "2026-03-26", "UTC"),
            ["2026-03-19T12:00:00+00:00 Lunch", "2026-03-26T12:00:00+00:00 Lunch (declined)"]
        );
    }
}
