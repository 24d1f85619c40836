//! `intake` or `courier` to `discovery`: which nodes announce themselves. Announcements are not
//! authenticated, so anyone can announce any node.

use ngari_channel::KIB;
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the discovery service", limit 256 * KIB;
    /// Listens for a few seconds. Given a node's id, it returns only that node, as soon as it is
    /// heard.
    fn find(node_id: Option<String>) -> Vec<Neighbour>, within 30;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Neighbour {
    pub node_id: String,
    /// The origins of its A2A listener, one for each IP address.
    pub origins: Vec<String>,
}
