//! This service's dealings with `update`, which runs only on the appliance.

use ngari_approval_api::errors::OwnerError;
use ngari_channel::Descriptor;
use ngari_error::Fault;
use ngari_update_api::installs::{self, Bundle, UpdateStatus};

use crate::errors::UpdateOfferError;
use crate::panel::PanelState;

/// Checks and discards bundles. It installs none.
#[derive(Clone)]
pub(crate) struct Updates {
    /// `None` on a node that is not the appliance.
    installer: Option<installs::Client>,
}

impl Updates {
    pub(crate) fn new(installer: Option<installs::Client>) -> Self {
        Self { installer }
    }

    pub(crate) async fn status(&self) -> Result<Option<UpdateStatus>, Fault> {
        let Some(installer) = &self.installer else { return Ok(None) };
        Ok(Some(installer.status().await?))
    }

    /// A new system that may yet be rolled back sends nothing.
    pub(crate) async fn refuse_on_trial(&self) -> Result<(), Fault> {
        match &self.installer {
            Some(installer) if installer.is_on_trial().await? => {
                Err(UpdateOfferError::OnTrial.into())
            }
            _ => Ok(()),
        }
    }

    /// Has a bundle checked and kept. With `if_newer`, the version that runs is refused.
    pub(crate) async fn stage(
        &self,
        file: Descriptor,
        if_newer: bool,
        panel: &PanelState,
    ) -> Result<Bundle, Fault> {
        let installer = self.installer.as_ref().ok_or(OwnerError::NotTheAppliance)?;
        let staged = installer.stage(file).await.map_err(Fault::from);
        // Whoever brought it on a stick has only the display to read.
        let bundle =
            staged.inspect_err(|fault| panel.announce(format!("Refused: {}", fault.message)))?;
        if if_newer && installer.status().await?.version == bundle.version {
            let version = bundle.version.clone();
            installer.discard(bundle).await?;
            return Err(UpdateOfferError::AlreadyRunning { version }.into());
        }
        Ok(bundle)
    }

    /// Deletes a staged bundle in the background.
    pub(crate) fn discard(&self, bundle: Bundle) {
        if let Some(installer) = self.installer.clone() {
            tokio::spawn(async move { installer.discard(bundle).await });
        }
    }
}
