//! Starts and confines the services, and holds the node key and the audit log.
//!
//! It parses no network or document bytes, and never waits on a child without a deadline.

mod child;
mod jobs;
mod keeper;
mod listeners;
mod log;
mod owner;
mod pause;
mod restart;
mod status;
mod table;
mod wiring;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use ngari_audit::{Entry, Log, SUPERVISOR, Value};
use ngari_channel::{Fault, OrFault};
use ngari_custody::{Custody, TpmChoice, make_folder};
use ngari_messages::status::Status;
use ngari_messages::{ModelCache, ModelSource, Setup, StateFolder};
use tokio::sync::{RwLock, Semaphore, oneshot};
use tokio::task::JoinHandle;

pub use listeners::DEFAULT_CONSOLE;
pub use owner::custody_of_stopped_node;

const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(60);

pub struct Options {
    pub state: StateFolder,
    pub cache: ModelCache,
    pub model: ModelSource,
    /// [`DEFAULT_CONSOLE`] if not given, or a free port if that is taken.
    pub console: Option<SocketAddr>,
    /// The keys are sealed to it, if they are not sealed yet.
    pub tpm: Option<TpmChoice>,
    /// Shown by `status` for as long as the node runs.
    pub warnings: Vec<String>,
}

/// What the supervisor's tasks share.
struct Supervisor {
    setup: Setup,
    warnings: Vec<String>,
    listeners: listeners::Listeners,
    slots: Vec<keeper::Slot>,
    job_room: Semaphore,
    /// Shared by the keepers while they start or check a service, and held alone during a pause.
    awake: Arc<RwLock<()>>,
    log: log::AuditLog,
}

/// A running node. Its children die with the thread that started it.
pub struct Node {
    supervisor: Arc<Supervisor>,
    keepers: Vec<(oneshot::Sender<()>, JoinHandle<()>)>,
    chores: [JoinHandle<()>; 2],
}

impl Node {
    /// Returns once the services are being started. Needs a single-threaded runtime.
    pub async fn start(options: Options) -> Result<Self, Fault> {
        let custody = Custody::take_to_run(&options.state, options.tpm)?;
        make_folder(&options.state.run())?;
        custody.log.keep_reserve();
        let epoch = custody.read(Log::standing)?.epochs.pop();
        let log = log::AuditLog::start(custody)?;
        let timezone = jiff::tz::TimeZone::system().iana_name().unwrap_or("UTC").to_owned();
        let setup = Setup {
            state: options.state,
            cache: options.cache,
            model: options.model,
            timezone,
            epoch,
        };
        for row in table::SERVICES {
            row.policy(&setup).write.iter().try_for_each(|folder| make_folder(folder))?;
        }
        let listeners = listeners::Listeners::bind(&setup.state, options.console)?;
        let started = Entry::new("node_started")
            .with("version", Value::public(env!("CARGO_PKG_VERSION")))
            .with("model", Value::public(&setup.model));
        log.record(SUPERVISOR, started).await?;

        let supervisor = Arc::new(Supervisor {
            setup,
            warnings: options.warnings,
            listeners,
            slots: table::SERVICES.iter().map(keeper::Slot::new).collect(),
            job_room: Semaphore::new(jobs::AT_ONCE),
            awake: Arc::default(),
            log,
        });
        let custody = supervisor.log.custody.clone();
        let desk = Arc::new(owner::Desk { custody, running: Some(supervisor.clone()) });
        let serve = move |socket| ngari_messages::custody::serve(socket, desk.clone());
        let listener = supervisor.listeners.custody.try_clone();
        let answering = listener.and_then(|listener| ngari_channel::listen(listener.into(), serve));
        let chores = [
            answering.cannot("listen for commands")?,
            tokio::spawn(sign_forever(supervisor.clone())),
        ];
        let keepers = (0..table::SERVICES.len()).map(|index| {
            let (stop, stopped) = oneshot::channel();
            (stop, tokio::spawn(keeper::keep(supervisor.clone(), index, stopped)))
        });
        Ok(Self { keepers: keepers.collect(), chores, supervisor })
    }

    pub async fn status(&self) -> Result<Status, Fault> {
        self.supervisor.status().await
    }

    /// Stops the services in the table's order, so that work drains towards the courier.
    pub async fn stop(self) {
        for (stop, keeper) in self.keepers {
            drop(stop);
            let _ = keeper.await;
        }
        self.supervisor.log.note(Entry::new("node_stopped")).await;
        self.supervisor.log.sign().await;
        self.chores.iter().for_each(JoinHandle::abort);
    }
}

async fn sign_forever(supervisor: Arc<Supervisor>) {
    loop {
        supervisor.log.sign().await;
        supervisor.log.custody.log.keep_reserve();
        tokio::time::sleep(BETWEEN_CHECKPOINTS).await;
    }
}
