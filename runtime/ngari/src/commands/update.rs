//! `ngari update`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ngari_approval_api::errors::OwnerError;
use ngari_approval_api::owner::{self, Caller};
use ngari_channel::Descriptor;
use ngari_error::{Fault, OrFault};
use ngari_service::control::{Condition, Progress, Unit};
use ngari_terminal::outcome::{Outcome, labelled};
use ngari_update_api::installs::{UpdateState, UpdateStatus};
use serde_json::json;

use crate::arguments::Update;
use crate::client::Client;
use crate::command_errors::PathArgumentError;
use crate::progress::Meter;

pub(super) async fn run(client: &Client, command: Update) -> Result<Outcome, Fault> {
    let node = client.owner()?;
    match command {
        Update::Install { bundle, if_newer } => {
            let path = only_bundle(&bundle)?;
            let file = File::open(&path).cannot(format!("read {}", path.display()))?;
            let approval =
                node.offer_update(Caller::COMMAND, Descriptor(file.into()), if_newer).await?;
            let fields = json!({ "status": "pending_approval", "approval_id": approval.id });
            Ok(Outcome::new(
                fields,
                format!("The bundle is signed and whole. {}", approval.summary),
            ))
        }
        Update::Status => {
            let status = status(&node).await?;
            let text = labelled(&[
                ("Version", &format!("{}, in slot {}", status.version, status.slot)),
                ("Floor", &status.floor),
                ("Update", &describe(&status)),
            ]);
            Ok(Outcome::new(&status, text))
        }
    }
}

pub(super) async fn status(node: &owner::Client) -> Result<UpdateStatus, Fault> {
    Ok(node.update_status().await?.ok_or(OwnerError::NotTheAppliance)?)
}

fn only_bundle(path: &Path) -> Result<PathBuf, Fault> {
    let Ok(entries) = path.read_dir() else { return Ok(path.into()) };
    // macOS leaves a hidden twin beside each file that it copies to a stick.
    let is_bundle = |name: &str| name.ends_with(".raucb") && !name.starts_with('.');
    let found =
        entries.flatten().filter(|it| is_bundle(&it.file_name().to_string_lossy().to_lowercase()));
    match &found.collect::<Vec<_>>()[..] {
        [one] => Ok(one.path()),
        all => Err(PathArgumentError::NotOneBundle { path: path.into(), count: all.len() }.into()),
    }
}

pub(super) fn describe(status: &UpdateStatus) -> String {
    let target = status.target.as_deref().unwrap_or_default();
    match (status.state, &status.error) {
        (_, Some(fault)) => format!("failed: {fault}"),
        (UpdateState::Idle | UpdateState::Failed, _) => "none has been tried".into(),
        (UpdateState::Checking, _) => "a bundle is being checked".into(),
        (UpdateState::Installing, _) => format!("installing, {}%", status.percent.unwrap_or(0)),
        (UpdateState::Restarting, _) => format!("{target} is written, and the box is restarting"),
        (UpdateState::Trial, _) => format!("{target} is on trial, and nothing is sent meanwhile"),
        (UpdateState::Confirmed, _) => format!("{target} is confirmed"),
    }
}

/// Shows how far an installation is, if one is under way, for as long as `work` takes.
pub(super) async fn with_progress<T>(node: &owner::Client, work: impl Future<Output = T>) -> T {
    let showing = async {
        let meter = Meter::default();
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            if let Ok(Some(UpdateStatus { percent: Some(done), .. })) = node.update_status().await {
                let progress = Some(Progress { done: done.into(), total: 100, unit: Unit::Steps });
                meter.show(&Condition::Starting { doing: "installing".into(), progress });
            }
        }
    };
    tokio::select! { done = work => done, never = showing => never }
}
