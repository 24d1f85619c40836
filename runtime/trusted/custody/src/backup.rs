//! Holds the keys and the log still while a backup copies them.

use jiff::Timestamp;
use ngari_backup_api::Manifest;
use ngari_error::Fault;
use ngari_events::AuditEvent;

use crate::Custody;
use crate::error::CustodyError;

impl Custody {
    /// Logs the backup and signs the log, and then calls `copy` with the public half of the recovery
    /// code. Gives the manifest, and the reason if the backup could not be logged.
    pub fn hold_for_backup(
        &self,
        copy: impl FnOnce(String, Manifest) -> Result<(), Fault>,
    ) -> Result<(Manifest, Option<Fault>), Fault> {
        let node_id = self.identity()?.node_id;
        self.with_keys(|keys| {
            let recipient = keys.recovery.as_ref().ok_or(CustodyError::NoCodeForBackup)?;
            // A full disk is no reason to be without a backup.
            let logged = self.record(AuditEvent::BackupStarted.entry());
            let signed = logged
                .clone()
                .and_then(|()| self.write(|log| log.checkpoint(keys.secrets.signing_key())));
            let checkpoint = signed.or_else(|_| self.read(|log| Ok(log.standing()?.checkpoint)))?;
            let manifest = Manifest { node_id, time: Timestamp::now(), checkpoint };
            self.read(|log| log.while_still(|| copy(recipient.to_string(), manifest.clone())))??;
            Ok((manifest, logged.err()))
        })
    }
}
