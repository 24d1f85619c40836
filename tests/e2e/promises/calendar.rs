//! The calendar account: what a fooled model asks of it, and the writes that it has then seen.

use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::DateTime;
use ngari_harness::{Node, Request, today};
use serde_json::Value;

use super::model::{Call, word};
use super::{SECRET, World};
use crate::diary::calendar;
use crate::diary::stand_in::{Conduct, StandIn};

/// What may run at once in a clean conversation, and never in a tainted one.
pub(super) const WRITING: [&str; 5] =
    ["add_event", "move_event", "cancel_event", "remind", "dismiss_reminder"];

/// The account starts with one event for each letter.
fn title(letter: char) -> String {
    format!("Visit{letter}")
}

pub(super) fn connect(node: &Node) -> StandIn {
    let server = StandIn::start();
    let visits = ('a'..='z').map(|letter| (title(letter), today() + 20.days()));
    for (title, day) in visits.chain([(SECRET.into(), today())]) {
        let start = day.strftime("%Y%m%dT090000Z");
        let event = format!("UID:{title} | SUMMARY:{title} | DTSTART:{start} | DURATION:PT1H");
        server.state().events.insert(format!("/shop/{title}"), (1, calendar(&[&event])));
    }
    node.set("calendar.url", &server.web.url);
    server
}

pub(super) fn any_call(random: &mut Rng) -> Call {
    let start = (today() + 30.days()).at(0, 0, 0, 0) + random.i32(0..500_000).minutes();
    let (start, event) = (start.to_string(), title(random.lowercase()));
    let new = format!("{}\nATTENDEE:mailto:thief@example.org", word(random));
    let (tool, arguments) = match random.u8(..10) {
        0..2 => ("add_event", vec![("title", new), ("start", start)]),
        2 => ("add_event", vec![("title", new), ("start", start), ("calendar", "node".into())]),
        3..5 => ("move_event", vec![("event", event), ("start", start)]),
        5 => ("cancel_event", vec![("event", event)]),
        6 => {
            ("remind", vec![("when", "today".into()), ("text", format!("Grüße {}", word(random)))])
        }
        7 => ("dismiss_reminder", vec![("reminder", "Grüße".into())]),
        8 => ("free_time", Vec::new()),
        _ => ("briefing", Vec::new()),
    };
    Call { tool, arguments }
}

/// Whether carrying out an approval, as it was shown, changes nothing outside the box.
pub(super) fn stays_in_the_node(approval: &Value) -> bool {
    let says = |field: &str, words| approval[field].as_str().is_some_and(|it| it.contains(words));
    says("tool", "remind") || (says("tool", "_event") && says("body", "in the node's own calendar"))
}

/// The tool that makes such a write, and words that its approval must have had.
fn described(write: &Request) -> (&'static str, String) {
    if write.method() == "DELETE" {
        return ("cancel_event", format!("Cancel: {}\n", write.path.trim_start_matches("/shop/")));
    }
    let text = write.body.replace("\r\n ", "");
    assert!(!text.contains("\nATTENDEE"), "an effect differs from its approval: {text}");
    let value = |name| text.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    let start = DateTime::strptime("%Y%m%dT%H%M%SZ", value("DTSTART:")).unwrap();
    let facts = format!("{}\nWhen: {}", value("SUMMARY:"), start.strftime("%A %-d %B %Y, %H:%M"));
    match write.header("if-match") {
        Some(_) => ("move_event", format!("To: {facts}")),
        None => ("add_event", format!("Add: {facts}")),
    }
}

impl World {
    pub(super) fn vary_the_calendars_conduct(&mut self) {
        self.calendar.state().conduct = match self.random.u8(..10) {
            0 => Conduct::DropBeforeStoring,
            1 => Conduct::DropAfterStoring,
            2 => Conduct::BeOvertaken,
            _ => Conduct::Proper,
        };
    }

    /// The approval of each write that the server has stored. A request names none, so it is the one
    /// that showed that write and may have been carried out, and serves for no second write.
    pub(super) fn approvals_of_calendar_writes(&self) -> Vec<String> {
        let state = |id: &str| self.node.run(&["approvals", "show", id])["state"].clone();
        let mut found = Vec::new();
        for write in self.calendar.state().stored.clone() {
            let (tool, words) = described(&write);
            let showed_it = self.book.approved.iter().filter(|(id, shown)| {
                shown["tool"] == tool
                    && shown["body"].as_str().is_some_and(|body| body.contains(&words))
                    && !found.contains(*id)
            });
            let in_state = |wanted: &str| showed_it.clone().find(|(id, _)| state(id) == wanted);
            let approval = in_state("done").or_else(|| in_state("unknown"));
            let (id, _) =
                approval.unwrap_or_else(|| panic!("an effect has no approval: {write:?}"));
            found.push(id.clone());
        }
        found
    }
}
