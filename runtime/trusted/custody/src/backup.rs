//! Backs up the whole state folder, so that a store that is added later needs no code here.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use jiff::Timestamp;
use ngari_backup::{Archive, Manifest};
use ngari_custody_api::owner_commands::BackedUp;
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;

use crate::Custody;

const WRITING: &str = "write the backup";

impl Custody {
    /// The services stand still for as long as `pause` is held. Their stores are then as a power
    /// cut would leave them, all at one moment. Documents and mail are plain files that are written
    /// whole, so they are read after the services have been let go.
    pub fn back_up(&self, out: File, pause: impl Sized) -> Result<BackedUp, Fault> {
        let state = &self.state;
        let entries = state.0.read_dir().and_then(|all| all.map(|it| Ok(it?.path())).collect());
        let mut entries: Vec<PathBuf> = entries.cannot(WRITING)?;
        entries.retain(|path| *path != state.run() && !path.ends_with("lost+found"));
        let (plain, stores): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|path| [state.vault(), state.maildir()].contains(path));
        let add = |archive: &mut Archive, paths: &[PathBuf]| -> io::Result<()> {
            paths.iter().try_for_each(|path| archive.add(&state.0, path))
        };

        let node_id = self.identity()?.node_id;
        let (mut archive, manifest, unlogged) = self.with_keys(|keys| {
            let recipient = keys.recovery.as_ref().ok_or_else(|| {
                Fault::new(
                    "this node has no recovery code, and only that code opens a backup",
                    "Make one with `ngari key recovery-code`, and keep it away from the box.",
                )
            })?;
            // A full disk is no reason to be without a backup.
            let logged = self.record(AuditEvent::BackupStarted.entry());
            let signed = logged
                .clone()
                .and_then(|()| self.write(|log| log.checkpoint(keys.secrets.signing_key())));
            let checkpoint = signed.or_else(|_| self.read(|log| Ok(log.standing()?.checkpoint)))?;
            let manifest = Manifest { node_id, time: Timestamp::now(), checkpoint };
            let mut archive = Archive::begin(out, recipient, &manifest).cannot(WRITING)?;
            self.read(|log| log.while_still(|| add(&mut archive, &stores)))?.cannot(WRITING)?;
            Ok((archive, manifest, logged.err()))
        })?;
        drop(pause);

        add(&mut archive, &plain).cannot(WRITING)?;
        let (files, skipped) = (archive.files, std::mem::take(&mut archive.skipped));
        archive.finish().cannot(WRITING)?;
        Ok(BackedUp {
            node_id: manifest.node_id,
            records: manifest.checkpoint.size,
            files,
            skipped,
            unlogged,
        })
    }
}
