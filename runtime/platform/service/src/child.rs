//! The start of every child of the supervisor: it confines itself, and only then begins its work.

use std::os::unix::net::UnixStream;
use std::process::ExitCode;

use ngari_error::Fault;
use ngari_sandbox::{Layers, Policy};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::StartError;
use crate::warnings;

/// The environment variable that carries a [`Launch`], as JSON.
pub const VARIABLE: &str = "NGARI_LAUNCH";

/// What the supervisor tells a child as it starts it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Launch<T> {
    /// The supervisor's process id.
    pub parent: u32,
    pub policy: Policy,
    /// What this kind of child needs to know. For a service, that is its `Setup`.
    pub input: T,
}

/// What a child has once it is confined.
pub struct Confinement {
    pub layers: Layers,
    /// Connected to the socket that the policy names, if it names one.
    pub socket: Option<UnixStream>,
}

/// The whole of a child's `main`. If `work` fails, its fault is the last line on standard error,
/// as JSON, so that the supervisor can report it with its kind.
pub fn run<T: DeserializeOwned>(
    work: impl FnOnce(T, Confinement) -> Result<(), Fault>,
) -> ExitCode {
    let launch = std::env::var(VARIABLE).unwrap_or_default();
    let Ok(launch) = serde_json::from_str::<Launch<T>>(&launch) else {
        eprintln!("{}", StartError::NotStartedByANode);
        return ExitCode::FAILURE;
    };
    let outcome = confine(&launch.policy, launch.parent).and_then(|it| work(launch.input, it));
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            eprintln!("{}", serde_json::to_string(&fault).unwrap_or_default());
            ExitCode::FAILURE
        }
    }
}

fn confine(policy: &Policy, parent: u32) -> Result<Confinement, Fault> {
    let (layers, socket) = ngari_sandbox::confine(policy, parent)
        .map_err(|error| StartError::CannotConfine { cause: error.to_string() })?;
    warnings::write_to_standard_error();
    Ok(Confinement { layers, socket })
}
