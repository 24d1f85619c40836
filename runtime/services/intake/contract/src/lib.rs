//! The vault's contract, as one table of routes over the types of `ngari-vault-api`. HTTP's two
//! ends, the MCP tools, the OpenAPI description and the guide are all derived from it.

mod field;
mod guide;
mod mcp;
mod openapi;
mod reply;
mod routes;
mod wire;

pub use guide::guide;
pub use mcp::{Gateway, Server};
pub use openapi::openapi;
pub use reply::Reply;
pub use routes::{ROUTES, Route};
pub use wire::{Outgoing, acknowledgements, read_request};
