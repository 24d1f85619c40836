//! An approval, the frozen bytes that it is for, and the outcome of carrying them out.

mod approval;
mod delivery;
mod errors;
mod frozen;
mod names;
pub mod peers;

pub use approval::{Approval, ApprovalState, Attachment, GRANT_IDENTITY, Origin};
pub use delivery::Delivery;
pub use errors::{FrozenError, NameError};
pub use frozen::Frozen;
pub use names::checked_name;
