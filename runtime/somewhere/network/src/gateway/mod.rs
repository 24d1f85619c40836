//! The gateway: admission, the way to the validators, and the mailbox. No participant need trust it.

mod admissions;
mod availability;
mod continuity;
mod directory;
mod http;
mod links;
mod mailbox;
mod model;
mod operator;
mod pages;
mod people;
mod routes;
mod validators;

use std::net::IpAddr;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use admissions::Admissions;
use mailbox::Mailbox;
use ngari_channel::Answer;
use ngari_error::{Fault, OrFault};
use ngari_http_server::Front;
use ngari_service::certificates::{self, Certified};
use ngari_somewhere::{Code, Refusal, Secret};
use ngari_somewhere_api::network;
use ngari_store::Store;
use tokio::sync::Semaphore;
use validators::Validators;

use crate::Folder;
use crate::peers::Peers;

const MOST_STREAMS: usize = 64;

struct Gateway {
    secret: Secret,
    store: Store,
    front: Arc<Front>,
    admissions: Admissions,
    validators: Validators,
    mailbox: Mailbox,
    board: directory::Board,
    streams: Arc<Semaphore>,
}

pub struct Listeners {
    /// Beyond loopback it speaks TLS, and so needs a certificate.
    pub public: OwnedFd,
    pub certified: Option<Certified>,
    pub operator: OwnedFd,
}

struct Shown(Option<Certified>);

impl certificates::Serve for Shown {
    async fn certificates(&self, _: IpAddr) -> Answer<Vec<Certified>> {
        Ok(self.0.iter().cloned().collect())
    }
}

fn held<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unwritten(fault: Fault) -> Refusal {
    tracing::error!("{fault}");
    Code::Unavailable.because("the gateway cannot use its store")
}

pub async fn run(folder: Folder, origin: String, listeners: Listeners) -> Result<(), Fault> {
    let (secret, network) = (folder.secret()?, folder.network()?);
    let store = folder.store("gateway.redb", &network)?;
    availability::note_release(&store)?;
    let gateway = Arc::new(Gateway {
        admissions: Admissions::open(&store, origin)?,
        mailbox: Mailbox::open(&store)?,
        board: directory::Board::open(&store)?,
        validators: Validators::new(network, Peers::open(folder, &secret)?),
        streams: Semaphore::new(MOST_STREAMS).into(),
        front: Arc::default(),
        secret,
        store,
    });
    let listen = || {
        let (ours, theirs) = UnixStream::pair()?;
        certificates::serve(theirs.into(), Arc::new(Shown(listeners.certified)))?;
        gateway.front.certificates.attach(ours.into())?;
        gateway.front.clone().serve(listeners.public, routes::all(gateway.clone()))?;
        let operated = gateway.clone();
        ngari_channel::listen(listeners.operator, move |it| network::serve(it, operated.clone()))
    };
    listen().cannot("listen")?;
    tokio::spawn(gateway.clone().observe_forever());
    gateway.validators.peers.follow_forever(|| {}).await;
    Ok(())
}
