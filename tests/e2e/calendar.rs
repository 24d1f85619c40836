//! `list_calendar`, from files, from a real Radicale and from servers that fail in part.

use std::process::Command;
use std::sync::{Arc, Mutex};

use ngari_harness::{Node, OWNER, Radicale, Web, eventually, in_repository, installed, response};
use serde_json::{Value, json};

use crate::{assert_says, column};

pub(crate) const MOVED: &str = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:test\r\n\
    BEGIN:VEVENT\r\nUID:a\r\nDTSTAMP:20260301T000000Z\r\nSUMMARY:Lunch\r\nDTSTART;TZID=Europe/Rome:20260319T130000\r\n\
    DURATION:PT1H\r\nRRULE:FREQ=WEEKLY\r\nEND:VEVENT\r\n\
    BEGIN:VEVENT\r\nUID:a\r\nDTSTAMP:20260301T000000Z\r\nSUMMARY:Lunch\r\nRECURRENCE-ID;TZID=Europe/Rome:20260326T130000\r\n\
    DTSTART;TZID=Europe/Rome:20260327T130000\r\nDURATION:PT1H\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n";

pub(crate) fn spring() -> Value {
    json!({ "from": "2026-03-26", "to": "2026-04-02" })
}

#[track_caller]
pub(crate) fn assert_has_the_lunches(node: &Node) {
    let starts = column(&node.result("list_calendar", spring())["events"], "start");
    let instants = starts
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it.as_str().unwrap().parse::<jiff::Timestamp>().unwrap().to_string());
    assert_eq!(instants.collect::<Vec<_>>(), ["2026-03-27T12:00:00Z", "2026-04-02T11:00:00Z"]);
}

#[test]
fn hosts_that_were_allowed_for_one_account_are_not_for_the_next() {
    let node = Node::start();
    let allowed = || node.run(&["config", "list"]).ok().json.to_string().contains("p1.example");
    node.set("calendar.url", "http://owner@127.0.0.1:1/");
    node.set("calendar.other_hosts", "p1.example");
    node.set("calendar.url", "http://owner@127.0.0.1:1/shop/");
    assert!(allowed());
    node.set("calendar.url", "http://other@127.0.0.1:1/");
    assert!(!allowed());
}

#[test]
fn a_moved_occurrence_is_listed_once_from_an_account_a_file_or_both() {
    let (server, node) = (Radicale::start(), Node::start());
    server.put("shop", MOVED);
    node.set("calendar.url", &server.url());
    node.set("calendar.password", Radicale::PASSWORD);
    assert_has_the_lunches(&node);
    node.add("shop.ics", MOVED).ok();
    assert_has_the_lunches(&node);
    node.run(&["config", "unset", "calendar.url"]).ok();
    assert_has_the_lunches(&node);
}

#[test]
fn a_calendar_that_cannot_be_read_is_never_an_empty_one() {
    let (server, node) = (Radicale::start(), Node::start());
    assert_says(node.tool("list_calendar", spring()).ok().text("text"), "no calendar yet");
    node.set("calendar.url", &server.url());
    node.set("calendar.password", "wrong");
    node.tool("list_calendar", spring())
        .fails("the calendar is disconnected (the login was refused)");
    node.add("shop.ics", MOVED).ok();
    node.add("broken.ics", "<html>Sign in</html>").ok();
    let listed = node.result("list_calendar", spring());
    assert_says(listed["warning"].as_str().unwrap(), "disconnected");
    assert_says(&listed["left_out"].to_string(), "broken.ics");
}

#[test]
fn an_event_that_the_owner_has_declined_is_marked() {
    let node = Node::start();
    let declined = format!("RRULE:FREQ=WEEKLY\r\nATTENDEE;PARTSTAT=DECLINED:mailto:{OWNER}");
    node.add("shop.ics", MOVED.replace("RRULE:FREQ=WEEKLY", &declined)).ok();
    for (address, is_declined) in [(OWNER, true), ("another@example.com", false)] {
        node.set("owner.email", address);
        let said = node.tool("list_calendar", spring()).ok();
        assert_eq!(column(&said["result"]["events"], "declined"), json!([false, is_declined]));
        assert_eq!(said.text("text").contains("(declined) Lunch"), is_declined);
    }
}

pub(crate) fn multistatus(resources: &[String]) -> Vec<u8> {
    let namespaces = "xmlns='DAV:' xmlns:c='urn:ietf:params:xml:ns:caldav'";
    response(
        "207 Multi-Status",
        format!("<multistatus {namespaces}>{}</multistatus>", resources.concat()),
    )
}

pub(crate) fn with_properties(link: &str, status: u16, properties: &str) -> String {
    let group = format!("<prop>{properties}</prop><status>HTTP/1.1 {status} Status</status>");
    format!("<response><href>{link}</href><propstat>{group}</propstat></response>")
}

fn failed(link: &str, status: u16) -> String {
    format!("<response><href>{link}</href><status>HTTP/1.1 {status} Status</status></response>")
}

fn event_at(link: &str, ics: &str) -> String {
    with_properties(link, 200, &format!("<c:calendar-data>{ics}</c:calendar-data>"))
}

/// An account whose calendar "Shop" has the lunches. For "Staff", it answers with what `staff` gives.
fn account(node: &Node, mut staff: impl FnMut() -> Vec<u8> + Send + 'static) -> Web {
    let calendar = |link, name| {
        let kind = "<resourcetype><collection/><c:calendar/></resourcetype>";
        with_properties(link, 200, &format!("{kind}<displayname>{name}</displayname>"))
    };
    let addresses = "<c:calendar-user-address-set><href>mailto:boss@example.com</href></c:calendar-user-address-set>";
    let web = Web::start(move |request| match &*request.path {
        "/" => multistatus(&[
            with_properties("/", 200, addresses),
            calendar("/shop/", "Shop"),
            calendar("/staff/", "Staff"),
        ]),
        "/shop/" => multistatus(&[
            with_properties("/shop/", 404, "<c:calendar-data/>"),
            event_at("/shop/a.ics", MOVED),
        ]),
        _ => staff(),
    });
    node.set("calendar.url", &web.url);
    web
}

