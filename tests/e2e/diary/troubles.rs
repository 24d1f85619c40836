//! Servers that refuse a change, lose it, or can only be read.

use ngari_harness::{Node, Web, response};
use serde_json::{Value, json};

use super::stand_in::{Conduct, StandIn};
use super::{calendar, events_of_march, in_rome, march, proposed, text};
use crate::assert_says;

const DENTIST: &str = "UID:d | SUMMARY:Dentist | DTSTART:20400301T130000Z | DURATION:PT1H";

fn connected() -> (StandIn, Node) {
    let (server, node) = (StandIn::start(), in_rome());
    server.state().events.insert("/shop/d.ics".into(), (1, calendar(&[DENTIST])));
    node.set("calendar.url", &server.web.url);
    (server, node)
}

fn changes() -> [(&'static str, Value); 3] {
    [
        ("add_event", json!({ "title": "Tasting", "start": "2040-03-02T10:00" })),
        ("move_event", json!({ "event": "Dentist", "date": "2040", "start": "2040-03-05" })),
        ("cancel_event", json!({ "event": "Dentist", "date": "2040" })),
    ]
}

#[test]
fn a_refusal_is_a_failure_with_its_cause_and_is_not_tried_again() {
    let (server, node) = connected();
    let [_, (tool, moving), _] = changes();
    let refusals = [
        (Conduct::BeOvertaken, "has been changed in the calendar"),
        (Conduct::Refuse("401 Unauthorized"), "refused the login"),
        (Conduct::Refuse("403 Forbidden"), "does not allow this change to \"Shop\""),
        (Conduct::Refuse("507 Insufficient Storage"), "no room left"),
        (Conduct::Refuse("307 Temporary Redirect\r\nlocation: /shop/other.ics"), "HTTP status 307"),
    ];
    for (count, (conduct, cause)) in (1..).zip(refusals) {
        let approval = proposed(&node, tool, moving.clone());
        server.state().conduct = conduct;
        assert_eq!(node.approve(text(&approval["id"])).fails(cause)["state"], "failed");
        assert_eq!(server.writes().len(), count);
    }
    assert_eq!(march(&node), ["01T14:00 Dentist"]);
}

#[test]
fn after_a_dropped_line_a_change_is_done_if_it_can_be_seen_and_unknown_if_not() {
    let (server, node) = connected();
    for (tool, arguments) in changes() {
        for (conduct, state) in [
            (Conduct::DropBeforeStoring, "unknown"),
            (Conduct::Refuse("504 Gateway Timeout"), "unknown"),
            (Conduct::DropAfterStoring, "done"),
        ] {
            let (approval, before) =
                (proposed(&node, tool, arguments.clone()), server.writes().len());
            server.state().conduct = conduct;
            let outcome = node.approve(text(&approval["id"]));
            assert_eq!(outcome["state"], state, "{tool}: {}", outcome.json);
            if state == "unknown" {
                assert_says(outcome.text("summary"), "Look at the calendar before you ask again");
            }
            node.approve(text(&approval["id"]));
            assert_eq!(server.writes().len(), before + 1);
        }
    }
    assert_eq!(march(&node), ["02T10:00 Tasting"]);
}

#[test]
fn an_event_at_another_server_is_never_written_to() {
    let ((server, node), elsewhere) = (connected(), Web::start(|_| response("204 No Content", "")));
    let event = server.state().events.remove("/shop/d.ics").unwrap();
    server.state().events.insert(format!("{}/d.ics", elsewhere.url), event);
    let [.., (tool, cancelling)] = changes();
    node.approve(text(&proposed(&node, tool, cancelling)["id"])).fails("another server");
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn what_can_only_be_read_is_not_changed_and_a_new_event_stays_in_the_node() {
    let (server, node) = connected();
    server.state().is_read_only = true;
    let feed = Web::start(|request| match request.method() {
        "GET" => response("200 OK", calendar(&[DENTIST])),
        _ => response("405 Method Not Allowed", ""),
    });
    let [(_, adding), moving, cancelling] = changes();
    for url in [server.web.url.clone(), format!("{}/feed.ics", feed.url)] {
        node.set("calendar.url", &url);
        for (tool, arguments) in [moving.clone(), cancelling.clone()] {
            node.tool(tool, arguments).fails("can only be read");
        }
        let added = node.tool("add_event", adding.clone()).ok();
        assert_says(added.text("text"), "kept in the node's own calendar");
        assert_eq!(
            crate::column(&events_of_march(&node).into(), "kept_in"),
            json!(["feed", "node"])
        );
    }
    node.run(&["config", "unset", "calendar.url"]).ok();
    node.add("export.ics", calendar(&[DENTIST])).ok();
    node.tool(moving.0, moving.1).fails("is in the file export.ics");
    assert!(server.writes().is_empty() && node.pending().is_empty());
}

#[test]
fn while_the_account_cannot_be_read_nothing_is_booked_and_no_time_is_called_free() {
    let (node, server) = (in_rome(), Web::start(|_| response("401 Unauthorized", "")));
    node.set("calendar.url", &server.url);
    for (tool, arguments) in changes().into_iter().chain([("free_time", json!({}))]) {
        node.tool(tool, arguments).fails("the calendar is disconnected");
    }
    node.run(&["config", "unset", "calendar.url"]).ok();
    assert_eq!(march(&node), [""; 0]);
    node.add("broken.ics", "<html>Sign in</html>").ok();
    assert_says(text(&node.result("free_time", json!({}))["warning"]), "broken.ics");
}
