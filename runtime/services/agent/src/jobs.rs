//! Runs parsers and programs in confined jobs, so that the agent never parses untrusted files
//! itself.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};

use ngari_channel::{CallError, Descriptor};
use ngari_error::{Fault, OrFault};
use ngari_jobs_api::ParseJob;
use ngari_service::run_blocking;
use ngari_supervisor_api::jobs::{self, Job, JobEnd};
use rustix::fs::{MemfdFlags, memfd_create};
use serde::de::DeserializeOwned;

pub(crate) fn in_memory(mut content: impl Read) -> Result<File, Fault> {
    let mut copy = || -> io::Result<File> {
        let mut file = File::from(memfd_create("input", MemfdFlags::CLOEXEC)?);
        // Trait objects keep `io::copy` to plain reads and writes, in place of system calls such as
        // `sendfile`.
        io::copy(&mut content as &mut dyn Read, &mut file as &mut dyn Write)?;
        file.rewind().map(|()| file)
    };
    copy().cannot("hold it in memory")
}

pub(crate) fn text_of(output: Descriptor) -> Result<String, Fault> {
    let mut bytes = Vec::new();
    File::from(output.0).read_to_end(&mut bytes).cannot("read the job's output")?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// Decodes a job's JSON output.
pub(crate) async fn decode<T: DeserializeOwned + Send + 'static>(output: File) -> Result<T, Fault> {
    run_blocking(move || serde_json::from_reader(BufReader::new(output))).await?.cannot("read it")
}

/// Has the supervisor run jobs.
#[derive(Clone)]
pub(crate) struct Jobs(pub(crate) jobs::Client);

impl Jobs {
    pub(crate) async fn run(&self, job: Job, input: Descriptor) -> Result<JobEnd, CallError> {
        self.0.run(job, input).await
    }

    /// The inner error means that the input cannot be parsed, so that trying again would not help.
    pub(crate) async fn run_parser(
        &self,
        job: ParseJob,
        input: Descriptor,
    ) -> Result<Result<File, String>, Fault> {
        let job = Job::Parse(serde_json::to_string(&job).cannot("describe the job")?);
        Ok(match self.run(job, input).await? {
            JobEnd::Stopped { reason } => Err(reason),
            JobEnd::Failed { .. } => Err("it is damaged".into()),
            JobEnd::Output(output) => Ok(output.0.into()),
        })
    }

    /// Like `run_parser`, and it decodes the output.
    pub(crate) async fn parse<T: DeserializeOwned + Send + 'static>(
        &self,
        job: ParseJob,
        input: Descriptor,
    ) -> Result<Result<T, String>, Fault> {
        let output = granted!(self.run_parser(job, input).await?);
        decode(output).await.map(Ok)
    }
}
