//! The node's part in a Somewhere network. It trusts the pinned genesis, and not the gateway.

mod gateway;
mod joining;
mod mail;
mod outbox;
mod writes;

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;

use ngari_audit::{Entry, Hash};
use ngari_channel::{Answer, Fault};
use ngari_messages::release::Delivery;
use ngari_messages::somewhere::{
    Admitted, Credits, Errand, Fate, Inbox, Kind, Line, Membership, STORE, account, credits,
    errands, wallet,
};
use ngari_messages::{Action, Frozen, Link, Service, Setup, log, secrets};
use ngari_somewhere::sealed::BoxSecret;
use ngari_somewhere::{Id, Instruction, Network, Secret, Transfer};
use ngari_store::{Store, Table};
use tokio::sync::{Mutex, Notify, OnceCell};

use gateway::Gateway;
use mail::Listing;
use outbox::Released;

const FORMAT: u32 = 1;
const LINES: Table<Line> = Table::new("lines");
/// The texts that the agent has yet to take.
const HANDOFFS: Table<(Id, String)> = Table::new("handoffs");

/// Between two looks at the network. It doubles from the first while something is unfinished.
const SOON: Duration = Duration::from_secs(1);
const AT_LEISURE: Duration = Duration::from_secs(60);
const MOST_IN_THE_INBOX: usize = 50;
const CLAIMS: usize = 5;
const MOST_LISTED: usize = 1000;

pub struct Participant {
    store: Store,
    log: log::Client,
    secrets: secrets::Client,
    keys: OnceCell<(Secret, BoxSecret)>,
    gateway: std::sync::Mutex<Option<Gateway>>,
    /// Held through each exchange with the network, so that writes and checkpoints are in order.
    working: Mutex<()>,
    stirred: Notify,
}

/// A node that the operator has admitted.
struct Member<'a> {
    node: &'a Participant,
    network: Network,
    actor: Id,
    gateway: Gateway,
    secret: &'a Secret,
    box_secret: &'a BoxSecret,
}

impl Participant {
    pub fn start(setup: Setup) -> Result<Arc<Self>, Fault> {
        let participant = Arc::new(Self {
            store: Store::open(&setup.state.private("participant").join(STORE), FORMAT)?,
            log: log::Client::default(),
            secrets: secrets::Client::default(),
            keys: OnceCell::new(),
            gateway: Default::default(),
            working: Mutex::default(),
            stirred: Notify::new(),
        });
        tokio::spawn(participant.clone().attend_forever());
        Ok(participant)
    }

    /// Whether nothing is left to do.
    async fn attend(&self) -> Result<bool, Fault> {
        let _working = self.working.lock().await;
        if self.account()?.is_none_or(|account| account.state == Admitted::Rejected) {
            return Ok(true);
        }
        let member = self.member().await?;
        member.settle_all().await?;
        member.fetch(Listing::Inbox).await?;
        Ok(!self.has_unsettled()?)
    }

    async fn attend_forever(self: Arc<Self>) {
        let mut pause = SOON;
        loop {
            let is_at_rest = self.attend().await == Ok(true);
            let wait = if is_at_rest { AT_LEISURE } else { pause };
            let was_stirred = tokio::time::timeout(wait, self.stirred.notified()).await.is_ok();
            pause = if is_at_rest || was_stirred { SOON } else { AT_LEISURE.min(2 * pause) };
        }
    }

    fn lines(&self, wanted: impl Fn(&Line) -> bool, most: usize) -> Answer<Vec<Line>> {
        let mut lines =
            Vec::from_iter(self.store.all(&LINES)?.into_iter().map(|it| it.1).filter(wanted));
        lines.sort_by_key(|line| std::cmp::Reverse(line.at));
        lines.truncate(most);
        Ok(lines)
    }
}

