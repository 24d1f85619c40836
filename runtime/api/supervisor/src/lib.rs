//! What the services may ask of the supervisor.

pub mod checkpoint_copies;
pub mod jobs;
pub mod launch;
pub mod on_demand;
pub mod power;
pub mod privileged;
pub mod status;
pub mod tpm;
