//! What may be asked of the agent.

pub mod console_calls;
pub mod grants;
pub mod listings;
pub mod mcp_tools;
pub mod requests;
pub mod tasks;
pub mod trash;
