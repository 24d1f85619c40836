//! The agent: it plans a turn with the model, and takes each call through the gate.
//!
//! It can open no socket. The most that it can do towards sending is to propose.

/// Like `?`, for a refusal that is the answer of a call that did not fail.
macro_rules! granted {
    ($outcome:expr) => {
        match $outcome {
            Ok(value) => value,
            Err(refusal) => return Ok(Err(refusal)),
        }
    };
}

mod actions;
mod calls;
mod chats;
mod console;
mod conversation;
mod coverage;
mod grants;
mod handoffs;
mod history;
mod jobs;
mod library;
mod mailbox;
mod mcp;
mod memories;
mod offers;
mod planner;
mod requests;
mod routines;
mod setbacks;
mod supplying;
mod tasks;
mod tools;
mod trash;
mod turn;

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use jiff::tz::TimeZone;
use ngari_approval_api::proposals;
use ngari_audit::Epoch;
use ngari_books::Hints;
use ngari_courier_api::accounts;
use ngari_custody_api::{log, task_signing};
use ngari_error::{Fault, OrFault};
use ngari_inference_api::model;
use ngari_service::control::Condition;
use ngari_service::setbacks::Setback;
use ngari_service::{Link, Service, ServiceName, Setup};
use ngari_spaces::Spaces;
use ngari_store::{Migration, Store};
use ngari_vault::Vault;
use tokio::sync::{Mutex, watch};

pub use planner::{is_an_example, preamble};
pub use tools::tool_summaries;

/// The steps that bring old rows of the store up to date.
const MIGRATIONS: &[Migration] = &[
    Migration { name: "record the fetched mail", step: mailbox::record_fetched_mail },
    Migration { name: "drop the readings", step: library::drop_readings },
];
/// Raising it empties the cache of readings, so that the whole vault is read again.
const READINGS_FORMAT: u32 = 1;

pub struct Agent {
    node_id: String,
    /// The last restore.
    epoch: Option<Epoch>,
    setbacks: Vec<Setback>,
    store: Arc<Store>,
    /// A cache of what was read from the vault.
    readings: Arc<Store>,
    vault: Arc<Vault>,
    spaces: Arc<Spaces>,
    library: library::Library,
    /// Has a receiver for each request that the model works on. Embedding leaves them the cores.
    planning: watch::Sender<()>,
    mailbox: mailbox::Mailbox,
    uses: planner::Uses,
    /// Held for the whole of a chat's turn, so that no turn misses another's taint.
    chatting: Mutex<()>,
    grants: grants::Grants,
    tasks: tasks::Tasks,
    handoffs: handoffs::Handoffs,
    results: task_signing::Client,
    approvals: proposals::Client,
    accounts: accounts::Client,
    wallet: ngari_somewhere_api::wallet::Client,
    model: model::Client,
    jobs: ngari_supervisor_api::jobs::Client,
    log: log::Client,
}

impl Agent {
    pub fn start(setup: Setup) -> Result<Arc<Self>, Fault> {
        let store = Arc::new(Store::open_for(ServiceName::Agent, &setup, MIGRATIONS)?);
        let readings = Arc::new(Store::open_cache(&setup.state.readings(), READINGS_FORMAT)?);
        setbacks::undo_revivals(&store, &setup)?;
        let vault = Arc::new(Vault::open(setup.state.vault()).cannot("open the vault")?);
        let (approvals, log) = (proposals::Client::default(), log::Client::default());
        let restore = setup.epoch.as_ref().map(|epoch| epoch.hash);
        let spaces = Spaces::new(
            store.clone(),
            vault.clone(),
            setup.state.private("agent").join("trash.reserve"),
            restore,
            approvals.clone(),
            log.clone(),
        );
        let agent = Arc::new(Self {
            store,
            readings,
            vault,
            spaces: Arc::new(spaces),
            library: Default::default(),
            planning: Default::default(),
            mailbox: Default::default(),
            uses: Default::default(),
            chatting: Mutex::default(),
            node_id: setup.node_id,
            epoch: setup.epoch,
            setbacks: setup.setbacks,
            grants: Default::default(),
            tasks: Default::default(),
            handoffs: Default::default(),
            results: Default::default(),
            approvals,
            accounts: Default::default(),
            wallet: Default::default(),
            model: Default::default(),
            jobs: Default::default(),
            log,
        });
        agent.start_library();
        tokio::spawn(agent.clone().fetch_mail_forever());
        tokio::spawn(agent.clone().follow_mail_settings_forever());
        tokio::spawn(agent.clone().run_routines_forever());
        tokio::spawn(agent.clone().watch_grants_forever());
        tokio::spawn(agent.clone().take_handoffs_forever());
        tokio::spawn(agent.clone().supply_forever());
        tokio::spawn(agent.spaces.clone().tidy_forever());
        Ok(agent)
    }

    async fn preferences(&self) -> Result<(TimeZone, Hints), Fault> {
        let preferences = self.approvals.preferences().await?;
        let zone = TimeZone::get(&preferences.timezone).map_err(|_| {
            Fault::new(
                format!("the time zone {} is unknown", preferences.timezone),
                "Run `ngari config set owner.timezone ZONE`.",
            )
        })?;
        Ok((zone, preferences.invoices))
    }
}

impl Service for Agent {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Proposals => self.approvals.attach(socket),
            Link::Accounts => self.accounts.attach(socket),
            Link::Wallet => self.wallet.attach(socket),
            Link::Model => self.model.attach(socket),
            Link::Jobs => self.jobs.attach(socket),
            Link::Log => self.log.attach(socket),
            Link::TaskSigning => self.results.attach(socket),
            Link::McpTools => ngari_agent_api::mcp_tools::serve(socket, self).map(drop),
            Link::Tasks => {
                ngari_agent_api::tasks::serve(socket, Arc::new(tasks::TaskServer(self))).map(drop)
            }
            Link::Vault => ngari_agent_api::vault::serve(socket, self.spaces.clone()).map(drop),
            Link::ConsoleCalls => ngari_agent_api::console_calls::serve(socket, self).map(drop),
            Link::Requests => ngari_agent_api::requests::serve(socket, self).map(drop),
            Link::ApprovedActions => {
                ngari_agent_api::approved_actions::serve(socket, self).map(drop)
            }
            other => Err(other.unexpected()),
        }
    }

    fn condition(&self) -> Condition {
        // The cache mends itself when it is looked at.
        let trouble = self.store.trouble().or_else(|| self.readings.trouble());
        trouble.map_or(Condition::Ready, |error| Condition::Failed { error })
    }

    fn warnings(&self) -> Vec<String> {
        let of_mail = self.mailbox.warning();
        of_mail
            .into_iter()
            .chain(self.library.warnings())
            .chain(self.warning_of_readings())
            .chain(self.narrowed_grant_warnings())
            .collect()
    }

    fn note(&self) -> Option<String> {
        let waiting = self.mailbox.status().waiting;
        let fetching = (waiting > 0).then(|| format!("fetching mail: {waiting} to go"));
        let doing = Vec::from_iter(fetching.into_iter().chain(self.library.progress()));
        (!doing.is_empty()).then(|| doing.join("; "))
    }

    async fn drain(&self) {
        self.abandon_reading();
        self.log.record_refusals(&self.grants.refused).await;
        self.spaces.flush().await;
        self.readings.close();
        self.store.close();
    }
}

/// Does slow work on another thread, so that health checks are still answered.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Fault> {
    tokio::task::spawn_blocking(work).await.cannot("finish the work")
}

/// For the start of a sentence.
fn capitalised(mut text: String) -> String {
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
