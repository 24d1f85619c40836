//! Installs the bundle that was approved into the other slot, and restarts the box.

use std::fs::{self, File};
use std::io;

use ngari_approval_api::actions::Action;
use ngari_approvals::{Delivery, Frozen};
use ngari_audit::Hash;
use ngari_error::{Fault, OrFault};
use ngari_update_api::installs::UpdateState;

use crate::attempt::{Attempt, Stage};
use crate::errors::UpdateError;
use crate::{Updater, bundle, trial};

impl Updater {
    /// An error means that no slot was touched.
    pub(crate) async fn install_released(
        &self,
        approval: String,
        digest: Hash,
        action: Frozen,
    ) -> Result<Delivery, Fault> {
        let Action::InstallUpdate(bundle) = action.thaw(digest)? else {
            return Err(UpdateError::NotAnUpdate.into());
        };
        let staged = self.staged(bundle.sha256);
        let file = File::open(&staged);
        let hashing = tokio::task::spawn_blocking(|| bundle::copy_and_hash(file?, io::sink()));
        if hashing.await.cannot("read the bundle")?.ok() != Some(bundle.sha256) {
            return Err(UpdateError::BundleGone.into());
        }
        bundle::admit(&bundle, &self.rauc.board().await?, &self.floor()?)?;

        let mut attempt = Attempt {
            approval,
            version: bundle.version,
            from_slot: self.rauc.booted_slot().await?,
            boot: self.boot.clone(),
            epoch: self.epoch(),
            needed: trial::needs(&self.node.status().await?),
            stage: Stage::Writing,
        };
        self.record(&attempt).await?;

        let percent = |percent| self.report(Some((UpdateState::Installing, percent)));
        let mut outcome = self.rauc.install(&staged, percent).await;
        let _ = fs::remove_file(&staged);
        if outcome.is_ok() {
            attempt.stage = Stage::Written;
            outcome = self.record(&attempt).await;
        }
        if let Err(fault) = outcome {
            return Ok(match self.give_up(attempt, fault.clone()).await {
                Ok(()) => Delivery::Failed(fault),
                Err(undoing) => Delivery::Unknown(
                    UpdateError::NotUndone { cause: fault.message, undoing }.into(),
                ),
            });
        }
        let then = match self.power.reboot().await {
            Ok(()) => "The box restarts now".into(),
            Err(error) => format!("The box could not be restarted ({error}). Switch it off and on"),
        };
        Ok(Delivery::Done(format!(
            "Version {} is written to the other slot. {then}; `ngari update status` will say \
             whether the new system is kept.",
            attempt.version
        )))
    }

    pub(crate) async fn give_up(&self, attempt: Attempt, fault: Fault) -> Result<(), Fault> {
        self.rauc.mark_other_slot_bad().await?;
        self.record(&Attempt { stage: Stage::Failed(fault), ..attempt }).await
    }
}
