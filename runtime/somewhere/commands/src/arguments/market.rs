//! `ngari somewhere market`. A job or a grant may be named by its first 12 digits.

use std::path::PathBuf;

use clap::Subcommand;
use ngari_somewhere::Id;

use super::{id, seconds};

fn start_of_id(typed: &str) -> Result<String, &'static str> {
    let start = typed.trim().to_lowercase();
    let is_one = (12..=64).contains(&start.len()) && start.bytes().all(|it| it.is_ascii_hexdigit());
    is_one.then_some(start).ok_or("it is not 12 to 64 hex digits")
}

#[derive(Subcommand)]
pub enum Market {
    /// Show this node's jobs, grants and offers
    List,
    /// Compare the quotes for a contract, the cheapest first
    Quotes {
        #[arg(value_parser = id)]
        contract: Id,
    },
    /// Set credits aside for the jobs of one contract, after approval
    Grant {
        #[arg(value_parser = id)]
        contract: Id,
        total: u64,
        /// The most for one job, with the network's fee of 1 [default: the total]
        #[arg(long, value_name = "CREDITS")]
        per_job: Option<u64>,
        /// Who may spend them [default: this node]
        #[arg(long, value_name = "IDENTITY", value_parser = id)]
        agent: Option<Id>,
        /// At most 24h
        #[arg(long = "for", value_name = "TIME", default_value = "23h", value_parser = seconds)]
        seconds: u64,
    },
    /// Open a job under a grant, after approval
    Open {
        #[arg(value_parser = start_of_id)]
        grant: String,
        /// As JSON or @FILE
        input: String,
        /// The most that it may cost [default: the grant's most for one job]
        #[arg(long, value_name = "CREDITS")]
        most: Option<u64>,
        /// Its deadline, from the approval. At most 10m
        #[arg(long, value_name = "TIME", default_value = "9m30s", value_parser = seconds)]
        within: u64,
        /// Make it a race, whose attempt fees come to at most this
        #[arg(long, value_name = "CREDITS")]
        race: Option<u64>,
        /// Make it a subcontract of a job that this node was awarded
        #[arg(long, value_name = "JOB", value_parser = start_of_id, conflicts_with = "race")]
        parent: Option<String>,
    },
    /// Award an open job, after approval
    Award {
        #[arg(value_parser = start_of_id)]
        job: String,
        /// One, or for a race up to four [default: the cheapest that has room]
        #[arg(value_parser = id)]
        suppliers: Vec<Id>,
    },
    /// Take back a job that is not awarded, after approval
    Cancel {
        #[arg(value_parser = start_of_id)]
        job: String,
    },
    /// Take back what a job still holds after its deadline, after approval
    Refund {
        #[arg(value_parser = start_of_id)]
        job: String,
    },
    /// End a grant and take back what is left in it, after approval
    Close {
        #[arg(value_parser = start_of_id)]
        grant: String,
    },
    /// Say how this node does a contract's jobs
    Offer {
        #[arg(value_parser = id)]
        contract: Id,
        /// Python that reads the input from standard input, and prints the output, both as JSON
        #[arg(long, value_name = "FILE", required_unless_present = "skill")]
        program: Option<PathBuf>,
        /// A read-only skill, such as knowledge-search. The input gives its arguments
        #[arg(long, requires = "grant", conflicts_with = "program")]
        skill: Option<String>,
        /// One from `ngari grants`, which bounds what the skill sees
        #[arg(long, value_name = "NAME", requires = "skill")]
        grant: Option<String>,
    },
    /// Stop doing a contract's jobs. Quotes that are out hold until they expire
    Withdraw {
        #[arg(value_parser = id)]
        contract: Id,
    },
    /// Have the ledger keep a public record of this node's work, after approval
    Declare {
        #[arg(value_parser = id)]
        contract: Id,
    },
    /// Publish a price, after approval
    Quote {
        #[arg(value_parser = id)]
        contract: Id,
        price: u64,
        /// How many jobs at once, up to 16
        #[arg(long, default_value_t = 1)]
        capacity: u64,
        /// How long a job is likely to take, with your approval of its settlement
        #[arg(long, value_name = "TIME", default_value = "1m", value_parser = seconds)]
        takes: u64,
        /// What a place in a race costs, whoever wins
        #[arg(long, value_name = "CREDITS", default_value_t = 0)]
        attempt_fee: u64,
        /// At most 5m
        #[arg(long = "for", value_name = "TIME", default_value = "5m", value_parser = seconds)]
        seconds: u64,
    },
    /// Hand in an output of your own for a job, after approval
    Settle {
        #[arg(value_parser = start_of_id)]
        job: String,
        /// As JSON or @FILE
        output: String,
    },
    /// Have the node do a job again, or propose its refund again
    Redo {
        #[arg(value_parser = start_of_id)]
        job: String,
    },
}
