//! Events that are added, moved and cancelled, free time, reminders and the briefing.

mod account;
pub(crate) mod briefing;
mod own;
pub(crate) mod stand_in;
mod troubles;

use ngari_harness::Node;
use serde_json::{Value, json};

/// The owner is in Rome. The tests' events are in 2040, whose 1 March is a Thursday, and whose
/// clocks go forward on 25 March.
fn in_rome() -> Node {
    let node = Node::start();
    node.set("owner.timezone", "Europe/Rome");
    node
}

/// Each event is given by its lines, with " | " between them.
pub(crate) fn calendar(events: &[&str]) -> String {
    let event = |lines: &&str| {
        let lines = lines.replace(" | ", "\r\n");
        format!("BEGIN:VEVENT\r\nDTSTAMP:20260301T000000Z\r\n{lines}\r\nEND:VEVENT\r\n")
    };
    let events = String::from_iter(events.iter().map(event));
    format!("BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:test\r\n{events}END:VCALENDAR\r\n")
}

fn events_of_march(node: &Node) -> Vec<Value> {
    node.result("list_calendar", json!({ "period": "March 2040" }))["events"]
        .as_array()
        .unwrap()
        .clone()
}

/// Such as "01T14:00 Dentist", or "03 Fair" for whole days.
fn march(node: &Node) -> Vec<String> {
    let line = |event: &Value| {
        format!(
            "{:.8} {}",
            &event["start"].as_str().unwrap()[8..],
            event["summary"].as_str().unwrap()
        )
    };
    events_of_march(node).iter().map(line).collect()
}

/// The approval that a call gives.
#[track_caller]
fn proposed(node: &Node, tool: &str, arguments: Value) -> Value {
    let outcome = node.tool(tool, arguments).ok();
    assert_eq!(outcome["status"], "pending_approval", "{}", outcome.json);
    node.run(&["approvals", "show", outcome.text("approval_id")]).ok().json
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("no text: {value}"))
}

/// Returns the approval as it was shown.
#[track_caller]
fn carried_out(node: &Node, tool: &str, arguments: Value) -> Value {
    let approval = proposed(node, tool, arguments);
    assert_eq!(node.approve(text(&approval["id"])).ok()["state"], "done");
    approval
}
