//! The approval service. It is the only process that can release an action to the courier.
//!
//! Three things reach it: the agent's [`proposals`], the [`owner`]'s calls, and the [`panel`]'s
//! button. Actions wait in the [`queue`], and only the [`approver`] lets one out. This file builds
//! those parts, and gives each just the handles that it needs.

mod actions;
mod approver;
mod claims;
mod errors;
mod execution;
mod mail;
mod owner;
mod panel;
mod peers;
mod permits;
mod pin;
mod presence;
mod proofs;
mod proposals;
mod queue;
mod records;
mod revocation;
mod settings;
mod somewhere;
mod ticket;
mod updates;
mod volatile;
mod witnesses;
mod wording;

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use ngari_approval_api::pin_check;
use ngari_courier_api::release;
use ngari_error::Fault;
use ngari_notary_api::{log, recovery};
use ngari_service::control::Condition;
use ngari_service::{Link, Service, ServiceName, Setup};
use ngari_somewhere_api::ledger_actions;
use ngari_store::{Migration, Store};
use ngari_supervisor_api::{checkpoint_copies, on_demand, status};
use ngari_update_api::installs;
use tokio::sync::RwLock;

use crate::approver::Approver;
use crate::claims::Claims;
use crate::execution::Executor;
use crate::owner::{Door, OwnerApi, OwnerParts};
use crate::panel::{PanelAttendant, PanelState};
use crate::peers::{PeerEditor, Peers};
use crate::permits::Permits;
use crate::presence::PresenceCodes;
use crate::proofs::Proofs;
use crate::proposals::Proposals;
use crate::queue::Queue;
use crate::records::Recorder;
use crate::revocation::Revocations;
use crate::settings::{AgentSettings, Settings, SettingsEditor};
use crate::somewhere::{LedgerRelease, Somewhere};
use crate::updates::Updates;
use crate::volatile::VolatileTable;
use crate::witnesses::Witnesses;

pub use proofs::command_pin::check_pin_of_stopped_node;

/// The steps that bring old rows of the store up to date.
const MIGRATIONS: &[Migration] = &[];

/// Connects the parts to their channels, and reports their condition to the supervisor.
pub struct Approvals {
    store: Arc<Store>,
    clients: Clients,
    owner: Arc<OwnerParts>,
    proposals: Arc<Proposals>,
    revocations: Arc<Revocations>,
    witnesses: Arc<Witnesses>,
    /// Each delivery holds it for reading.
    delivering: Arc<RwLock<()>>,
}

/// The channels on which this service calls.
#[derive(Default)]
struct Clients {
    log: log::Client,
    recovery: recovery::Client,
    checkpoint_copies: checkpoint_copies::Client,
    courier: release::Client,
    agent: ngari_agent_callbacks::Client,
    installs: installs::Client,
    participant: ledger_actions::Client,
    on_demand: on_demand::Client,
    node: status::Client,
}

