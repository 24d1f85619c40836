//! The audit log in plain sentences. Each is made of its record alone. No I/O.

use ngari_agent_api::console_calls::ToolSummary;
use ngari_audit::{Entry, Page, Record, Shown};
use serde::Serialize;

/// A word in braces is `who`, `what`, `how`, `outcome`, or a public argument.
const SENTENCES: &[(&str, &str)] = &[
    ("node_created", "The box made its key and began this log"),
    ("node_started", "The box started, with version {version}"),
    ("node_stopped", "The box shut down"),
    ("service_exited", "The service {service} stopped"),
    ("key_seal_requested", "The box began to seal its key to the TPM"),
    ("key_sealed", "The box's key was sealed to the TPM"),
    ("key_rotated", "The box changed its key"),
    ("key_recovered", "The box's key was recovered"),
    ("recovery_code_shown", "A new recovery code was shown, and waits to be confirmed"),
    ("recovery_code_made", "A new recovery code was confirmed{outcome}"),
    ("pin_lost", "The box has had a PIN, which is now lost"),
    ("authority_replaced", "The box replaced its certificate with one for private addresses only"),
    ("backup_started", "The box began a backup"),
    ("restore_started", "The box began to restore a backup of {node}"),
    ("epoch_started", "The box was restored, and earlier grants, shares and approvals are void"),
    ("store_set_back", "{store} had lost changes, and that was treated as a restore"),
    ("store_repaired", "{store} was repaired"),
    ("handoff_signed", "The box signed a handoff"),
    ("task_finished", "A task for another agent ended{outcome}"),
    ("certificate_changed", "The box's certificate changed"),
    ("turn_started", "{who} made a request"),
    ("plan_made", "The request was planned"),
    ("plan_rejected", "The request could not be planned"),
    ("tool_called", "{who} asked to {what}{outcome}"),
    ("tool_finished", "The step to {what} ended{outcome}"),
    ("turn_finished", "The request ended{outcome}"),
    ("document_offered", "{who} gave the box a document"),
    ("document_removed", "{who} removed a document"),
    ("document_restored", "{who} restored a file or a folder from the trash"),
    ("trash_emptied", "Files in the trash were deleted for good"),
    ("invoice_corrected", "{who} corrected an invoice"),
    ("correction_undone", "{who} took a correction back"),
    ("memory_released", "An approved memory was saved"),
    ("memory_endorsed", "{who} endorsed a memory"),
    ("memory_deleted", "{who} deleted a memory"),
    ("routine_added", "{who} added a routine"),
    ("routine_removed", "{who} removed a routine"),
    ("accounts_checked", "{who} tested the accounts"),
    ("mail_disconnected", "The mail account stopped working"),
    ("mail_reconnected", "The mail account works again"),
    ("password_changed", "The password was set"),
    ("password_refused", "A new password was refused"),
    ("grant_added", "A grant was made"),
    ("grant_revoked", "{who} revoked a grant"),
    ("grant_ended", "A grant ended{outcome}"),
    ("task_started", "{who} gave the box a task"),
    ("task_refused", "Another agent's task was refused"),
    ("handoff_received", "A handoff came{outcome}"),
    ("owner_logged_in", "Someone logged in with the password"),
    ("owner_logged_out", "Someone logged out"),
    ("vault_change_started", "{who} began a change in the vault"),
    ("vault_changed", "{who} changed the vault"),
    ("vault_refused", "The vault refused a request"),
    ("file_endorsed", "{who} endorsed a file"),
    ("space_shared", "{who} shared a folder"),
    ("space_extended", "{who} extended the sharing of a folder"),
    ("space_revoked", "{who} stopped sharing a folder"),
    ("space_changed", "The sharing of a folder changed{outcome}"),
    ("invite_issued", "{who} made an invite to a shared folder"),
    ("invite_redeemed", "An invite to a shared folder was used"),
    ("read_link_issued", "{who} made a read-only link"),
    ("read_link_revoked", "{who} ended a read-only link"),
    ("connection_issued", "{who} made a link to connect an agent"),
    ("connection_redeemed", "An agent was connected to the vault"),
    ("connection_revoked", "{who} disconnected an agent"),
    ("approval_requested", "{who} asked for approval to {what}"),
    ("approval_granted", "The request to {what} was approved{how}"),
    ("approval_denied", "The request to {what} was denied{how}"),
    ("approval_expired", "The request to {what} expired"),
    ("approval_voided", "The request to {what} became void"),
    ("approval_settled", "The approved request to {what} ended{outcome}"),
    ("change_failed", "A change was logged, and could not be stored"),
    ("decision_refused", "A decision was refused"),
    ("proof_refused", "{who} gave a PIN, passkey or code that was refused"),
    ("pin_set", "The PIN was set"),
    ("passkey_added", "The passkey {passkey} was added"),
    ("passkey_removed", "The passkey {passkey} was removed"),
    ("setting_changed", "The setting {key} was changed"),
    ("setting_refused", "A change of a setting was refused"),
    ("checkpoint_mail_released", "A checkpoint of this log was released for mailing"),
    ("checkpoint_copy_started", "The box began to copy a checkpoint of this log"),
    ("checkpoint_copy_finished", "The copying of a checkpoint ended{outcome}"),
    ("peer_added", "A peer was added"),
    ("peer_removed", "A peer was removed"),
    ("send_started", "Sending began"),
    ("send_finished", "Sending ended{outcome}"),
    ("ledger_receipt", "Three validators committed the request to {what}, at height {height}"),
    ("message_received", "A message came from another node"),
    ("offer_changed", "{who} changed how the box does jobs for others{outcome}"),
    ("job_started", "The box began a job for another node"),
    ("job_finished", "A job for another node ended{outcome}"),
    ("model_download", "The box began to download a model"),
    ("model_loaded", "The model {model} was loaded"),
    ("update_refused", "An update was refused"),
    ("update_checked", "The signature of version {version} was checked"),
    ("update_started", "The box began to install an update"),
    ("update_written", "The update was written to the disk"),
    ("update_on_trial", "The update started, on trial"),
    ("update_healthy", "The update passed its trial"),
    ("update_confirmed", "The update was made permanent"),
    ("update_failed", "The update failed"),
    ("requests_refused", "Requests from outside were refused"),
];

#[derive(Serialize)]
pub(super) struct Activity {
    /// The latest first.
    lines: Vec<Line>,
    total: u64,
}

#[derive(Serialize)]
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
    let Some((_, template)) = SENTENCES.iter().find(|it| it.0 == entry.event) else {
        return format!("The box noted \"{}\".", entry.event);
    };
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
        let mut worded = Vec::from_iter(SENTENCES.iter().map(|it| it.0));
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
