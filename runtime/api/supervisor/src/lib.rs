//! What the services may ask of the supervisor.

pub mod jobs;
pub mod launch;
pub mod on_demand;
pub mod power;
pub mod status;
