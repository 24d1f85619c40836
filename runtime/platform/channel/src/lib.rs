//! Typed, size-capped calls between the node's processes, over Unix socket pairs.
//!
//! [`protocol!`] declares what may be said on one kind of channel. The socket, never a field of a
//! message, says who is speaking.

mod caller;
mod descriptor;
mod error;
mod frame;
mod listener;
mod protocol;
mod server;

pub use caller::{CallError, Caller, call_through_a_restart};
pub use descriptor::Descriptor;
pub use error::ChannelError;
pub use frame::{Packet, adopt};
pub use listener::listen;
pub use server::serve;

/// What a call answers.
pub type Answer<T> = Result<T, ngari_error::Fault>;

/// The bytes in a kibibyte, for stating a protocol's size limit.
pub const KIB: usize = 1 << 10;
pub const MIB: usize = 1 << 20;

/// The task that answers the calls on one socket.
pub type ServingTask = tokio::task::JoinHandle<()>;
