//! A validator: its engine, and the tasks that connect it to the clock and to its peers.

mod chain;
mod context;
mod engine;
mod history;
mod host;
mod journal;
mod messages;
mod queries;

use std::os::fd::OwnedFd;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use engine::Engine;
use ngari_error::{Fault, OrFault};
use ngari_somewhere::{Certificate, Key, Network, Refusal};
use serde::Serialize;
use tokio::net::TcpListener;
use tokio::sync::{Notify, broadcast, watch};
use tokio::task::AbortHandle;
use tokio::time::{sleep, timeout_at};

use crate::Folder;
use crate::peers::Peers;
use crate::requests::{Query, Request};
use crate::transport::{Answerer, Link, serve_forever};
pub(crate) use messages::Gossip;
pub(crate) use queries::TO_COMMIT;

const PATIENCE: Duration = Duration::from_secs(3);
/// Between two questions to a peer whether it is ahead.
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
/// Of heights or of gossip. So many of the largest writes fit in one frame.
const AT_ONCE: usize = 32;
/// For a peer that is slow. Malachite sends again what is lost.
const MOST_UNSENT: usize = 256;

struct Validator {
    network: Network,
    engine: Mutex<Engine>,
    peers: Peers,
    height: watch::Sender<u64>,
    gossip: broadcast::Sender<Gossip>,
    /// The engine may have work.
    stirred: Notify,
    /// From then on, nothing more is sent.
    failure: OnceLock<Fault>,
}

/// It ends only when it cannot go on safely.
pub async fn run(folder: Folder, listener: OwnedFd) -> Result<(), Fault> {
    let listener = std::net::TcpListener::from(listener);
    let listener = listener.set_nonblocking(true).and_then(|()| TcpListener::from_std(listener));
    let listener = listener.cannot("listen")?;
    let engine = Engine::open(&folder)?;
    let validator = Arc::new(Validator {
        network: engine.ledger().network().clone(),
        peers: Peers::open(folder, &engine.host.secret)?,
        height: watch::Sender::new(engine.ledger().tip().height),
        engine: Mutex::new(engine),
        gossip: broadcast::Sender::new(MOST_UNSENT),
        stirred: Notify::new(),
        failure: OnceLock::new(),
    });
    tokio::spawn(serve_forever(listener, validator.peers.tls.clone(), validator.clone()));
    tokio::spawn(validator.clone().keep_in_touch_forever());
    validator.advance_forever().await
}

impl Validator {
    fn engine(&self) -> MutexGuard<'_, Engine> {
        self.engine.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stir<T: Default>(&self, work: impl FnOnce(&mut Engine) -> Result<T, Fault>) -> T {
        self.stirred.notify_one();
        let outcome = self.failure.get().cloned().map_or_else(|| work(&mut self.engine()), Err);
        outcome.map_err(|fault| self.failure.set(fault)).unwrap_or_default()
    }

    async fn advance_forever(&self) -> Result<(), Fault> {
        let is_silent = |key| self.peers.links().iter().any(|it| it.key == key && it.is_silent());
        loop {
            if let Some(fault) = self.failure.get() {
                return Err(fault.clone());
            }
            let wake = {
                let mut engine = self.engine();
                engine.advance(is_silent)?.into_iter().for_each(|it| _ = self.gossip.send(it));
                let height = engine.ledger().tip().height;
                self.height.send_if_modified(|known| std::mem::replace(known, height) != height);
                engine.next_timeout().unwrap_or_else(|| Instant::now() + PATIENCE)
            };
            let _ = timeout_at(wake.into(), self.stirred.notified()).await;
        }
    }

    async fn keep_in_touch_forever(self: Arc<Self>) {
        let mut tasks = Vec::<(Arc<Link>, AbortHandle)>::new();
        let match_the_file = || {
            let mut links = self.peers.links();
            links.retain(|link| self.admits(link.key));
            let is_gone =
                |it: &mut (Arc<Link>, _)| !links.iter().any(|link| Arc::ptr_eq(link, &it.0));
            tasks.extract_if(.., is_gone).for_each(|(_, task)| task.abort());
            links.retain(|link| !tasks.iter().any(|it| Arc::ptr_eq(link, &it.0)));
            for link in links {
                let (own, peer) = (self.clone(), link.clone());
                let both =
                    async move { tokio::join!(own.tell_forever(&peer), own.follow_forever(&peer)) };
                tasks.push((link, tokio::spawn(both).abort_handle()));
            }
        };
        self.peers.follow_forever(match_the_file).await;
    }

    async fn tell_forever(&self, peer: &Link) {
        let mut unsent = self.gossip.subscribe();
        loop {
            let Ok(first) = unsent.recv().await else { continue };
            let batch = [first].into_iter().chain(std::iter::from_fn(|| unsent.try_recv().ok()));
            let told = peer
                .call::<Result<(), Refusal>>(
                    &Request::Gossip(batch.take(AT_ONCE).collect()),
                    PATIENCE,
                )
                .await;
            if told.is_err() {
                sleep(BETWEEN_LOOKS).await;
            }
        }
    }

    async fn follow_forever(&self, peer: &Link) {
        loop {
            let from = self.engine().ledger().tip().height + 1;
            let answer: Result<Result<Vec<Certificate>, Refusal>, _> =
                peer.call(&Request::Heights { from }, PATIENCE).await;
            let mut gained = 0;
            for certificate in answer.into_iter().flatten().flatten().take(AT_ONCE) {
                gained += usize::from(self.stir(|engine| engine.catch_up(certificate)));
            }
            // One is usual for a peer that is just a moment ahead.
            if gained < 2 {
                sleep(BETWEEN_LOOKS).await;
            }
        }
    }

    fn heights(&self, from: u64) -> Result<Vec<Certificate>, Refusal> {
        self.engine().host.chain.certificates(from, AT_ONCE).map_err(queries::unavailable)
    }
}

fn written(answer: Result<impl Serialize, Refusal>) -> Vec<u8> {
    serde_json::to_vec(&answer).unwrap_or_default()
}

impl Answerer for Validator {
    type Request = Request;

    fn admits(&self, key: Key) -> bool {
        self.peers.lists(key) && !self.engine().host.chain.has_replaced(key)
    }

    async fn answer(&self, from: Key, request: Request) -> Vec<u8> {
        let (floor, query) = match request {
            Request::Gossip(all) => {
                self.stir(|engine| all.into_iter().try_for_each(|it| engine.hear(from, it)));
                return written(Ok(()));
            }
            Request::Heights { from } => return written(self.heights(from)),
            Request::Query { floor, query } => (floor, *query),
        };
        if let behind @ Err(_) = self.reach(floor).await {
            return written(behind);
        }
        match query {
            Query::Submit(transaction) => written(self.submit(transaction).await),
            Query::Receipt(request) => written(self.receipt(&request)),
            Query::Inbox(request) => written(self.inbox(&request).await),
            Query::Hint(hint) => written(self.hint(hint)),
            Query::Prove(request) => written(self.prove(&request).await),
            Query::Endorse { request, checkpoint, membership } => {
                written(self.endorse(&request, &checkpoint, &membership).await)
            }
        }
    }
}
