//! The intake service: it speaks HTTP to the outside, and typed calls to the inside.
//!
//! It can open no file and no connection. It may ask `approval` to approve, but only with a proof
//! that a person has given and that `approval` checks.

mod answers;
mod command_pin;
mod commands;
mod console;
mod error;
mod mcp;
mod somewhere;
mod uploads;
mod vault;

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use axum::extract::State;
use ngari_agent_api::{console_calls, mcp_tools, requests};
use ngari_approval_api::owner;
use ngari_discovery_api::neighbours;
use ngari_http_server::{Alias, Front, Site};
use ngari_notary_api::{log, log_reading};
use ngari_service::{Link, Service};
use ngari_supervisor_api::status;
use tokio::net::UnixListener;
use tokio::sync::Semaphore;

/// Large bodies that are held in memory at once.
const UPLOADS: usize = 4;

type Node = State<Arc<Intake>>;

#[derive(Default)]
pub struct Intake {
    agent: requests::Client,
    clients: mcp_tools::Client,
    console_calls: console_calls::Client,
    approvals: owner::Client,
    log_reading: log_reading::Client,
    supervisor: status::Client,
    discovery: neighbours::Client,
    participant: ngari_somewhere_api::account::Client,
    log: log::Client,
    front: Arc<Front>,
    vault: ngari_vault_api::channel::Client,
    uploads: Places,
    downloads: console::Downloads,
}

struct Places(Semaphore);

impl Default for Places {
    fn default() -> Self {
        Self(Semaphore::new(UPLOADS))
    }
}

impl Service for Intake {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Requests => self.agent.attach(socket),
            Link::Vault => self.vault.attach(socket),
            Link::McpTools => self.clients.attach(socket),
            Link::ConsoleCalls => self.console_calls.attach(socket),
            Link::OwnerInConsole => self.approvals.attach(socket),
            Link::LogReading => self.log_reading.attach(socket),
            Link::Account => self.participant.attach(socket),
            Link::Status => self.supervisor.attach(socket),
            Link::Neighbours => self.discovery.attach(socket),
            Link::Certificates => self.front.certificates.attach(socket),
            Link::Log => self.log.attach(socket),
            Link::CommandListener => {
                let listener = std::os::unix::net::UnixListener::from(socket);
                listener.set_nonblocking(true)?;
                let routes = commands::routes(self.clone());
                tokio::spawn(axum::serve(UnixListener::from_std(listener)?, routes).into_future());
                tokio::spawn(async move {
                    self.log.record_refusals_each_minute(&self.front.refused).await
                });
                Ok(())
            }
            Link::ConsoleListener => {
                let vault = self.vault.clone();
                let alias: Arc<Alias> = Arc::new(move || {
                    let vault = vault.clone();
                    Box::pin(async move { vault.rules().await.unwrap_or_default().base })
                });
                let front = self.front.clone();
                front.serve(socket, Site { routes: console::routes(self), alias: Some(alias) })
            }
            Link::McpListener => self.front.clone().serve(socket, mcp::routes(self)),
            other => Err(other.unexpected()),
        }
    }

    async fn drain(&self) {
        self.log.record_refusals(&self.front.refused).await;
    }
}
