//! The client of another vault, a node's or Nabu's. It runs in the `ngari` command, not in a node.

mod error;
mod profile;
mod profiles;
mod remote;

pub use profile::Profile;
pub use profiles::{Found, Profiles};
pub use remote::{Remote, fault_of, redeem};
