//! A service to the supervisor: how the node is.

use std::path::PathBuf;

use ngari_channel::KIB;
use ngari_notary_control::Identity;
use ngari_sandbox::Layers;
use ngari_service::ServiceName;
use ngari_service::control::Condition;
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the supervisor", limit 256 * KIB;
    fn status() -> Status, within 10;
    fn gauges() -> Gauges, within 30;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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

impl Status {
    /// The first service that has failed, or else the last that is still starting, which is the model
    /// while that loads. Nothing, once the node is ready.
    pub fn hindrance(&self) -> Option<&Condition> {
        let mut conditions = self.services.iter().map(|service| &service.condition);
        let failed = conditions.clone().find(|now| matches!(now, Condition::Failed { .. }));
        failed.or_else(|| conditions.rfind(|now| **now != Condition::Ready))
    }

    /// The device that the model runs on, with what was chosen and why once the model is loaded.
    pub fn device_in_words(&self) -> &str {
        let inference = self.services.iter().find(|service| service.name == ServiceName::Inference);
        inference.and_then(|service| service.note.as_deref()).unwrap_or(&self.device)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Endpoints {
    pub console: String,
    pub a2a: Option<String>,
    pub mcp: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Gauges {
    pub memory: Option<Room>,
    /// The size and the free space of the file system that holds the state folder.
    pub disk: Option<Room>,
    /// Each sensor's name and its temperature in degrees Celsius.
    pub temperatures: Vec<(String, f32)>,
}

/// The total and the available amount of memory or disk space, in bytes.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Room {
    pub total: u64,
    pub available: u64,
}
