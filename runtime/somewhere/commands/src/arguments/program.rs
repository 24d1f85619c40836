//! `ngari somewhere program`. Wherever JSON is asked for, `@FILE` reads it from a file.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use ngari_somewhere::Id;

use super::id;

#[derive(Subcommand)]
pub enum Program {
    /// Check a program's file, and show its id and fee. It needs no node
    Check { file: PathBuf },
    /// Run a program's rules on values of your own. It needs no node
    Simulate {
        file: PathBuf,
        #[command(flatten)]
        trial: Trial,
    },
    /// Publish a program, after approval
    Publish { file: PathBuf },
    /// Make a resource of a program, after approval
    Create {
        #[arg(value_parser = id)]
        program: Id,
        /// Its first state, as JSON or @FILE
        data: String,
        /// The credits that it starts with
        #[arg(long, default_value_t = 0)]
        amount: u64,
    },
    /// Change a resource by one of its program's methods, after approval
    Invoke {
        #[arg(value_parser = id, required_unless_present = "calls")]
        resource: Option<Id>,
        #[arg(required_unless_present = "calls")]
        method: Option<String>,
        /// Its new state, as JSON or @FILE [default: as it is]
        data: Option<String>,
        /// The method's arguments, as JSON or @FILE
        #[arg(long, value_name = "JSON", default_value = "null")]
        input: String,
        /// A whole list of calls, as JSON or @FILE, in the place of one
        #[arg(long, value_name = "JSON", conflicts_with_all = ["resource", "input"])]
        calls: Option<String>,
        /// The credits that you put in
        #[arg(long, default_value_t = 0)]
        funding: u64,
        /// The credits that you take out
        #[arg(long, default_value_t = 0)]
        withdrawal: u64,
    },
    /// Show a program, a resource or any other object, as three validators prove it
    Show {
        #[arg(value_parser = id)]
        id: Id,
    },
    /// List the published programs, as the gateway gives them
    List,
}

#[derive(Args)]
pub struct Trial {
    /// A job's input, or with --method its arguments, as JSON or @FILE
    #[arg(long, value_name = "JSON", required_unless_present = "data")]
    pub input: Option<String>,
    /// That job's output
    #[arg(long, value_name = "JSON", conflicts_with = "data")]
    pub output: Option<String>,
    /// The first state of a resource
    #[arg(long, value_name = "JSON")]
    pub data: Option<String>,
    /// The credits that it starts with
    #[arg(long, default_value_t = 0, requires = "data")]
    pub amount: u64,
    /// A method to call on that resource
    #[arg(long, requires = "data")]
    pub method: Option<String>,
    /// The state that the method is to leave [default: as it is]
    #[arg(long, value_name = "JSON", requires = "method")]
    pub to: Option<String>,
    /// Who makes the resource [default: 64 zeros]
    #[arg(long, value_name = "IDENTITY", value_parser = id, requires = "data")]
    pub creator: Option<Id>,
    /// Who calls the method [default: the creator]
    #[arg(long, value_name = "IDENTITY", value_parser = id, requires = "method")]
    pub caller: Option<Id>,
}