fn delivery(line: Line) -> Delivery {
    let (peer, cause) =
        (line.peer.map(|it| it.to_string()).unwrap_or_default(), line.cause.unwrap_or_default());
    match (line.state, line.amount.zip(line.receipt)) {
        (Fate::Done, Some((amount, receipt))) => Delivery::Done(format!(
            "The transfer of {} to {peer} was paid: three validators committed it at height {}.",
            credits(amount),
            receipt.certificate.proposal.height
        )),
        (Fate::Done, None) => {
            Delivery::Done(format!("The message to {peer} was sent: the gateway accepted it."))
        }
        (Fate::Failed, _) => Delivery::Failed(Fault::new(cause, "You may ask again.")),
        (Fate::Unknown, _) => {
            Delivery::Unknown(Fault::new(cause, "Look at the balance before you ask again."))
        }
        (Fate::Unsettled, _) => Delivery::Unknown(Fault::new(
            cause,
            "Do not ask again: the node keeps sending these very bytes, which count only once. \
             `ngari somewhere history` shows how it ends.",
        )),
    }
}

impl errands::Serve for Participant {
    async fn release(&self, approval: String, digest: Hash, action: Frozen) -> Answer<Delivery> {
        let Action::Somewhere(errand) = action.thaw(digest)? else {
            return Err(Fault::new("that is nothing for the network", "Ask for it again."));
        };
        let released = Released { approval, digest };
        let _working = self.working.lock().await;
        let line = match errand {
            Errand::Join(joining) => {
                let (tool, approval) = (Some("somewhere_join".into()), Some(released.approval));
                let started =
                    Entry { tool, approval, digest: Some(digest), ..Entry::new("send_started") };
                let joined = self.join(joining, started).await?;
                self.stirred.notify_one();
                return Ok(Delivery::Done(joined));
            }
            Errand::Message { to, text } => self.member().await?.send(to, text, released).await?,
            Errand::Transfer { to, amount } => {
                self.member()
                    .await?
                    .write(Instruction::Transfer(Transfer { to, amount }), Some(released))
                    .await?
            }
        };
        Ok(delivery(line))
    }
}

impl wallet::Serve for Participant {
    async fn balance(&self) -> Answer<Credits> {
        let _working = self.working.lock().await;
        Ok(self.member().await?.balance().await?)
    }

    async fn inbox(&self) -> Answer<Inbox> {
        let _working = self.working.lock().await;
        let fetch = async { Ok(self.member().await?.fetch(Listing::Inbox).await?) };
        let (hindrance, messages) =
            (fetch.await.err(), self.lines(|line| line.kind == Kind::Received, MOST_IN_THE_INBOX)?);
        match hindrance {
            Some(fault) if messages.is_empty() => Err(fault),
            hindrance => Ok(Inbox { messages, hindrance }),
        }
    }

    async fn handoffs(&self) -> Answer<Vec<(Id, String)>> {
        Ok(self.store.all(&HANDOFFS)?.into_iter().map(|it| it.1).collect())
    }

    async fn take(&self, message: Id) -> Answer<()> {
        self.store.write(|batch| batch.remove(&HANDOFFS, &message.to_string()))
    }
}

impl account::Serve for Participant {
    async fn membership(&self) -> Answer<Membership> {
        let _working = self.working.lock().await;
        let joined = async {
            self.ask_again().await?;
            self.member().await
        };
        self.describe(joined.await.err()).await
    }

    async fn claim(&self) -> Answer<Line> {
        let _working = self.working.lock().await;
        let (member, mut tries) = (self.member().await?, 1..CLAIMS);
        loop {
            // All claims depend on the faucet, so of several at once only one is committed.
            let line = member.write(Instruction::ClaimTestFunds {}, None).await?;
            if line.state != Fate::Failed || tries.next().is_none() {
                return Ok(line);
            }
        }
    }

    async fn history(&self, peer: Option<Id>) -> Answer<Vec<Line>> {
        if let Some(peer) = peer {
            let _working = self.working.lock().await;
            self.member().await?.fetch(Listing::Conversation(peer)).await?;
        }
        self.lines(|line| peer.is_none() || line.peer == peer, MOST_LISTED)
    }

    async fn dismiss(&self) -> Answer<usize> {
        let _working = self.working.lock().await;
        let member = self.member().await?;
        member.fetch(Listing::Inbox).await?;
        Ok(member.fetch(Listing::Dismissal).await?)
    }
}

impl Service for Participant {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Log => self.log.attach(socket),
            Link::Secrets => self.secrets.attach(socket),
            Link::Errands => errands::serve(socket, self).map(drop),
            Link::Wallet => wallet::serve(socket, self).map(drop),
            Link::Account => account::serve(socket, self).map(drop),
            other => Err(other.unexpected()),
        }
    }
}
