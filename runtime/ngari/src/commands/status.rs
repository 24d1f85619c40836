//! `ngari status`.

use ngari_notary_api::owner_commands::Identity;
use ngari_rendering::{Block, Column, Document, Table};
use ngari_sandbox::Layers;
use ngari_service::ServiceName;
use ngari_service::control::{Condition, Progress};
use ngari_supervisor_api::status::{ServiceStatus, Status};
use ngari_terminal::outcome::{Outcome, labelled};
use serde_json::json;

use crate::client::Client;

pub(super) async fn show(client: &Client) -> Outcome {
    match client.status().await {
        Ok(status) => Outcome::new(&status, describe(&status).to_text()),
        Err(fault) => Outcome::new(json!({ "ready": false }), "").with_error(Some(fault)),
    }
}

fn describe(status: &Status) -> Document {
    let ready = if status.ready { "ready" } else { "not ready" };
    let mut document = Document::paragraph(labelled(&[
        ("Node", &format!("{}, {ready}", status.identity.node_id)),
        ("Folder", &status.state_folder.to_string_lossy()),
        ("Key", &status.identity.key_storage),
        ("Recovery", recovery(&status.identity)),
        ("Model", &status.model),
        ("Device", status.device_in_words()),
        ("Console", &status.endpoints.console),
        ("A2A", status.endpoints.a2a.as_deref().unwrap_or_default()),
        ("MCP", status.endpoints.mcp.as_deref().unwrap_or_default()),
    ]));
    let columns = vec![
        Column::text("Service"),
        Column::figures("Process"),
        Column::figures("Restarts"),
        Column::text("Sandbox"),
        Column::text("State"),
    ];
    let rows = status.services.iter().map(row).collect();
    document.push(Block::Table(Table { columns, rows }));
    for service in &status.services {
        if let Condition::Failed { error } = &service.condition {
            document.push(Block::Paragraph(format!("{}: {error}", service.name.as_str())));
        }
    }
    document.blocks.extend(status.warnings.iter().cloned().map(Block::Paragraph));
    document
}

pub(super) fn recovery(identity: &Identity) -> &'static str {
    match identity.has_recovery_code {
        true => "a code has been made",
        false => "no code yet, so no backup can be made: run `ngari key recovery-code`",
    }
}

fn row(service: &ServiceStatus) -> Vec<String> {
    let state = match &service.condition {
        Condition::Ready => match &service.note {
            Some(work) if service.name == ServiceName::Agent => format!("ready, {work}"),
            _ => "ready".into(),
        },
        Condition::Failed { .. } => "failed".into(),
        Condition::Starting { doing, progress: None } => doing.clone(),
        Condition::Starting { doing, progress: Some(Progress { done, total, .. }) } => {
            format!("{doing}, {}%", done * 100 / total.max(&1))
        }
    };
    vec![
        service.name.as_str().into(),
        service.pid.map(|pid| pid.to_string()).unwrap_or_default(),
        service.restarts.to_string(),
        service.sandbox.map(in_force).unwrap_or_default(),
        state,
    ]
}

fn in_force(layers: Layers) -> String {
    let names = [
        layers.landlock.then_some("Landlock"),
        layers.seccomp.then_some("seccomp"),
        layers.no_new_privs.then_some("no_new_privs"),
        layers.no_capabilities.then_some("no capabilities"),
    ];
    names.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
