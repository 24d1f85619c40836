//! The agent: it plans a turn with the model, and takes each call through the gate.
//!
//! It can open no socket. The most that it can do towards sending is to propose.

mod calls;
mod library;
mod password;
mod planner;
mod requests;
mod tools;
mod turn;

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use ngari_channel::{Fault, OrFault};
use ngari_messages::{Link, Service, Setup, jobs, log, model, proposals};
use ngari_store::Store;
use ngari_vault::Vault;
use tokio::sync::Mutex;

pub use planner::preamble;

const FORMAT: u32 = 1;

pub struct Agent {
    store: Store,
    vault: Arc<Vault>,
    /// Held while the vault or its readings change.
    filing: Mutex<()>,
    approvals: proposals::Client,
    model: model::Client,
    jobs: jobs::Client,
    log: log::Client,
}

impl Agent {
    pub fn start(setup: Setup) -> Result<Arc<Self>, Fault> {
        Ok(Arc::new(Self {
            store: Store::open(&setup.state.private("agent").join("agent.redb"), FORMAT)?,
            vault: Arc::new(Vault::open(setup.state.vault()).cannot("open the vault")?),
            filing: Mutex::default(),
            approvals: proposals::Client::default(),
            model: model::Client::default(),
            jobs: jobs::Client::default(),
            log: log::Client::default(),
        }))
    }
}

impl Service for Agent {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Proposals => self.approvals.attach(socket),
            Link::Model => self.model.attach(socket),
            Link::Jobs => self.jobs.attach(socket),
            Link::Log => self.log.attach(socket),
            Link::Requests => ngari_messages::requests::serve(socket, self).map(drop),
            other => Err(other.unexpected()),
        }
    }

    async fn drain(&self) {
        self.store.close();
    }
}

/// Does slow work on another thread, so that health checks are still answered.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Fault> {
    tokio::task::spawn_blocking(work).await.cannot("finish the work")
}
