//! The audit log in plain sentences. Each is made of its record alone. No I/O.

use ngari_agent_api::console_calls::ToolSummary;
use ngari_audit::{Entry, Page, Record, Shown};
use ngari_events::AuditEvent;
use serde::Serialize;

use super::event_sentences::template;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Activity {
    /// The latest first.
    lines: Vec<Line>,
    total: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ActivityLine"))]
struct Line {
    sentence: String,
    record: Record,
}

pub(super) fn in_sentences(page: Page, tools: &[ToolSummary]) -> Activity {
    let line = |record: Record| Line { sentence: sentence(&record.entry, tools), record };
    Activity { lines: page.records.into_iter().rev().map(line).collect(), total: page.total }
}

fn who(identity: &str) -> String {
    match identity.split_once(':').unwrap_or((identity, "")) {
        ("owner", "") => "Someone with the owner's access".into(),
        ("" | "node", "") => "The box".into(),
        ("console", id) => format!("The browser {id:.6}"),
        ("grant", name) => format!("The grant {name}"),
        ("handoff", name) => format!("The peer {name}"),
        ("job", id) => format!("The job {id}"),
        ("routine", _) => "A routine".into(),
        _ => format!("\"{identity}\""),
    }
}

/// `name` is that of one of the agent's `tools`, or of another action.
fn what(name: &str, tools: &[ToolSummary]) -> String {
    let title = tools.iter().find(|tool| tool.name == name).map(|tool| tool.title.as_str());
    if let Some((initial, rest)) = title.and_then(|title| title.split_at_checked(1)) {
        return initial.to_lowercase() + rest;
    }
    match name {
        "delegate" => "send a peer a task",
        "claim" => "claim the box",
        "confirm_login" => "confirm a login",
        "empty_trash" => "empty the trash",
        "set_pin" => "set the PIN",
        "somewhere_join" => "join a network",
        "somewhere_register" => "register on the network",
        "somewhere_claim" => "claim test credits",
        "somewhere_claim_test_funds" => "claim test credits",
        "somewhere_publish_contract" => "publish a program",
        "somewhere_create_program_resource" => "make a program's resource",
        "somewhere_invoke" => "invoke a program",
        "somewhere_grant" => "fund jobs",
        "somewhere_intent" | "somewhere_race_intent" | "somewhere_subcontract" => "open a job",
        "somewhere_award" | "somewhere_race_award" => "award a job",
        "somewhere_settle" => "settle a job",
        "somewhere_cancel" => "cancel a job",
        "somewhere_refund" => "refund a job",
        "somewhere_close" => "close a grant",
        "somewhere_quote" => "quote a price",
        "somewhere_publish_supplier" => "be listed as a supplier",
        "somewhere_batch" => "do several things at once",
        "somewhere_rotate_key" => "change the identity's key",
        "somewhere_worker" => "name a worker's key",
        "somewhere_revoke_sessions" => "revoke the workers' keys",
        "somewhere_claim_handle" => "take a handle",
        "somewhere_update_profile" => "change the public profile",
        // The rest are a verb and a thing.
        other => return other.replacen('_', " a ", 1).replace('_', " ").replace(" a u", " an u"),
    }
    .into()
}

fn how(way: &str) -> &'static str {
    match way {
        "pin" => " with the PIN",
        "passkey" => " with a passkey",
        "code" => " with a code from the box",
        "recovery_code" => " with the recovery code",
        "button" => " with the button",
        "simulated_button" => " with the simulated button",
        "account" => " at the command line",
        "console" => " in the console",
        _ => "",
    }
}

fn sentence(entry: &Entry<Shown>, tools: &[ToolSummary]) -> String {
    let Some(template) = AuditEvent::named(&entry.event).map(template) else {
        return format!("The box noted \"{}\".", entry.event);
    };
    // The log has an edit as the denial of the mail as it was.
    if AuditEvent::named(&entry.event) == Some(AuditEvent::ApprovalDenied)
        && entry.arguments.contains_key("replaced_by")
    {
        return format!(
            "{} edited a waiting mail.",
            who(entry.identity.as_deref().unwrap_or_default())
        );
    }
    let argument = |name: &str| match entry.arguments.get(name) {
        Some(Shown::Text(text)) => text.as_str(),
        _ => "(not named)",
    };
    let value = |name: &str| match name {
        "who" => who(entry.identity.as_deref().unwrap_or_default()),
        "what" => entry.tool.as_deref().map_or("do something".into(), |name| what(name, tools)),
        "how" => how(argument("way")).into(),
        "outcome" if entry.status.is_some() && argument("route") == "maildir" => {
            ": it was not sent, and lies in the Maildir".into()
        }
        "outcome" => match entry.status.as_deref().or(entry.verdict.as_deref()) {
            Some("ok") => ": done".into(),
            Some("run") => ": allowed".into(),
            Some("approval") => ": needs approval".into(),
            Some("refuse") => ": refused".into(),
            Some(other) => format!(": {}", other.replace('_', " ")),
            None => String::new(),
        },
        name => argument(name).into(),
    };
    let parts = template.split(['{', '}']).enumerate();
    let filled = parts.map(|(index, part)| if index % 2 == 1 { value(part) } else { part.into() });
    String::from_iter(filled) + "."
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_events_with_a_sentence_are_those_that_the_manual_lists() {
        let manual = include_str!("../../../../../docs/guide/audit-log.md");
        let table = manual.split("## Events").nth(1).unwrap().split("\n\n").nth(1).unwrap();
        let cells = table.lines().skip(2).map(|row| row.split('|').nth(2).unwrap());
        let mut listed = Vec::from_iter(cells.flat_map(|it| it.split('`').skip(1).step_by(2)));
        let mut worded = Vec::from_iter(AuditEvent::ALL.iter().map(|event| event.name()));
        listed.sort();
        worded.sort();
        assert_eq!(worded, listed);
    }

    #[test]
    fn a_sentence_says_what_its_record_says_and_fills_in_nothing_twice() {
        let said = |entry| sentence(&serde_json::from_value(entry).unwrap(), &[]);
        let granted = json!({"event": "approval_granted", "tool": "install_update", "arguments": {"way": "pin"}});
        assert_eq!(said(granted), "The request to install an update was approved with the PIN.");
        let asked = json!({"event": "turn_started", "identity": "grant:{how}"});
        assert_eq!(said(asked), "The grant {how} made a request.");
        let ended = json!({"event": "send_finished", "status": "unknown"});
        assert_eq!(said(ended), "Sending ended: unknown.");
        assert_eq!(
            said(json!({"event": "of_a_later_release"})),
            "The box noted \"of_a_later_release\"."
        );
    }
}
