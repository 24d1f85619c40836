//! What each operation answers. A type's comments are its descriptions for clients.

mod credentials;
mod files;
mod sharing;

pub use credentials::*;
pub use files::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use sharing::*;

/// The answer of an operation that has nothing to report.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Done {}
