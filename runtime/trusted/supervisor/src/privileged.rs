//! Does for the notary what its sandbox forbids.

use std::fs::File;
use std::net::IpAddr;

use ngari_channel::{Answer, Descriptor};
use ngari_error::OrFault;
use ngari_service::{ServiceName, kept_for_rollback};
use ngari_supervisor_api::jobs::{Job, JobEnd};
use ngari_supervisor_api::privileged::{self, RestoreChannels};
use ngari_tpm::Reach;

use crate::listeners::own_addresses;
use crate::table::{JOBS, backups};
use crate::{BackupHelper, Supervisor, appliance, pause};

impl privileged::Serve for Supervisor {
    async fn inspect_store(
        &self,
        service: ServiceName,
        kept_format: Option<u32>,
    ) -> Answer<JobEnd> {
        let mut path = self.setup.state.store(service);
        if let Some(format) = kept_format {
            path = kept_for_rollback(&path, format);
        }
        let store = File::open(&path).cannot(format!("open {}", path.display()))?;
        self.run_job(Job::InspectStore, store).await
    }

    async fn is_own_address(&self, address: IpAddr) -> Answer<bool> {
        Ok(own_addresses().contains(&address))
    }

    async fn pause_services(&self) -> Answer<Descriptor> {
        pause::begin(self).await?.until_closed().cannot("pause the services")
    }

    async fn start_backup(&self) -> Answer<Descriptor> {
        let state = &self.setup.state;
        let (helper, channel) =
            BackupHelper::start(&self.executables, backups::policy_to_read(state), state)?;
        self.admit(JOBS.0, &helper.0).cannot("start the backup helper")?;
        helper.leave_running();
        Ok(channel)
    }

    async fn start_restore(&self, tpm_device: Option<String>) -> Answer<RestoreChannels> {
        let draft = self.restore.make_draft().await?;
        let (helper, channel) =
            BackupHelper::start(&self.executables, backups::policy_to_unpack(&draft), &draft)?;
        self.admit(JOBS.0, &helper.0).cannot("start the backup helper")?;
        self.restore.keep_helper(helper).await;
        Ok(RestoreChannels {
            helper: channel,
            tpm: ngari_tpm::channel(tpm_device.map_or(Reach::None, Reach::Only))
                .cannot("reach the TPM")?,
        })
    }

    async fn discard_restore(&self) -> Answer<()> {
        self.restore.discard().await;
        Ok(())
    }

    async fn finish_restore(&self, code: Descriptor) -> Answer<()> {
        let enrol = async {
            if self.setup.appliance {
                appliance::enrol(code).await?;
            }
            Ok(())
        };
        self.restore.finish(enrol).await
    }

    async fn enrol_recovery_code(&self, code: Descriptor) -> Answer<()> {
        appliance::enrol(code).await
    }
}
