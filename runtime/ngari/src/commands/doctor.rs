//! `ngari doctor`: what is wrong with the box, whether or not its node runs.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use ngari_error::Fault;
use ngari_panel::Parts;
use ngari_rendering::{Block, Column, Document, Table};
use ngari_service::Remedy;
use ngari_service::control::Condition;
use ngari_service::setbacks::SERVICES_WITH_A_STORE;
use ngari_service::{PanelWiring, ServiceName};
use ngari_store::StoreError;
use ngari_supervisor_api::status::Status;
use ngari_terminal::outcome::Outcome;
use serde::Serialize;
use serde_json::json;

use super::{repair, status, update};
use crate::client::Client;

/// Room for a bundle, and for work to go on beside it.
const LITTLE_SPACE: u64 = 2_000_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum State {
    Ok,
    Warning,
    Failed,
    /// Not part of this node, or not to be seen while it does not run. It is never a pass.
    Absent,
}

type Finding = (State, String);

#[derive(Serialize)]
struct Check {
    name: &'static str,
    state: State,
    detail: String,
}

pub(super) async fn run(client: &Client, tpm: Option<PathBuf>, wiring: PanelWiring) -> Outcome {
    let node = client.status().await;
    let of_the_node = |check: fn(&Status) -> Finding| {
        node.as_ref().map_or((State::Absent, "not seen, as no node runs".into()), check)
    };
    let mut findings = vec![
        ("node", node.as_ref().map_or_else(|fault| (State::Failed, fault.to_string()), services)),
        ("stores", node.as_ref().map_or_else(|_| stores_at_rest(client), stores_in_use)),
        ("sandbox", of_the_node(sandbox)),
        ("tpm", tpm.map_or((State::Absent, "none is named with --tpm".into()), |it| device(&it))),
        ("key", of_the_node(|it| judged(it.identity.sealed, &it.identity.key_storage))),
        (
            "recovery",
            of_the_node(|it| judged(it.identity.has_recovery_code, status::recovery(&it.identity))),
        ),
    ];
    let parts = async { Ok::<_, Fault>(client.owner()?.panel_parts().await?) };
    match parts.await {
        Ok(parts) => findings.extend(in_use(parts)),
        Err(_) => findings.extend(attached(&wiring)),
    }
    findings.extend([("clock", clock()), ("disk", disk(&client.state.0))]);
    let mut services = node.iter().flat_map(|node| &node.services);
    let update = match services.any(|service| service.name == ServiceName::Update) {
        true => last_update(client).await,
        false => (State::Absent, "no update service runs".into()),
    };
    findings.push(("update", update));

    let checks = findings.into_iter().map(|(name, (state, detail))| Check { name, state, detail });
    let checks: Vec<Check> = checks.collect();
    let ok = checks.iter().all(|check| check.state != State::Failed);
    let warnings = node.map(|node| node.warnings).unwrap_or_default();
    let row = |it: &Check| {
        let state = json!(it.state).as_str().unwrap_or_default().into();
        vec![it.name.into(), state, it.detail.clone()]
    };
    let columns = ["Check", "State", "Detail"].map(Column::text).into();
    let mut blocks = vec![Block::Table(Table { columns, rows: checks.iter().map(row).collect() })];
    blocks.extend(warnings.iter().cloned().map(Block::Paragraph));
    let fields = json!({ "ok": ok, "checks": checks, "warnings": warnings });
    Outcome::new(fields, Document { blocks }.to_text()).failed_if(!ok)
}

fn judged(is_well: bool, detail: &str) -> Finding {
    (if is_well { State::Ok } else { State::Warning }, detail.into())
}

fn services(node: &Status) -> Finding {
    match node.hindrance() {
        Some(Condition::Failed { error }) => (State::Failed, error.to_string()),
        Some(Condition::Starting { doing, .. }) => (State::Warning, format!("not ready: {doing}")),
        _ => (State::Ok, format!("{} is ready", node.identity.node_id)),
    }
}