#[test]
fn a_calendar_that_fails_in_any_way_is_named_and_the_others_are_listed() {
    let (node, staff) = (Node::start(), Arc::new(Mutex::new(multistatus(&[]))));
    let answer = staff.clone();
    account(&node, move || answer.lock().unwrap().clone());
    let whole = node.result("list_calendar", spring());
    assert_eq!(json!([whole["left_out"], whole["warning"]]), json!([[], null]));

    for (answer, cause) in [
        (response("403 Forbidden", ""), "refused access (HTTP status 403)"),
        (response("200 OK", "<html>Sign in</html>"), "no list of events"),
        (multistatus(&[failed("/staff/", 403)]), "refused access (HTTP status 403)"),
        (multistatus(&[failed("/staff/", 507)]), "only some of its events"),
        (multistatus(&[failed("/staff/b.ics", 500)]), "1 event (HTTP status 500): b.ics"),
        (
            multistatus(&[with_properties("/staff/b.ics", 403, "<c:calendar-data/>")]),
            "1 event (HTTP status 403)",
        ),
        (multistatus(&[event_at("/staff/b.ics", &MOVED[..90])]), "cut short"),
    ] {
        *staff.lock().unwrap() = answer;
        assert_has_the_lunches(&node);
        let said = node.tool("list_calendar", spring()).ok();
        for told in [
            said["result"]["left_out"][0].as_str(),
            said["result"]["warning"].as_str(),
            Some(said.text("text")),
        ] {
            assert_says(told.unwrap(), "\"Staff\"");
            assert_says(told.unwrap(), cause);
        }
        assert_says(&node.run(&["accounts"]).json.to_string(), cause);
    }
}

#[test]
fn an_account_whose_only_calendar_is_withheld_is_never_an_empty_one() {
    let node = Node::start();
    let web = Web::start(|_| {
        multistatus(&[with_properties("/", 200, "<resourcetype/>"), failed("/staff/", 403)])
    });
    node.set("calendar.url", &web.url);
    node.tool("list_calendar", spring()).fails("\"staff\": the server refused access");
}

#[test]
fn the_owner_is_also_known_by_the_addresses_that_the_server_gives() {
    let node = Node::start();
    let declined = "SUMMARY:Audit\r\nATTENDEE;PARTSTAT=DECLINED:mailto:boss@example.com";
    let audits = MOVED.replace("UID:a", "UID:b").replace("SUMMARY:Lunch", declined);
    account(&node, move || multistatus(&[event_at("/staff/b.ics", &audits)]));
    let events = &node.result("list_calendar", spring())["events"];
    assert_eq!(column(events, "summary"), json!(["Audit", "Lunch", "Audit", "Lunch"]));
    assert_eq!(column(events, "declined"), json!([true, false, true, false]));
}

#[test]
fn a_question_is_answered_while_the_server_is_silent_and_says_how_old_its_events_are() {
    let (node, silence) = (Node::start(), Arc::new(Mutex::new(())));
    let gate = silence.clone();
    account(&node, move || {
        drop(gate.lock());
        multistatus(&[])
    });
    assert_has_the_lunches(&node);
    let held = silence.lock().unwrap();
    assert_has_the_lunches(&node);
    let left_out = node.result("list_calendar", spring())["left_out"].to_string();
    assert_says(&left_out, "Staff\\\": it has not answered yet, so changes since");
    drop(held);
    eventually("all is fresh", || {
        node.result("list_calendar", spring())["warning"].is_null().then_some(())
    });
}

/// `NGARI_SEED` gives other calendars.
#[test]
fn random_series_have_the_occurrences_that_an_independent_library_finds() {
    let seed = std::env::var("NGARI_SEED").unwrap_or_else(|_| "1".into());
    let mut python = Command::new(installed("python/bin/python"));
    let output = python.arg(in_repository("tests/recurrence.py")).arg(&seed).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let cases: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();

    let (node, mut compared) = (Node::start(), 0);
    for case in cases {
        let ics = case["ics"].as_str().unwrap();
        node.set("owner.timezone", case["zone"].as_str().unwrap());
        node.add("random.ics", ics).ok();
        let listed =
            node.result("list_calendar", json!({ "from": case["from"], "to": case["to"] }));
        assert_eq!(listed["left_out"], json!([]), "seed {seed}");
        let lines = |events: &Value| {
            let line =
                |event: &Value| format!("{} {} {}", event["summary"], event["start"], event["end"]);
            let mut lines: Vec<String> = events.as_array().unwrap().iter().map(line).collect();
            lines.sort();
            lines
        };
        let (own, theirs) = (lines(&listed["events"]), lines(&case["events"]));
        let extra: Vec<_> = own.iter().filter(|line| theirs.binary_search(line).is_err()).collect();
        let missing: Vec<_> =
            theirs.iter().filter(|line| own.binary_search(line).is_err()).collect();
        assert!(
            own == theirs,
            "{ics}\nseed {seed}, {}: extra {extra:#?}, missing {missing:#?}",
            case["zone"]
        );
        compared += own.len();
        node.run(&["documents", "remove", "random.ics"]).ok();
    }
    assert!(compared > 2000, "only {compared} occurrences were compared");
}
