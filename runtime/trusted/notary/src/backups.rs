//! Conducts a backup, or a restore from the console. The backup helper handles the bytes.

use std::fs::File;
use std::io::{self, Read};

use ngari_audit::{SUPERVISOR, Value};
use ngari_backup_api::Source;
use ngari_channel::{Answer, Descriptor};
use ngari_custody::{Custody, RecoveryCode, in_a_pipe};
use ngari_error::OrFault;
use ngari_events::AuditEvent;
use ngari_notary_api::owner_commands::BackedUp;
use ngari_notary_api::recovery::Restored;
use ngari_notary_control::{KeyPlace, TpmChoice};
use ngari_service::run_blocking;
use tokio::runtime::Handle;

use crate::{Notary, NotaryError};

fn helper_on(channel: Descriptor) -> Answer<ngari_backup_api::Client> {
    let helper = ngari_backup_api::Client::default();
    helper.attach(channel.0).cannot("reach the backup helper")?;
    Ok(helper)
}

impl Notary {
    /// The services stand still while their stores are copied, so the backup has them as a power cut
    /// would leave them, all at one moment. Documents and mail are read after that.
    pub(crate) async fn write_backup(&self, out: Descriptor) -> Answer<BackedUp> {
        let (channel, pause) = match self.stopped {
            Some(stopped) => ((stopped.start_backup)(&self.state)?, None),
            None => {
                let channel = self.supervisor.start_backup().await?;
                (channel, Some(self.supervisor.pause_services().await?))
            }
        };
        let helper = helper_on(channel)?;
        let (for_the_stores, event_loop) = (helper.clone(), Handle::current());
        let copy_stores = move |recipient, manifest| {
            Ok(event_loop.block_on(for_the_stores.write_stores(out, recipient, manifest))?)
        };
        let (manifest, unlogged) = self.with_custody(|it| it.hold_for_backup(copy_stores)).await?;
        drop(pause);

        let written = helper.write_documents().await?;
        Ok(BackedUp {
            node_id: manifest.node_id,
            records: manifest.checkpoint.size,
            files: written.files,
            skipped: written.skipped,
            unlogged,
        })
    }

    /// If it succeeds, the supervisor stops this node and starts the restored one in its place.
    pub(crate) async fn restore_upload(&self, upload: File, code: &str) -> Answer<Restored> {
        let turn = self.restoring.try_acquire().map_err(|_| NotaryError::RestoreUnderWay)?;
        let code = RecoveryCode::parse(code)?.show();
        let outcome = self.unpack_and_finish(&upload, &code).await;
        if outcome.is_ok() {
            turn.forget();
        } else {
            let _ = self.supervisor.discard_restore().await;
            // A browser reads the refusal only once it has sent everything.
            let _ = run_blocking(move || io::copy(&mut &upload as &mut dyn Read, &mut io::sink()))
                .await;
        }
        outcome
    }

    async fn unpack_and_finish(&self, upload: &File, code: &str) -> Answer<Restored> {
        let tpm = self.with_custody(Custody::tpm).await?;
        let device = tpm.as_ref().map(|tpm| tpm.device.clone());
        let place = match tpm {
            Some(tpm) => KeyPlace::Tpm(TpmChoice { device: tpm.device, pcrs: Some(tpm.pcrs) }),
            None => KeyPlace::File,
        };
        let has_had_pin = self.with_custody(Custody::has_had_pin).await?;
        let file = Descriptor(upload.try_clone().cannot("receive the backup")?.into());
        let source = Source { file, name: "that file".into(), recovery_code: code.into() };

        let channels = self.supervisor.start_restore(device).await?;
        let helper = helper_on(channels.helper)?;
        let node = helper.restore(source, place, channels.tpm, has_had_pin).await?;
        // The upload may have taken hours, and the first PIN may have been set meanwhile.
        if !node.has_had_pin && self.with_custody(Custody::has_had_pin).await? {
            return Err(NotaryError::PinSetDuringRestore.into());
        }

        let opened = node.opened;
        let entry = AuditEvent::RestoreStarted.entry().by("owner");
        let entry = entry.with("node", Value::public(&opened.node_id));
        self.log().await?.record(SUPERVISOR, entry).await?;
        let code = in_a_pipe(code.as_bytes()).cannot("hand over the recovery code")?;
        self.supervisor.finish_restore(code).await?;
        Ok(Restored {
            node_id: opened.node_id,
            time: opened.time,
            files: opened.files,
            flaws: opened.flaws,
        })
    }
}
