//! The `main` of each service and of a job.
//!
//! `src/bin` makes an executable of each, for the image and the package, and `ngari` calls the same
//! functions when it is the only program. The executables of the trusted processes do not use this
//! library, so each links only the crates that its `crates.txt` lists.

mod job;

use std::process::ExitCode;
use std::sync::Arc;

use ngari_error::OrFault;
use ngari_inference_service::{Inference, check_description};
use ngari_service::{child, run_service, service_main};

pub fn intake() -> ExitCode {
    service_main(|_| Ok(Arc::new(ngari_intake::Intake::default())))
}

pub fn a2a() -> ExitCode {
    service_main(|setup| Ok(ngari_a2a::A2a::start(setup)))
}

pub fn agent() -> ExitCode {
    service_main(ngari_agent::Agent::start)
}

pub fn courier() -> ExitCode {
    service_main(|setup| ngari_courier::Courier::start(setup, check_description))
}

pub fn inference() -> ExitCode {
    service_main(|setup| Ok(Inference::start(setup, ngari_agent::preamble())))
}

pub fn update() -> ExitCode {
    child::run(|setup, child::Confinement { layers, socket }| {
        run_service(layers, || ngari_update::Updater::start(setup, socket))
    })
}

pub fn discovery() -> ExitCode {
    service_main(ngari_discovery::Discovery::start)
}

pub fn participant() -> ExitCode {
    service_main(ngari_participant::Participant::start)
}

pub fn job() -> ExitCode {
    child::run(|job, _| job::run(job).cannot("run the job"))
}
