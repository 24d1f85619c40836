//! What the supervisor tells a Somewhere gateway or validator as it starts it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A process of a Somewhere network. It gets its listening socket as its standard input. The
/// gateway also gets the operator's socket as its standard output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum NetworkProcess {
    Validator,
    Gateway {
        /// The origin at which participants reach the gateway.
        origin: String,
        /// The PEM files of the chain and of its key.
        certificate: Option<[PathBuf; 2]>,
    },
}
