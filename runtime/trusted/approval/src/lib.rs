//! The approval service: the durable queue, the owner's socket and the settings.
//!
//! It is the only process that can release an action to the courier.

mod accounts;
mod actions;
mod card;
mod console;
mod console_request;
mod errors;
mod execution;
mod mail_url;
mod owner;
mod panel;
mod peers;
mod permits;
mod pin;
mod proofs;
mod proposals;
mod queue;
mod records;
mod revocation;
mod setbacks;
mod setting_keys;
mod setting_kinds;
mod settings;
mod somewhere;
mod ticket;
mod volatile;
mod witnesses;
mod wording;

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Instant;

use ngari_agent_api::approved_actions;
use ngari_courier_api::release;
use ngari_custody_api::{checkpoint_copies, log, recovery};
use ngari_error::Fault;
use ngari_rate_limit::Allowance;
use ngari_service::control::Condition;
use ngari_service::{Link, Service, ServiceName, Setup};
use ngari_store::{Migration, Store};
use ngari_supervisor_api::status;
use ngari_update_api::installs;
use tokio::sync::{Mutex, Notify, RwLock};

use crate::panel::PanelState;
use crate::permits::Permits;
use crate::proofs::Proofs;
use crate::records::Recorder;
use crate::settings::Settings;
use crate::somewhere::Somewhere;
use crate::volatile::VolatileTable;

pub use proofs::command_pin::check_pin_of_stopped_node;

/// The steps that bring old rows of the store up to date.
const MIGRATIONS: &[Migration] = &[];

/// It holds the queue, and answers the channels. The parts each have only their own handles.
pub struct Approvals {
    setup: Setup,
    store: Arc<Store>,
    /// Held from reading the queue or the settings until the change is stored.
    changing: Mutex<queue::InProgress>,
    /// Shared by the deliveries under way. Whoever holds it alone knows that there are none.
    delivering: RwLock<()>,
    codes_for_strangers: Mutex<Allowance>,
    codes_for_logins: Mutex<Allowance>,
    settings_changed: Notify,
    /// The agent or this service has started anew, perhaps in the middle of a revocation.
    agent_attached: Notify,
    warnings: std::sync::Mutex<Vec<String>>,

    proofs: Arc<Proofs>,
    settings: Settings,
    permits: Permits,
    volatile: Arc<VolatileTable>,
    recorder: Arc<Recorder>,
    panel: PanelState,
    somewhere: Somewhere,

    log: log::Client,
    courier: release::Client,
    checkpoint_copies: checkpoint_copies::Client,
    agent: approved_actions::Client,
    installs: installs::Client,
    node: status::Client,
    recovery: recovery::Client,
}

impl Approvals {
    pub fn start(setup: Setup) -> Result<Arc<Self>, Fault> {
        let (panel, decided) = ngari_panel_drivers::Running::start(setup.panel.clone());
        let each_minute = |count| Mutex::new(Allowance::new(count, Instant::now()));
        let store = Arc::new(Store::open_for(ServiceName::Approval, &setup, MIGRATIONS)?);
        let epoch = setup.epoch.as_ref().map(|epoch| epoch.hash);
        let log = log::Client::default();
        let recovery = recovery::Client::default();
        let recorder = Arc::new(Recorder::new(log.clone()));
        let volatile = Arc::<VolatileTable>::default();
        let proofs = Proofs::new(
            store.clone(),
            epoch,
            recovery.clone(),
            volatile.clone(),
            recorder.clone(),
            log.clone(),
        );
        let approvals = Arc::new(Self {
            proofs: Arc::new(proofs),
            settings: Settings::new(store.clone(), epoch),
            permits: Permits::new(store.clone()),
            somewhere: Somewhere::new(setup.node_id.clone(), store.clone()),
            panel: PanelState::new(panel),
            volatile,
            recorder,
            setup,
            store,
            changing: Mutex::default(),
            delivering: RwLock::new(()),
            codes_for_strangers: each_minute(6),
            codes_for_logins: each_minute(6),
            settings_changed: Notify::new(),
            agent_attached: Notify::new(),
            warnings: std::sync::Mutex::default(),
            log,
            courier: release::Client::default(),
            checkpoint_copies: checkpoint_copies::Client::default(),
            agent: approved_actions::Client::default(),
            installs: installs::Client::default(),
            node: status::Client::default(),
            recovery,
        });
        tokio::spawn(approvals.clone().reconcile_accounts());
        tokio::spawn(approvals.proofs.clone().compare_pin_with_log());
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
            Link::CheckpointCopies => self.checkpoint_copies.attach(socket),
            Link::ApprovedActions => {
                self.agent.attach(socket).map(|()| self.agent_attached.notify_one())
            }
            Link::Installs => self.installs.attach(socket),
            Link::Status => self.node.attach(socket),
            Link::Release => self.courier.attach(socket),
            Link::Recovery => self.recovery.attach(socket),
            Link::LedgerActions => self.somewhere.participant.attach(socket),
            Link::OnDemand => self.somewhere.on_demand.attach(socket),
            Link::ConsoleRequests => {
                ngari_approval_api::console_requests::serve(socket, self).map(drop)
            }
            Link::Proposals => ngari_approval_api::proposals::serve(socket, self).map(drop),
            Link::ApprovalListener => {
                let serve = move |socket| ngari_approval_api::owner::serve(socket, self.clone());
                ngari_channel::listen(socket, serve).map(drop)
            }
            other => Err(other.unexpected()),
        }
    }

    fn condition(&self) -> Condition {
        self.store.condition()
    }

    fn warnings(&self) -> Vec<String> {
        let own = self.warnings.lock().map(|warnings| warnings.clone()).unwrap_or_default();
        let has_panel = self.panel.has_button() && self.panel.has_display();
        let stranded = (self.settings.is_button_only() == Ok(true) && !has_panel).then(|| {
            "Nothing can be approved: approval.button_only is on, and the panel is not there."
                .into()
        });
        let own = own.into_iter().chain(self.proofs.lost_pin_warning());
        own.chain(self.panel.warnings()).chain(stranded).collect()
    }

    fn parts(&self) -> Vec<String> {
        self.panel.working_parts()
    }

    async fn drain(&self) {
        // Kept for good: nothing more is released.
        std::mem::forget(self.delivering.write().await);
        self.store.close();
    }
}
