//! What the supervisor tells a Somewhere gateway or validator as it starts it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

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
