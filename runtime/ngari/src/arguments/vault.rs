//! The vault: sharing a folder, and using one that someone else has shared.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use ngari_vault_api::{LONGEST_DAYS, USUAL_DAYS};

#[derive(Subcommand)]
pub(crate) enum Vault {
    /// Show all that a folder holds, then lend it by a one-time invite
    Share(Share),
    /// Show the shared folders and the connected agents
    Spaces,
    /// End a shared space or an agent's connection at once
    Revoke { id: String },
    /// Let one more collaborator into a shared space
    Invite { space: String },
    /// Make a link that shows a shared space in a browser. It ends that space's last one
    Link {
        space: String,
        /// It never outlasts the space
        #[arg(long, value_name = "N", default_value_t = LONGEST_DAYS, value_parser = 1..=LONGEST_DAYS)]
        days: i64,
        /// Only end the last one
        #[arg(long, conflicts_with = "days")]
        revoke: bool,
    },
    /// Make a shared space last longer
    Extend {
        space: String,
        /// From now
        #[arg(long, value_name = "N", value_parser = 1..=LONGEST_DAYS)]
        days: i64,
    },
    /// Make a one-time link that opens the whole vault to an agent of yours for 90 days
    Connect {
        /// Let it write, move and delete notes, and upload PDFs
        #[arg(long)]
        write: bool,
    },
    /// Take a file that an agent or a collaborator wrote as your own, so that its invoices count
    Endorse { path: String },
    /// Accept an invite to someone else's folder, and keep its token in a profile
    Redeem {
        /// Without it, it is read from standard input, and stays out of the shell's history
        invite: Option<String>,
    },
    /// Show the folders that others have shared with you
    Profiles,
    /// Read a note, or list a folder, that someone has shared with you
    Read {
        /// From the root of their vault
        path: String,
        /// Save it as a new file. This takes any kind, such as a PDF
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        far: Far,
    },
    /// Speak the vault's MCP on standard input and output
    ///
    /// With no URL it serves this machine's node. With one it takes NABU_AGENT_TOKEN, or else
    /// NABU_PASSWORD, or else a profile. With none of them it offers only to redeem an invite.
    Mcp {
        #[command(flatten)]
        far: Far,
        /// Picks the profile, if that vault has shared several folders with you
        #[arg(long, value_name = "PATH")]
        folder: Option<String>,
    },
}

#[derive(Args)]
pub(crate) struct Far {
    /// The base URL of the vault
    #[arg(long, env = "NABU_URL")]
    pub(crate) url: Option<String>,
}

#[derive(Args)]
pub(crate) struct Share {
    /// From the vault's root
    pub(crate) folder: String,
    /// From 1 to 183
    #[arg(long, value_name = "N", default_value_t = USUAL_DAYS, value_parser = 1..=LONGEST_DAYS)]
    pub(crate) days: i64,
    /// Let the collaborator write, move and delete notes, and upload PDFs
    #[arg(long)]
    pub(crate) write: bool,
    /// Share it without being asked. Else, away from a terminal, it only shows the folder
    #[arg(long)]
    pub(crate) yes: bool,
}
