//! What the supervisor tells a child as it starts it.

use std::path::PathBuf;

use ngari_sandbox::Policy;
use ngari_service::{ServiceName, Setup};
use serde::{Deserialize, Serialize};

use crate::jobs::Job;

#[derive(Debug, Serialize, Deserialize)]
pub struct Launch {
    /// The supervisor's process id.
    pub parent: u32,
    pub policy: Policy,
    pub role: Role,
}

impl Launch {
    /// The environment variable that carries it, as JSON.
    pub const VARIABLE: &str = "NGARI_LAUNCH";
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Role {
    Service(ServiceName, Box<Setup>),
    Job(Job),
    /// Reads the store that is its standard input, and writes what that says of itself.
    InspectStore,
    /// With its folder.
    Network(NetworkProcess, PathBuf),
}

/// Its listener is its standard input. The gateway's standard output is the operator's socket.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum NetworkProcess {
    Validator,
    Gateway {
        /// As participants know it.
        origin: String,
        /// The PEM files of the chain and of its key.
        certificate: Option<[PathBuf; 2]>,
    },
}
