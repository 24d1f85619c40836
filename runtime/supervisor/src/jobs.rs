//! Runs a job: a child that has one input, one output, and limits on memory and time.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use ngari_channel::{Answer, Descriptor, Fault, OrFault};
use ngari_messages::Role;
use ngari_messages::jobs::{self, Job, JobEnd};
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::signal::Signal;
use tokio::time::timeout;

use crate::table::{JOB_LIMITS, JOBS, job_policy};
use crate::{Supervisor, child};

pub(crate) const AT_ONCE: usize = 2;
/// Well above the limit on processor time, since the machine may be busy.
const WALL_TIME: Duration = Duration::from_secs(60);

impl jobs::Serve for Supervisor {
    async fn run(&self, job: Job, input: Descriptor) -> Answer<JobEnd> {
        let _place = self.job_room.acquire().await;
        match timeout(WALL_TIME, run(self, job, input)).await {
            Ok(end) => end.cannot("run a job"),
            Err(_) => Err(Fault::new(
                format!("reading it took more than {} seconds", WALL_TIME.as_secs()),
                "Try again when the machine is less busy.",
            )),
        }
    }
}

async fn run(supervisor: &Supervisor, job: Job, input: Descriptor) -> io::Result<JobEnd> {
    let mut output = File::from(memfd_create("job output", MFdFlags::MFD_CLOEXEC)?);
    let mut command = child::command(Role::Job(job), job_policy(&supervisor.setup)?, &[])?;
    let mut child = command.stdin(input.0).stdout(output.try_clone()?).spawn()?;
    supervisor.admit(JOBS.0, &child)?;
    let last_words = child::relay(child.stderr.take(), |_| {}).await.unwrap_or_default();
    let status = child.wait().await?;
    if status.success() {
        output.rewind()?;
        return Ok(JobEnd::Output(Descriptor(output.into())));
    }
    match limit_broken(status) {
        Some(reason) => Ok(JobEnd::Stopped { reason }),
        None => Err(io::Error::other(format!("{status}: {last_words}"))),
    }
}

/// Nothing for a failure that was not the input's doing.
fn limit_broken(status: ExitStatus) -> Option<String> {
    const PANICKED: i32 = 101;
    match status.signal().and_then(|signal| Signal::try_from(signal).ok()) {
        Some(Signal::SIGXCPU) => {
            Some(format!("reading it takes more than {} seconds", JOB_LIMITS.cpu_seconds))
        }
        Some(Signal::SIGXFSZ) => Some("it holds more than can be read at once; split it".into()),
        Some(Signal::SIGABRT | Signal::SIGSEGV) => Some(format!(
            "reading it takes more than {} MiB of memory, or it is damaged",
            JOB_LIMITS.memory_bytes >> 20
        )),
        _ if status.code() == Some(PANICKED) => Some("it is damaged or of an unusual make".into()),
        _ => None,
    }
}
