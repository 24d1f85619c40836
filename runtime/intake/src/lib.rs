//! The intake service: it speaks HTTP to the outside, and typed calls to the inside.
//!
//! It can open no file and no connection, and it has no channel to `approval`.

mod commands;
mod console;

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use ngari_messages::{Link, Service, log, requests, status};
use tokio::net::{TcpListener, UnixListener};

#[derive(Default)]
pub struct Intake {
    agent: requests::Client,
    supervisor: status::Client,
    log: log::Client,
    /// Console requests turned away since the last record of them.
    turned_away: AtomicU64,
}

impl Service for Intake {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Requests => self.agent.attach(socket),
            Link::Status => self.supervisor.attach(socket),
            Link::Log => self.log.attach(socket),
            Link::CommandListener => {
                let listener = std::os::unix::net::UnixListener::from(socket);
                listener.set_nonblocking(true)?;
                let server = axum::serve(UnixListener::from_std(listener)?, commands::routes(self));
                tokio::spawn(server.into_future());
                Ok(())
            }
            Link::ConsoleListener => {
                let listener = std::net::TcpListener::from(socket);
                listener.set_nonblocking(true)?;
                let routes = console::routes(self.clone(), listener.local_addr()?);
                tokio::spawn(axum::serve(TcpListener::from_std(listener)?, routes).into_future());
                tokio::spawn(console::log_refusals_forever(self));
                Ok(())
            }
            other => Err(other.unexpected()),
        }
    }

    async fn drain(&self) {
        console::log_refusals(self).await;
    }
}
