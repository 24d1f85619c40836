//! The owner's operations, each written once for the command line and the console.
//!
//! The two differ only in how the caller is known and proven, which [`door`] decides.

mod accounts;
mod door;
mod hosts;
mod together;

use std::sync::Arc;

use ngari_approval_api::actions::{Action, Enrolment, Permission};
use ngari_approval_api::connecting::{Connection, FoundAccount, SignInPrompt};
use ngari_approval_api::console_requests::{Login, LoginStatus, Proof};
use ngari_approval_api::owner::{
    self, Caller, Decision, MailEdit, NewPeer, PanelView, Reviewed, Setting,
};
use ngari_approval_api::pin::{ChangeProof, PinState};
use ngari_approvals::peers::{Listed, Peer};
use ngari_approvals::{Approval, checked_name};
use ngari_audit::Hash;
use ngari_channel::{Answer, Descriptor};
use ngari_courier_api::release::{self, Host};
use ngari_formats::passkey::Passkey;
use ngari_notary_api::recovery::{self, Restored};
use ngari_panel::{Parts, Screen};
use ngari_rendering::File;
use ngari_somewhere_api::orders::Order;
use ngari_somewhere_api::{Joining, LedgerAction};
use ngari_update_api::installs::UpdateStatus;

use crate::actions::approvable;
use crate::approver::Approver;
use crate::errors::{DoorError, ProofError, QueueError};
use crate::panel::PanelState;
use crate::peers::{PeerEditor, Peers};
use crate::permits::Permits;
use crate::presence::PresenceCodes;
use crate::proofs::{ProofSubject, Proofs};
use crate::queue::Queue;
use crate::settings::{AgentSettings, Settings, SettingsEditor};
use crate::somewhere::Somewhere;
use crate::ticket::Ticket;
use crate::updates::Updates;

pub(crate) use door::{Asker, Door, OwnerApi};

/// What the owner's operations act on.
pub(crate) struct OwnerParts {
    pub(crate) queue: Arc<Queue>,
    pub(crate) approver: Arc<Approver>,
    pub(crate) proofs: Arc<Proofs>,
    pub(crate) permits: Arc<Permits>,
    pub(crate) presence: PresenceCodes,
    pub(crate) panel: Arc<PanelState>,
    pub(crate) settings: Settings,
    pub(crate) agent_settings: AgentSettings,
    pub(crate) settings_editor: Arc<SettingsEditor>,
    pub(crate) peers: Peers,
    pub(crate) peer_editor: Arc<PeerEditor>,
    pub(crate) somewhere: Somewhere,
    pub(crate) updates: Updates,
    pub(crate) recovery: recovery::Client,
    pub(crate) courier: release::Client,
    /// Whether the node announces itself on the local network.
    pub(crate) is_announced: bool,
}

impl owner::Serve for OwnerApi {
    async fn pending(&self) -> Answer<Vec<Approval>> {
        self.for_both_doors().queue.list_pending().await
    }

    async fn recent(&self) -> Answer<Vec<Approval>> {
        self.for_both_doors().queue.list_recent()
    }

    async fn show(&self, id: String) -> Answer<Approval> {
        self.for_both_doors().queue.find(&id).await
    }

    async fn approve(
        &self,
        caller: Caller,
        id: String,
        digest: Option<Hash>,
        proof: Option<Proof>,
    ) -> Answer<Decision> {
        let parts = self.for_caller(&caller)?;
        let is_approvable =
            |ticket: &Ticket| ticket.is_pending() && digest.is_none_or(|it| it == ticket.digest);
        let decider = match parts.queue.ticket(&id).ok().filter(is_approvable) {
            Some(ticket) if !parts.settings.is_button_only()? => {
                parts.check_proof(caller, ProofSubject::One(&ticket), digest, proof).await?
            }
            // No proof could approve this, so no try of a PIN or a code is spent on it. The approver
            // refuses it, and logs why.
            _ => Asker::unproven(&caller).without_proof(),
        };
        parts.approver.approve_and_carry_out(&id, digest, decider).await
    }

    async fn approve_together(
        &self,
        caller: Caller,
        mails: Vec<Reviewed>,
        proof: Option<Proof>,
    ) -> Answer<Vec<Decision>> {
        self.for_caller(&caller)?.approve_together(caller, &mails, proof).await
    }

