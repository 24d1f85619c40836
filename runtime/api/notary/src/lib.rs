//! What may be asked of the notary, which holds the audit log and the keys.

pub mod agent_card;
pub mod log;
pub mod log_reading;
pub mod owner_commands;
pub mod recovery;
pub mod secrets;
pub mod task_signing;
