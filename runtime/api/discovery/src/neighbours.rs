//! `intake` or `courier` to `discovery`: which nodes announce themselves. Anyone can announce any.

use ngari_channel::KIB;
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the discovery service", limit 256 * KIB;
    /// Listens for a few seconds. With a node's id, it gives only that one, as soon as it is heard.
    fn find(node_id: Option<String>) -> Vec<Neighbour>, within 30;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Neighbour {
    pub node_id: String,
    /// Of its A2A listener, by address.
    pub origins: Vec<String>,
}