/// A running service checks its own store, and is not ready while anything is wrong with it.
fn stores_in_use(node: &Status) -> Finding {
    for service in node.services.iter().filter(|it| SERVICES_WITH_A_STORE.contains(&it.name)) {
        let name = service.name.as_str();
        match &service.condition {
            Condition::Ready => {}
            Condition::Failed { error } if is_about_a_store(error) => {
                return (State::Failed, error.to_string());
            }
            _ => return (State::Absent, format!("not all are seen, as {name} is not ready")),
        }
    }
    match node.set_back.is_empty() {
        true => judged(true, "each is whole, and none is behind the log"),
        false => judged(false, &format!("changes were lost from {}", node.set_back.join(", "))),
    }
}

/// A service that cannot open its store exits, and the supervisor then wraps its error.
fn is_about_a_store(error: &ngari_error::Fault) -> bool {
    error.is_any::<StoreError>() || error.cause().is_some_and(|cause| is_about_a_store(&cause))
}

fn stores_at_rest(client: &Client) -> Finding {
    match ngari_custody::examine(&client.state) {
        Err(fault) => (State::Absent, format!("not seen: {}", fault.message)),
        Ok(report) if !report.findings.is_empty() => {
            let found = Vec::from_iter(report.findings.iter().map(repair::what_is_wrong));
            (State::Failed, format!("{}. {}", found.join("; "), Remedy::Repair))
        }
        Ok(report) if report.has_damaged_readings => judged(false, repair::DAMAGED_READINGS),
        Ok(_) => judged(true, "the log and each store are whole, and none is behind"),
    }
}

fn sandbox(node: &Status) -> Finding {
    let weak = node.services.iter().filter(|it| !it.sandbox.is_some_and(|layers| layers.landlock));
    match weak.map(|service| service.name.as_str()).collect::<Vec<_>>().join(", ").as_str() {
        "" => judged(true, "every layer is in force in every service"),
        names => judged(false, &format!("not every layer is seen in force in {names}")),
    }
}

fn device(path: &Path) -> Finding {
    match path.exists() {
        true => (State::Ok, format!("{} is there", path.display())),
        false => (State::Failed, format!("{} is missing", path.display())),
    }
}

fn not_wired() -> Finding {
    (State::Absent, "none is wired".into())
}

fn in_use(parts: Parts) -> [(&'static str, Finding); 3] {
    parts.named().map(|(name, part)| match part {
        Some(Ok(())) => (name, (State::Ok, "the node has it open".into())),
        Some(Err(cause)) => (name, (State::Failed, cause)),
        None => (name, not_wired()),
    })
}

fn attached(
    PanelWiring { button, led, display, .. }: &PanelWiring,
) -> [(&'static str, Finding); 3] {
    let [button, led] = [button, led].map(|line| line.as_ref().map(|line| &line.chip));
    let paths = [("button", button), ("led", led), ("display", display.as_ref())];
    paths.map(|(name, path)| (name, path.map_or_else(not_wired, |path| device(path))))
}

fn clock() -> Finding {
    let now = TimeZone::UTC.to_datetime(Timestamp::now());
    let shown = now.strftime("%Y-%m-%d %H:%M UTC");
    match ngari_books::Period::named("today", now.date()) {
        Ok(_) => (State::Ok, shown.to_string()),
        Err(_) => (State::Failed, format!("it is not set, and says {shown}")),
    }
}

fn disk(state: &Path) -> Finding {
    match nix::sys::statvfs::statvfs(state) {
        Ok(disk) => {
            let free = disk.blocks_available() * disk.fragment_size();
            judged(free >= LITTLE_SPACE, &format!("{} MB free", free / 1_000_000))
        }
        Err(error) => (State::Failed, format!("{}: {}", state.display(), error.desc())),
    }
}

async fn last_update(client: &Client) -> Finding {
    match async { update::status(&client.owner()?).await }.await {
        Ok(status) => judged(status.error.is_none(), &update::describe(&status)),
        Err(fault) => (State::Failed, fault.to_string()),
    }
}
