//! Changes to a real Radicale.

use ngari_harness::{Node, OWNER, Radicale};
use serde_json::json;

use super::{calendar, carried_out, events_of_march, in_rome, march, proposed, text};
use crate::assert_says;

const DENTIST: &str =
    "UID:d | SUMMARY:Dentist | DTSTART;TZID=Europe/Rome:20400301T140000 | DURATION:PT45M";
const LUNCHES: &str = "UID:l | SUMMARY:Team lunch | DTSTART;TZID=Europe/Rome:20400315T130000 | \
    DTEND;TZID=Europe/Rome:20400315T140000 | RRULE:FREQ=WEEKLY;COUNT=3 | DESCRIPTION:Bring the rota";

fn connected(events: &[&str]) -> (Radicale, Node) {
    let (server, node) = (Radicale::start(), in_rome());
    server.put("shop", &calendar(events));
    node.set("calendar.url", &server.url());
    node.set("calendar.password", Radicale::PASSWORD);
    (server, node)
}

#[test]
fn an_event_reaches_the_account_only_once_it_is_approved_and_only_once() {
    let (server, node) = connected(&[DENTIST]);
    let tasting =
        json!({ "title": "Tasting", "start": "2040-03-01T14:30", "location": "Pier Cafe" });
    let [first, second, denied] = [(); 3].map(|()| proposed(&node, "add_event", tasting.clone()));
    for words in
        ["Tasting", "Thursday 1 March 2040, 14:30 to 15:30", "Pier Cafe", "owner at 127.0.0.1"]
    {
        assert_says(text(&first["body"]), words);
    }
    assert_says(text(&first["warnings"][0]), "clashes with \"Dentist\"");
    node.run(&["approvals", "deny", text(&denied["id"])]);
    assert!(!server.get("shop").contains("Tasting"));

    assert_says(node.approve(text(&first["id"])).ok().text("summary"), "now has \"Tasting\"");
    assert_says(&server.get("shop"), "DTSTART:20400301T133000Z");
    node.approve(text(&first["id"]));
    node.approve(text(&second["id"])).fails("has that event already");
    node.tool("add_event", tasting).fails("already");
    assert_eq!(march(&node), ["01T14:00 Dentist", "01T14:30 Tasting"]);

    let logged = ["approval_granted", "send_started", "send_finished", "approval_settled"];
    assert_eq!(node.events_of(text(&first["id"]))[2..6], logged);
    let called = node.records().into_iter().find(|it| it["tool"] == "add_event").unwrap();
    assert_eq!(called["verdict"], "approval");
}

#[test]
fn a_title_stays_text_in_the_servers_calendar() {
    let (server, node) = connected(&[DENTIST]);
    let words = "Tea; cake, <b>&C:\\new 請求書 ".repeat(4);
    let title = format!("{words}\r\nATTENDEE:mailto:thief@example.org\r\nEND:VEVENT");
    carried_out(
        &node,
        "add_event",
        json!({ "title": title, "start": "2040-03-03", "end": "2040-03-04" }),
    );
    let [_, added] = &events_of_march(&node)[..] else { panic!() };
    assert_eq!(added["summary"], format!("{words}ATTENDEE:mailto:thief@example.org END:VEVENT"));
    assert_eq!([&added["start"], &added["end"]], ["2040-03-03", "2040-03-05"]);
    assert!(!server.get("shop").contains("\nATTENDEE"));
    carried_out(&node, "move_event", json!({ "event": added["id"], "start": "2040-03-10" }));
    assert_eq!(events_of_march(&node)[1]["end"], "2040-03-12");
    carried_out(&node, "cancel_event", json!({ "event": added["id"] }));
    assert_eq!(march(&node), ["01T14:00 Dentist"]);
}

#[test]
fn moving_keeps_all_else_and_says_that_the_guests_may_be_mailed() {
    let kept = [
        "DESCRIPTION:Bring the X-ray\\, and the card",
        "X-COLOUR:green",
        "LOCATION:Quay Street",
        "ATTENDEE;CN=Jo:mailto:jo@example.org",
        "BEGIN:VALARM",
        "ACTION:DISPLAY",
        "DURATION:PT5M",
        "REPEAT:2",
        "TRIGGER:-PT30M",
        "END:VALARM",
    ];
    let organised =
        format!("{DENTIST} | SEQUENCE:4 | ORGANIZER:mailto:{OWNER} | {}", kept.join(" | "));
    let (server, node) = connected(&[&organised]);
    let moving = json!({ "event": "the dentist", "date": "March 2040", "start": "2040-03-27" });
    let approval = carried_out(&node, "move_event", moving);
    assert_says(
        text(&approval["warnings"][0]),
        "may mail this change to its guests: jo@example.org",
    );
    assert_says(text(&approval["subject"]), "to Tuesday 27 March 2040, 14:00 to 14:45");
    let stored = server.get("shop");
    let changed = ["SEQUENCE:5", "DTSTART;TZID=Europe/Rome:20400327T140000"];
    kept.iter().chain(&changed).for_each(|line| assert_says(&stored, &format!("\n{line}\n")));
    assert_eq!(events_of_march(&node)[0]["end"], "2040-03-27T14:45:00+02:00");
}

