//! Learns each store's mark before the services start.
//!
//! A store holds what a service wrote, so a confined child reads it, and the supervisor does not.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::Stdio;

use ngari_custody::FoundStore;
use ngari_sandbox::{Limits, Policy};
use ngari_service::{ServiceName, Setup};
use ngari_store::{Inspection, SERVICE_FORMAT, kept_for_rollback};
use ngari_supervisor_api::launch::Role;
use tokio::io::AsyncReadExt;

use crate::table::{self, JOBS};
use crate::{appliance, child};

const LIMITS: Limits = Limits { memory_bytes: 1 << 30, cpu_seconds: 300, output_bytes: 4096 };

/// Those that are whole. The service of any other refuses to start, and says why.
pub(crate) async fn find(setup: &Setup) -> Vec<FoundStore> {
    let mut inspections = Vec::new();
    for row in table::services(setup).filter(|row| row.has_a_store()) {
        inspections.push(tokio::spawn(find_one(row.name, setup.clone())));
    }
    let mut found = Vec::new();
    for inspection in inspections {
        found.extend(inspection.await.ok().flatten());
    }
    found
}

async fn find_one(service: ServiceName, setup: Setup) -> Option<FoundStore> {
    let path = setup.state.store(service);
    let mut inspection = inspect(&path, &setup).await.ok()?;
    if inspection.format > SERVICE_FORMAT {
        // An update was rolled back, and the service will go on with the copy that was kept for it.
        inspection = inspect(&kept_for_rollback(&path, SERVICE_FORMAT), &setup).await.ok()?;
    }
    Some(FoundStore { service, mark: inspection.mark })
}

async fn inspect(path: &Path, setup: &Setup) -> io::Result<Inspection> {
    let store = File::open(path)?;
    let user = setup.appliance.then(|| appliance::user(JOBS.0)).transpose()?;
    let policy = Policy { limits: Some(LIMITS), user, ..Policy::default() };
    let mut command = child::command(Role::InspectStore, policy, &[])?;
    let mut child = command.stdin(store).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut answer = Vec::new();
    if let Some(output) = child.stdout.take() {
        output.take(LIMITS.output_bytes).read_to_end(&mut answer).await?;
    }
    child.wait().await?;
    Ok(serde_json::from_slice(&answer)?)
}
