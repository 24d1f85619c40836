//! A listener to whoever holds its certificates: what it shows on one of this machine's addresses.

use std::net::IpAddr;

use ngari_channel::KIB;
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the notary", limit 256 * KIB;
    /// The owner's, if there is one, and then one from the node's own CA.
    fn certificates(address: IpAddr) -> Vec<Certified>, within 5;
}

/// A certificate chain and its private key, both in PEM form.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Certified {
    /// The certificate chain, with the leaf first.
    pub chain: String,
    pub key: String,
}
