//! Other people's agents: grants, peers, handoffs, A2A, MCP and TLS.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum, value_parser};
use jiff::Timestamp;

#[derive(Subcommand)]
pub(crate) enum Grants {
    /// Let one client in, and show its token once
    Add(NewGrant),
    /// Show each, with its terms and whether it holds
    List,
    /// End one at once
    #[command(alias = "remove")]
    Revoke { name: String },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Protocol {
    A2a,
    Mcp,
}

#[derive(Args)]
pub(crate) struct NewGrant {
    /// Whose it is. The audit log names it
    pub(crate) name: String,
    #[arg(long = "for", value_name = "PROTOCOL")]
    pub(crate) protocol: Protocol,
    /// [default: rag_search for A2A, and none for MCP]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub(crate) tools: Option<Vec<String>>,
    /// The folder of the vault that it sees, or . for all. Without one, it sees no file
    #[arg(long, value_name = "PATH")]
    pub(crate) folder: Option<String>,
    /// Let its memory_search find your memories
    #[arg(long)]
    pub(crate) memories: bool,
    /// Let its list_calendar show the calendar of calendar.url
    #[arg(long)]
    pub(crate) calendar_account: bool,
    /// How long it holds
    #[arg(long, value_name = "N", default_value = "90", value_parser = value_parser!(u16).range(1..=36500))]
    pub(crate) days: u16,
    /// Or until when, such as 2027-03-04T17:00Z
    #[arg(long, value_name = "TIME", conflicts_with = "days")]
    pub(crate) until: Option<Timestamp>,
    /// Tasks or calls a minute. A day allows 40 times as many
    #[arg(long, value_name = "N", default_value = "120", value_parser = value_parser!(u32).range(1..))]
    pub(crate) rate: u32,
}

#[derive(Subcommand)]
pub(crate) enum Peers {
    /// Take handoffs that this key has signed. With a token, the node can also delegate to it
    Add(NewPeer),
    /// Show each
    List,
    /// Stop trusting one
    Remove { name: String },
    /// Show the nodes that announce themselves on the local network
    Discover,
}

#[derive(Args)]
pub(crate) struct NewPeer {
    pub(crate) name: String,
    /// Its public key, from its owner's `ngari key show --out FILE`
    #[arg(long, value_name = "PEM_FILE")]
    pub(crate) key: PathBuf,
    /// Its node's id, if that node has changed its key [default: follows from the key]
    #[arg(long, value_name = "ID")]
    pub(crate) node: Option<String>,
    /// Its A2A listener [default: looked for on the local network each time]
    #[arg(long)]
    pub(crate) url: Option<String>,
    /// Read its A2A grant's token from standard input
    #[arg(long)]
    pub(crate) token: bool,
    /// Where `ngari handoff send` writes to
    #[arg(long, value_name = "ADDRESS")]
    pub(crate) mail: Option<String>,
}

#[derive(Subcommand)]
pub(crate) enum Handoff {
    /// Sign a task, and show it as a mail. Nothing is sent
    Sign(Signing),
    /// Sign a task and mail it to a peer, after approval
    Send {
        #[command(flatten)]
        signing: Signing,
        /// Send it as a Somewhere message to this identity, and not by mail
        #[arg(long, value_name = "IDENTITY", requires = "to")]
        via: Option<String>,
    },
    /// Check a saved mail, with no node
    Verify {
        file: PathBuf,
        /// The sender's public key
        #[arg(long, value_name = "PEM_FILE")]
        key: PathBuf,
        /// The node that it must be for
        #[arg(long, value_name = "ID")]
        node: Option<String>,
        /// Judge it at this time, in Unix seconds
        #[arg(long, value_name = "UNIX")]
        at: Option<f64>,
    },
    /// Act on a saved mail, if a peer or this node has signed it
    Submit {
        file: PathBuf,
        /// If it needs an approval, wait for the decision and its outcome
        #[arg(long)]
        wait: bool,
    },
    /// Show those that have come, and what became of them
    List,
}

#[derive(Args)]
pub(crate) struct Signing {
    #[arg(required = true)]
    pub(crate) text: Vec<String>,
    /// A peer's name or a node's id [default: this node]
    #[arg(long, value_name = "NODE")]
    pub(crate) to: Option<String>,
    /// How long it holds
    #[arg(long, value_name = "N", default_value = "7", value_parser = value_parser!(u16).range(1..=365))]
    pub(crate) days: u16,
}

#[derive(Subcommand)]
pub(crate) enum A2a {
    /// Ask a peer's node, after approval, and verify its answer
    Send {
        peer: String,
        #[arg(required = true)]
        text: Vec<String>,
        /// Wait for the decision and the answer
        #[arg(long)]
        wait: bool,
    },
    /// Write the signed task that a peer has answered with
    Result {
        /// The approval's id
        id: String,
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Check a task's signed result and receipt, with no node
    Verify {
        /// A task as JSON, alone or as a JSON-RPC answer
        file: PathBuf,
        /// The public key of the node that did it
        #[arg(long, value_name = "PEM_FILE")]
        key: PathBuf,
    },
}

#[derive(Subcommand)]
pub(crate) enum Mcp {
    /// Show what to put into a client's settings, with the token in NGARI_TOKEN
    Config {
        /// [default: all]
        client: Option<McpClient>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum McpClient {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    Vscode,
    Codex,
}

#[derive(Subcommand)]
pub(crate) enum Tls {
    /// Show the certificate of the node's own authority, which a client needs
    Show {
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Serve your own certificate for the names that it has
    Use {
        /// The chain, in PEM form
        certificate: PathBuf,
        /// Its private key, in PEM form
        key: PathBuf,
    },
    /// Forget your own certificate
    Reset,
}
