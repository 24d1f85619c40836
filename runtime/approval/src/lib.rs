//! The approval service: the durable queue, the owner's socket and the settings.
//!
//! It is the only process that can release an action to the courier.

mod accounts;
mod desk;
mod front;
mod keys;
mod mail_url;
mod outlets;
mod owner;
mod peers;
mod proposals;
mod queue;
mod settings;
mod witnesses;
mod wording;

use std::collections::{HashMap, HashSet};
use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use ngari_channel::Fault;
use ngari_messages::{Link, Service, Setup, copies, installs, log, memories, release, status};
use ngari_store::Store;
use tokio::sync::{Mutex, Notify, RwLock};

const FORMAT: u32 = 1;

pub struct Approvals {
    setup: Setup,
    store: Store,
    log: log::Client,
    courier: release::Client,
    copies: copies::Client,
    memories: memories::Client,
    installs: installs::Client,
    node: status::Client,
    front: front::Front,
    /// Passwords whose change waits for the button, by the approval's id.
    waiting_secrets: std::sync::Mutex<HashMap<String, String>>,
    /// Held from reading the queue or the settings until the change is stored. It holds the ids of
    /// the approvals that this process is now delivering.
    changing: Mutex<HashSet<String>>,
    /// Shared by the deliveries under way. Whoever holds it alone knows that there are none.
    delivering: RwLock<()>,
    settings_changed: Notify,
    warnings: std::sync::Mutex<Vec<String>>,
}

impl Approvals {
    pub fn start(setup: Setup) -> Result<Arc<Self>, Fault> {
        let (panel, decided) = ngari_panel::Running::start(setup.panel.clone());
        let approvals = Arc::new(Self {
            store: Store::open(&setup.state.private("approval").join("approval.redb"), FORMAT)?,
            setup,
            log: log::Client::default(),
            courier: release::Client::default(),
            changing: Mutex::default(),
            delivering: RwLock::new(()),
            copies: copies::Client::default(),
            memories: memories::Client::default(),
            installs: installs::Client::default(),
            node: status::Client::default(),
            front: front::Front::new(panel),
            waiting_secrets: std::sync::Mutex::default(),
            settings_changed: Notify::new(),
            warnings: std::sync::Mutex::default(),
        });
        tokio::spawn(approvals.clone().sweep_forever());
        tokio::spawn(approvals.clone().send_checkpoints_forever());
        tokio::spawn(approvals.clone().watch_the_node_forever());
        tokio::spawn(approvals.clone().attend_forever(decided));
        Ok(approvals)
    }
}

impl Service for Approvals {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Log => self.log.attach(socket),
            Link::Copies => self.copies.attach(socket),
            Link::Memories => self.memories.attach(socket),
            Link::Installs => self.installs.attach(socket),
            Link::Status => self.node.attach(socket),
            Link::Release => self.courier.attach(socket),
            Link::Proposals => ngari_messages::proposals::serve(socket, self).map(drop),
            Link::ApprovalListener => {
                let serve = move |socket| ngari_messages::owner::serve(socket, self.clone());
                ngari_channel::listen(socket, serve).map(drop)
            }
            other => Err(other.unexpected()),
        }
    }

    fn warnings(&self) -> Vec<String> {
        let own = self.warnings.lock().map(|warnings| warnings.clone()).unwrap_or_default();
        let has_panel = self.front.has_button() && self.front.has_display();
        let stranded = (self.is_button_only() == Ok(true) && !has_panel).then(|| {
            "Nothing can be approved: approval.button_only is on, and the panel is not there."
                .into()
        });
        own.into_iter().chain(self.front.warnings()).chain(stranded).collect()
    }

    fn parts(&self) -> Vec<String> {
        self.front.working_parts()
    }

    async fn drain(&self) {
        // Kept for good: nothing more is released.
        std::mem::forget(self.delivering.write().await);
        self.store.close();
    }
}
