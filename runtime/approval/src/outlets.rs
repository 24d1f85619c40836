//! Hands an approved action to whoever carries it out.

use std::sync::PoisonError;

use ngari_audit::Hash;
use ngari_channel::{CallError, Descriptor, Fault};
use ngari_messages::peers::Peer;
use ngari_messages::proposals::Origin;
use ngari_messages::release::Delivery;
use ngari_messages::{Action, Approval, Frozen, SettingChange, installs};

use crate::Approvals;
use crate::queue::interrupted;

impl Approvals {
    pub(crate) fn installer(&self) -> Result<&installs::Client, Fault> {
        self.setup.appliance.then_some(&self.installs).ok_or_else(|| {
            Fault::new("only the appliance takes update bundles", "Install a newer ngari instead.")
        })
    }

    /// A new system that may yet be rolled back sends nothing.
    pub(crate) async fn refuse_on_trial(&self) -> Result<(), Fault> {
        match self.setup.appliance && self.installs.is_on_trial().await? {
            true => Err(Fault::new(
                "the new system is still on trial",
                "Wait until `ngari update status` says that it is over, then approve again.",
            )),
            false => Ok(()),
        }
    }

    pub(crate) async fn propose_update(
        &self,
        file: Descriptor,
        if_newer: bool,
    ) -> Result<Approval, Fault> {
        let installer = self.installer()?;
        let staged = installer.stage(file).await.map_err(Fault::from);
        // Whoever brought it on a stick has only the display to read.
        let bundle = staged
            .inspect_err(|fault| self.front.announce(format!("Refused: {}", fault.message)))?;
        if if_newer && installer.status().await?.version == bundle.version {
            let message = format!("version {} is running already", bundle.version);
            installer.discard(bundle).await?;
            return Err(Fault::new(message, "Nothing needs doing."));
        }
        self.enqueue(by_the_owner()?, Action::InstallUpdate(bundle)).await
    }

    pub(crate) async fn propose_setting(
        &self,
        change: SettingChange,
        typed: Option<&str>,
    ) -> Result<Approval, Fault> {
        let secret = typed.filter(|_| change.has_secret).map(String::from);
        self.propose_with_secret(Action::ChangeSetting(change), secret).await
    }

    /// A password or a token waits in memory, since the queue is on the disk.
    pub(crate) async fn propose_with_secret(
        &self,
        action: Action,
        secret: Option<String>,
    ) -> Result<Approval, Fault> {
        let approval = self.enqueue(by_the_owner()?, action).await?;
        let mut secrets = self.waiting_secrets.lock().unwrap_or_else(PoisonError::into_inner);
        secrets.extend(secret.map(|secret| (approval.id.clone(), secret)));
        Ok(approval)
    }

    pub(crate) fn take_secret(&self, approval: &str) -> Option<String> {
        self.waiting_secrets.lock().unwrap_or_else(PoisonError::into_inner).remove(approval)
    }

    pub(crate) async fn carry_out(&self, id: &str, digest: Hash, frozen: Frozen) -> Delivery {
        let outcome = match frozen.thaw(digest) {
            Ok(Action::SendEmail(_) | Action::Delegate(_)) => {
                self.courier.release(id.into(), digest, frozen).await
            }
            Ok(Action::InstallUpdate(_)) => self.installs.install(id.into(), digest, frozen).await,
            Ok(Action::SaveMemory(_)) => self.memories.remember(id.into(), digest, frozen).await,
            Ok(Action::ChangeSetting(change)) => {
                self.store_approved(id, change).await.map_err(CallError::Refused)
            }
            Ok(Action::AddPeer(peer)) => {
                self.add_approved(id, peer).await.map_err(CallError::Refused)
            }
            // The agent holds the grant, and asks how this has ended.
            Ok(Action::AddGrant(grant)) => {
                Ok(Delivery::Done(format!("The grant {} holds.", grant.name)))
            }
            Err(fault) => Err(CallError::Refused(fault)),
        };
        match outcome {
            Ok(delivery) => delivery,
            Err(CallError::Lost(_)) => interrupted(),
            Err(never_taken) => Delivery::Failed(never_taken.into()),
        }
    }

    async fn store_approved(&self, id: &str, change: SettingChange) -> Result<Delivery, Fault> {
        let text = match change.has_secret {
            true => Some(self.take_secret(id).ok_or_else(forgotten)?),
            false => change.value,
        };
        self.store_setting(&change.key, text.as_deref()).await?;
        Ok(Delivery::Done(format!("{} is changed.", change.key)))
    }

    async fn add_approved(&self, id: &str, peer: Peer) -> Result<Delivery, Fault> {
        let token =
            peer.has_token.then(|| self.take_secret(id).ok_or_else(forgotten)).transpose()?;
        let done = Delivery::Done(format!("The peer {peer} is added."));
        self.store_peer(peer, token).await.map(|()| done)
    }

    /// Of an action that will not be carried out.
    pub(crate) fn clear_away(&self, id: &str, action: Option<Action>) {
        self.take_secret(id);
        if let Some(Action::InstallUpdate(bundle)) = action {
            let installs = self.installs.clone();
            tokio::spawn(async move { installs.discard(bundle).await });
        }
    }
}

pub(crate) fn by_the_owner() -> Result<Origin, Fault> {
    Ok(Origin { turn: ngari_messages::new_id()?, requested_by: "owner".into(), tainted: false })
}

fn forgotten() -> Fault {
    Fault::new("the node has restarted, and forgot the password or token", "Give it again.")
}
