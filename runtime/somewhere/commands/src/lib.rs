//! The commands under `ngari somewhere`, with their arguments.
//!
//! What they need of the rest of the `ngari` program, they ask of a [`CommandLine`].

mod arguments;
mod command_line;
mod errors;
mod explorer;
mod files;
mod handover;
mod holdings;
mod identity;
mod market;
mod operator;
mod participant;
mod portable;
mod program;
mod requests;
mod running;
mod simulation;

use ngari_error::Fault;
use ngari_terminal::outcome::{Outcome, Style, local_time};

pub use arguments::Somewhere;
pub use command_line::CommandLine;

pub async fn run(
    cli: &impl CommandLine,
    command: Somewhere,
    style: Style,
) -> Result<Outcome, Fault> {
    match command {
        Somewhere::Participate(command) => participant::run(cli, command, style).await,
        Somewhere::Program(command) => program::run(cli, command).await,
        Somewhere::Market(command) => market::run(cli, command).await,
        Somewhere::Identify(command) => identity::run(cli, command).await,
        Somewhere::Operate(command) => operator::run(cli, command, style).await,
    }
}

/// A time on the ledger, which counts seconds since 1970, in the time zone of this machine.
fn ledger_time(seconds: u64) -> String {
    local_time(jiff::Timestamp::from_second(seconds.cast_signed()).unwrap_or_default())
}
