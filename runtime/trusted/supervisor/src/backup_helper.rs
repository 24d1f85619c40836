//! Starts the backup helper. Whoever gets its channel tells it what to do.

use std::io;

use ngari_channel::Descriptor;
use ngari_error::{Fault, OrFault};
use ngari_sandbox::Policy;
use ngari_service::StateFolder;
use tokio::process::Child;

use crate::executables::BACKUP;
use crate::table::backups;
use crate::{Executables, child};

/// The helper ends when its channel is closed, or when this is dropped.
pub struct BackupHelper(pub(crate) Child);

impl BackupHelper {
    /// For a command: gives the channel of a helper that can read the state folder, and nothing else.
    pub fn start_to_read(state: &StateFolder) -> Result<Descriptor, Fault> {
        let policy = backups::policy_to_read(state);
        let (helper, channel) = Self::start(&Executables::OneProgram, policy, state)?;
        helper.leave_running();
        Ok(channel)
    }

    /// For a command: a helper that can write to the folder `draft`, and open nothing else.
    pub fn start_to_unpack(draft: &StateFolder) -> Result<(Self, Descriptor), Fault> {
        Self::start(&Executables::OneProgram, backups::policy_to_unpack(draft), draft)
    }

    pub(crate) fn start(
        executables: &Executables,
        policy: Policy,
        folder: &StateFolder,
    ) -> Result<(Self, Descriptor), Fault> {
        let start = || -> io::Result<_> {
            let (ours, theirs) = Descriptor::pair()?;
            let mut command = child::command(executables, BACKUP, policy, folder)?;
            let mut process = command.stdin(theirs.0).spawn()?;
            let tell = |line: &str| tracing::warn!(service = BACKUP, "{line}");
            tokio::spawn(child::relay(process.stderr.take(), tell));
            Ok((Self(process), ours))
        };
        start().cannot("start the backup helper")
    }

    /// Lets the helper run on in the background. It exits when its channel is closed.
    pub(crate) fn leave_running(mut self) {
        tokio::spawn(async move { self.0.wait().await });
    }

    /// Returns once it has ended, and so writes no more.
    pub async fn end(mut self) {
        let _ = self.0.kill().await;
    }
}
