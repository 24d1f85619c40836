//! Rate limits, and counts of the requests that were turned away.

mod allowance;
mod tally;

pub use allowance::Allowance;
pub use tally::{Cause, Tally};
