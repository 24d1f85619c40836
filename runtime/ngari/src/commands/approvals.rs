//! `ngari approvals`.

use jiff::tz::TimeZone;
use ngari_agent_api::grants;
use ngari_approval_api::console_requests;
use ngari_approval_api::errors::OwnerError;
use ngari_approval_api::owner::{Caller, Decision, MailEdit, Reviewed};
use ngari_approvals::{Approval, ApprovalState, peers};
use ngari_channel::CallError;
use ngari_error::Fault;
use ngari_terminal::outcome::{Outcome, labelled};
use serde::Serialize;
use serde_json::json;

use super::update;
use crate::arguments::Approvals;
use crate::client::Client;
use crate::pin::with_pin;

#[derive(Serialize)]
struct Decided<'a> {
    #[serde(flatten)]
    approval: &'a Approval,
    repeated: bool,
}

pub(super) async fn run(client: &Client, command: Approvals) -> Result<Outcome, Fault> {
    let node = client.owner()?;
    match command {
        Approvals::List => {
            let approvals = node.pending().await?;
            let text = match approvals.is_empty() {
                true => "Nothing waits for approval.".into(),
                false => approvals.iter().map(describe).collect::<Vec<_>>().join("\n\n\n"),
            };
            Ok(Outcome::new(json!({ "approvals": approvals }), text))
        }
        Approvals::Show { id } => {
            let approval = node.show(id).await?;
            Ok(Outcome::new(&approval, describe(&approval)))
        }
        Approvals::Approve { id, digest } => {
            let approve = async |pin| {
                match update::with_progress(
                    &node,
                    node.approve(Caller::Command { pin }, id.clone(), digest, None),
                )
                .await
                {
                    // The service that comes back knows how far the send had got.
                    Err(CallError::Lost(_)) => {
                        let approval = client.owner()?.show(id.clone()).await?;
                        Ok(Decision { approval, repeated: false })
                    }
                    decision => decision.map_err(Fault::from),
                }
            };
            Ok(decided(with_pin(approve).await?, ApprovalState::Done))
        }
        Approvals::ApproveTogether { ids } => {
            let mut mails = Vec::new();
            for id in ids {
                let Approval { id, digest, .. } = node.show(id).await?;
                mails.push(Reviewed { id, digest });
            }
            let approve = async |pin| {
                node.approve_together(Caller::Command { pin }, mails.clone(), None).await
            };
            let decisions = with_pin(approve).await?;
            let approvals = Vec::from_iter(decisions.into_iter().map(|it| it.approval));
            let text = Vec::from_iter(approvals.iter().map(outcome)).join("\n");
            let failed = approvals.iter().any(|approval| approval.state != ApprovalState::Done);
            Ok(Outcome::new(json!({ "approvals": approvals }), text).failed_if(failed))
        }
        Approvals::Edit { id, to, cc, subject, body, detach } => {
            let edit = MailEdit { to, cc, subject, body, detach: Some(detach) };
            let approval = node.edit_mail(Caller::COMMAND, id, edit).await?;
            Ok(Outcome::new(&approval, describe(&approval)))
        }
        Approvals::Retry { id } => {
            let approval = node.retry_mail(Caller::COMMAND, id).await?;
            Ok(Outcome::new(&approval, describe(&approval)))
        }
        Approvals::Select { id } => {
            let approval =
                with_pin(async |pin| node.select(Caller::Command { pin }, id.clone()).await)
                    .await?;
            let hint = "Press the button to approve it, or hold it for two seconds to deny it.";
            Ok(Outcome::new(&approval, format!("{}\n\n{hint}", describe(&approval))))
        }
        Approvals::Deny { id } => {
            Ok(decided(node.deny(Caller::COMMAND, id).await?, ApprovalState::Denied))
        }
    }
}

pub(super) fn decided(
    Decision { mut approval, repeated }: Decision,
    wanted: ApprovalState,
) -> Outcome {
    let failed = approval.state != wanted;
    if failed && approval.error.is_none() {
        approval.error = Some(OwnerError::NotPending { state: approval.state }.into());
    }
    let text = match repeated && approval.state != ApprovalState::Expired {
        true => format!("This had been decided, and nothing has changed. {}", outcome(&approval)),
        false => outcome(&approval),
    };
    Outcome::new(Decided { approval: &approval, repeated }, text).failed_if(failed)
}

/// With a peer's answer, if there is one.
fn outcome(approval: &Approval) -> String {
    let answer = approval.answer.as_deref().map(|answer| format!("\n\n{}", set_off(answer)));
    approval.summary.clone() + &answer.unwrap_or_default()
}

/// Every line of the mail is set off, so that none can pass for a line of the node's.
pub(super) fn describe(approval: &Approval) -> String {
    let asker = approval.origin.requested_by.as_str();
    let outsiders = [(grants::IDENTITY, "the client"), (peers::IDENTITY, "a signed handoff of")];
    let outsider = outsiders
        .iter()
        .find_map(|(start, kind)| Some(format!("{kind} {}", asker.strip_prefix(start)?)));
    let asked_by = match outsider.as_deref().unwrap_or(asker) {
        _ if asker.starts_with(console_requests::IDENTITY) => "a browser, in the console",
        "owner" => "you",
        "link" => "a deep link, which anyone could have written",
        "routine" => "one of your routines",
        other => other,
    };
    let expires = approval.expires_at.to_zoned_datetime(TimeZone::system());
    let unsent = if approval.is_only_in_the_maildir() { ", but not sent" } else { "" };
    let novelty = match &approval.new_recipients[..] {
        [] => String::new(),
        _ if approval.cc.is_empty() && !approval.to.contains(',') => " (for the first time)".into(),
        some => format!(" (for the first time to {})", some.join(", ")),
    };
    let caution =
        if approval.origin.tainted { "It comes from outside text. Read all of it." } else { "" };
    let rows: [(&str, &str); 11] = [
        ("Approval", &format!("{}, {}{unsent}", approval.id, approval.state.as_str())),
        ("Asked by", asked_by),
        ("Caution", caution),
        ("Expires", &expires.strftime("%Y-%m-%d %H:%M %Z").to_string()),
        ("Digest", &approval.digest.to_string()),
        ("Via", &approval.via),
        ("From", &approval.from),
        ("To", &format!("{}{novelty}", approval.to)),
        ("Copy to", &approval.cc),
        ("Subject", &approval.subject),
        ("Thread", &approval.references.join(" ")),
    ];
    let warnings = approval.warnings.iter().map(|warning| ("Warning", warning.as_str()));
    let heading = labelled(
        &rows.into_iter().chain(warnings).filter(|row| !row.1.is_empty()).collect::<Vec<_>>(),
    );
    let body = approval.body.as_deref().map(set_off);
    let attached = approval
        .attachments
        .iter()
        .map(|it| format!("Attached: {}, {} bytes, SHA-256 {}", it.name, it.bytes, it.sha256));
    let attached = Some(attached.collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty());
    let parts = [Some(heading), body, attached, Some(outcome(approval))];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

pub(super) fn set_off(text: &str) -> String {
    let text = ngari_rendering::printable(text);
    let lines = text.lines().map(|line| format!("  │ {line}").trim_end().to_owned());
    lines.collect::<Vec<_>>().join("\n")
}
