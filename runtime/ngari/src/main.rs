//! The `ngari` command: a node, each of the node's children, and the owner's client.

mod arguments;
mod client;
mod command_errors;
mod commands;
mod confined;
mod files;
mod model_cache;
mod node_errors;
mod pin;
mod progress;
mod system_service;

use std::ffi::OsString;
use std::process::ExitCode;

use arguments::Arguments;
use clap::Parser;
use ngari_error::{Fault, OrFault};
use ngari_terminal::outcome::{Outcome, Style};
use nix::sys::stat::{Mode, umask};
use node_errors::NodeCommandError;

const WRONG_USAGE: u8 = 2;

fn main() -> ExitCode {
    let given: Vec<OsString> = std::env::args_os().collect();
    if given.get(1).is_some_and(|word| word == "confined") {
        return confined::main(given.get(2).map(OsString::as_os_str));
    }
    let arguments = match Arguments::try_parse_from(&given) {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() && given.iter().any(|word| word == "--json") => {
            Outcome::from(usage(&error)).print(Style::Json);
            return ExitCode::from(WRONG_USAGE);
        }
        Err(error) => error.exit(),
    };
    let style = arguments.style();
    run(arguments).unwrap_or_else(Outcome::from).print(style)
}

/// On the main thread, because a node's children die with the thread that started them.
fn run(arguments: Arguments) -> Result<Outcome, Fault> {
    // Any command may come to hold a key or a password. This keeps them out of core dumps, and
    // out of reach of the account's other programs.
    nix::sys::prctl::set_dumpable(false).cannot("protect this process")?;
    // The children inherit it, so all that the node stores is for its account alone.
    umask(Mode::S_IRWXG | Mode::S_IRWXO);
    ngari_service::block_on(commands::run(arguments))
}

fn usage(error: &clap::Error) -> Fault {
    let text = error.to_string();
    let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    NodeCommandError::WrongUsage { cause: ngari_rendering::one_line(cause) }.into()
}
