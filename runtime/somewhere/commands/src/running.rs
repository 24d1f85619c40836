//! Runs a network's processes in the foreground. One that ends is reported, and not started again.

use std::fs::{self, File};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::absolute;

use ngari_error::{Fault, OrFault};
use ngari_formats::is_safe_url;
use ngari_network::{Folder, Peer};
use ngari_service::StateFolder;
use ngari_service::certificates::Certified;
use ngari_somewhere::{Id, Key};
use ngari_supervisor_api::launch::NetworkProcess;
use ngari_terminal::files::small_text;
use ngari_terminal::outcome::{Outcome, Style, remark, table};
use serde::Serialize;
use tokio::task::JoinSet;
use url::Url;

use crate::CommandLine;
use crate::arguments::Public;
use crate::errors::NetworkError;
use crate::operator::new_network;

/// A process that is ready to be started.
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

/// The folder of the validator with that number, or of the gateway for `None`.
pub(crate) fn folder(state: &StateFolder, number: Option<u8>) -> Folder {
    Folder(state.network(&number.map_or("gateway".into(), |it| format!("validator-{it}"))))
}

fn bind(address: impl std::net::ToSocketAddrs + std::fmt::Display) -> Result<TcpListener, Fault> {
    TcpListener::bind(&address).map_err(|error| {
        NetworkError::CannotListen { address: address.to_string(), cause: error.to_string() }.into()
    })
}

/// Also returns the lock that keeps a second gateway out of its folder.
fn prepare_gateway(state: &StateFolder, public: Public) -> Result<(Ready, File), Fault> {
    let (folder, Public { listen, origin, certificate, key }) = (folder(state, None), public);
    let certificate = certificate.zip(key).map(|(chain, key)| -> Result<_, Fault> {
        let certified = Certified { chain: small_text(&chain)?, key: small_text(&key)? };
        ngari_http_server::checked_certificate(certified)?;
        Ok([absolute(chain).cannot("find the chain")?, absolute(key).cannot("find the key")?])
    });
    let certificate = certificate.transpose()?;
    if listen.ip().is_loopback() == certificate.is_some() {
        return Err(NetworkError::WrongTransport.into());
    }
    let lock = fs::create_dir_all(&folder.0).and_then(|()| File::open(&folder.0));
    let lock = lock.cannot(format!("open {}", folder.0.display()))?;
    lock.try_lock().map_err(|_| NetworkError::FolderInUse)?;

    let listener = bind(listen)?;
    let (scheme, address) = (
        if certificate.is_some() { "https" } else { "http" },
        listener.local_addr().cannot("listen")?,
    );
    let origin =
        origin.or_else(|| (!listen.ip().is_unspecified()).then(|| format!("{scheme}://{address}")));
    let origin =
        origin.and_then(|it| Url::parse(&it).ok()).filter(|it| is_safe_url(it) && it.path() == "/");
    let origin = origin.ok_or(NetworkError::NoOrigin)?;
    let part =
        NetworkProcess::Gateway { origin: origin.origin().ascii_serialization(), certificate };
    Ok((Ready { part, folder, listener }, lock))
}

pub(crate) async fn gateway(
    cli: &impl CommandLine,
    public: Public,
    style: Style,
) -> Result<Outcome, Fault> {
    let (gateway, _lock) = prepare_gateway(cli.state(), public)?;
    run_all(cli, vec![gateway], style).await
}

pub(crate) async fn validator(
    cli: &impl CommandLine,
    number: u8,
    listen: Option<SocketAddr>,
    style: Style,
) -> Result<Outcome, Fault> {
    let folder = folder(cli.state(), Some(number));
    let key = folder.secret()?.key();
    let listed = folder.peers()?.into_iter().find(|peer| peer.key == key).and_then(|it| it.address);
    let address = listen.map(|it| it.to_string()).or(listed);
    let listener = bind(address.ok_or(NetworkError::NoAddress)?)?;
    run_all(cli, vec![Ready { part: NetworkProcess::Validator, folder, listener }], style).await
}

/// Runs a gateway, four validators, and every further validator that has a folder.
pub(crate) async fn testnet(
    cli: &impl CommandLine,
    public: Public,
    style: Style,
) -> Result<Outcome, Fault> {
    let (gateway, _lock) = prepare_gateway(cli.state(), public)?;
    let mut peers = vec![Peer { key: gateway.folder.key()?, address: None }];
    let mut all = vec![gateway];
    for number in 1..=u8::MAX {
        let folder = folder(cli.state(), Some(number));
        if number <= 4 || folder.0.exists() {
            let listener = bind(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)))?;
            let address = Some(listener.local_addr().cannot("listen")?.to_string());
            peers.push(Peer { key: folder.key()?, address });
            all.push(Ready { part: NetworkProcess::Validator, folder, listener });
        }
    }
    let network = match all.iter().find(|it| it.folder.has_network()) {
        Some(earlier) => earlier.folder.network()?,
        None => new_network(std::array::from_fn(|index| peers[index + 1].key))?,
    };
    for Ready { folder, .. } in &all {
        if !folder.has_network() {
            folder.set_network(&network)?;
        }
        folder.set_peers(&peers)?;
    }
    run_all(cli, all, style).await
}

/// Runs the processes until a signal comes, or until the one that is first in `all` ends.
async fn run_all(cli: &impl CommandLine, all: Vec<Ready>, style: Style) -> Result<Outcome, Fault> {
    let stop = cli.stop_signal()?;
    let mut started = Started::default();
    let mut running = JoinSet::new();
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
        let (pid, ended) = cli.start_process(part, folder.0, listener, relay)?;
        running.spawn(async move { (index, ended.await) });
        started.processes.push(Process { name, pid, address, public_key });
    }
    Outcome::new(&started, started.in_words()).print(style);

    let first_ends = async {
        while let Some(Ok((index, words))) = running.join_next().await {
            let name = started.processes[index].name.clone();
            if index == 0 {
                return NetworkError::Ended { name, cause: words.trim_end_matches('.').into() };
            }
            remark(&format!("{name} has ended: {words}"));
        }
        NetworkError::AllEnded
    };
    let outcome = tokio::select! {
        () = stop => Ok(Outcome::default()),
        error = first_ends => Err(error.into()),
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