    async fn edit_mail(&self, caller: Caller, id: String, edit: MailEdit) -> Answer<Approval> {
        let (parts, asker) = (self.for_caller(&caller)?, Asker::unproven(&caller));
        parts.queue.edit_mail(&id, edit, parts.origin_of_text(asker)?, asker.without_proof()).await
    }

    async fn retry_mail(&self, caller: Caller, id: String) -> Answer<Approval> {
        let parts = self.for_caller(&caller)?;
        parts.queue.retry_mail(&id, parts.origin_of_text(Asker::unproven(&caller))?).await
    }

    async fn deny(&self, caller: Caller, id: String) -> Answer<Decision> {
        let parts = self.for_caller(&caller)?;
        parts.queue.decline(&id, Asker::unproven(&caller).without_proof()).await
    }

    async fn select(&self, caller: Caller, id: String) -> Answer<Approval> {
        let parts = self.for_caller(&caller)?;
        parts.admit_selection(caller).await?;
        parts.panel.check_ready_for_a_press(parts.settings.is_button_only()?)?;
        let approval = parts.queue.find(&id).await?;
        parts.panel.select(&approval)?;
        Ok(approval)
    }

    async fn settings(&self) -> Answer<Vec<Setting>> {
        let parts = self.for_both_doors();
        parts.settings.list(&parts.agent_settings).await
    }

    async fn change_settings(
        &self,
        caller: Caller,
        changes: Vec<(String, Option<String>)>,
    ) -> Answer<Option<Approval>> {
        let parts = self.for_caller(&caller)?;
        let asker = parts.admit_change(caller).await?;
        parts.settings_editor.request(asker, changes).await
    }

    async fn find_account(&self, caller: Caller, address: String) -> Answer<FoundAccount> {
        self.for_caller(&caller)?.find_account(caller, &address).await
    }

    async fn begin_sign_in(
        &self,
        caller: Caller,
        address: String,
        by_link: bool,
    ) -> Answer<SignInPrompt> {
        self.for_caller(&caller)?.begin_sign_in(caller, &address, by_link).await
    }

    async fn continue_sign_in(
        &self,
        caller: Caller,
        id: String,
        pasted: Option<String>,
    ) -> Answer<bool> {
        self.for_caller(&caller)?.continue_sign_in(caller, id, pasted).await
    }

    async fn connect_account(&self, caller: Caller, connection: Connection) -> Answer<Approval> {
        self.for_caller(&caller)?.connect_account(caller, connection).await
    }

    async fn peers(&self) -> Answer<Vec<Listed>> {
        self.for_both_doors().peers.list()
    }

    async fn add_peer(&self, caller: Caller, peer: Peer, token: Option<String>) -> Answer<NewPeer> {
        let parts = self.for_caller(&caller)?;
        let asker = parts.admit_change(caller).await?;
        let peer = parts.peers.check_new(peer, token.as_deref())?;
        if asker.needs_no_approval(&parts.settings)? {
            parts.peer_editor.add_now(peer.clone(), token).await?;
            return Ok(NewPeer { peer, approval: None });
        }
        let (action, volatile) =
            (Action::AddPeer(peer.clone()), asker.volatile(Vec::from_iter(token)));
        let approval = parts.queue.enqueue_with(asker.origin()?, action, volatile).await?;
        Ok(NewPeer { peer, approval: Some(approval) })
    }

    async fn remove_peer(&self, name: String) -> Answer<Peer> {
        self.for_both_doors().peer_editor.remove(&name).await
    }

    async fn offer_update(
        &self,
        caller: Caller,
        bundle: Descriptor,
        if_newer: bool,
    ) -> Answer<Approval> {
        let parts = self.for_caller(&caller)?;
        let bundle = parts.updates.stage(bundle, if_newer, &parts.panel).await?;
        parts.queue.enqueue(Asker::unproven(&caller).origin()?, Action::InstallUpdate(bundle)).await
    }

    async fn update_status(&self) -> Answer<Option<UpdateStatus>> {
        self.for_both_doors().updates.status().await
    }

    async fn join(&self, caller: Caller, joining: Joining) -> Answer<Approval> {
        let parts = self.for_caller(&caller)?;
        let action = parts.somewhere.joining(joining)?;
        parts.queue.enqueue(Asker::unproven(&caller).origin()?, action).await
    }

