//! Starts and confines the services, and holds the node key and the audit log.
//!
//! It parses no network or document bytes, and never waits on a child without a deadline.

mod child;
mod home;
mod jobs;
mod keeper;
mod listeners;
mod log;
mod restart;
mod status;
mod table;
mod wiring;

use std::net::SocketAddr;
use std::sync::Arc;

use ngari_audit::{Entry, Value};
use ngari_channel::Fault;
use ngari_messages::status::Status;
use ngari_messages::{ModelCache, ModelSource, Setup, StateFolder};
use tokio::sync::{Semaphore, oneshot};
use tokio::task::JoinHandle;

pub use home::read_log_of_stopped_node;
pub use listeners::DEFAULT_CONSOLE;

pub struct Options {
    pub state: StateFolder,
    pub cache: ModelCache,
    pub model: ModelSource,
    /// [`DEFAULT_CONSOLE`] if not given, or a free port if that is taken.
    pub console: Option<SocketAddr>,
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
    log: log::AuditLog,
    /// Last, so that the lock on the folder outlives the log.
    home: home::Home,
}

/// A running node. Its children die with the thread that started it.
pub struct Node {
    supervisor: Arc<Supervisor>,
    keepers: Vec<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Node {
    /// Returns once the services are being started. Needs a single-threaded runtime.
    pub async fn start(options: Options) -> Result<Self, Fault> {
        let (home, log) = home::Home::open(&options.state)?;
        let timezone = jiff::tz::TimeZone::system().iana_name().unwrap_or("UTC").to_owned();
        let setup =
            Setup { state: options.state, cache: options.cache, model: options.model, timezone };
        for row in table::SERVICES {
            row.policy(&setup).write.iter().try_for_each(|folder| home::make_folder(folder))?;
        }
        let listeners = listeners::Listeners::bind(&setup.state, options.console)?;
        let started = Entry::new("node_started")
            .with("version", Value::public(env!("CARGO_PKG_VERSION")))
            .with("model", Value::public(&setup.model));
        log.record(log::SUPERVISOR, started).await?;

        let supervisor = Arc::new(Supervisor {
            setup,
            warnings: options.warnings,
            listeners,
            slots: table::SERVICES.iter().map(keeper::Slot::new).collect(),
            job_room: Semaphore::new(jobs::AT_ONCE),
            log,
            home,
        });
        let keepers = (0..table::SERVICES.len()).map(|index| {
            let (stop, stopped) = oneshot::channel();
            (stop, tokio::spawn(keeper::keep(supervisor.clone(), index, stopped)))
        });
        Ok(Self { keepers: keepers.collect(), supervisor })
    }

    pub async fn status(&self) -> Status {
        self.supervisor.status().await
    }

    /// Stops the services in the table's order, so that work drains towards the courier.
    pub async fn stop(self) {
        for (stop, keeper) in self.keepers {
            drop(stop);
            let _ = keeper.await;
        }
        self.supervisor.log.note(Entry::new("node_stopped")).await;
    }
}
