//! What a job may do. It has its input, its output and its limits, and a program has its own files.

use std::io;
use std::path::PathBuf;

use ngari_sandbox::{Ability, Limits, Policy};
use ngari_service::Setup;
use ngari_supervisor_api::jobs::{Job, Program};

use super::JOBS;
use crate::appliance;

const LIBRARIES: [&str; 5] = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"];

/// A reader's processor time. A small file that takes long is refused within ten seconds, and a
/// long one has time in proportion, also on a slow machine.
fn seconds_to_read(input_bytes: u64) -> u64 {
    (9 + 5 * (input_bytes >> 20)).min(120)
}

pub(crate) fn limits(job: &Job, input_bytes: u64) -> Limits {
    let (mebibytes, cpu_seconds, output_bytes) = match job {
        Job::Parse(_) => (1024, seconds_to_read(input_bytes), 128 << 20),
        Job::Run(
            Program::Draw { .. }
            | Program::Show { .. }
            | Program::Recognise
            | Program::RecogniseTurned,
        ) => (1024, 60, 64 << 20),
        Job::Recognise(_) => (1024, 120, 64 << 20),
        Job::InspectStore => (1024, 300, 4096),
        Job::Run(Program::Python | Program::Supplier) => (512, 10, 64 << 10),
    };
    Limits { memory_bytes: mebibytes << 20, cpu_seconds, output_bytes }
}

pub(crate) fn policy(job: &Job, limits: Limits, setup: &Setup) -> io::Result<Policy> {
    let user = setup.appliance.then(|| appliance::user(JOBS.0)).transpose()?;
    let policy = Policy { limits: Some(limits), user, ..Policy::default() };
    let program = match job {
        Job::Parse(_) | Job::InspectStore => return Ok(policy),
        Job::Recognise(_) => {
            let read = Vec::from_iter(setup.ocr_models.clone());
            return Ok(Policy { read, abilities: vec![Ability::Files], ..policy });
        }
        Job::Run(program) => program,
    };
    let data: &[&str] = match program {
        Program::Draw { .. } | Program::Show { .. } => {
            &["/usr/share/poppler", "/usr/share/fonts", "/etc/fonts", "/usr/share/fontconfig"]
        }
        Program::Recognise | Program::RecogniseTurned => &[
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_has_five_more_seconds_for_each_mebibyte_up_to_two_minutes() {
        let sizes = [(1 << 20) - 1, 1 << 20, 22 << 20, 23 << 20, 64 << 20];
        assert_eq!(sizes.map(seconds_to_read), [9, 14, 119, 120, 120]);
    }
}
