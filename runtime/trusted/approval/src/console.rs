//! The channel on which the console asks and decides. `intake` says whose login it is, and this
//! service checks every proof itself.

use ngari_approval_api::actions::Permission;
use ngari_approval_api::console_requests::{self, ConsoleRequest, Login, LoginStatus, Proof};
use ngari_approval_api::errors::{OwnerError, PinError};
use ngari_approval_api::owner::{Decision, Setting};
use ngari_approval_api::pin::PinState;
use ngari_approvals::Approval;
use ngari_approvals::peers::{Listed, Peer};
use ngari_audit::Hash;
use ngari_channel::{Answer, Descriptor};
use ngari_courier_api::release::Host;
use ngari_custody_api::recovery::Restored;
use ngari_rendering::File;
use ngari_update_api::installs::UpdateStatus;

use crate::Approvals;
use crate::actions::approvable;
use crate::errors::{PanelError, QueueError};
use crate::ticket::Decider;

impl console_requests::Serve for Approvals {
    async fn standing(&self, login: Login) -> Answer<LoginStatus> {
        let approvers = self.proofs.approvers()?;
        Ok(LoginStatus {
            identity: login.identity(),
            is_confirmed: self.permits.is_confirmed(login)?,
            waiting: self.waiting()?,
            pin: self.proofs.current_pin_state().await?,
            wrong_pins: approvers.guesses.wrong,
            passkeys: approvers.passkeys.into_iter().map(|(enrolled, _)| enrolled).collect(),
            button_only: self.settings.is_button_only()?,
            has_button: self.panel.has_button(),
            has_display: self.panel.has_display(),
        })
    }

    async fn approvals(&self) -> Answer<Vec<Approval>> {
        Ok([self.list_pending().await?, self.list_recent()?].concat())
    }

    async fn show(&self, id: String) -> Answer<Approval> {
        self.find(&id).await
    }

    async fn attachment(&self, id: String, index: usize) -> Answer<File> {
        let file = match self.action(&mut self.ticket(&id)?).await? {
            Some((_, action)) => approvable(&action).attachments().get(index).cloned(),
            None => None,
        };
        file.ok_or_else(|| QueueError::NoAttachment.into())
    }

    async fn approve(
        &self,
        login: Login,
        id: String,
        digest: Hash,
        proof: Proof,
    ) -> Answer<Decision> {
        let ticket = self.ticket(&id)?;
        // No proof could approve this, so let `approve_and_carry_out` refuse it and log why,
        // without counting a PIN or code attempt.
        if !ticket.is_pending() || ticket.digest != digest || self.settings.is_button_only()? {
            return self.approve_and_carry_out(&id, Some(digest), Decider::Browser(login)).await;
        }
        if matches!(proof, Proof::Pin(_))
            && self.proofs.current_pin_state().await? == PinState::Lost
        {
            return Err(PinError::Lost.into());
        }
        let way = self.proofs.check_proof_of(&login.identity(), &ticket, proof).await?;
        self.permits.confirm_login(login)?;
        self.approve_and_carry_out(&id, Some(digest), Decider::Owner(way)).await
    }

    async fn deny(&self, login: Login, id: String) -> Answer<Decision> {
        self.decline(&id, Decider::Browser(login)).await
    }

    async fn select(&self, login: Login, id: String) -> Answer<Approval> {
        if !self.permits.is_confirmed(login)? {
            return Err(OwnerError::Unconfirmed.into());
        }
        // With no display, a login could point the button at another action than the owner means.
        match self.panel.has_display() {
            true => self.select(&id).await,
            false => Err(PanelError::NoDisplay.into()),
        }
    }

    async fn request(&self, login: Login, request: ConsoleRequest) -> Answer<Approval> {
        self.queue_console_request(login, request).await
    }

    async fn offer_update(&self, login: Login, bundle: Descriptor) -> Answer<Approval> {
        self.propose_update(login.origin()?, bundle, false).await
    }

    async fn spend(&self, login: Login, permission: Permission) -> Answer<()> {
        self.permits.spend(login, permission)
    }

    async fn claim(&self, login: Login, pin: String) -> Answer<()> {
        crate::pin::checked(&pin)?;
        self.permits.spend(login, Permission::Claim)?;
        self.proofs.enrol(self.proofs.new_pin(&pin).await?, true).await.map(drop)
    }

    async fn new_recovery_code(&self, login: Login) -> Answer<String> {
        self.permits.spend(login, Permission::MakeRecoveryCode)?;
        Ok(self.recovery.new_recovery_code().await?)
    }

    async fn confirm_recovery_code(&self, code: String) -> Answer<()> {
        Ok(self.recovery.confirm_recovery_code(code).await?)
    }

    async fn require_pin(&self, pin: Option<String>) -> Answer<()> {
        self.proofs.check_command_pin(pin).await.map(drop)
    }

    async fn accepts_pin(&self, pin: Option<String>) -> Answer<bool> {
        self.proofs.is_command_proven(pin).await
    }

    async fn back_up(&self, login: Login) -> Answer<Descriptor> {
        self.permits.spend(login, Permission::DownloadBackup)?;
        Ok(self.recovery.back_up().await?)
    }

    async fn restore(
        &self,
        login: Login,
        backup: Descriptor,
        recovery_code: String,
    ) -> Answer<Restored> {
        self.permits.spend(login, Permission::RestoreBackup)?;
        Ok(self.recovery.restore(backup, recovery_code).await?)
    }

    async fn transfer_confirmation(&self, from: Login, to: Login) -> Answer<()> {
        if self.permits.is_confirmed(from)? { self.permits.confirm_login(to) } else { Ok(()) }
    }

    async fn settings(&self) -> Answer<Vec<Setting>> {
        self.settings.list_settings()
    }

    async fn peers(&self) -> Answer<Vec<Listed>> {
        self.list_peers()
    }

    async fn remove_peer(&self, name: String) -> Answer<Peer> {
        self.drop_peer(&name).await
    }

    async fn update_status(&self) -> Answer<Option<UpdateStatus>> {
        let Ok(installer) = self.installer() else { return Ok(None) };
        Ok(Some(installer.status().await?))
    }

    async fn hosts(&self) -> Answer<Vec<Host>> {
        let sending = self
            .settings
            .mail_server()?
            .map(|it| Host::new(it, "Sending the mail that you approve"));
        let peers = self.list_peers()?.into_iter().filter(|it| it.peer.has_token && !it.void);
        let peers = peers.map(|Listed { peer, .. }| {
            let purpose = format!("The tasks that you approve for {}", peer.name);
            match &peer.url {
                Some(url) => Host::of_url(url, purpose),
                None => Host::new(format!("{}, on the local network", peer.node_id), purpose),
            }
        });
        let announcing = self.setup.announced.is_any().then(|| {
            Host::new("224.0.0.251 and ff02::fb", "Announcing its name on the local network")
        });
        let own = sending.into_iter().chain(self.courier.hosts().await?);
        Ok(own.chain(peers).chain(self.somewhere.gateway_host()?).chain(announcing).collect())
    }

    async fn show_fingerprint(&self) -> Answer<()> {
        let fingerprint = self.recovery.fingerprint().await?.to_string().to_uppercase();
        let groups =
            Vec::from_iter((0..32).step_by(4).map(|at| &fingerprint[at..at + 4])).join(" ");
        tracing::warn!("The certificate's fingerprint starts with {groups}");
        self.panel.announce(format!("The certificate: {groups}"));
        Ok(())
    }
}
