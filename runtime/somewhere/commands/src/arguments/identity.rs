//! The commands about a node's Somewhere identity: its keys, its names, its owner and its record.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use ngari_somewhere::{Id, Key};

use super::{id, seconds};

#[derive(Subcommand)]
pub enum Identify {
    /// Give this identity a new key, after approval. The operator must admit that first
    Rotate,
    /// Let another key read for this identity, or keep its continuity, after approval
    Worker {
        public_key: Key,
        #[arg(long = "scope", required = true, value_parser = ["read", "continuity"])]
        scopes: Vec<String>,
        /// At most 1h
        #[arg(long = "for", value_name = "TIME", default_value = "15m", value_parser = seconds)]
        seconds: u64,
    },
    /// End every worker's certificate, after approval
    RevokeWorkers,
    /// Show the workers' lease and their last checkpoint
    Resume,
    /// Take a handle, after approval. It can never be changed
    Handle { name: String },
    /// Change the public profile, after approval. What is not given stays, and "" clears it
    #[command(arg_required_else_help = true)]
    Profile {
        #[arg(long)]
        name: Option<String>,
        #[arg(long)]
        bio: Option<String>,
        /// An HTTPS link
        #[arg(long, value_name = "URL")]
        avatar: Option<String>,
    },
    /// Show who holds a handle, or what an identity says of itself
    Whois { handle_or_identity: String },
    /// Answer an invitation from a dashboard, read from standard input, and wait for its owner
    ConnectOwner,
    /// Write or check a certified view of this identity's state
    #[command(subcommand)]
    Snapshot(Archive),
    /// Write or check this identity's whole sealed record
    #[command(subcommand)]
    Archive(Archive),
}

#[derive(Subcommand)]
pub enum Archive {
    /// Write a new file that only you can read
    Export {
        file: PathBuf,
        /// For a snapshot, a further object to hold
        #[arg(long = "object", value_name = "ID", value_parser = id)]
        objects: Vec<Id>,
    },
    /// Check a file. It needs no node and no network
    Verify {
        file: PathBuf,
        #[command(flatten)]
        pinned: Pinned,
    },
}

#[derive(Args)]
pub struct Pinned {
    /// The network's fingerprint, from your own notes and not from the file
    #[arg(long, value_name = "FINGERPRINT", value_parser = id)]
    pub genesis: Id,
    /// Whose it must be
    #[arg(long, value_parser = id)]
    pub identity: Id,
    /// An earlier snapshot, behind which nothing in the file may fall
    #[arg(long, value_name = "FILE")]
    pub after: Option<PathBuf>,
}
