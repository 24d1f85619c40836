//! Signed handoffs: a task in a mail, under its sender's Ed25519 key.

mod envelope;
mod error;
mod transit;

use jiff::Timestamp;
use ngari_audit::PublicKey;
use serde::{Deserialize, Serialize};

use envelope::Envelope;
pub use envelope::{Draft, Sealed};

use crate::Prompt;

const SUBJECT: &str = "[NGARi handoff]";
const HEADING: &str = "## NGARi handoff v1";

/// The largest mail that is looked at.
pub const MAIL_BYTES: usize = 1 << 20;
/// The most signature checks for one body, over all keys and all readings of it.
const MOST_CHECKS: usize = 4096;
const MOST_BYTES_READ: usize = 8 << 20;
/// Room for the longest prompt with each character escaped, and for its link.
const ENVELOPE_BYTES: usize = 128 << 10;

/// A mail with its transfer encoding undone.
#[derive(Debug, Serialize, Deserialize)]
pub struct Letter {
    pub subject: String,
    /// The text, and the text of the HTML.
    pub bodies: Vec<String>,
}

/// What a known key has signed.
#[derive(Debug)]
pub struct Handoff {
    pub signer: PublicKey,
    pub node_id: String,
    pub prompt: Prompt,
    /// The prompt before it was trimmed.
    pub signed_text: String,
    /// Unix seconds, by the sender's clock.
    pub issued_at: f64,
    pub expires_at: f64,
    pub nonce: String,
}

/// Every verdict but `ok`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("it is no well-formed handoff: {0}")]
    Malformed(String),
    #[error("its signature is not that of a known key, or it was changed on its way")]
    BadSignature,
    #[error("it is for another node")]
    NodeMismatch,
    #[error("it has expired")]
    Expired,
    #[error("it was issued more than a day ahead of this node's clock")]
    Early,
    #[error("it has been acted on before")]
    Replay,
    #[error("it is older than this node's last restore, and may have been acted on before that")]
    BeforeRestore,
}

impl Rejection {
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Malformed(_) => "malformed",
            Self::BadSignature => "bad_signature",
            Self::NodeMismatch => "node_mismatch",
            Self::Expired | Self::Early => "expired",
            Self::Replay | Self::BeforeRestore => "replay",
        }
    }
}

fn malformed(cause: impl ToString) -> Rejection {
    Rejection::Malformed(cause.to_string())
}

pub fn is_subject(subject: &str) -> bool {
    subject.trim_start().replace('\u{A0}', " ").starts_with(SUBJECT)
}

impl Letter {
    /// The key in the envelope is never used.
    pub fn signed_by(&self, keys: &[PublicKey]) -> Result<Handoff, Rejection> {
        if !is_subject(&self.subject) {
            return Err(malformed(format!("its subject does not start with {SUBJECT}")));
        }
        let mut rejections = Vec::new();
        for body in &self.bodies {
            match signed(body, keys) {
                Ok(handoff) => return Ok(handoff),
                Err(rejection) => rejections.push(rejection),
            }
        }
        let furthest = rejections.into_iter().min_by_key(|it| *it != Rejection::BadSignature);
        Err(furthest.unwrap_or_else(|| malformed("it has no text")))
    }
}

fn signed(body: &str, keys: &[PublicKey]) -> Result<Handoff, Rejection> {
    let text = fenced(body)?;
    if text.len() > ENVELOPE_BYTES {
        return Err(malformed(format!("its envelope is over {} KiB", ENVELOPE_BYTES >> 10)));
    }
    let (mut is_well_formed, mut flaw) = (false, None);
    let most = (MOST_CHECKS / keys.len().max(1)).min(MOST_BYTES_READ / text.len().max(1));
    for reading in transit::readings(&text).take(most) {
        match Envelope::parse(&reading) {
            Ok(envelope) => match keys.iter().find(|key| envelope.is_signed_by(key)) {
                Some(key) => return envelope.into_handoff(*key),
                None => is_well_formed = true,
            },
            Err(found) => flaw = flaw.or(Some(found)),
        }
    }
    Err(flaw.filter(|_| !is_well_formed).unwrap_or(Rejection::BadSignature))
}

/// What stands in the body's one `json` fence.
fn fenced(body: &str) -> Result<String, Rejection> {
    let lines: Vec<&str> = body.lines().collect();
    let places = |wanted: &str| {
        let is_it = |line: &str| line.trim().replace('\u{A0}', " ") == wanted;
        Vec::from_iter((0..lines.len()).filter(|at| is_it(lines[*at])))
    };
    if places(HEADING).is_empty() {
        return Err(malformed(format!("it lacks the line \"{HEADING}\"")));
    }
    let start = match places("```json")[..] {
        [start] => start,
        [] => return Err(malformed("it has no ```json block")),
        _ => return Err(malformed("it has more than one ```json block")),
    };
    let end = places("```").into_iter().find(|end| *end > start);
    let end = end.ok_or_else(|| malformed("its ```json block is cut off"))?;
    Ok(lines[start + 1..end].join("\n"))
}

impl Handoff {
    /// All that can be judged without a memory of nonces.
    pub fn holds(&self, node: Option<&str>, now: Timestamp) -> Result<(), Rejection> {
        if node.is_some_and(|node| node != self.node_id) {
            Err(Rejection::NodeMismatch)
        } else if now.as_duration().as_secs_f64() > self.expires_at {
            Err(Rejection::Expired)
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests;
