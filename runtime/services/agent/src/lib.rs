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
mod embedder;
mod errors;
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
mod preferences;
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

use ngari_approval_api::proposals;
use ngari_audit::Epoch;
use ngari_courier_api::accounts;
use ngari_custody_api::{log, task_signing};
use ngari_error::{Fault, OrFault};
use ngari_inference_api::model;
use ngari_service::control::Condition;
use ngari_service::setbacks::Setback;
use ngari_service::{Link, Service, ServiceName, Setup};
use ngari_somewhere_api::wallet;
use ngari_spaces::Spaces;
use ngari_store::{Migration, Store};
use ngari_vault::Vault;
use tokio::sync::Mutex;

use crate::embedder::Embedder;
use crate::grants::Grants;
use crate::handoffs::Handoffs;
use crate::jobs::Jobs;
use crate::library::Library;
use crate::mailbox::Mailbox;
use crate::memories::Memories;
use crate::offers::Offers;
use crate::planner::Planner;
use crate::preferences::Preferences;
use crate::tasks::Tasks;

pub use planner::{is_an_example, preamble};
pub use tools::tool_summaries;

/// The steps that bring old rows of the store up to date.
const MIGRATIONS: &[Migration] = &[
    Migration { name: "record the fetched mail", step: mailbox::record_fetched_mail },
    Migration { name: "drop the readings", step: library::drop_readings },
];
/// Raising it empties the cache of readings, so that the whole vault is read again.
const READINGS_FORMAT: u32 = 1;

/// It conducts turns, and answers the channels. The parts below it each have only their own handles.
pub struct Agent {
    node_id: String,
    /// The last restore.
    epoch: Option<Epoch>,
    setbacks: Vec<Setback>,
    store: Arc<Store>,
    vault: Arc<Vault>,
    /// Held for the whole of a chat's turn, so that no turn misses another's taint.
    chatting: Mutex<()>,
    handoffs: Handoffs,

    planner: Arc<Planner>,
    library: Arc<Library>,
    mailbox: Arc<Mailbox>,
    memories: Arc<Memories>,
    spaces: Arc<Spaces>,
    grants: Arc<Grants>,
    tasks: Arc<Tasks>,
    offers: Offers,
    embedder: Embedder,
    preferences: Preferences,
    jobs: Jobs,

    results: task_signing::Client,
    approvals: proposals::Client,
    accounts: accounts::Client,
    wallet: wallet::Client,
    model: model::Client,
    log: log::Client,
}

impl Agent {
    pub fn start(setup: Setup) -> Result<Arc<Self>, Fault> {
        let agent = Arc::new(Self::new(setup)?);
        agent.library.start();
        tokio::spawn(agent.planner.clone().prepare_examples());
        tokio::spawn(agent.mailbox.clone().fetch_mail_forever());
        tokio::spawn(agent.mailbox.clone().follow_mail_settings_forever());
        tokio::spawn(agent.grants.clone().watch_grants_forever());
        tokio::spawn(agent.spaces.clone().tidy_forever());
        tokio::spawn(agent.clone().run_routines_forever());
        tokio::spawn(agent.clone().take_handoffs_forever());
        tokio::spawn(agent.clone().supply_forever());
        Ok(agent)
    }

    fn new(setup: Setup) -> Result<Self, Fault> {
        let store = Arc::new(Store::open_for(ServiceName::Agent, &setup, MIGRATIONS)?);
        let readings = Arc::new(Store::open_cache(&setup.state.readings(), READINGS_FORMAT)?);
        setbacks::undo_revivals(&store, &setup)?;
        let vault = Arc::new(Vault::open(setup.state.vault()).cannot("open the vault")?);

        let approvals = proposals::Client::default();
        let accounts = accounts::Client::default();
        let model = model::Client::default();
        let log = log::Client::default();
        let jobs = Jobs(Default::default());
        let embedder = Embedder::new(model.clone());
        let preferences = Preferences::new(approvals.clone());
        let handoffs = Handoffs::default();

        let spaces = Arc::new(Spaces::new(
            store.clone(),
            vault.clone(),
            setup.state.private("agent").join("trash.reserve"),
            setup.epoch.as_ref().map(|epoch| epoch.hash),
            approvals.clone(),
            log.clone(),
        ));
        let library = Arc::new(Library::new(library::Handles {
            store: store.clone(),
            readings,
            vault: vault.clone(),
            spaces: spaces.clone(),
            jobs: jobs.clone(),
            embedder: embedder.clone(),
            preferences: preferences.clone(),
            log: log.clone(),
            handoff_found: handoffs.arrived.clone(),
        }));
        let mailbox = Arc::new(Mailbox::new(
            store.clone(),
            library.clone(),
            accounts.clone(),
            preferences.clone(),
            log.clone(),
        ));
        let memories = Arc::new(Memories::new(store.clone(), embedder.clone(), log.clone()));
        let planner = Arc::new(Planner::new(
            model.clone(),
            embedder.clone(),
            memories.clone(),
            approvals.clone(),
            log.clone(),
        ));
        let tasks = Arc::new(Tasks::new(store.clone()));
        let grants = Arc::new(Grants::new(
            setup.epoch.clone(),
            store.clone(),
            spaces.clone(),
            tasks.clone(),
            approvals.clone(),
            log.clone(),
        ));
        let offers = Offers::new(store.clone(), grants.clone(), log.clone());
        Ok(Self {
            node_id: setup.node_id,
            epoch: setup.epoch,
            setbacks: setup.setbacks,
            store,
            vault,
            chatting: Mutex::default(),
            handoffs,
            planner,
            library,
            mailbox,
            memories,
            spaces,
            grants,
            tasks,
            offers,
            embedder,
            preferences,
            jobs,
            results: Default::default(),
            approvals,
            accounts,
            wallet: Default::default(),
            model,
            log,
        })
    }
}

impl Service for Agent {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Proposals => self.approvals.attach(socket),
            Link::Accounts => self.accounts.attach(socket),
            Link::Wallet => self.wallet.attach(socket),
            Link::Model => self.model.attach(socket),
            Link::Jobs => self.jobs.0.attach(socket),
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
        let trouble = self.store.trouble().or_else(|| self.library.trouble());
        trouble.map_or(Condition::Ready, |error| Condition::Failed { error })
    }

    fn warnings(&self) -> Vec<String> {
        let of_mail = self.mailbox.warning();
        of_mail
            .into_iter()
            .chain(self.library.warnings())
            .chain(self.library.warning_of_readings())
            .chain(self.grants.narrowed_grant_warnings())
            .collect()
    }

    fn note(&self) -> Option<String> {
        let waiting = self.mailbox.status().waiting;
        let fetching = (waiting > 0).then(|| format!("fetching mail: {waiting} to go"));
        let doing = Vec::from_iter(fetching.into_iter().chain(self.library.progress()));
        (!doing.is_empty()).then(|| doing.join("; "))
    }

    async fn drain(&self) {
        self.log.record_refusals(&self.grants.refused).await;
        self.spaces.flush().await;
        self.library.close();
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
