//! What may be asked of whoever holds the audit log and the keys.

pub mod agent_card;
pub mod checkpoint_copies;
pub mod log;
pub mod log_reading;
pub mod owner_commands;
pub mod recovery;
pub mod secrets;
pub mod task_signing;
