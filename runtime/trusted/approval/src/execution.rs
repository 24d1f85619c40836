//! Hands an approved action to whoever carries it out.

use std::sync::Arc;

use ngari_approval_api::actions::{AccountChanges, Action, Permission, SettingChange};
use ngari_approvals::peers::Peer;
use ngari_approvals::{Delivery, Frozen};
use ngari_audit::Hash;
use ngari_channel::CallError;
use ngari_courier_api::release;
use ngari_error::Fault;
use ngari_update_api::installs;

use crate::claims::Claims;
use crate::errors::OutcomeError;
use crate::peers::PeerEditor;
use crate::permits::{PERMIT_MINUTES, Permits};
use crate::proofs::Proofs;
use crate::settings::SettingsEditor;
use crate::somewhere::LedgerRelease;
use crate::ticket::interrupted;
use crate::volatile::{Volatile, VolatileTable};

/// Only the [`Approver`](crate::approver::Approver) has it.
pub(crate) struct Executor {
    pub(crate) claims: Claims,
    pub(crate) courier: release::Client,
    pub(crate) agent: ngari_agent_callbacks::Client,
    pub(crate) installs: installs::Client,
    pub(crate) ledger: LedgerRelease,
    pub(crate) settings_editor: Arc<SettingsEditor>,
    pub(crate) peer_editor: Arc<PeerEditor>,
    pub(crate) proofs: Arc<Proofs>,
    pub(crate) permits: Arc<Permits>,
    pub(crate) volatile: Arc<VolatileTable>,
}

impl Executor {
    pub(crate) async fn carry_out(&self, id: &str, digest: Hash, frozen: Frozen) -> Delivery {
        let (volatile, id) = (self.volatile.take(id), id.to_owned());
        let here =
            |done: Result<String, Fault>| done.map(Delivery::Done).map_err(CallError::Refused);
        let outcome = match frozen.thaw(digest) {
            Ok(Action::SendEmail(mail)) => match self.claims.honour(&id, mail).await {
                Ok(()) => self.courier.release(id, digest, frozen).await,
                Err(fault) => Err(CallError::Refused(fault)),
            },
            Ok(Action::Delegate(_) | Action::WriteCalendar(_)) => {
                self.courier.release(id, digest, frozen).await
            }
            Ok(Action::Somewhere(ledger_action)) => {
                self.ledger.release(ledger_action, (id, digest, frozen)).await
            }
            Ok(Action::InstallUpdate(_)) => self.installs.install(id, digest, frozen).await,
            Ok(Action::InAgent(_)) => self.agent.carry_out(id, digest, frozen).await,
            Ok(Action::ChangeSetting(change)) => {
                here(self.store_approved(vec![change], volatile).await)
            }
            Ok(
                Action::ChangeSettings(changes)
                | Action::ConnectAccount(AccountChanges { changes, .. }),
            ) => here(self.store_approved(changes, volatile).await),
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

    /// Puts each secret back into the change that it was taken out of.
    async fn store_approved(
        &self,
        changes: Vec<SettingChange>,
        volatile: Volatile,
    ) -> Result<String, Fault> {
        if changes.iter().filter(|change| change.has_secret).count() != volatile.secrets.len() {
            return Err(OutcomeError::SecretForgotten.into());
        }
        let mut secrets = volatile.secrets.into_iter();
        let with_secret = |SettingChange { key, value, has_secret }| {
            (key, if has_secret { secrets.next() } else { value })
        };
        self.settings_editor.change_approved(changes.into_iter().map(with_secret).collect()).await
    }

    async fn add_approved(&self, peer: Peer, mut volatile: Volatile) -> Result<String, Fault> {
        let token = peer
            .has_token
            .then(|| volatile.secrets.pop().ok_or(OutcomeError::SecretForgotten))
            .transpose()?;
        let done = format!("The peer {peer} is added.");
        self.peer_editor.add_now(peer, token).await.map(|()| done)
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
}
