//! Hands an approved action to whoever carries it out.

use ngari_approval_api::actions::{Action, Permission, SettingChange};
use ngari_approval_api::errors::OwnerError;
use ngari_approvals::peers::Peer;
use ngari_approvals::{Approval, Delivery, Frozen, Origin};
use ngari_audit::Hash;
use ngari_channel::{CallError, Descriptor};
use ngari_error::Fault;
use ngari_update_api::installs;

use crate::Approvals;
use crate::errors::{OutcomeError, SettingError, UpdateOfferError};
use crate::permits::PERMIT_MINUTES;
use crate::ticket::interrupted;
use crate::volatile::Volatile;

impl Approvals {
    pub(crate) fn installer(&self) -> Result<&installs::Client, Fault> {
        self.setup
            .appliance
            .then_some(&self.installs)
            .ok_or_else(|| OwnerError::NotTheAppliance.into())
    }

    /// A new system that may yet be rolled back sends nothing.
    pub(crate) async fn refuse_on_trial(&self) -> Result<(), Fault> {
        match self.setup.appliance && self.installs.is_on_trial().await? {
            true => Err(UpdateOfferError::OnTrial.into()),
            false => Ok(()),
        }
    }

    pub(crate) async fn propose_update(
        &self,
        origin: Origin,
        file: Descriptor,
        if_newer: bool,
    ) -> Result<Approval, Fault> {
        let installer = self.installer()?;
        let staged = installer.stage(file).await.map_err(Fault::from);
        // Whoever brought it on a stick has only the display to read.
        let bundle = staged
            .inspect_err(|fault| self.panel.announce(format!("Refused: {}", fault.message)))?;
        if if_newer && installer.status().await?.version == bundle.version {
            let version = bundle.version.clone();
            installer.discard(bundle).await?;
            return Err(UpdateOfferError::AlreadyRunning { version }.into());
        }
        self.enqueue(origin, Action::InstallUpdate(bundle)).await
    }

    /// A password or a token waits in memory, since the queue is on the disk.
    pub(crate) async fn propose_with_secret(
        &self,
        action: Action,
        secret: Option<String>,
    ) -> Result<Approval, Fault> {
        let volatile = Volatile { secrets: Vec::from_iter(secret), ..Volatile::default() };
        self.enqueue_with(by_the_owner()?, action, volatile).await
    }

    pub(crate) async fn carry_out(&self, id: &str, digest: Hash, frozen: Frozen) -> Delivery {
        let (volatile, id) = (self.volatile.take(id), id.to_owned());
        let here =
            |done: Result<String, Fault>| done.map(Delivery::Done).map_err(CallError::Refused);
        let outcome = match frozen.thaw(digest) {
            Ok(Action::SendEmail(_) | Action::Delegate(_)) => {
                self.courier.release(id, digest, frozen).await
            }
            Ok(Action::Somewhere(ledger_action)) => {
                self.somewhere.release_ledger_action(ledger_action, (id, digest, frozen)).await
            }
            Ok(Action::InstallUpdate(_)) => self.installs.install(id, digest, frozen).await,
            Ok(Action::InAgent(_)) => self.agent.carry_out(id, digest, frozen).await,
            Ok(Action::ChangeSetting(change)) => {
                here(self.store_approved(vec![change], volatile).await)
            }
            Ok(Action::ChangeSettings(changes)) => {
                here(self.store_approved(changes, volatile).await)
            }
            Ok(Action::AddPeer(peer)) => here(self.add_approved(peer, volatile).await),
            // The agent holds the grant, and asks how this has ended.
            Ok(Action::AddGrant(grant)) => here(Ok(format!(
                "The grant {} is approved. It holds unless it has been ended.",
                grant.name
            ))),
            Ok(Action::Enrol(enrolment)) => here(self.proofs.enrol(enrolment, false).await),
            Ok(Action::Permit(permission)) => here(self.permit(permission, volatile)),
            Err(fault) => Err(CallError::Refused(fault)),
        };
        match outcome {
            Ok(delivery) => delivery,
            Err(CallError::Lost(_)) => interrupted(),
            Err(never_taken) => Delivery::Failed(never_taken.into()),
        }
    }

    /// One that fails ends the rest, and the error names those that were made before it.
    async fn store_approved(
        &self,
        changes: Vec<SettingChange>,
        volatile: Volatile,
    ) -> Result<String, Fault> {
        if changes.iter().filter(|change| change.has_secret).count() != volatile.secrets.len() {
            return Err(OutcomeError::SecretForgotten.into());
        }
        let (mut secrets, mut made) = (volatile.secrets.into_iter(), Vec::new());
        let sentence = |made: &[String]| match made {
            [] => String::new(),
            [only] => format!("{only} is changed."),
            _ => format!("These are changed: {}.", made.join(", ")),
        };
        for SettingChange { key, value, has_secret } in changes {
            let text = if has_secret { secrets.next() } else { value };
            self.store_setting(&key, text.as_deref()).await.map_err(|cause| {
                match made.is_empty() {
                    true => cause,
                    false => SettingError::PartlyChanged { cause, changed: sentence(&made) }.into(),
                }
            })?;
            made.push(key);
        }
        Ok(sentence(&made))
    }

    async fn add_approved(&self, peer: Peer, mut volatile: Volatile) -> Result<String, Fault> {
        let token = peer
            .has_token
            .then(|| volatile.secrets.pop().ok_or(OutcomeError::SecretForgotten))
            .transpose()?;
        let done = format!("The peer {peer} is added.");
        self.store_peer(peer, token).await.map(|()| done)
    }

    fn permit(&self, permission: Permission, volatile: Volatile) -> Result<String, Fault> {
        let login = volatile.login.ok_or(OutcomeError::LoginForgotten)?;
        if matches!(
            permission,
            Permission::ConfirmLogin | Permission::Claim | Permission::ResetPassword
        ) {
            self.permits.confirm_login(login)?;
        }
        if permission == Permission::ConfirmLogin {
            return Ok("That browser counts as yours until it logs out.".into());
        }
        self.permits.give(login, permission);
        Ok(format!("The browser that asked may do it once, within {PERMIT_MINUTES} minutes."))
    }

    /// Discards the in-memory secrets and any staged update bundle of an action that will not be
    /// carried out.
    pub(crate) fn clear_away(&self, id: &str, action: Option<Action>) {
        self.volatile.take(id);
        if let Some(Action::InstallUpdate(bundle)) = action {
            let installs = self.installs.clone();
            tokio::spawn(async move { installs.discard(bundle).await });
        }
    }
}

pub(crate) fn by_the_owner() -> Result<Origin, Fault> {
    Ok(Origin {
        turn: ngari_random::new_id()?,
        requested_by: "owner".into(),
        tainted: false,
        grant_id: None,
    })
}
