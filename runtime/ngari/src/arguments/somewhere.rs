//! The commands of a Somewhere network's participants and operators.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use ngari_somewhere::Key;

#[derive(Subcommand)]
pub(crate) enum Somewhere {
    #[command(flatten)]
    Operate(Operate),
}

#[derive(Subcommand)]
pub(crate) enum Operate {
    /// Run a whole network in the foreground: a gateway and four validators
    Testnet(Public),
    /// List the requests to join this network
    Requests,
    /// Let a key into this network
    Admit {
        public_key: Key,
        /// Shown to whoever asked
        #[arg(long, default_value = "")]
        note: String,
    },
    /// Turn a key down, or shut it out again
    Reject {
        public_key: Key,
        /// Shown to whoever asked
        #[arg(long, default_value = "")]
        note: String,
    },
    /// Show the key and folder of this machine's validator or gateway, and make them if need be
    Key {
        /// The gateway's
        #[arg(long, conflicts_with = "number")]
        gateway: bool,
        #[command(flatten)]
        which: Which,
    },
    /// Print the genesis of a new network
    Genesis {
        /// The four validators' keys
        #[arg(num_args = 4, required = true)]
        validators: Vec<Key>,
    },
    /// Run one validator in the foreground
    Validator {
        /// [default: its own address in peers.json]
        #[arg(long, value_name = "ADDR")]
        listen: Option<SocketAddr>,
        #[command(flatten)]
        which: Which,
    },
    /// Run a gateway in the foreground
    Gateway(Public),
    /// Put a new validator in the place of an old one
    #[command(subcommand)]
    Handover(Handover),
}

#[derive(Args)]
pub(crate) struct Which {
    /// Which of this folder's validators
    #[arg(long, default_value_t = 1)]
    pub(crate) number: u8,
}

#[derive(Args)]
pub(crate) struct Public {
    /// The gateway's address. Beyond loopback it needs --certificate
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7430")]
    pub(crate) listen: SocketAddr,
    /// As participants know the gateway, such as https://ledger.example.com [default: from --listen]
    #[arg(long, value_name = "URL")]
    pub(crate) origin: Option<String>,
    /// The gateway's certificate chain, in PEM form
    #[arg(long, value_name = "FILE", requires = "key")]
    pub(crate) certificate: Option<PathBuf>,
    /// That certificate's private key, in PEM form
    #[arg(long, value_name = "FILE", requires = "certificate")]
    pub(crate) key: Option<PathBuf>,
}

#[derive(Subcommand)]
pub(crate) enum Handover {
    /// At the gateway: write the terms to a file. They hold for a week
    Draft { old: Key, new: Key, file: PathBuf },
    /// At a validator: add its signature to the file
    Sign {
        file: PathBuf,
        #[command(flatten)]
        which: Which,
    },
    /// At the gateway: commit it, once three members and the new validator have signed
    Submit { file: PathBuf },
}
