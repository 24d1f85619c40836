//! What the supervisor does only on the box: users, their folders, and jobs that it leaves to systemd.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use ngari_channel::{Answer, Descriptor};
use ngari_error::{Fault, OrFault};
use ngari_sandbox::User;
use ngari_service::Setup;
use ngari_supervisor_api::power;
use nix::unistd::{getegid, geteuid};
use tokio::process::Command;
use walkdir::WalkDir;

use crate::{Supervisor, SupervisorError};

/// The user that `systemd/sysusers.d` makes for a service, or for jobs.
pub(crate) fn user(service: &str) -> io::Result<User> {
    let name = format!("ngari-{service}");
    let found = nix::unistd::User::from_name(&name)?;
    let found = found.ok_or_else(|| io::Error::other(format!("there is no user {name}")))?;
    Ok(User { uid: found.uid.as_raw(), gid: found.gid.as_raw() })
}

fn set_mode(folder: &Path, mode: u32) -> io::Result<()> {
    match fs::metadata(folder)?.mode() & 0o777 == mode {
        true => Ok(()),
        false => fs::set_permissions(folder, Permissions::from_mode(mode)),
    }
}

/// Gives a folder to its service, with whatever a restore has put into it.
pub(crate) fn hand_over(folder: &Path, user: User, setup: &Setup) -> io::Result<()> {
    let above = folder.ancestors().skip(1);
    let ours = |it: &&Path| it.starts_with(&setup.state.0) || it.starts_with(&setup.cache.0);
    let cache_home = setup.cache.0.parent().filter(|it| folder.starts_with(it));
    above.filter(ours).chain(cache_home).try_for_each(|folder| set_mode(folder, 0o711))?;
    // `inference` reads what `courier` downloads.
    if folder == setup.cache.downloads() {
        set_mode(folder, 0o755)?;
    }
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if entry.metadata()?.uid() != user.uid {
            lchown(entry.path(), Some(user.uid), Some(user.gid))?;
        }
    }
    Ok(())
}

/// Gives a service the file of its mark. The file stays in the supervisor's group, which may read it,
/// because the notary compares it with the log.
pub(crate) fn hand_over_mark(mark: &Path, user: User, setup: &Setup) -> io::Result<()> {
    // Only a file's owner may set its mode.
    lchown(mark, Some(geteuid().as_raw()), Some(getegid().as_raw()))?;
    set_mode(mark, 0o640)?;
    lchown(mark, Some(user.uid), None)?;
    hand_over(mark, user, setup)
}

const PATIENCE: Duration = Duration::from_secs(600);

async fn run(command: &mut Command, input: impl Into<Stdio>) -> io::Result<()> {
    command.stdin(input).stdout(Stdio::null()).stderr(Stdio::piped());
    let child = command.kill_on_drop(true).spawn()?;
    let output = tokio::time::timeout(PATIENCE, child.wait_with_output()).await??;
    let said = ngari_rendering::one_line(&String::from_utf8_lossy(&output.stderr));
    output.status.success().then_some(()).ok_or(io::Error::other(said))
}

/// In a unit of its own, since the node's may not open the disk.
pub(crate) async fn enrol(recovery_code: Descriptor) -> Result<(), Fault> {
    let mut command = Command::new("systemd-run");
    command.args(["--pipe", "--quiet", "--collect", "/usr/libexec/ngari/enrol-code"]);
    let enrolled = run(&mut command, recovery_code.0).await;
    enrolled.map_err(|error| SupervisorError::CodeNotEnrolled { cause: error.to_string() }.into())
}

impl power::Serve for Supervisor {
    async fn reboot(&self) -> Answer<()> {
        let mut command = Command::new("systemctl");
        command.args(["start", "--no-block", "--job-mode=replace-irreversibly", "reboot.target"]);
        run(&mut command, Stdio::null()).await.cannot("restart the box")
    }
}
