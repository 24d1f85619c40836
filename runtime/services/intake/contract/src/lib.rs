//! The vault's contract, as one table of routes. HTTP's two ends, the MCP tools, the OpenAPI
//! description and the guide are all drawn from it, so they cannot differ.

mod field;
mod guide;
mod mcp;
mod openapi;
mod routes;
mod wire;

pub use guide::guide;
pub use mcp::{Gateway, Server};
pub use openapi::openapi;
pub use routes::{ROUTES, Route};
pub use wire::{Outgoing, acknowledgements};
