//! What this service does with mail alone: it finishes the agent's drafts, and lets the owner edit a
//! mail or try it again.

mod drafts;
mod rewriting;

pub(crate) use drafts::finish_mail;
pub(crate) use rewriting::{edited, for_another_try};
