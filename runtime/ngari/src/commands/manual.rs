//! Shell completions and manual pages, made from the command line's own definition.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use ngari_error::{Fault, OrFault};
use ngari_terminal::outcome::Outcome;
use serde_json::json;

use crate::arguments::Arguments;

pub(super) fn completions(shell: Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "ngari", &mut script);
    let script = String::from_utf8_lossy(&script);
    Outcome::new(json!({ "script": script }), script.trim_end())
}

pub(super) fn pages(folder: &Path) -> Result<Outcome, Fault> {
    let command = Arguments::command().disable_help_subcommand(true);
    clap_mangen::generate_to(command, folder).cannot(format!("write to {}", folder.display()))?;
    Ok(Outcome::new(json!({ "folder": folder }), ""))
}
