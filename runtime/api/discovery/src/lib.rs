//! What may be asked of the discovery service.

mod error;
pub mod neighbours;

pub use error::DiscoveryError;
