//! Runs a network's processes in the foreground. One that ends is reported, and not started again.

use std::fs::{self, File};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::absolute;

use ngari_error::{Fault, OrFault};
use ngari_formats::is_safe_url;
use ngari_network::{Folder, Peer};
use ngari_service::StateFolder;
use ngari_somewhere::{Id, Key};
use ngari_supervisor_api::launch::NetworkProcess;
use serde::Serialize;
use tokio::task::JoinSet;
use url::Url;

use super::operator::found;
use crate::arguments::Public;
use crate::commands::node::stop_signal;
use crate::files;
use crate::outcome::{Outcome, Style, remark, table};

struct Ready {
    part: NetworkProcess,
    folder: Folder,
    listener: TcpListener,
}

#[derive(Default, Serialize)]
struct Started {
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<String>,
    genesis_fingerprint: Option<Id>,
    processes: Vec<Process>,
}

#[derive(Serialize)]
struct Process {
    name: String,
    pid: u32,
    address: SocketAddr,
    public_key: Key,
}

/// Of the validator of that number, or else the gateway's.
pub(super) fn folder(state: &StateFolder, number: Option<u8>) -> Folder {
    Folder(state.network(&number.map_or("gateway".into(), |it| format!("validator-{it}"))))
}

fn bind(address: impl std::net::ToSocketAddrs + std::fmt::Display) -> Result<TcpListener, Fault> {
    TcpListener::bind(&address).map_err(|error| {
        Fault::new(format!("cannot listen on {address}: {error}"), "Give another with --listen.")
    })
}

/// With the lock that keeps a second gateway out of its folder.
fn prepare_gateway(state: &StateFolder, public: Public) -> Result<(Ready, File), Fault> {
    let (folder, Public { listen, origin, certificate, key }) = (folder(state, None), public);
    let certificate = certificate.zip(key).map(|(chain, key)| -> Result<_, Fault> {
        files::certified(&chain, &key)?;
        Ok([absolute(chain).cannot("find the chain")?, absolute(key).cannot("find the key")?])
    });
    let certificate = certificate.transpose()?;
    if listen.ip().is_loopback() == certificate.is_some() {
        let message = "a gateway speaks plain HTTP on loopback, and TLS everywhere else";
        return Err(Fault::new(
            message,
            "Give --certificate and --key only beyond loopback, and always there.",
        ));
    }
    let lock = fs::create_dir_all(&folder.0).and_then(|()| File::open(&folder.0));
    let lock = lock.cannot(format!("open {}", folder.0.display()))?;
    lock.try_lock()
        .map_err(|_| Fault::new("a gateway runs in that folder", "Name another with --state."))?;

    let listener = bind(listen)?;
    let (scheme, address) = (
        if certificate.is_some() { "https" } else { "http" },
        listener.local_addr().cannot("listen")?,
    );
    let origin =
        origin.or_else(|| (!listen.ip().is_unspecified()).then(|| format!("{scheme}://{address}")));
    let origin =
        origin.and_then(|it| Url::parse(&it).ok()).filter(|it| is_safe_url(it) && it.path() == "/");
    let origin = origin.ok_or_else(|| {
        Fault::new(
            "the gateway needs an origin",
            "Give --origin as https://HOST, with any port and no path.",
        )
    })?;
    let part =
        NetworkProcess::Gateway { origin: origin.origin().ascii_serialization(), certificate };
    Ok((Ready { part, folder, listener }, lock))
}

pub(super) async fn gateway(
    state: &StateFolder,
    public: Public,
    style: Style,
) -> Result<Outcome, Fault> {
    let (gateway, _lock) = prepare_gateway(state, public)?;
    attend(state, vec![gateway], style).await
}

pub(super) async fn validator(
    state: &StateFolder,
    number: u8,
    listen: Option<SocketAddr>,
    style: Style,
) -> Result<Outcome, Fault> {
    let folder = folder(state, Some(number));
    let key = folder.secret()?.key();
    let listed = folder.peers()?.into_iter().find(|peer| peer.key == key).and_then(|it| it.address);
    let address = listen.map(|it| it.to_string()).or(listed);
    let unlisted =
        || Fault::new("peers.json gives this validator no address", "Give one with --listen.");
    let listener = bind(address.ok_or_else(unlisted)?)?;
    attend(state, vec![Ready { part: NetworkProcess::Validator, folder, listener }], style).await
}

/// The first four validators, and each further one that the folder has a key for.
pub(super) async fn testnet(
    state: &StateFolder,
    public: Public,
    style: Style,
) -> Result<Outcome, Fault> {
    let (gateway, _lock) = prepare_gateway(state, public)?;
    let mut peers = vec![Peer { key: gateway.folder.key()?, address: None }];
    let mut all = vec![gateway];
    for number in 1..=u8::MAX {
        let folder = folder(state, Some(number));
        if number <= 4 || folder.0.exists() {
            let listener = bind(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)))?;
            let address = Some(listener.local_addr().cannot("listen")?.to_string());
            peers.push(Peer { key: folder.key()?, address });
            all.push(Ready { part: NetworkProcess::Validator, folder, listener });
        }
    }
    let network = match all.iter().find(|it| it.folder.has_network()) {
        Some(earlier) => earlier.folder.network()?,
        None => found(std::array::from_fn(|index| peers[index + 1].key))?,
    };
    for Ready { folder, .. } in &all {
        if !folder.has_network() {
            folder.set_network(&network)?;
        }
        folder.set_peers(&peers)?;
    }
    attend(state, all, style).await
}

/// Until a signal comes, or the first of them ends.
async fn attend(state: &StateFolder, all: Vec<Ready>, style: Style) -> Result<Outcome, Fault> {
    let (stop, mut started, mut running) = (stop_signal()?, Started::default(), JoinSet::new());
    for Ready { part, folder, listener } in all {
        let name = folder.0.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (public_key, address) =
            (folder.secret()?.key(), listener.local_addr().cannot("listen")?);
        started.genesis_fingerprint = Some(folder.network()?.id);
        if let NetworkProcess::Gateway { origin, .. } = &part {
            started.origin = Some(origin.clone());
        }
        let (speaker, index) = (name.clone(), started.processes.len());
        let relay = move |line: &str| remark(&format!("{speaker}: {line}"));
        let (pid, ended) =
            ngari_supervisor::network::start(state, (part, folder.0), listener, relay)?;
        running.spawn(async move { (index, ended.await) });
        started.processes.push(Process { name, pid, address, public_key });
    }
    Outcome::new(&started, started.in_words()).print(style);

    let first_ends = async {
        while let Some(Ok((index, words))) = running.join_next().await {
            let message = format!("{} has ended: {words}", started.processes[index].name);
            if index == 0 {
                return Fault::new(message.trim_end_matches('.'), "Start it again.");
            }
            remark(&message);
        }
        Fault::new("all have ended", "Start them again.")
    };
    let outcome = tokio::select! {
        () = stop => Ok(Outcome::default()),
        fault = first_ends => Err(fault),
    };
    running.shutdown().await;
    outcome
}

impl Started {
    fn in_words(&self) -> String {
        let row =
            |it: &Process| vec![it.name.clone(), it.address.to_string(), it.public_key.to_string()];
        let processes = table(&["Runs", "At", "Key"], self.processes.iter().map(row).collect(), "");
        match self.origin.as_ref().zip(self.genesis_fingerprint) {
            Some((origin, id)) => format!(
                "{processes}\n\nA node joins with:\n  ngari somewhere join {origin} --genesis {id}"
            ),
            None => processes,
        }
    }
}
