//! The discovery service: it announces the node by mDNS, and listens for others.
//!
//! It knows only the node's id and ports. What it hears is only a hint of where to connect, because
//! a peer is authenticated by its key.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;

use mdns_sd::{IfKind, ResolvedService, ServiceDaemon, ServiceEvent, ServiceInfo};
use ngari_channel::Answer;
use ngari_discovery_api::DiscoveryError;
use ngari_discovery_api::neighbours::{self, Neighbour};
use ngari_error::Fault;
use ngari_service::{Link, Service, Setup};
use tokio::sync::Mutex;
use tokio::time::timeout;

const A2A: &str = "_a2a._tcp.local.";
const CONSOLE: &str = "_https._tcp.local.";
const LIST_TIMEOUT: Duration = Duration::from_secs(3);
/// How long to listen for one node. A node that has just started needs this long to claim its name.
const FIND_TIMEOUT: Duration = Duration::from_secs(8);
const MAX_NEIGHBOURS: usize = 256;
const MAX_ADDRESSES: usize = 8;

pub struct Discovery {
    node_id: String,
    daemon: ServiceDaemon,
    /// The mDNS daemon can run only one search for a service type at a time.
    searching: Mutex<()>,
}

fn failed(error: mdns_sd::Error) -> Fault {
    DiscoveryError::MdnsFailed { cause: error.to_string() }.into()
}

impl Discovery {
    pub fn start(setup: Setup) -> Result<Arc<Self>, Fault> {
        let (daemon, node_id) = (ServiceDaemon::new().map_err(failed)?, setup.node_id);
        daemon.disable_interface(vec![IfKind::LoopbackV4, IfKind::LoopbackV6]).map_err(failed)?;
        let listeners = [
            (A2A, setup.announced.a2a, ngari_formats::card::PATH),
            (CONSOLE, setup.announced.console, "/"),
        ];
        for (kind, address, path) in listeners {
            let Some(address) = address else { continue };
            let (host, about) = (format!("{node_id}.local."), [("id", &*node_id), ("path", path)]);
            let service = ServiceInfo::new(kind, &node_id, &host, (), address.port(), &about[..]);
            let mut service = service.map_err(failed)?.enable_addr_auto();
            service.set_interfaces(vec![match address.ip() {
                one if !one.is_unspecified() => IfKind::Addr(one),
                IpAddr::V4(_) => IfKind::IPv4,
                IpAddr::V6(_) => IfKind::All,
            }]);
            daemon.register(service).map_err(failed)?;
        }
        Ok(Arc::new(Self { node_id, daemon, searching: Mutex::default() }))
    }
}

fn neighbour(service: &ResolvedService) -> Option<Neighbour> {
    let node_id = service.get_property_val_str("id").filter(|id| ngari_formats::is_node_id(id))?;
    // A link-local IPv6 address needs a zone, which no URL has.
    let is_usable = |address: &IpAddr| match address {
        IpAddr::V6(address) if address.is_unicast_link_local() => false,
        address => !(address.is_loopback() || address.is_unspecified() || address.is_multicast()),
    };
    let mut addresses =
        Vec::from_iter(service.addresses.iter().map(|it| it.to_ip_addr()).filter(is_usable));
    addresses.sort();
    let origin = |address: &IpAddr| format!("https://{}", SocketAddr::new(*address, service.port));
    let origins = Vec::from_iter(addresses.iter().take(MAX_ADDRESSES).map(origin));
    (!origins.is_empty()).then(|| Neighbour { node_id: node_id.into(), origins })
}

impl neighbours::Serve for Discovery {
    async fn find(&self, wanted: Option<String>) -> Answer<Vec<Neighbour>> {
        let _searching = self.searching.lock().await;
        let (events, mut heard) = (self.daemon.browse(A2A).map_err(failed)?, BTreeMap::new());
        let is_wanted = |it: &Neighbour| match &wanted {
            Some(wanted) => it.node_id == *wanted,
            None => it.node_id != self.node_id,
        };
        let listen = async {
            while heard.len() < wanted.as_ref().map_or(MAX_NEIGHBOURS, |_| 1)
                && let Ok(event) = events.recv_async().await
            {
                if let ServiceEvent::ServiceResolved(service) = event {
                    heard.extend(
                        neighbour(&service).filter(is_wanted).map(|it| (it.node_id.clone(), it)),
                    );
                }
            }
        };
        let _ = timeout(if wanted.is_some() { FIND_TIMEOUT } else { LIST_TIMEOUT }, listen).await;
        // This also empties the daemon's cache, so that the next search finds current addresses.
        self.daemon.stop_browse(A2A).map_err(failed)?;
        Ok(heard.into_values().collect())
    }
}

impl Service for Discovery {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Neighbours => neighbours::serve(socket, self).map(drop),
            other => Err(other.unexpected()),
        }
    }

    /// Withdraws the announcement, so that other nodes forget this one at once.
    async fn drain(&self) {
        if let Ok(done) = self.daemon.shutdown() {
            let _ = timeout(Duration::from_secs(1), done.recv_async()).await;
        }
    }
}
