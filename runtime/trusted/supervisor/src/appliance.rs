//! What the supervisor does only on the box: users, their folders, and jobs that it leaves to systemd.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use ngari_channel::Answer;
use ngari_error::{Fault, OrFault};
use ngari_sandbox::User;
use ngari_service::Setup;
use ngari_supervisor_api::power;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use walkdir::WalkDir;

use crate::Supervisor;

/// The one that `systemd/sysusers.d` makes for a service, or for jobs.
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

const PATIENCE: Duration = Duration::from_secs(600);

async fn run(command: &mut Command, input: &str) -> io::Result<()> {
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.kill_on_drop(true).spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        stdin.write_all(input.as_bytes()).await?;
    }
    let output = tokio::time::timeout(PATIENCE, child.wait_with_output()).await??;
    let said = ngari_rendering::one_line(&String::from_utf8_lossy(&output.stderr));
    output.status.success().then_some(()).ok_or(io::Error::other(said))
}

/// In a unit of its own, since the node's may not open the disk.
pub(crate) async fn enrol(recovery_code: &str) -> Result<(), Fault> {
    let mut command = Command::new("systemd-run");
    command.args(["--pipe", "--quiet", "--collect", "/usr/libexec/ngari/enrol-code"]);
    run(&mut command, recovery_code).await.map_err(|error| {
        Fault::new(
            format!("the data partition did not take the new recovery code: {error}"),
            "Keep any old code, and make another with `ngari key recovery-code --replace`.",
        )
    })
}

impl power::Serve for Supervisor {
    async fn reboot(&self) -> Answer<()> {
        let mut command = Command::new("systemctl");
        command.args(["start", "--no-block", "--job-mode=replace-irreversibly", "reboot.target"]);
        run(&mut command, "").await.cannot("restart the box")
    }
}
