//! Supervisor to service: wiring, health and shutdown.

use ngari_channel::{Descriptor, KIB};
use ngari_error::Fault;
use ngari_sandbox::Layers;
use serde::{Deserialize, Serialize};

use crate::{Link, ServiceName};

ngari_channel::protocol! {
    peer "a service", limit 64 * KIB;
    /// `peer` is the service that holds the other end, if one does.
    fn attach_link(link: Link, peer: Option<ServiceName>, socket: Descriptor) -> (), within 30;
    fn health() -> Health, within 10;
    /// Answers once the service may be ended without losing work.
    fn drain() -> (), within 20;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Health {
    pub condition: Condition,
    pub sandbox: Layers,
    pub warnings: Vec<String>,
    pub parts: Vec<String>,
    pub note: Option<String>,
}

/// Among the parts of `inference`, while the model runs on one.
pub const GPU: &str = "gpu";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Condition {
    Ready,
    /// The service is not ready yet. `doing` says what it is busy with.
    Starting {
        doing: String,
        progress: Option<Progress>,
    },
    /// It cannot do its job until someone mends the cause.
    Failed {
        error: Fault,
    },
}

impl Condition {
    pub fn starting(doing: &str) -> Self {
        Self::Starting { doing: doing.into(), progress: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Progress {
    pub done: u64,
    pub total: u64,
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Bytes,
    Steps,
}
