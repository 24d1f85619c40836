//! Typed, size-capped calls between the node's processes, over Unix socket pairs.
//!
//! [`protocol!`] declares what may be said on one kind of channel. The socket, never a field of a
//! message, says who is speaking.

mod caller;
mod descriptor;
mod fault;
mod frame;
mod listener;
mod protocol;
mod server;

pub use caller::{CallError, Caller};
pub use descriptor::Descriptor;
pub use fault::{Fault, OrFault};
pub use frame::{Packet, adopt};
pub use listener::listen;
pub use server::serve;

/// What a call answers.
pub type Answer<T> = Result<T, Fault>;