    async fn order(&self, caller: Caller, order: Order) -> Answer<Approval> {
        let parts = self.for_caller(&caller)?;
        let action = parts.somewhere.ledger_action(LedgerAction::Order(order.into()))?;
        parts.queue.enqueue(Asker::unproven(&caller).origin()?, action).await
    }

    async fn pin_state(&self) -> Answer<PinState> {
        self.for_both_doors().proofs.current_pin_state().await
    }

    async fn require_pin(&self, pin: Option<String>) -> Answer<()> {
        self.for_both_doors().proofs.check_command_pin(pin).await.map(drop)
    }

    async fn accepts_pin(&self, pin: Option<String>) -> Answer<bool> {
        self.for_both_doors().proofs.is_command_proven(pin).await
    }

    async fn set_pin(
        &self,
        caller: Caller,
        new_pin: String,
        proof: ChangeProof,
    ) -> Answer<Option<Approval>> {
        let parts = self.for_caller(&caller)?;
        let enrolment = parts.proofs.new_pin(&new_pin).await?;
        let asker = Asker::unproven(&caller);
        match (caller, proof) {
            (_, ChangeProof::Approval) => {
                return parts.presence.enqueue(asker, Action::Enrol(enrolment)).await.map(Some);
            }
            (Caller::Command { pin }, ChangeProof::Pin) => {
                parts.proofs.check_command_pin(pin).await?;
            }
            (Caller::Command { .. }, ChangeProof::RecoveryCode(typed)) => {
                parts.proofs.check_recovery_code("owner", typed).await?;
            }
            (Caller::Browser(_), _) => return Err(DoorError::WrongDoor.into()),
        }
        // A simulated button needs the PIN, so a lost PIN cannot wait for the button.
        if parts.settings.is_button_only()?
            && parts.proofs.current_pin_state().await? != PinState::Lost
        {
            return parts.queue.enqueue(asker.origin()?, Action::Enrol(enrolment)).await.map(Some);
        }
        parts.proofs.enrol(enrolment, false).await.map(|_| None)
    }

    async fn delegate(&self, peer: String, text: String) -> Answer<Approval> {
        let parts = self.only_for(Door::CommandLine)?;
        let action = Action::Delegate(parts.peers.delegation(&peer, &text)?);
        parts.queue.enqueue(Asker::Command.origin()?, action).await
    }

    async fn returned(&self, id: String) -> Answer<String> {
        let ticket = self.only_for(Door::CommandLine)?.queue.ticket(&id)?;
        Ok(ticket.returned().and_then(|it| it.task.clone()).ok_or(QueueError::NoResult)?)
    }

    async fn panel_parts(&self) -> Answer<Parts> {
        Ok(self.only_for(Door::CommandLine)?.panel.running.parts())
    }

    async fn simulate_panel(
        &self,
        simulator: String,
        down: bool,
        shown: Screen,
        pin: Option<String>,
    ) -> Answer<PanelView> {
        let parts = self.only_for(Door::CommandLine)?;
        parts.proofs.admit_simulator(&simulator, pin).await?;
        parts.panel.simulate(simulator, down, &shown)
    }

    async fn standing(&self, login: Login) -> Answer<LoginStatus> {
        let parts = self.only_for(Door::Console)?;
        let credentials = parts.proofs.credentials()?;
        Ok(LoginStatus {
            identity: login.identity(),
            is_confirmed: parts.permits.is_confirmed(login)?,
            waiting: parts.queue.waiting()?,
            pin: parts.proofs.current_pin_state().await?,
            wrong_pins: credentials.guesses.wrong,
            passkeys: credentials.passkeys.into_iter().map(|(enrolled, _)| enrolled).collect(),
            button_only: parts.settings.is_button_only()?,
            has_button: parts.panel.has_button(),
            has_display: parts.panel.has_display(),
        })
    }

    async fn attachment(&self, id: String, index: usize) -> Answer<File> {
        let queue = &self.only_for(Door::Console)?.queue;
        let file = match queue.action(&mut queue.ticket(&id)?).await? {
            Some((_, action)) => approvable(&action).attachments().get(index).cloned(),
            None => None,
        };
        Ok(file.ok_or(QueueError::NoAttachment)?)
    }

