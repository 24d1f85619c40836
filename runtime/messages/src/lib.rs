//! What the node's processes may say to each other: one module for each kind of channel, and the
//! values that travel on them.

pub mod accounts;
pub mod control;
pub mod copies;
pub mod custody;
pub mod downloads;
pub mod installs;
pub mod jobs;
pub mod kept;
pub mod log;
pub mod memories;
pub mod model;
pub mod owner;
pub mod power;
pub mod proposals;
pub mod release;
pub mod requests;
pub mod secrets;
pub mod status;

mod action;
mod approval;
mod launch;
mod layout;
mod mail;
mod service;

pub use action::{Action, Frozen, NewMemory, SettingChange};
pub use approval::{Approval, ApprovalState, Enclosure};
pub use launch::{Device, Launch, ModelSource, Role, Running, Setup, is_name, is_repository};
pub use layout::{LocalSocket, ModelCache, StateFolder};
pub use mail::{Address, Mail, Route, Security, Server};
pub use service::{Link, Service, ServiceName, run_service};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// A fresh id for a turn or an approval: short enough to type, too long to meet twice.
pub fn new_id() -> Result<String, ngari_channel::Fault> {
    use ngari_channel::OrFault;
    let mut bytes = [0; 6];
    getrandom::fill(&mut bytes).cannot("draw a random id")?;
    Ok(hex::encode(bytes))
}
