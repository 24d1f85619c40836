//! The forms in which a request reaches the node, parsed without I/O.

mod link;
mod prompt;

pub use link::{DeepLink, LinkError};
pub use prompt::{Prompt, PromptError};
