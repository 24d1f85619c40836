//! The commands on the audit log, the key and backups.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use ngari_audit::Filter;
use ngari_notary_api::owner_commands::PAGE;
use ngari_notary_control::{KeyPlace, TpmChoice};

#[derive(Subcommand)]
pub(crate) enum Audit {
    /// Show records, oldest first
    Show {
        /// The first record's number [default: the newest are shown]
        #[arg(long, value_name = "SEQ")]
        from: Option<u64>,
        /// How many to show
        #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(..=PAGE))]
        count: u64,
        #[command(flatten)]
        only: Only,
    },
    /// Check the node's log, or with no node an export or a receipt
    Verify {
        #[arg(requires = "key")]
        file: Option<PathBuf>,
        /// Any public key that the node has had
        #[arg(long, value_name = "PEM_FILE", requires = "file")]
        key: Option<PathBuf>,
        /// An earlier checkpoint that the log must extend, or a saved mail that carries one
        #[arg(long, value_name = "FILE")]
        checkpoint: Option<PathBuf>,
    },
    /// Write the whole log as JSON Lines, signed
    Export { file: PathBuf },
    /// Sign the log as it stands, for someone else to keep
    Checkpoint {
        /// [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Prove one action's records, and disclose no other
    Receipt {
        /// An approval's id, a turn's id, or a record's number
        id: String,
        /// [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// Also prove that the log extends this earlier checkpoint
        #[arg(long, value_name = "FILE")]
        checkpoint: Option<PathBuf>,
        /// Show that a redacted value is this text, such as the recipient
        #[arg(long, value_name = "TEXT")]
        disclose: Vec<String>,
        /// Show that a redacted value is this file's content
        #[arg(long, value_name = "FILE")]
        disclose_file: Vec<PathBuf>,
    },
}

#[derive(Args)]
pub(crate) struct Only {
    /// From this day in UTC, or this moment, such as 2026-03-04T09:30+01:00
    #[arg(long, value_name = "TIME", value_parser = |text: &str| span(text).map(|span| span.0))]
    since: Option<Timestamp>,
    /// Up to and including this day or moment
    #[arg(long, value_name = "TIME", value_parser = |text: &str| span(text).map(|span| span.1))]
    until: Option<Timestamp>,
    /// Such as send_email
    #[arg(long)]
    tool: Option<String>,
    /// Who asked or decided, such as owner or link
    #[arg(long)]
    identity: Option<String>,
    /// The gate's
    #[arg(long, value_parser = ["run", "approval", "refuse"])]
    verdict: Option<String>,
}

/// Its first moment, and the first one after it.
fn span(text: &str) -> Result<(Timestamp, Timestamp), &'static str> {
    let day = || Date::strptime("%F", text).and_then(|day| TimeZone::UTC.to_timestamp(day.into()));
    let (start, length) = match text.parse() {
        Ok(moment) => (moment, SignedDuration::from_nanos(1)),
        Err(_) => (
            day().map_err(|_| "write 2026-03-04, or 2026-03-04T09:30Z with its offset")?,
            SignedDuration::from_hours(24),
        ),
    };
    Ok((start, start.checked_add(length).unwrap_or(Timestamp::MAX)))
}

impl From<Only> for Filter {
    fn from(Only { since, until, tool, identity, verdict }: Only) -> Self {
        Self { since, before: until, tool, identity, verdict, ..Self::default() }
    }
}

#[derive(Subcommand)]
pub(crate) enum Key {
    /// Show the public key, and how the private one is kept
    Show {
        /// Write the public key, for whoever is to verify the log
        #[arg(long, value_name = "PEM_FILE")]
        out: Option<PathBuf>,
    },
    /// Make the code that opens backups, and the key when the TPM refuses. It is shown once
    RecoveryCode {
        /// Take the place of the code that the node has
        #[arg(long)]
        replace: bool,
    },
    /// Move the key into a TPM, or seal it to other PCRs
    #[command(mut_arg("tpm", |argument| argument.required(true)))]
    Seal(Sealing),
    /// Change to a new key, which the old one signs into the log
    Rotate,
    /// With the node stopped, open the key with the recovery code, from standard input, and seal it anew
    Recover(Keeping),
}

#[derive(Args)]
pub(crate) struct Sealing {
    /// The TPM to seal the key to, such as /dev/tpmrm0
    #[arg(long, value_name = "DEVICE", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    tpm: Option<String>,
    /// The PCRs that must stay as they are now, such as 0+7 [default: as before, or 7]
    #[arg(long, value_name = "LIST", requires = "tpm")]
    pcrs: Option<String>,
}

#[derive(Args)]
pub(crate) struct Keeping {
    #[command(flatten)]
    sealing: Sealing,
    /// Keep the key in a plain file, although it was sealed
    #[arg(long, conflicts_with = "tpm")]
    no_tpm: bool,
}

impl Sealing {
    pub(crate) fn tpm(&self) -> Option<TpmChoice> {
        self.tpm.clone().map(|device| TpmChoice { device, pcrs: self.pcrs.clone() })
    }
}

impl From<Keeping> for KeyPlace {
    fn from(keeping: Keeping) -> Self {
        match keeping.sealing.tpm() {
            Some(tpm) => Self::Tpm(tpm),
            None if keeping.no_tpm => Self::File,
            None => Self::AsBefore,
        }
    }
}

#[derive(Subcommand)]
pub(crate) enum Backup {
    /// Write everything that the node holds to one file, whether or not it runs
    Create { file: PathBuf },
    /// Prove that a backup opens. The recovery code is read from standard input
    Verify { file: PathBuf },
}
