//! What may be asked of the approval service.

pub mod actions;
pub mod agent_actions;
pub mod connecting;
pub mod console_requests;
pub mod errors;
pub mod owner;
pub mod pin;
pub mod pin_check;
pub mod proposals;
