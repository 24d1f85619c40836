//! Starts and confines the services, and holds the node key and the audit log.
//!
//! It parses no network or document bytes, and never waits on a child without a deadline.

mod appliance;
mod cgroups;
mod child;
mod console;
mod gauges;
mod group_access;
mod jobs;
mod keeper;
mod listeners;
mod log;
pub mod network;
mod owner;
mod pause;
mod restart;
mod restore;
mod signer;
mod status;
mod stores;
mod table;
mod watchdog;
mod wiring;

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use cgroups::Cgroups;
pub use listeners::DEFAULT_CONSOLE;
use ngari_audit::{SUPERVISOR, Value};
use ngari_custody::{Custody, TpmChoice, make_folder};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_service::{ModelCache, ModelSource, PanelWiring, Running, Setup, StateFolder};
use ngari_supervisor_api::status::Status;
pub use owner::{StoredPinCheck, custody_of_stopped_node};
use tokio::sync::{RwLock, Semaphore, oneshot};
use tokio::task::JoinHandle;

const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(60);

pub struct Options {
    pub state: StateFolder,
    pub cache: ModelCache,
    pub model: ModelSource,
    pub embedder: ModelSource,
    pub running: Running,
    /// [`DEFAULT_CONSOLE`] if not given, or a free port if that is taken.
    pub console: Option<SocketAddr>,
    /// Likewise, each with a port of its own.
    pub a2a: Option<SocketAddr>,
    pub mcp: Option<SocketAddr>,
    /// Whether mDNS tells of the listeners that are beyond loopback.
    pub announce: bool,
    /// The keys are sealed to it, if they are not sealed yet.
    pub tpm: Option<TpmChoice>,
    pub panel: PanelWiring,
    pub appliance: bool,
    /// Whether the members of this account's group may use the command line's sockets.
    pub group_access: bool,
}

/// What the supervisor's tasks share.
struct Supervisor {
    setup: Setup,
    listeners: listeners::Listeners,
    slots: Vec<keeper::Slot>,
    cgroups: Option<Cgroups>,
    job_room: Semaphore,
    /// Held for a signature that an outsider has caused, so that the owner's checkpoint waits behind
    /// one of them and not behind all.
    outsiders_signing: tokio::sync::Mutex<()>,
    /// Shared by the keepers while they start or check a service, and held alone during a pause.
    awake: Arc<RwLock<()>>,
    log: log::AuditLog,
    restore: restore::Restore,
}

/// A running node. Its children die with the thread that started it.
pub struct Node {
    supervisor: Arc<Supervisor>,
    keepers: Vec<(oneshot::Sender<()>, JoinHandle<()>)>,
    chores: [JoinHandle<()>; 3],
}

