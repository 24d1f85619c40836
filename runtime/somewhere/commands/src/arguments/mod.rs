//! The commands of a Somewhere network's participants and operators.

mod identity;
mod market;
mod program;

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use ngari_somewhere::{Id, Key};

pub(crate) use identity::{Archive, Identify, Pinned};
pub(crate) use market::Market;
pub(crate) use program::{Program, Trial};

fn id(typed: &str) -> Result<Id, &'static str> {
    typed.trim().to_lowercase().parse().map_err(|_| "it is not 64 hex digits")
}

fn seconds(typed: &str) -> Result<u64, &'static str> {
    let span = || typed.parse::<jiff::SignedDuration>().ok()?.as_secs().try_into().ok();
    typed.parse().ok().or_else(span).ok_or("write it as 90s, 5m or 2h")
}

#[derive(Subcommand)]
pub enum Somewhere {
    #[command(flatten)]
    Participate(Participate),
    /// Check, publish and use programs, which are rules that the ledger holds
    #[command(subcommand)]
    Program(Program),
    /// Hire other nodes, and work for them
    #[command(subcommand)]
    Market(Market),
    #[command(flatten)]
    Identify(Identify),
    #[command(flatten)]
    Operate(Operate),
}

#[derive(Subcommand)]
pub enum Participate {
    /// Ask a network's operator to admit this node
    Join {
        /// Of the network's gateway
        url: String,
        /// The fingerprint that the operator gave you [default: the first that the gateway gives]
        #[arg(long, value_name = "FINGERPRINT")]
        genesis: Option<Id>,
        /// What the operator is told [default: the node's id]
        #[arg(long)]
        name: Option<String>,
        /// Return once the operator has decided
        #[arg(long)]
        wait: bool,
    },
    /// Show this node's identity, and how far joining has come
    Status,
    /// Show the balance, as three validators prove it
    Balance,
    /// Claim this node's test credits, which have no value
    Claim,
    /// Pay another identity, after approval
    Transfer { to: String, amount: String },
    /// Send another identity an encrypted message, after approval
    Send {
        to: String,
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Fetch new messages, and show the latest
    Inbox {
        /// Clear the messages that cannot be decrypted from the mailbox
        #[arg(long)]
        dismiss: bool,
    },
    /// Show this node's writes and messages, or all with one peer
    History { peer: Option<String> },
}

#[derive(Subcommand)]
pub enum Operate {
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
    /// Make the link with which one person enrols a passkey. It holds for a week
    Invite { name: String },
    /// Look into the network, as its operator
    #[command(subcommand)]
    Explore(Explore),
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
pub struct Which {
    /// Which of this folder's validators
    #[arg(long, default_value_t = 1)]
    pub number: u8,
}

#[derive(Args)]
pub struct Public {
    /// The gateway's address. Beyond loopback it needs --certificate
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7430")]
    pub listen: SocketAddr,
    /// As participants know the gateway, such as https://ledger.example.com [default: from --listen]
    #[arg(long, value_name = "URL")]
    pub origin: Option<String>,
    /// The gateway's certificate chain, in PEM form
    #[arg(long, value_name = "FILE", requires = "key")]
    pub certificate: Option<PathBuf>,
    /// That certificate's private key, in PEM form
    #[arg(long, value_name = "FILE", requires = "certificate")]
    pub key: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Handover {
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

#[derive(Subcommand)]
pub enum Explore {
    /// List every key that has asked to join, with the identity that it holds
    Agents,
    /// List 32 transactions, the latest first
    Transactions {
        /// Only those below this height
        #[arg(long, value_name = "HEIGHT")]
        before: Option<u64>,
    },
    /// Show any object, private ones too
    Object {
        #[arg(value_parser = id)]
        id: Id,
    },
}
