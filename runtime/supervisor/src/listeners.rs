//! The listening sockets. The supervisor holds them, so a client that comes during a restart waits
//! in the backlog and is not refused. It accepts only on its own, which is for the owner.

use std::fs::{self, Permissions};
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::Path;

use ngari_channel::{Fault, OrFault};
use ngari_messages::{Link, LocalSocket, StateFolder};

pub const DEFAULT_CONSOLE: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 7420);

pub(crate) struct Listeners {
    commands: UnixListener,
    approvals: UnixListener,
    pub(crate) custody: UnixListener,
    console: TcpListener,
    pub(crate) console_address: SocketAddr,
}

impl Listeners {
    pub(crate) fn bind(state: &StateFolder, console: Option<SocketAddr>) -> Result<Self, Fault> {
        let console = bind_console(console)?;
        let local = |socket| {
            let bound = state.with_socket(socket, bind_local);
            bound.cannot(format!("make a socket in {}", state.run().display()))
        };
        Ok(Self {
            commands: local(LocalSocket::Commands)?,
            approvals: local(LocalSocket::Approvals)?,
            custody: local(LocalSocket::Custody)?,
            console_address: console.local_addr().cannot("read the console's address")?,
            console,
        })
    }

    pub(crate) fn copy_of(&self, link: Link) -> io::Result<OwnedFd> {
        let listener = match link {
            Link::CommandListener => self.commands.as_fd(),
            Link::ApprovalListener => self.approvals.as_fd(),
            Link::ConsoleListener => self.console.as_fd(),
            other => return Err(other.unexpected()),
        };
        listener.try_clone_to_owned()
    }
}

/// The caller holds the folder's lock, so a socket that is there is a dead one.
fn bind_local(path: &Path) -> io::Result<UnixListener> {
    if path.exists() {
        fs::remove_file(path)?;
    }
    let listener = UnixListener::bind(path)?;
    fs::set_permissions(path, Permissions::from_mode(0o600))?;
    Ok(listener)
}

fn bind_console(chosen: Option<SocketAddr>) -> Result<TcpListener, Fault> {
    let address = chosen.unwrap_or(DEFAULT_CONSOLE);
    if !address.ip().is_loopback() {
        return Err(Fault::new(
            format!("the console has no TLS, so it cannot listen on {address}"),
            format!("Give --console a loopback address, such as {DEFAULT_CONSOLE}."),
        ));
    }
    let bound = match TcpListener::bind(address) {
        Err(_) if chosen.is_none() => TcpListener::bind((address.ip(), 0)),
        bound => bound,
    };
    bound.map_err(|error| {
        Fault::new(
            format!("cannot listen on {address}: {error}"),
            "Choose another port with --console. Port 0 picks a free one.",
        )
    })
}
