//! The forms in which a request reaches the node and a result leaves it, with no I/O.

pub mod card;
pub mod guide;
pub mod handoff;
pub mod passkey;
pub mod result;

mod canonical;
mod link;
mod prompt;
mod safe_url;

pub use canonical::{Form, Json, is_too_deep};
pub use link::{DeepLink, LinkError};
pub use prompt::{Prompt, PromptError};
pub use safe_url::is_safe_url;

/// `ngari-` and 12 hex digits.
pub fn is_node_id(text: &str) -> bool {
    let is_digit = |c: char| matches!(c, '0'..='9' | 'a'..='f');
    text.strip_prefix("ngari-").is_some_and(|rest| rest.len() == 12 && rest.chars().all(is_digit))
}
