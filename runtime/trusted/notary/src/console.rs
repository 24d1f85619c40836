//! What the console may have of the notary: `intake` reads the log, and `approval` passes on the rest.

use std::fs::File;

use ngari_audit::{Filter, Hash, Page, Receipt, Verdict};
use ngari_channel::{Answer, Descriptor};
use ngari_custody::Custody;
use ngari_error::OrFault;
use ngari_notary_api::log_reading;
use ngari_notary_api::owner_commands::{Serve as OwnerCommands, Tls};
use ngari_notary_api::recovery::{self, Restored};

use crate::Notary;

impl Notary {
    /// Two descriptors of one file, which has no name and goes when both are closed.
    fn scratch_file(&self) -> Answer<(Descriptor, Descriptor)> {
        let both = |file: File| Ok((Descriptor(file.try_clone()?.into()), Descriptor(file.into())));
        tempfile::tempfile_in(self.state.custody()).and_then(both).cannot("make the file")
    }
}

impl log_reading::Serve for Notary {
    async fn page(&self, filter: Filter, count: u64) -> Answer<Page> {
        OwnerCommands::page(self, filter, None, count.min(log_reading::PAGE)).await
    }

    async fn verify(&self) -> Answer<Verdict> {
        // So that the newest records are signed too, if they can be.
        let _ = OwnerCommands::checkpoint(self).await;
        OwnerCommands::verify(self, None).await
    }

    async fn export(&self) -> Answer<Descriptor> {
        let (out, file) = self.scratch_file()?;
        OwnerCommands::export(self, out).await.map(|_| file)
    }

    async fn receipt(&self, id: String) -> Answer<Receipt> {
        OwnerCommands::receipt(self, id, None, Vec::new()).await
    }

    async fn tls(&self) -> Answer<Tls> {
        OwnerCommands::tls(self).await
    }
}

impl recovery::Serve for Notary {
    async fn check_recovery_code(&self, code: String) -> Answer<()> {
        self.with_custody(move |custody| custody.check_recovery_code(&code)).await
    }

    async fn new_recovery_code(&self) -> Answer<String> {
        self.show_new_recovery_code(true).await
    }

    async fn confirm_recovery_code(&self, code: String) -> Answer<()> {
        OwnerCommands::confirm_recovery_code(self, code).await
    }

    async fn has_had_pin(&self) -> Answer<bool> {
        self.with_custody(Custody::has_had_pin).await
    }

    async fn back_up(&self) -> Answer<Descriptor> {
        let (out, file) = self.scratch_file()?;
        self.write_backup(out).await.map(|_| file)
    }

    async fn restore(&self, backup: Descriptor, recovery_code: String) -> Answer<Restored> {
        self.restore_upload(backup.0.into(), &recovery_code).await
    }

    async fn fingerprint(&self) -> Answer<Hash> {
        Ok(OwnerCommands::tls(self).await?.fingerprint)
    }
}