impl Node {
    /// Returns once the services are being started. Needs a single-threaded runtime.
    pub async fn start(options: Options) -> Result<Self, Fault> {
        let custody = Custody::take_to_run(&options.state, options.tpm.clone())?;
        make_folder(&options.state.run())?;
        custody.log.keep_reserve();
        let node_id = custody.identity()?.node_id;
        let listeners = listeners::Listeners::bind(&options)?;
        if options.group_access {
            group_access::open_sockets_to_group(&options.state)
                .cannot("open the sockets to the group")?;
        }
        let log = log::AuditLog::start(custody)?;
        let timezone = jiff::tz::TimeZone::system().iana_name().unwrap_or("UTC").to_owned();
        let mut setup = Setup {
            state: options.state,
            cache: options.cache,
            model: options.model,
            embedder: options.embedder,
            running: options.running,
            timezone,
            epoch: None,
            setbacks: Vec::new(),
            panel: options.panel,
            appliance: options.appliance,
            has_terminal: std::io::stderr().is_terminal(),
            console: listeners.lasting_console(&node_id),
            node_id,
            announced: if options.announce {
                listeners.beyond_loopback()
            } else {
                Default::default()
            },
        };
        let history = log.custody.hold_stores(&stores::find(&setup).await)?;
        setup.epoch = history.epoch;
        setup.setbacks = history.setbacks;
        table::services(&setup).try_for_each(|row| make_folders(row, &setup))?;
        let shares = table::services(&setup).map(|row| (row.name.as_str(), row.share));
        let cgroups = setup.appliance.then(|| Cgroups::make(shares.chain([table::JOBS])));
        let cgroups = cgroups.transpose().cannot("give each service its cgroup")?;
        let started = AuditEvent::NodeStarted
            .entry()
            .with("version", Value::public(env!("CARGO_PKG_VERSION")))
            .with("model", Value::public(&setup.model));
        log.record(SUPERVISOR, started).await?;

        let supervisor = Arc::new(Supervisor {
            slots: table::services(&setup).map(|row| keeper::Slot::new(row, &setup)).collect(),
            restore: restore::Restore::beside(&setup.state),
            setup,
            cgroups,
            listeners,
            job_room: Semaphore::new(jobs::AT_ONCE),
            outsiders_signing: tokio::sync::Mutex::default(),
            awake: Arc::default(),
            log,
        });
        let desk = Arc::new(owner::CustodyServer::of(supervisor.clone()));
        let serve = move |socket| ngari_custody_api::owner_commands::serve(socket, desk.clone());
        let listener = supervisor.listeners.custody.try_clone();
        let answering = listener.and_then(|listener| ngari_channel::listen(listener.into(), serve));
        let answering = answering.cannot("listen for commands")?;
        let keepers = (0..supervisor.slots.len()).map(|index| {
            let (stop, stopped) = oneshot::channel();
            (stop, tokio::spawn(keeper::keep(supervisor.clone(), index, stopped)))
        });
        let keepers: Vec<_> = keepers.collect();
        let watched = keepers.iter().map(|(_, keeper)| keeper.abort_handle()).collect();
        let chores = [
            answering,
            tokio::spawn(sign_forever(supervisor.clone())),
            tokio::spawn(watchdog::feed(supervisor.clone(), watched)),
        ];
        Ok(Self { keepers, chores, supervisor })
    }

    pub async fn status(&self) -> Result<Status, Fault> {
        self.supervisor.status().await
    }

    /// Returns once the console has unpacked a backup that is to take this node's place.
    pub async fn restored(&self) {
        self.supervisor.restore.until_unpacked().await;
    }

    /// Stops the node, and puts that backup into its folder.
    pub async fn give_way(self) -> Result<(), Fault> {
        let supervisor = self.supervisor.clone();
        self.stop().await;
        supervisor.restore.put_in_place()
    }

    /// Stops the services in the table's order, so that work drains towards the courier.
    pub async fn stop(self) {
        watchdog::stopping();
        for (stop, keeper) in self.keepers {
            drop(stop);
            let _ = keeper.await;
        }
        self.supervisor.log.note(AuditEvent::NodeStopped.entry()).await;
        self.supervisor.log.sign().await;
        self.chores.iter().for_each(JoinHandle::abort);
    }
}

impl Supervisor {
    fn admit(&self, group: &str, child: &tokio::process::Child) -> std::io::Result<()> {
        self.cgroups.iter().zip(child.id()).try_for_each(|(groups, pid)| groups.admit(group, pid))
    }
}

fn make_folders(row: &table::Row, setup: &Setup) -> Result<(), Fault> {
    let policy = row.policy(setup).cannot("give each service its user")?;
    for folder in &policy.write {
        // A service's mark is a file, which custody has made.
        if !folder.starts_with(setup.state.marks()) {
            make_folder(folder)?;
        }
        let handed = policy.user.map(|user| appliance::hand_over(folder, user, setup));
        handed.transpose().cannot(format!("give {} to its service", folder.display()))?;
    }
    Ok(())
}

async fn sign_forever(supervisor: Arc<Supervisor>) {
    loop {
        supervisor.log.sign().await;
        supervisor.log.custody.log.keep_reserve();
        tokio::time::sleep(BETWEEN_CHECKPOINTS).await;
    }
}
