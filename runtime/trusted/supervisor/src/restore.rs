//! A restore from the console. `ngari restore` unpacks beside the state folder, so the supervisor
//! parses nothing, and the two folders change places once the node has stopped.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use jiff::Timestamp;
use ngari_audit::{SUPERVISOR, Value};
use ngari_channel::Answer;
use ngari_custody::{Custody, RecoveryCode, make_folder};
use ngari_custody_api::recovery::Restored;
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_service::StateFolder;
use rustix::fs::{CWD, RenameFlags, renameat_with, syncfs};
use serde::Deserialize;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::{Notify, Semaphore};

use crate::log::aside;
use crate::{Supervisor, appliance};

/// For the answer to reach the browser.
const LAST_WORDS: Duration = Duration::from_secs(1);
/// A backup, which can be as large as the disk.
const TO_OPEN: Duration = Duration::from_secs(6 * 3600);

pub(crate) struct Restore {
    state: PathBuf,
    scratch: PathBuf,
    turn: Semaphore,
    unpacked: Notify,
}

/// What `ngari restore --json` prints.
#[derive(Deserialize)]
#[serde(untagged)]
enum Printed {
    Restored(Restored),
    Refused { error: Fault },
}

impl Restore {
    /// Removes what one that was cut short has left, since that holds keys.
    pub(crate) fn beside(state: &StateFolder) -> Self {
        let state = state.0.canonicalize().unwrap_or_else(|_| state.0.clone());
        let scratch = state.with_added_extension("restoring");
        let _ = fs::remove_dir_all(&scratch);
        Self { state, scratch, turn: Semaphore::new(1), unpacked: Notify::new() }
    }

    pub(crate) async fn until_unpacked(&self) {
        self.unpacked.notified().await;
        tokio::time::sleep(LAST_WORDS).await;
    }

    /// A crash at any point leaves a whole node in the state folder, and loses neither.
    pub(crate) fn put_in_place(&self) -> Result<(), Fault> {
        let time = Timestamp::now().strftime("%Y%m%dT%H%M%SZ");
        let aside = self.state.with_added_extension(format!("before-{time}"));
        let exchange = || -> io::Result<()> {
            fs::rename(self.scratch.join("state"), &aside)?;
            renameat_with(CWD, &aside, CWD, &self.state, RenameFlags::EXCHANGE)?;
            Ok(syncfs(File::open(&self.state)?)?)
        };
        exchange().cannot("put the restored node in place")?;
        tracing::info!("restored; the node that ran here is kept in {}", aside.display());
        Ok(())
    }
}

impl Supervisor {
    pub(crate) async fn unpack(&self, upload: File, code: &str) -> Answer<Restored> {
        let Restore { turn, scratch, unpacked, .. } = &self.restore;
        let turn =
            turn.try_acquire().map_err(|_| Fault::new("a restore is under way", "Wait for it."))?;
        let outcome = self.unpack_into_scratch(upload, &RecoveryCode::parse(code)?.show()).await;
        let scratch = scratch.clone();
        if outcome.is_err() {
            let _ = aside(&self.log.custody, |_| Ok(fs::remove_dir_all(scratch))).await;
            return outcome;
        }
        let _ = fs::remove_file(scratch.join("backup"));
        turn.forget();
        unpacked.notify_one();
        outcome
    }

    async fn unpack_into_scratch(&self, mut upload: File, code: &str) -> Answer<Restored> {
        let Restore { state, scratch, .. } = &self.restore;
        make_folder(scratch)?;
        let disks = [state, scratch].map(|it| it.metadata().map(|it| it.dev()).ok());
        if disks[0] != disks[1] {
            let message = "the state folder is a disk of its own, so it cannot be moved aside";
            return Err(Fault::new(message, "Stop the node, and use `ngari restore`."));
        }
        let (backup, custody) = (scratch.join("backup"), &self.log.custody);
        let mut file = File::create(&backup).cannot("receive the backup")?;
        aside(custody, move |_| io::copy(&mut upload, &mut file).cannot("receive the backup"))
            .await?;

        let mut command = Command::new("/proc/self/exe");
        command.arg("restore").arg(backup).arg("--json").arg("--state").arg(scratch.join("state"));
        match aside(custody, Custody::tpm).await? {
            Some(tpm) => command.args(["--tpm", &tpm.device, "--pcrs", &tpm.pcrs]),
            None => command.arg("--no-tpm"),
        };
        let run = async {
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
            let mut child = command.spawn()?;
            if let Some(mut input) = child.stdin.take() {
                input.write_all(format!("{code}\n").as_bytes()).await?;
            }
            let output = tokio::time::timeout(TO_OPEN, child.wait_with_output()).await??;
            io::Result::Ok(serde_json::from_slice(&output.stdout)?)
        };
        let restored = match run.await.cannot("open the backup")? {
            Printed::Restored(restored) => restored,
            Printed::Refused { error } => return Err(error),
        };
        // The backup may be from before the first PIN. It must not open the command line again.
        let restored_state = StateFolder(scratch.join("state"));
        let carry_over = move |own: &Custody| match own.has_had_pin()? {
            true => Custody::take(&restored_state)?.note_pin_lost(),
            false => Ok(()),
        };
        aside(custody, carry_over).await?;
        let entry = AuditEvent::RestoreStarted.entry().by("owner");
        self.log.record(SUPERVISOR, entry.with("node", Value::public(&restored.node_id))).await?;
        if self.setup.appliance {
            appliance::enrol(code).await?;
        }
        Ok(restored)
    }
}
