//! Runs a job: a child that has one input, one output, and limits on memory and time.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use ngari_channel::{Answer, Descriptor};
use ngari_error::OrFault;
use ngari_sandbox::Limits;
use ngari_supervisor_api::jobs::{self, Job, JobEnd, Program};
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::signal::Signal;
use tokio::time::timeout;

use crate::table::JOBS;
use crate::table::jobs::{limits, policy};
use crate::{Supervisor, SupervisorError, child, executables};

pub(crate) const AT_ONCE: usize = 2;

impl jobs::Serve for Supervisor {
    async fn run(&self, job: Job, input: Descriptor) -> Answer<JobEnd> {
        let _place = self.job_room.acquire().await;
        self.run_job(job, input.0.into()).await
    }
}

impl Supervisor {
    pub(crate) async fn run_job(&self, job: Job, input: File) -> Answer<JobEnd> {
        let limits = limits(&job, input.metadata().cannot("run a job")?.len());
        // Well above the limit on processor time, since the machine may be busy. Code may also sleep.
        let is_code = matches!(job, Job::Run(Program::Python | Program::Supplier));
        let seconds = limits.cpu_seconds * if is_code { 2 } else { 6 };
        let reason = format!("it took more than {seconds} seconds");
        match timeout(Duration::from_secs(seconds), run(self, job, input, limits)).await {
            Ok(end) => end.cannot("run a job"),
            Err(_) if is_code => Ok(JobEnd::Stopped { reason }),
            Err(_) => Err(SupervisorError::JobTooSlow { seconds }.into()),
        }
    }
}

async fn run(supervisor: &Supervisor, job: Job, input: File, limits: Limits) -> io::Result<JobEnd> {
    let mut output = File::from(memfd_create("job output", MFdFlags::MFD_CLOEXEC)?);
    let policy = policy(&job, limits, &supervisor.setup)?;
    let program = if let Job::Run(program) = job { Some(program) } else { None };
    let is_ocr = matches!(job, Job::Recognise(_));
    let mut command = child::command(&supervisor.executables, executables::JOB, policy, job)?;
    let mut child = command.stdin(input).stdout(output.try_clone()?).spawn()?;
    supervisor.admit(JOBS.0, &child)?;
    let last_words = child::relay(child.stderr.take(), |_| {}).await.map(|last| last.text);
    let status = child.wait().await?;
    output.rewind()?;
    // Python takes a write that is too long for an error of its own.
    if output.metadata()?.len() >= limits.output_bytes {
        let reason = format!("it gives more than {} KiB", limits.output_bytes >> 10);
        return Ok(JobEnd::Stopped { reason });
    }
    // Once a job is Python, its standard error leads to its output. So last words are the sandbox's.
    let has_run = is_ocr || program.is_some_and(|it| it != Program::Python || last_words.is_none());
    match (status.code(), limit_broken(status, limits)) {
        (Some(0), _) => Ok(JobEnd::Output(Descriptor(output.into()))),
        (Some(status), _) if has_run => {
            Ok(JobEnd::Failed { status, output: Descriptor(output.into()), last_words })
        }
        (_, Some(reason)) => Ok(JobEnd::Stopped { reason }),
        (_, None) => Err(io::Error::other(format!("{status}: {}", last_words.unwrap_or_default()))),
    }
}

/// Nothing for a failure that was not the input's doing.
fn limit_broken(status: ExitStatus, limits: Limits) -> Option<String> {
    const PANICKED: i32 = 101;
    match status.signal().and_then(|signal| Signal::try_from(signal).ok()) {
        Some(Signal::SIGXCPU) => Some(format!("it takes more than {} seconds", limits.cpu_seconds)),
        Some(Signal::SIGABRT | Signal::SIGSEGV) => Some(format!(
            "it takes more than {} MiB of memory, or it is damaged",
            limits.memory_bytes >> 20
        )),
        _ if status.code() == Some(PANICKED) => Some("it is damaged or of an unusual make".into()),
        _ => None,
    }
}