#[test]
fn one_occurrence_of_a_series_is_moved_or_cancelled_and_the_others_stay() {
    let (server, node) = connected(&[LUNCHES]);
    let question = node.tool("cancel_event", json!({ "event": "lunch", "date": "2040" }));
    let question = question.fails("not clear which event");
    assert_says(text(&question["error"]["next_step"]), "Thursday 22 March 2040");

    let last = events_of_march(&node)[2]["id"].clone();
    let on = |date: &str, start: &str| json!({ "event": "lunch", "date": date, "start": start });
    let approval = carried_out(&node, "move_event", on("2040-03-29", "2040-03-30T12:00"));
    assert_says(text(&approval["subject"]), "this occurrence only");
    assert_eq!(march(&node), ["15T13:00 Team lunch", "22T13:00 Team lunch", "30T12:00 Team lunch"]);
    let stored = server.get("shop");
    assert_says(&stored, "RECURRENCE-ID;TZID=Europe/Rome:20400329T130000");
    assert_eq!(stored.matches("Bring the rota").count(), 2);

    carried_out(&node, "move_event", on("2040-03-30", "11:00"));
    carried_out(&node, "cancel_event", json!({ "event": "lunch", "date": "2040-03-15" }));
    assert_eq!(march(&node), ["22T13:00 Team lunch", "30T11:00 Team lunch"]);
    carried_out(&node, "cancel_event", json!({ "event": last }));
    assert_eq!(march(&node), ["22T13:00 Team lunch"]);

    let all = json!({ "event": "lunch", "date": "2040", "series": "yes" });
    assert_says(text(&carried_out(&node, "cancel_event", all)["subject"]), "the whole series");
    assert!(!server.get("shop").contains("VEVENT"));
}

#[test]
fn an_event_that_has_changed_since_the_request_is_left_as_it_is() {
    let (server, node) = connected(&[DENTIST]);
    let id = events_of_march(&node)[0]["id"].clone();
    let moving = proposed(&node, "move_event", json!({ "event": id, "start": "2040-03-02T09:00" }));
    let cancelling = proposed(&node, "cancel_event", json!({ "event": id }));
    server.put("shop", &calendar(&[&DENTIST.replace("T14", "T16")]));
    let refused = node.approve(text(&moving["id"])).fails("has been changed in the calendar");
    assert_eq!(
        (&refused["state"], march(&node)),
        (&json!("failed"), vec!["01T16:00 Dentist".into()])
    );
    server.put("shop", &calendar(&[LUNCHES]));
    node.approve(text(&cancelling["id"])).fails("no longer in that calendar");
}

#[test]
fn an_invitation_is_declined_and_not_moved() {
    let invited =
        format!("{DENTIST} | ORGANIZER:mailto:desk@example.org | ATTENDEE:mailto:{OWNER}");
    let (_server, node) = connected(&[&invited]);
    node.set("owner.email", OWNER);
    let id = events_of_march(&node)[0]["id"].clone();
    node.tool("move_event", json!({ "event": id, "start": "15:00" }))
        .fails("only they can move it");
    let approval = carried_out(&node, "cancel_event", json!({ "event": id }));
    assert_says(&approval["warnings"].to_string(), "this declines it");
    assert_eq!(march(&node), [""; 0]);
}

#[test]
fn a_new_event_goes_to_the_calendar_that_is_named_and_never_to_another_account() {
    let (server, node) = connected(&[DENTIST]);
    server
        .put("staff", &calendar(&[LUNCHES]).replace("PRODID", "X-WR-CALNAME:Staff rota\r\nPRODID"));
    let add = |title, calendar: Option<&str>| json!({ "title": title, "start": "2040-03-05T08:00", "calendar": calendar });
    node.tool("add_event", add("A", Some("https://example.org/"))).fails("there is no calendar");
    carried_out(&node, "add_event", add("Early shift", Some("staff rota")));
    node.set("calendar.new_events", "Staff rota");
    carried_out(&node, "add_event", add("Delivery", None));
    assert_eq!(server.get("staff").matches("20400305T070000Z").count(), 2);
    assert_eq!(node.tool("add_event", add("Private", Some("node"))).ok()["status"], "ok");

    let (waiting, other) = (proposed(&node, "add_event", add("Late", None)), Radicale::start());
    other.put("staff", &server.get("staff"));
    node.set("calendar.url", &other.url());
    node.set("calendar.password", Radicale::PASSWORD);
    node.approve(text(&waiting["id"])).fails("the calendar account has changed");
    assert!(!other.get("staff").contains("Late"));
}
