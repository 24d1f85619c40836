//! `list_calendar`, from files and from a real Radicale.

use ngari_harness::{Node, Radicale};
use serde_json::json;

use crate::{assert_says, column};

pub(crate) const MOVED: &str = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:test\r\n\
    BEGIN:VEVENT\r\nUID:a\r\nDTSTAMP:20260301T000000Z\r\nSUMMARY:Lunch\r\nDTSTART;TZID=Europe/Rome:20260319T130000\r\n\
    DURATION:PT1H\r\nRRULE:FREQ=WEEKLY\r\nEND:VEVENT\r\n\
    BEGIN:VEVENT\r\nUID:a\r\nDTSTAMP:20260301T000000Z\r\nSUMMARY:Lunch\r\nRECURRENCE-ID;TZID=Europe/Rome:20260326T130000\r\n\
    DTSTART;TZID=Europe/Rome:20260327T130000\r\nDURATION:PT1H\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n";

fn spring() -> serde_json::Value {
    json!({ "from": "2026-03-26", "to": "2026-04-02" })
}

#[track_caller]
fn assert_has_the_lunches(node: &Node) {
    let starts = column(&node.result("list_calendar", spring())["events"], "start");
    let instants = starts
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it.as_str().unwrap().parse::<jiff::Timestamp>().unwrap().to_string());
    assert_eq!(instants.collect::<Vec<_>>(), ["2026-03-27T12:00:00Z", "2026-04-02T11:00:00Z"]);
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