    async fn hosts(&self) -> Answer<Vec<Host>> {
        self.only_for(Door::Console)?.hosts().await
    }

    async fn show_fingerprint(&self) -> Answer<()> {
        let parts = self.only_for(Door::Console)?;
        let fingerprint = parts.recovery.fingerprint().await?.to_string().to_uppercase();
        let groups =
            Vec::from_iter((0..32).step_by(4).map(|at| &fingerprint[at..at + 4])).join(" ");
        tracing::warn!("The certificate's fingerprint starts with {groups}");
        parts.panel.announce(format!("The certificate: {groups}"));
        Ok(())
    }

    async fn add_passkey(&self, login: Login, name: String, passkey: Passkey) -> Answer<Approval> {
        let parts = self.only_for(Door::Console)?;
        if !passkey.is_well_formed() {
            return Err(ProofError::NotAPasskey.into());
        }
        let enrolment = Enrolment::Passkey { name: checked_name(&name)?, passkey };
        parts.presence.enqueue(Asker::Browser(login), Action::Enrol(enrolment)).await
    }

    async fn remove_passkey(&self, login: Login, id: String) -> Answer<Approval> {
        let parts = self.only_for(Door::Console)?;
        let mut passkeys = parts.proofs.credentials()?.passkeys.into_iter();
        let found = passkeys.find(|(enrolled, _)| enrolled.passkey.id == id);
        let (enrolled, _) = found.ok_or(ProofError::NoSuchPasskey)?;
        let enrolment = Enrolment::RemovePasskey { name: enrolled.name, id };
        parts.presence.enqueue(Asker::Browser(login), Action::Enrol(enrolment)).await
    }

    async fn ask_for_permit(&self, login: Login, permission: Permission) -> Answer<Approval> {
        let parts = self.only_for(Door::Console)?;
        if permission == Permission::ResetPassword {
            return Err(ProofError::RecoveryCodeNeeded.into());
        }
        parts.presence.enqueue(Asker::Browser(login), Action::Permit(permission)).await
    }

    async fn ask_for_reset(&self, login: Login, recovery_code: String) -> Answer<Approval> {
        let parts = self.only_for(Door::Console)?;
        parts.proofs.check_recovery_code("stranger", recovery_code).await?;
        let action = Action::Permit(Permission::ResetPassword);
        parts.presence.enqueue(Asker::Browser(login), action).await
    }

    async fn spend(&self, login: Login, permission: Permission) -> Answer<()> {
        self.only_for(Door::Console)?.permits.spend(login, permission)
    }

    async fn claim(&self, login: Login, pin: String) -> Answer<()> {
        let parts = self.only_for(Door::Console)?;
        crate::pin::check_strength(&pin)?;
        parts.permits.spend(login, Permission::Claim)?;
        parts.proofs.enrol(parts.proofs.new_pin(&pin).await?, true).await.map(drop)
    }

    async fn new_recovery_code(&self, login: Login) -> Answer<String> {
        let parts = self.only_for(Door::Console)?;
        parts.permits.spend(login, Permission::MakeRecoveryCode)?;
        Ok(parts.recovery.new_recovery_code().await?)
    }

    async fn back_up(&self, login: Login) -> Answer<Descriptor> {
        let parts = self.only_for(Door::Console)?;
        parts.permits.spend(login, Permission::DownloadBackup)?;
        Ok(parts.recovery.back_up().await?)
    }

    async fn restore(
        &self,
        login: Login,
        backup: Descriptor,
        recovery_code: String,
    ) -> Answer<Restored> {
        let parts = self.only_for(Door::Console)?;
        parts.permits.spend(login, Permission::RestoreBackup)?;
        Ok(parts.recovery.restore(backup, recovery_code).await?)
    }

    async fn confirm_recovery_code(&self, code: String) -> Answer<()> {
        Ok(self.only_for(Door::Console)?.recovery.confirm_recovery_code(code).await?)
    }

    async fn transfer_confirmation(&self, from: Login, to: Login) -> Answer<()> {
        let permits = &self.only_for(Door::Console)?.permits;
        if permits.is_confirmed(from)? { permits.confirm_login(to) } else { Ok(()) }
    }
}
