//! The node's part in a Somewhere network. It trusts the pinned genesis, and not the gateway.

mod errors;
mod export;
mod gateway;
mod history;
mod joining;
mod keys;
mod mail;
mod market;
mod orders;
mod outbox;
mod outcomes;
mod reads;
mod serving;
mod writes;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use gateway::Gateway;
use mail::Listing;
use ngari_error::Fault;
use ngari_notary_api::{log, secrets};
use ngari_sealed_box::BoxSecret;
use ngari_service::{ServiceName, Setup};
use ngari_somewhere::{Id, Network, Secret};
use ngari_somewhere_api::{AdmissionState, Line};
use ngari_store::{Store, Table};
use tokio::sync::{Mutex, Notify, OnceCell};

const LINES: Table<Line> = Table::new("lines");
/// The texts that the agent has yet to take.
const HANDOFFS: Table<(Id, String)> = Table::new("handoffs");

/// Between two looks at the network. It doubles from the first while something has gone wrong.
const SOON: Duration = Duration::from_secs(1);
/// While an answer from another is due.
const ALERT: Duration = Duration::from_secs(2);
const AT_LEISURE: Duration = Duration::from_secs(60);

pub struct Participant {
    folder: PathBuf,
    store: Store,
    log: log::Client,
    secrets: secrets::Client,
    secret: Mutex<Option<Secret>>,
    box_secret: OnceCell<BoxSecret>,
    gateway: std::sync::Mutex<Option<Gateway>>,
    /// Held through each exchange with the network, so that writes and checkpoints are in order.
    working: Mutex<()>,
    stirred: Notify,
    /// The active operations have just been proved.
    refreshed: Notify,
    /// In Unix seconds.
    asked_about_a_link: AtomicU64,
}

/// A node that the operator has admitted.
struct Member<'a> {
    node: &'a Participant,
    network: Network,
    actor: Id,
    gateway: Gateway,
    secret: Secret,
    box_secret: &'a BoxSecret,
}

impl Participant {
    pub fn start(setup: Setup) -> Result<Arc<Self>, Fault> {
        let folder = setup.state.private("participant");
        let participant = Arc::new(Self {
            store: Store::open_for(ServiceName::Participant, &setup, &[])?,
            folder,
            log: log::Client::default(),
            secrets: secrets::Client::default(),
            secret: Mutex::default(),
            box_secret: OnceCell::new(),
            gateway: Default::default(),
            working: Mutex::default(),
            stirred: Notify::new(),
            refreshed: Notify::new(),
            asked_about_a_link: AtomicU64::default(),
        });
        tokio::spawn(participant.clone().attend_forever());
        Ok(participant)
    }

    /// How long until the next look, or nothing while an outcome is not known.
    async fn attend(&self) -> Result<Option<Duration>, Fault> {
        let _working = self.working.lock().await;
        if self.account()?.is_none_or(|account| account.state == AdmissionState::Rejected) {
            return Ok(Some(AT_LEISURE));
        }
        self.member().await?.settle_all().await?;
        // Anew, since the key may have changed. Neither look waits for the other to succeed.
        let member = self.member().await?;
        member.follow().await.and(member.fetch(Listing::Inbox).await)?;
        let (unsettled, links) = self.unsettled()?;
        let wait = if links > 0 || self.is_in_the_market()? { ALERT } else { AT_LEISURE };
        Ok((unsettled == links).then_some(wait))
    }

    fn pause_asked_for(&self) -> Duration {
        let gateway = self.gateway.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        gateway.as_ref().map_or(Duration::ZERO, Gateway::pause_left)
    }

    async fn attend_forever(self: Arc<Self>) {
        let mut pause = SOON;
        loop {
            let wait = self.attend().await.ok().flatten();
            let until_the_next = wait.unwrap_or(pause).max(self.pause_asked_for());
            let stirred = tokio::time::timeout(until_the_next, self.stirred.notified()).await;
            pause =
                if wait.is_some() || stirred.is_ok() { SOON } else { AT_LEISURE.min(2 * pause) };
        }
    }
}
