//! Answers the supervisor: opens the log as the node starts, and reports on it.

use std::fs::File;
use std::io::BufReader;
use std::sync::Arc;

use ngari_audit::{Entry, Log, SUPERVISOR};
use ngari_channel::{Answer, Descriptor};
use ngari_custody::{Custody, FoundStore, TpmAccess};
use ngari_notary_control::{CheckpointFile, Report, Started, TpmChoice};
use ngari_service::setbacks::SERVICES_WITH_A_STORE;
use ngari_service::{ServiceName, run_blocking};
use ngari_store::{Inspection, SERVICE_FORMAT};
use ngari_supervisor_api::jobs::JobEnd;
use ngari_supervisor_api::privileged;
use tokio::runtime::Handle;

use crate::Notary;
use crate::open_log::OpenLog;

impl Notary {
    fn tpm_access(&self) -> TpmAccess {
        TpmAccess::Through(self.tpm.clone(), Handle::current())
    }

    async fn open(
        &self,
        lock: Descriptor,
        device: Option<String>,
        seal_to: Option<TpmChoice>,
    ) -> Answer<Arc<OpenLog>> {
        let (state, tpm_access) = (self.state.clone(), self.tpm_access());
        let open = move || {
            let custody = Custody::open(&state, lock.0.into(), device, tpm_access)?;
            custody.prepare_to_run(seal_to)?;
            OpenLog::new(custody)
        };
        run_blocking(open).await?
    }

    /// From now on, the calls of services and of the owner are answered.
    fn publish(&self, log: Arc<OpenLog>) {
        tokio::spawn(log.clone().sign_each_minute());
        self.log.send_replace(Some(log));
    }
}

/// Nothing for a store that is missing or damaged. Its service refuses to start, and says why.
///
/// A store holds what a service wrote, so a confined job reads it, and the notary does not.
async fn find_store(supervisor: privileged::Client, service: ServiceName) -> Option<FoundStore> {
    let inspect = async |kept_format| -> Option<Inspection> {
        let JobEnd::Output(output) = supervisor.inspect_store(service, kept_format).await.ok()?
        else {
            return None;
        };
        serde_json::from_reader(BufReader::new(File::from(output.0))).ok()
    };
    let mut inspection = inspect(None).await?;
    if inspection.format > SERVICE_FORMAT {
        // An update was rolled back, and the service will go on with the copy that was kept for it.
        inspection = inspect(Some(SERVICE_FORMAT)).await?;
    }
    Some(FoundStore { service, mark: inspection.mark })
}

impl ngari_notary_control::Serve for Notary {
    async fn create_node(&self, tpm: Option<TpmChoice>) -> Answer<()> {
        let (state, tpm_access) = (self.state.clone(), self.tpm_access());
        run_blocking(move || ngari_custody::create_node(&state, tpm, &tpm_access)).await?
    }

    async fn start_node(&self, lock: Descriptor, tpm: Option<TpmChoice>) -> Answer<Started> {
        let inspections = SERVICES_WITH_A_STORE
            .map(|service| tokio::spawn(find_store(self.supervisor.clone(), service)));
        let log = self.open(lock, tpm.as_ref().map(|tpm| tpm.device.clone()), tpm).await?;
        let mut stores = Vec::new();
        for inspection in inspections {
            stores.extend(inspection.await.ok().flatten());
        }
        let started =
            log.with_custody(move |custody| custody.compare_stores_with_the_log(&stores)).await?;
        self.publish(log);
        Ok(started)
    }

    async fn resume(&self, lock: Descriptor, tpm_device: Option<String>) -> Answer<()> {
        let log = self.open(lock, tpm_device, None).await?;
        log.custody.refuse_an_older_log()?;
        self.publish(log);
        Ok(())
    }

    async fn record(&self, entry: Entry) -> Answer<()> {
        self.log().await?.record(SUPERVISOR, entry).await
    }

    async fn sign(&self) -> Answer<()> {
        self.log().await?.sign().await;
        Ok(())
    }

    async fn checkpoint_file(&self) -> Answer<CheckpointFile> {
        let checkpoint = self.with_custody(Custody::checkpoint).await?;
        let name = format!("{}-{}", checkpoint.origin, checkpoint.size);
        Ok(CheckpointFile { name, text: checkpoint.to_string() })
    }

    async fn report(&self) -> Answer<Report> {
        let custody = &self.log_if_open()?.custody;
        let identity = custody.identity()?;
        let mut warnings = Vec::from_iter(identity.tpm_warning.clone());
        warnings.extend(custody.authority_warning());
        if identity.sealed && !identity.has_recovery_code {
            warnings.push(
                "If the TPM or the firmware changes, this node's key is lost. Run \
                 `ngari key recovery-code`."
                    .into(),
            );
        }
        if !custody.log.keep_reserve() {
            warnings.push(
                "The disk is nearly full, and the audit log is using up the space kept for it. \
                 When that is gone, the node does nothing more. Free some space."
                    .into(),
            );
        }
        Ok(Report { identity, warnings })
    }

    async fn is_writing(&self) -> Answer<bool> {
        let log = self.log_if_open()?;
        // The disk must answer. A restart would not mend an error, such as a full disk.
        let _ = log.with_custody(|custody| custody.read(Log::standing)).await;
        Ok(log.is_writing())
    }
}
