//! One server for each protocol that the agent answers. A server decides who is asking, and passes
//! the call on to a part. The vault's protocol is answered by `ngari_spaces`.

mod approval;
mod callers;
mod console;
mod mcp;
mod owner;
mod tasks;

pub(crate) use approval::ApprovalServer;
pub(crate) use console::ConsoleServer;
pub(crate) use mcp::McpServer;
pub(crate) use owner::OwnerServer;
pub(crate) use tasks::TaskServer;
