//! A service to the supervisor: how the node is.

use std::path::PathBuf;

use ngari_channel::KIB;
use ngari_custody_api::owner_commands::Identity;
use ngari_sandbox::Layers;
use ngari_service::ServiceName;
use ngari_service::control::Condition;
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the supervisor", limit 256 * KIB;
    fn status() -> Status, within 10;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Status {
    #[serde(flatten)]
    pub identity: Identity,
    /// All services are up, and the model, if there is one, is loaded.
    pub ready: bool,
    /// The supervisor's process id.
    pub pid: u32,
    pub state_folder: PathBuf,
    pub model: String,
    /// `cpu` or `cuda`.
    pub device: String,
    pub endpoints: Endpoints,
    pub services: Vec<ServiceStatus>,
    /// The files of the stores, or of the log, that have lately lost changes. Each has a warning.
    #[serde(default)]
    pub set_back: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Endpoints {
    pub console: String,
    pub a2a: Option<String>,
    pub mcp: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ServiceStatus {
    pub name: ServiceName,
    /// Absent between an exit and the restart.
    pub pid: Option<u32>,
    #[serde(flatten)]
    pub condition: Condition,
    pub restarts: u32,
    pub sandbox: Option<Layers>,
    /// The devices of its own that work.
    pub parts: Vec<String>,
    /// How it does its work, where that was chosen for it.
    pub note: Option<String>,
}
