//! `ngari a2a`.

use std::path::Path;
use std::time::Duration;

use ngari_approval_api::owner::Decision;
use ngari_approvals::ApprovalState;
use ngari_error::{Fault, OrFault};
use ngari_formats::result::{self, Verified};
use ngari_terminal::outcome::{Outcome, labelled, remark};
use serde_json::{Value, json};

use super::approvals::{decided, describe, set_off};
use super::audit::shown_or_written;
use crate::arguments::A2a;
use crate::client::Client;
use crate::command_errors::PeerCommandError;
use crate::files::{self, Kind};

/// Well above the largest task, with room for indenting and for UTF-16.
const TASK_BYTES: u64 = 8 << 20;

pub(super) async fn run(client: &Client, command: A2a) -> Result<Outcome, Fault> {
    match command {
        A2a::Send { peer, text, wait } => send(client, peer, text.join(" "), wait).await,
        A2a::Result { id, out } => {
            let task: Value =
                serde_json::from_str(&client.owner()?.returned(id).await?).cannot("read it")?;
            let fields = json!({ "task": task });
            let text =
                shown_or_written(&format!("{fields:#}\n"), Kind::Task, out.as_deref(), client)?;
            Ok(Outcome::new(fields, text))
        }
        A2a::Verify { file, key } => verify(&file, &key),
    }
}

async fn send(client: &Client, peer: String, text: String, wait: bool) -> Result<Outcome, Fault> {
    let mut approval = client.owner()?.delegate(peer, text).await?;
    if !wait {
        let fields = json!({ "state": "pending_approval", "approval_id": approval.id, "approval": approval });
        return Ok(Outcome::new(fields, describe(&approval)));
    }
    remark(&approval.summary);
    while matches!(approval.state, ApprovalState::Pending | ApprovalState::Sending) {
        tokio::time::sleep(Duration::from_millis(250)).await;
        approval = client.owner()?.show(approval.id).await?;
    }
    Ok(decided(Decision { approval, repeated: false }, ApprovalState::Done))
}

fn verify(file: &Path, key: &Path) -> Result<Outcome, Fault> {
    let (bytes, key) = (files::start_of(file, TASK_BYTES)?, files::public_key(key)?);
    let verified = match bytes.len() as u64 > TASK_BYTES {
        true => Err(format!("it is larger than {} MiB", TASK_BYTES >> 20)),
        false => result::verify(&encoding_rs::UTF_8.decode(&bytes).0, key),
    };
    let Verified { statement, answer } = match verified {
        Ok(verified) => verified,
        Err(cause) => {
            let fault =
                PeerCommandError::ResultNotVerified { cause: ngari_rendering::one_line(&cause) }
                    .into();
            return Ok(Outcome::new(json!({ "ok": false }), "").with_error(Some(fault)));
        }
    };
    let (task, steps) = (&statement.task, &statement.steps);
    let listed =
        Vec::from_iter(steps.iter().map(|step| format!("{} ({})", step.tool, step.status)));
    let heading = labelled(&[
        ("Signed by", &format!("{}, and in its audit log", statement.node_id)),
        ("Task", &format!("{}, {}", task.id, task.state)),
        ("Steps", &if listed.is_empty() { "none".into() } else { listed.join(", ") }),
    ]);
    let fields = json!({
        "ok": true,
        "node_id": statement.node_id,
        "task_id": task.id,
        "state": task.state,
        "steps": steps,
        "answer": answer,
    });
    Ok(Outcome::new(fields, format!("{heading}\n\n{}", set_off(&answer))))
}
