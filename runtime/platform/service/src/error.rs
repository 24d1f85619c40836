//! What keeps a process from starting, and what mends a damaged file.

use std::fmt;

use serde::Serialize;

use crate::ModelSource;

ngari_error::errors! {
    pub(crate) enum StartError in "start" {
        NoSuchModel { name: String } =>
            "there is no model at {name}",
            format!(
                "Give --model a folder, a .gguf file, a repository such as {}, or none.",
                ModelSource::DEFAULT
            );
        FolderInUse { folder: String } =>
            "the state folder {folder} is in use by another node or command",
            "Wait for the command or stop the node (`ngari status` shows it), or choose another \
             folder with --state.";
        NotStartedByANode => "only a node starts this command", "Run `ngari run`.";
        CannotConfine { cause: String } =>
            "{cause}", "Use Linux 5.13 or later, with seccomp and Landlock turned on.";
    }
}

/// What to do about a store or a log that is damaged, missing or out of date.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    Repair,
    /// On the appliance, which repairs itself as it starts.
    PowerCycle,
    Restart,
    RunLaterRelease,
    /// Restore the store's whole folder from a backup. This is for a store that belongs to no node.
    PutBackTheFolder,
    /// Wait and try again. This is for a cache, which is rebuilt from the vault.
    WaitForRebuild,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Repair => {
                "Stop the node and run `ngari repair`, which says what it keeps, loses and voids. Do \
                 not copy an older file into its place."
            }
            Self::PowerCycle => {
                "Switch the box off and on again. It then repairs itself, and says what was lost."
            }
            Self::Restart => {
                "Stop the node and start it again. It then treats the older copy as a restore."
            }
            Self::RunLaterRelease => {
                "If a later release of ngari has run here, run that release again."
            }
            Self::PutBackTheFolder => {
                "Stop what uses it, and put a backup of its whole folder in its place."
            }
            Self::WaitForRebuild => "It is being made again from the vault. Try again.",
        })
    }
}
