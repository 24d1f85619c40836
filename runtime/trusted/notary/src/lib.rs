//! The notary: the one process that holds the audit log, the node's keys and its certificate authority.
//!
//! It is confined like any service. It parses no network data and no document, and it never signs
//! bytes that a caller supplies: each purpose has a channel, and the notary builds what it signs.
//! What its sandbox forbids, such as starting `systemd-creds`, it asks of the supervisor.

mod backups;
mod console;
mod error;
mod open_log;
mod owner;
mod services;
mod supervision;

use std::io;
use std::os::fd::OwnedFd;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use error::NotaryError;
use ngari_approval_api::pin_check;
use ngari_channel::Answer;
use ngari_custody::Custody;
use ngari_notary_api::{
    agent_card, log, log_reading, owner_commands, recovery, secrets, task_signing,
};
use ngari_service::control::Condition;
use ngari_service::{Link, Service, ServiceName, Setup, StateFolder, certificates, service_main};
use ngari_supervisor_api::{privileged, tpm};
use open_log::OpenLog;
pub use owner::{StoppedNode, for_stopped_node};
use services::Caller;
use tokio::sync::{Mutex, Semaphore, watch};

/// How long a call waits for a notary that has just started to open the log. It is less than a service
/// waits for an append, so that no record is written after its caller has given up.
const TIME_TO_OPEN: Duration = Duration::from_secs(20);

/// The notary's `main`.
pub fn main() -> ExitCode {
    service_main(|setup: Setup| Ok(Arc::new(Notary::new(setup.state, setup.appliance, None))))
}

struct Notary {
    state: StateFolder,
    is_appliance: bool,
    /// Set if this is a command that stands in for the notary, because no node runs.
    stopped: Option<StoppedNode>,
    /// Empty until the supervisor has had it opened.
    log: watch::Sender<Option<Arc<OpenLog>>>,
    supervisor: privileged::Client,
    tpm: tpm::Client,
    approval: pin_check::Client,
    /// Held for a signature that an outsider has caused, so that the owner's checkpoint waits behind
    /// one of them and not behind all.
    signing_for_outsiders: Mutex<()>,
    /// Its one permit is kept for good by a restore that succeeds.
    restoring: Semaphore,
}

impl Notary {
    fn new(state: StateFolder, is_appliance: bool, stopped: Option<StoppedNode>) -> Self {
        Self {
            state,
            is_appliance,
            stopped,
            log: watch::Sender::new(None),
            supervisor: privileged::Client::default(),
            tpm: tpm::Client::default(),
            approval: pin_check::Client::default(),
            signing_for_outsiders: Mutex::default(),
            restoring: Semaphore::new(1),
        }
    }

    /// Waits until the log is open.
    async fn log(&self) -> Answer<Arc<OpenLog>> {
        let mut log = self.log.subscribe();
        let _ = tokio::time::timeout(TIME_TO_OPEN, log.wait_for(Option::is_some)).await;
        self.log_if_open()
    }

    fn log_if_open(&self) -> Answer<Arc<OpenLog>> {
        Ok(self.log.borrow().clone().ok_or(NotaryError::NotOpen)?)
    }

    /// Runs `work` on another thread, since it may wait for the disk or the TPM.
    async fn with_custody<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Custody) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        self.log().await?.with_custody(work).await
    }
}

impl Service for Notary {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Privileged => self.supervisor.attach(socket),
            Link::Tpm => self.tpm.attach(socket),
            Link::PinCheck => self.approval.attach(socket),
            Link::NotaryControl => ngari_notary_control::serve(socket, self).map(drop),
            Link::LogReading => log_reading::serve(socket, self).map(drop),
            Link::Recovery => recovery::serve(socket, self).map(drop),
            Link::TaskSigning => task_signing::serve(socket, self).map(drop),
            Link::AgentCard => agent_card::serve(socket, self).map(drop),
            Link::Certificates => certificates::serve(socket, self).map(drop),
            Link::CustodyListener => {
                let serve = move |socket| owner_commands::serve(socket, self.clone());
                ngari_channel::listen(socket, serve).map(drop)
            }
            other => Err(other.unexpected()),
        }
    }

    fn attach_to_peer(
        self: Arc<Self>,
        link: Link,
        peer: ServiceName,
        socket: OwnedFd,
    ) -> io::Result<()> {
        let caller = |notary| Arc::new(Caller { notary, service: peer });
        match link {
            Link::Log => log::serve(socket, caller(self)).map(drop),
            Link::Secrets => secrets::serve(socket, caller(self)).map(drop),
            _ => self.attach(link, socket),
        }
    }

    fn condition(&self) -> Condition {
        match *self.log.borrow() {
            Some(_) => Condition::Ready,
            None => Condition::starting("opening the audit log"),
        }
    }

    async fn drain(&self) {
        if let Ok(log) = self.log_if_open() {
            log.sign().await;
        }
    }
}
