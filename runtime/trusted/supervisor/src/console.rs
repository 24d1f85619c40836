//! What the console may have of custody: `intake` reads the log, and `approval` passes on the rest.

use std::fs::File;
use std::sync::Arc;

use ngari_audit::{Filter, Hash, Page, Receipt, Verdict};
use ngari_channel::{Answer, Descriptor};
use ngari_custody::Custody;
use ngari_custody_api::log_reading::{self, Gauges};
use ngari_custody_api::owner_commands::{Serve as Owners, Tls};
use ngari_custody_api::recovery::{self, Restored};
use ngari_error::{Fault, OrFault};

use crate::log::aside;
use crate::owner::CustodyServer;
use crate::{Supervisor, gauges};

impl CustodyServer {
    fn node(&self) -> Answer<&Arc<Supervisor>> {
        self.running().ok_or_else(|| Fault::new("no node runs", "Start it."))
    }

    /// Twice the same file, which has no name and goes when both are closed.
    fn scratch(&self) -> Answer<(Descriptor, Descriptor)> {
        let both = |file: File| Ok((Descriptor(file.try_clone()?.into()), Descriptor(file.into())));
        tempfile::tempfile_in(self.node()?.setup.state.run()).and_then(both).cannot("make the file")
    }
}

impl log_reading::Serve for CustodyServer {
    async fn page(&self, filter: Filter, count: u64) -> Answer<Page> {
        Owners::page(self, filter, None, count.min(log_reading::PAGE)).await
    }

    async fn verify(&self) -> Answer<Verdict> {
        // So that the newest records are signed too, if they can be.
        let _ = Owners::checkpoint(self).await;
        Owners::verify(self, None).await
    }

    async fn export(&self) -> Answer<Descriptor> {
        let (out, file) = self.scratch()?;
        Owners::export(self, out).await.map(|_| file)
    }

    async fn receipt(&self, id: String) -> Answer<Receipt> {
        Owners::receipt(self, id, None, Vec::new()).await
    }

    async fn tls(&self) -> Answer<Tls> {
        Owners::tls(self).await
    }

    async fn gauges(&self) -> Answer<Gauges> {
        let state = self.node()?.setup.state.clone();
        aside(&self.custody, move |_| Ok(gauges::read(&state.0))).await
    }
}

impl recovery::Serve for CustodyServer {
    async fn check_recovery_code(&self, code: String) -> Answer<()> {
        aside(&self.custody, move |custody| custody.check_recovery_code(&code)).await
    }

    async fn new_recovery_code(&self) -> Answer<String> {
        self.show_new_recovery_code(true).await
    }

    async fn confirm_recovery_code(&self, code: String) -> Answer<()> {
        Owners::confirm_recovery_code(self, code).await
    }

    async fn has_had_pin(&self) -> Answer<bool> {
        aside(&self.custody, Custody::has_had_pin).await
    }

    async fn back_up(&self) -> Answer<Descriptor> {
        let (out, file) = self.scratch()?;
        self.write_backup(out).await.map(|_| file)
    }

    async fn restore(&self, backup: Descriptor, recovery_code: String) -> Answer<Restored> {
        self.node()?.unpack(backup.0.into(), &recovery_code).await
    }

    async fn fingerprint(&self) -> Answer<Hash> {
        Ok(Owners::tls(self).await?.fingerprint)
    }
}
