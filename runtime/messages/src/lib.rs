//! What the node's processes may say to each other: one module for each kind of channel, and the
//! values that travel on them.

pub mod accounts;
pub mod cards;
pub mod certificates;
pub mod control;
pub mod copies;
pub mod custody;
pub mod decisions;
pub mod downloads;
pub mod evidence;
pub mod grants;
pub mod installs;
pub mod jobs;
pub mod keeping;
pub mod kept;
pub mod log;
pub mod mailbox;
pub mod market;
pub mod memories;
pub mod model;
pub mod neighbours;
pub mod network;
pub mod orders;
pub mod owner;
pub mod peers;
pub mod pin;
pub mod power;
pub mod proposals;
pub mod release;
pub mod requests;
pub mod results;
pub mod secrets;
pub mod somewhere;
pub mod status;
pub mod stores;
pub mod tasks;
pub mod tools;
pub mod trash;
pub mod vault;
pub mod visits;

mod action;
mod approval;
mod launch;
mod layout;
mod mail;
mod service;

use ngari_channel::{Fault, OrFault};

pub use action::{
    Action, Deed, Endorsement, Enrolment, Frozen, NewGrant, NewMemory, NewRoutine, SettingChange,
};
pub use approval::{Approval, ApprovalState, Enclosure};
pub use launch::{
    Announced, Device, Launch, ModelSource, Role, Running, Setup, is_name, is_repository,
};
pub use layout::{LocalSocket, ModelCache, StateFolder};
pub use mail::{Address, Mail, Route, Security, Server};
pub use service::{Link, Service, ServiceName, run_service};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// A fresh id for a turn or an approval: short enough to type, too long to meet twice.
pub fn new_id() -> Result<String, Fault> {
    random_hex(6)
}

pub fn random_hex(bytes: usize) -> Result<String, Fault> {
    let mut bytes = vec![0; bytes];
    getrandom::fill(&mut bytes).cannot("draw random bytes")?;
    Ok(hex::encode(bytes))
}

/// The name of a grant or a peer. It stands in the log as it is.
pub fn checked_name(text: &str) -> Result<String, Fault> {
    const LONGEST: usize = 60;
    let name = ngari_report::one_line(text);
    match name.chars().count() {
        1..=LONGEST if !name.contains(char::REPLACEMENT_CHARACTER) => Ok(name),
        _ => Err(Fault::new(
            format!("a name has 1 to {LONGEST} printable characters"),
            "Choose one such as accountant.",
        )),
    }
}

/// Whether a secret may be sent to it: over HTTPS, or on loopback.
pub fn is_safe_url(url: &url::Url) -> bool {
    match (url.scheme(), url.host()) {
        ("https", _) => true,
        ("http", Some(url::Host::Domain(name))) => name == "localhost",
        ("http", Some(url::Host::Ipv4(address))) => address.is_loopback(),
        ("http", Some(url::Host::Ipv6(address))) => address.is_loopback(),
        _ => false,
    }
}
