//! The listening sockets. The supervisor holds them, so a client that comes during a restart waits
//! in the backlog and is not refused. It accepts on none of them.

use std::fs::{self, Permissions};
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::Path;

use ngari_error::{Fault, OrFault};
use ngari_service::{Announced, Link, LocalSocket};
use ngari_supervisor_api::status::Endpoints;
use nix::sys::socket::SockaddrStorage;

use crate::{Options, SupervisorError};

pub const DEFAULT_CONSOLE: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 7420);
const A2A_PORT: u16 = 7421;
const MCP_PORT: u16 = 7422;

pub(crate) struct Listeners {
    commands: UnixListener,
    approvals: UnixListener,
    custody: UnixListener,
    console: Tcp,
    a2a: Tcp,
    mcp: Tcp,
}

struct Tcp {
    socket: TcpListener,
    address: SocketAddr,
}

impl Listeners {
    pub(crate) fn bind(options: &Options) -> Result<Self, Fault> {
        if let Some(address) = options.mcp.filter(|it| !it.ip().is_loopback()) {
            return Err(SupervisorError::McpBeyondLoopback { address, usual_port: MCP_PORT }.into());
        }
        let state = &options.state;
        let local = |socket| {
            let bound = state.with_socket(socket, bind_local);
            bound.cannot(format!("make a socket in {}", state.run().display()))
        };
        Ok(Self {
            console: bind_tcp("--console", options.console, DEFAULT_CONSOLE.port())?,
            a2a: bind_tcp("--a2a", options.a2a, A2A_PORT)?,
            mcp: bind_tcp("--mcp", options.mcp, MCP_PORT)?,
            commands: local(LocalSocket::Commands)?,
            approvals: local(LocalSocket::Approvals)?,
            custody: local(LocalSocket::Custody)?,
        })
    }

    pub(crate) fn endpoints(&self) -> Endpoints {
        Endpoints {
            console: self.console.origin(),
            a2a: Some(self.a2a.origin()),
            mcp: Some(self.mcp.origin() + "/mcp"),
        }
    }

    pub(crate) fn lasting_console(&self, node_id: &str) -> String {
        match self.console.address {
            all if all.ip().is_unspecified() => format!("https://{node_id}.local:{}", all.port()),
            _ => self.console.origin(),
        }
    }

    pub(crate) fn beyond_loopback(&self) -> Announced {
        let outer = |it: &Tcp| Some(it.address).filter(|it| !it.ip().is_loopback());
        Announced { a2a: outer(&self.a2a), console: outer(&self.console) }
    }

    pub(crate) fn copy_of(&self, link: Link) -> io::Result<OwnedFd> {
        let listener = match link {
            Link::CommandListener => self.commands.as_fd(),
            Link::ApprovalListener => self.approvals.as_fd(),
            Link::CustodyListener => self.custody.as_fd(),
            Link::ConsoleListener => self.console.socket.as_fd(),
            Link::A2aListener => self.a2a.socket.as_fd(),
            Link::McpListener => self.mcp.socket.as_fd(),
            other => return Err(other.unexpected()),
        };
        listener.try_clone_to_owned()
    }
}

/// The caller holds the folder's lock, so a socket that is there is a dead one.
pub(crate) fn bind_local(path: &Path) -> io::Result<UnixListener> {
    if path.exists() {
        fs::remove_file(path)?;
    }
    let listener = UnixListener::bind(path)?;
    fs::set_permissions(path, Permissions::from_mode(0o600))?;
    Ok(listener)
}

fn bind_tcp(flag: &str, chosen: Option<SocketAddr>, usual_port: u16) -> Result<Tcp, Fault> {
    let address = chosen.unwrap_or((Ipv4Addr::LOCALHOST, usual_port).into());
    let bound = match TcpListener::bind(address) {
        Err(_) if chosen.is_none() => TcpListener::bind((address.ip(), 0)),
        bound => bound,
    };
    bound.and_then(|socket| Ok(Tcp { address: socket.local_addr()?, socket })).map_err(|error| {
        SupervisorError::CannotListen { address, flag: flag.into(), cause: error.to_string() }
            .into()
    })
}

impl Tcp {
    /// For all addresses, it names one that the machine has now.
    fn origin(&self) -> String {
        let (bound, port) = (self.address.ip(), self.address.port());
        let scheme = if bound.is_loopback() { "http" } else { "https" };
        let outer = || own_addresses().into_iter().find(|it| it.is_ipv4() && !it.is_loopback());
        let host = match bound.is_unspecified() {
            true => outer().unwrap_or(Ipv4Addr::LOCALHOST.into()),
            false => bound,
        };
        format!("{scheme}://{}", SocketAddr::new(host, port))
    }
}

pub(crate) fn own_addresses() -> Vec<IpAddr> {
    let addresses = nix::ifaddrs::getifaddrs().into_iter().flatten().filter_map(|it| it.address);
    let ip = |address: SockaddrStorage| {
        let v4 = address.as_sockaddr_in().map(|it| it.ip().into());
        v4.or(address.as_sockaddr_in6().map(|it| it.ip().into()))
    };
    addresses.filter_map(ip).collect()
}
