//! What a job may do. It has its input, its output and its limits, and a program has its own files.

use std::io;
use std::path::PathBuf;

use ngari_messages::Setup;
use ngari_messages::jobs::{Job, Program};
use ngari_sandbox::{Ability, Limits, Policy};

use super::JOBS;
use crate::appliance;

const LIBRARIES: [&str; 5] = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"];

pub(crate) fn limits(job: &Job) -> Limits {
    let (mebibytes, cpu_seconds, output_bytes) = match job {
        Job::Read { .. } | Job::ListEvents { .. } | Job::OpenLetter | Job::Glimpse { .. } => {
            // So that a file which takes more is refused within ten seconds.
            (1024, 9, 128 << 20)
        }
        Job::Run(Program::Draw { .. } | Program::Show { .. } | Program::Recognise) => {
            (1024, 60, 64 << 20)
        }
        Job::Run(Program::Python | Program::Supplier) => (512, 10, 64 << 10),
    };
    Limits { memory_bytes: mebibytes << 20, cpu_seconds, output_bytes }
}

pub(crate) fn policy(job: &Job, setup: &Setup) -> io::Result<Policy> {
    let user = setup.appliance.then(|| appliance::user(JOBS.0)).transpose()?;
    let policy = Policy { limits: Some(limits(job)), user, ..Policy::default() };
    let Job::Run(program) = job else { return Ok(policy) };
    let data: &[&str] = match program {
        Program::Draw { .. } | Program::Show { .. } => {
            &["/usr/share/poppler", "/usr/share/fonts", "/etc/fonts", "/usr/share/fontconfig"]
        }
        Program::Recognise => &[
            "/usr/share/tesseract-ocr",
            "/usr/share/tesseract",
            "/usr/share/tessdata",
            "/usr/local/share/tessdata",
        ],
        Program::Python | Program::Supplier => &["/usr/share/zoneinfo"],
    };
    Ok(Policy {
        read: data.iter().chain(&["/etc/ld.so.cache"]).map(PathBuf::from).collect(),
        execute: LIBRARIES.iter().map(PathBuf::from).chain(program.path()).collect(),
        abilities: vec![Ability::Program],
        ..policy
    })
}
