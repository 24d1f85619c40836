//! Changes to events as programs write them. Each result is read again, as a server's would be.

#![allow(clippy::unwrap_used)]

use jiff::civil::date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use ngari_calendar::content_lines::{folded, unfolded};
use ngari_calendar::write::{CalendarWrite, Change, RewriteRequest, Target};
use ngari_calendar::{Details, EventTime, Found, Wanted};
use ngari_calendar_reader::{Owner, events, rewrites};

/// Exchange's, under a name that only the file defines.
const ZONE: &str = "BEGIN:VTIMEZONE | TZID:(UTC+01:00) Mitte\\, Europa | \
    BEGIN:STANDARD | DTSTART:16010101T030000 | TZOFFSETFROM:+0200 | TZOFFSETTO:+0100 | RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10 | END:STANDARD | \
    BEGIN:DAYLIGHT | DTSTART:16010101T020000 | TZOFFSETFROM:+0100 | TZOFFSETTO:+0200 | RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3 | END:DAYLIGHT | END:VTIMEZONE";

fn owner() -> Owner {
    Owner { zone: TimeZone::get("Europe/Rome").unwrap(), addresses: Vec::new() }
}

fn calendar(events: &[&str]) -> String {
    let each = events
        .iter()
        .map(|it| format!("BEGIN:VEVENT | UID:a | SUMMARY:Bake | {it} | END:VEVENT | "));
    format!("BEGIN:VCALENDAR | {ZONE} | {}END:VCALENDAR\n", String::from_iter(each))
        .replace(" | ", "\n")
}

fn listed(ics: &str) -> Vec<Found> {
    let listing = events(ics, (date(2027, 3, 1), date(2027, 12, 31)), &Wanted::All, &owner());
    assert_eq!(listing.left_out, [""; 0], "{ics}");
    ngari_calendar::current(&listing.versions)
}

/// The text that the server gets, once the courier has checked the change against `ics`.
fn changed(ics: &str, found: &Found, to: Option<Details>) -> Result<String, String> {
    let request = RewriteRequest { uid: found.uid.clone(), slot: found.slot, to: to.clone() };
    let rewrite = rewrites(ics, &request, &owner())?.pop().unwrap();
    let details = Details { title: rewrite.title, ..found.event.details() };
    let (link, etag, guests) = (String::new(), String::new(), rewrite.guests);
    let target = Target { link, etag, details, repeats: found.repeats, guests };
    let change = match to {
        Some(to) => Change::Move { target, to, lines: rewrite.lines.unwrap() },
        None => Change::Cancel { target, lines: rewrite.lines },
    };
    assert!(change.is_true_of(&unfolded(ics)), "{ics}");
    let (account, calendar, calendar_link, warnings) = Default::default();
    let zone = "Europe/Rome".into();
    let write = CalendarWrite { account, calendar, calendar_link, zone, change, warnings };
    Ok(write.lines("", Timestamp::now()).map_or_else(|| self::calendar(&[]), |it| folded(&it)))
}

fn by_id(found: impl IntoIterator<Item = Found>) -> Vec<(String, Details)> {
    let mut all = Vec::from_iter(found.into_iter().map(|it| (it.id, it.event.details())));
    all.sort_by(|one, other| one.0.cmp(&other.0));
    all
}

#[test]
fn whatever_the_form_of_an_event_just_the_one_occurrence_is_moved_or_cancelled() {
    let forms: [&[&str]; 10] = [
        &["DTSTART:20270327T090000Z"],
        &["DTSTART:20270327T090000Z | DURATION:PT1H | RRULE:FREQ=DAILY;COUNT=3"],
        &["dtstart:20270327T090000 | dtend:20270327T100000 | rrule:FREQ=DAILY;COUNT=3"],
        // The clocks skip the second occurrence's time.
        &["DTSTART;TZID=Europe/Rome:20270327T023000 | DURATION:PT20M | RRULE:FREQ=DAILY;COUNT=3"],
        &[
            "DTSTART;TZID=America/New_York:20270313T220000 | RDATE;TZID=America/New_York:20270315T080000",
        ],
        &["DTSTART;TZID=\"(UTC+01:00) Mitte, Europa\":20270327T090000 | RRULE:FREQ=DAILY;COUNT=3"],
        &["DTSTART;VALUE=DATE:20270327 | RRULE:FREQ=DAILY;COUNT=4 | EXDATE;VALUE=DATE:20270329"],
        &["DTSTART;TZID=Europe/Rome:20270327T000000 | DTEND;TZID=Europe/Rome:20270328T000000 | \
           X-MICROSOFT-CDO-ALLDAYEVENT:TRUE | RRULE:FREQ=DAILY;COUNT=3"],
        &[
            "RECURRENCE-ID:20270328T090000Z | DTSTART:20270401T090000Z | LOCATION:Yard",
            "DTSTART:20270327T090000Z | RRULE:FREQ=DAILY;COUNT=3",
        ],
        // An invitation to two occurrences comes without their series.
        &[
            "RECURRENCE-ID:20270328T090000Z | DTSTART:20270328T090000Z",
            "RECURRENCE-ID:20270329T090000Z | DTSTART:20270329T090000Z",
        ],
    ];
    // The second of the two hours that share their times, and whole days.
    let start: Timestamp = "2027-10-31T01:30Z".parse().unwrap();
    let times = [
        EventTime::Hours { start: start - 48.hours(), end: start },
        EventTime::Hours { start, end: start },
        EventTime::Days { first: date(2027, 5, 1), last: date(2027, 5, 2) },
    ];
    for ics in forms.map(calendar) {
        let all = listed(&ics);
        assert!(!all.is_empty(), "{ics}");
        for found in &all {
            let others = || all.iter().filter(|it| it.id != found.id).cloned();
            let cancelled = changed(&ics, found, None).unwrap();
            assert_eq!(by_id(listed(&cancelled)), by_id(others()), "{cancelled}");
            for time in times {
                let to = Details { time, ..found.event.details() };
                let moved = Found { event: to.to_event(&owner().zone), ..found.clone() };
                let text = changed(&ics, found, Some(to)).unwrap();
                assert_eq!(by_id(listed(&text)), by_id(others().chain([moved])), "{text}");
            }
        }
    }
}

#[test]
fn an_occurrence_that_changes_all_later_ones_is_left_alone_and_those_follow_it() {
    let ics = calendar(&[
        "DTSTART:20270327T090000Z | RRULE:FREQ=DAILY;COUNT=3",
        "RECURRENCE-ID;RANGE=THISANDFUTURE:20270328T090000Z | DTSTART:20270328T100000Z | X-OVEN:2",
    ]);
    let [_, second, third] = &listed(&ics)[..] else { panic!() };
    assert!(changed(&ics, second, None).unwrap_err().contains("all later occurrences"));
    let to = Details { location: Some("Yard".into()), ..third.event.details() };
    let text = changed(&ics, third, Some(to.clone())).unwrap();
    assert_eq!((text.matches("X-OVEN:2").count(), text.matches("RANGE").count()), (2, 1));
    assert_eq!(listed(&text)[2].event.details(), to);
}

#[test]
fn an_event_that_shares_its_resource_with_another_is_not_touched() {
    let ics = calendar(&["DTSTART:20270327T090000Z"; 2]).replacen("UID:a", "UID:b", 1);
    assert!(changed(&ics, &listed(&ics)[0], None).unwrap_err().contains("with other events"));
}
