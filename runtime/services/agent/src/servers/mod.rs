//! One server for each protocol that the agent answers. A server decides who is asking, and passes
//! the call on to a part. The vault's protocol is answered by `ngari_spaces`.

mod approval;
mod commands;
mod console;
mod mcp;
mod tasks;

pub(crate) use approval::ApprovalServer;
pub(crate) use commands::CommandServer;
pub(crate) use console::ConsoleServer;
pub(crate) use mcp::McpServer;
pub(crate) use tasks::TaskServer;
