//! What may be asked of the courier.

pub mod accounts;
pub mod downloads;
pub mod mailbox;
pub mod release;
