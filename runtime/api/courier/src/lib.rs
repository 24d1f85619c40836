//! What may be asked of the courier.

pub mod accounts;
pub mod connecting;
pub mod downloads;
pub mod mailbox;
pub mod release;