impl Approvals {
    pub fn start(setup: Setup) -> Result<Arc<Self>, Fault> {
        let (drivers, decided) = ngari_panel_drivers::Running::start(setup.panel.clone());
        let store = Arc::new(Store::open_for(ServiceName::Approval, &setup, MIGRATIONS)?);
        let epoch = setup.epoch.as_ref().map(|epoch| epoch.hash);
        let clients = Clients::default();

        let panel = Arc::new(PanelState::new(drivers, &setup));
        let recorder = Arc::new(Recorder::new(clients.log.clone()));
        let volatile = Arc::<VolatileTable>::default();
        let delivering = Arc::<RwLock<()>>::default();
        let settings = Settings::new(store.clone(), epoch);
        let agent_settings = AgentSettings::new(clients.agent.clone());
        let peers = Peers::new(store.clone(), epoch);
        let permits = Arc::new(Permits::new(store.clone()));
        let somewhere = Somewhere::new(setup.node_id.clone(), store.clone());
        let updates = Updates::new(setup.appliance.then(|| clients.installs.clone()));
        let proofs = Arc::new(Proofs::new(
            store.clone(),
            epoch,
            clients.recovery.clone(),
            volatile.clone(),
            recorder.clone(),
        ));
        let queue = Arc::new(Queue::new(
            store.clone(),
            epoch,
            settings.clone(),
            peers.clone(),
            volatile.clone(),
            recorder.clone(),
            updates.clone(),
        ));
        let revocations = Arc::new(Revocations::new(queue.clone(), clients.agent.clone()));
        let settings_editor = Arc::new(SettingsEditor::new(
            settings.clone(),
            agent_settings.clone(),
            queue.clone(),
            recorder.clone(),
            clients.courier.clone(),
            panel.clone(),
            setup.state.0.clone(),
        ));
        let peer_editor = Arc::new(PeerEditor::new(
            peers.clone(),
            queue.clone(),
            recorder.clone(),
            clients.courier.clone(),
        ));
        let executor = Executor {
            claims: Claims { agent: clients.agent.clone(), queue: queue.clone() },
            courier: clients.courier.clone(),
            agent: clients.agent.clone(),
            installs: clients.installs.clone(),
            ledger: LedgerRelease {
                store: store.clone(),
                participant: clients.participant.clone(),
                on_demand: clients.on_demand.clone(),
            },
            settings_editor: settings_editor.clone(),
            peer_editor: peer_editor.clone(),
            proofs: proofs.clone(),
            permits: permits.clone(),
            volatile: volatile.clone(),
        };
        let approver = Arc::new(Approver {
            queue: queue.clone(),
            executor,
            revocations: revocations.clone(),
            proofs: proofs.clone(),
            settings: settings.clone(),
            updates: updates.clone(),
            volatile,
            recorder,
            delivering: delivering.clone(),
        });
        let witnesses = Arc::new(Witnesses {
            store: store.clone(),
            settings: settings.clone(),
            updates: updates.clone(),
            log: clients.log.clone(),
            checkpoint_copies: clients.checkpoint_copies.clone(),
            courier: clients.courier.clone(),
            delivering: delivering.clone(),
            failures: Default::default(),
        });
        let attendant = Arc::new(PanelAttendant {
            panel: panel.clone(),
            queue: queue.clone(),
            approver: approver.clone(),
            proofs: proofs.clone(),
            updates: updates.clone(),
            node: clients.node.clone(),
        });
        let proposals = Arc::new(Proposals {
            queue: queue.clone(),
            revocations: revocations.clone(),
            proofs: proofs.clone(),
            settings: settings.clone(),
            peers: peers.clone(),
            somewhere: somewhere.clone(),
        });
        let owner = Arc::new(OwnerParts {
            presence: PresenceCodes::new(queue.clone(), proofs.clone(), settings.clone(), &setup),
            queue,
            approver,
            proofs: proofs.clone(),
            permits,
            panel,
            settings,
            agent_settings,
            settings_editor: settings_editor.clone(),
            peers,
            peer_editor,
            somewhere,
            updates,
            recovery: clients.recovery.clone(),
            courier: clients.courier.clone(),
            is_announced: setup.announced.is_any(),
        });

        tokio::spawn(settings_editor.reconcile_accounts());
        tokio::spawn(proofs.compare_pin_with_log());
        tokio::spawn(revocations.clone().sweep_forever());
        tokio::spawn(witnesses.clone().send_checkpoints_forever());
        tokio::spawn(attendant.clone().watch_the_node_forever());
        tokio::spawn(attendant.attend_forever(decided));
        Ok(Arc::new(Self { store, clients, owner, proposals, revocations, witnesses, delivering }))
    }

    fn serve_owner(&self, door: Door, socket: OwnedFd) -> io::Result<ngari_channel::ServingTask> {
        ngari_approval_api::owner::serve(socket, Arc::new(OwnerApi::new(door, self.owner.clone())))
    }
}

impl Service for Approvals {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        let clients = &self.clients;
        match link {
            Link::Log => clients.log.attach(socket),
            Link::CheckpointCopies => clients.checkpoint_copies.attach(socket),
            Link::ApprovedActions => {
                clients.agent.attach(socket)?;
                self.revocations.agent_attached.notify_one();
                // Fetched now, so that the settings can be listed even if the agent fails later.
                let agent_settings = self.owner.agent_settings.clone();
                tokio::spawn(async move { agent_settings.definitions().await.map(drop) });
                Ok(())
            }
            Link::Installs => clients.installs.attach(socket),
            Link::Status => clients.node.attach(socket),
            Link::Release => clients.courier.attach(socket),
            Link::Recovery => clients.recovery.attach(socket),
            Link::LedgerActions => clients.participant.attach(socket),
            Link::OnDemand => clients.on_demand.attach(socket),
            Link::Proposals => {
                ngari_approval_api::proposals::serve(socket, self.proposals.clone()).map(drop)
            }
            Link::OwnerInConsole => self.serve_owner(Door::Console, socket).map(drop),
            Link::PinCheck => pin_check::serve(socket, self.owner.proofs.clone()).map(drop),
            Link::ApprovalListener => {
                let serve = move |socket| self.serve_owner(Door::CommandLine, socket);
                ngari_channel::listen(socket, serve).map(drop)
            }
            other => Err(other.unexpected()),
        }
    }

    fn condition(&self) -> Condition {
        self.store.condition()
    }

    fn warnings(&self) -> Vec<String> {
        let OwnerParts { panel, proofs, settings, .. } = &*self.owner;
        let mut warnings = self.witnesses.warnings();
        warnings.extend(proofs.lost_pin_warning());
        warnings.extend(panel.warnings());
        let has_panel = panel.has_button() && panel.has_display();
        if settings.is_button_only().unwrap_or(false) && !has_panel {
            warnings.push(
                "Nothing can be approved: approval.button_only is on, and the panel is not there."
                    .into(),
            );
        }
        warnings
    }

    fn parts(&self) -> Vec<String> {
        self.owner.panel.working_parts()
    }

    async fn drain(&self) {
        // The lock is never released, so no further delivery can begin.
        std::mem::forget(self.delivering.write().await);
        self.store.close();
    }
}
