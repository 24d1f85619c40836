//! A listener to the supervisor: what it shows on one of this machine's addresses.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use crate::KIB;

ngari_channel::protocol! {
    peer "the supervisor", limit 256 * KIB;
    /// The owner's, if there is one, and then one from the node's own CA.
    fn certificates(address: IpAddr) -> Vec<Certified>, within 5;
}

/// Both in PEM form.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Certified {
    /// The leaf first.
    pub chain: String,
    pub key: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Tls {
    /// The certificate of the node's own CA, in PEM form.
    pub authority: String,
    /// Of that certificate's DER form.
    pub fingerprint: ngari_audit::Hash,
    /// The name under which the node answers on the local network.
    pub name: String,
    pub has_owners_certificate: bool,
}
