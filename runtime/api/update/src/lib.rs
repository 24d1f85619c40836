//! What may be asked of the update service.

pub mod installs;
