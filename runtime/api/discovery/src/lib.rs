//! What may be asked of the discovery service.

pub mod neighbours;
