//! A Somewhere network: four validators that agree through Malachite, and the gateway before them.

mod errors;
mod folder;
pub mod gateway;
mod peers;
mod requests;
pub mod transport;
pub mod validator;

pub use folder::{Folder, Peer};

/// Of both kinds of store.
const FORMAT: u32 = 1;
