//! What the node key signs beside the log. The signed bytes are built here, for one purpose each.

use jiff::{SignedDuration, Timestamp};
use ngari_audit::{Content, Entry, Filter, Log, SUPERVISOR, Value};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_formats::handoff::{Draft, Sealed};
use ngari_formats::result::{Claim, Signed, Statement};
use ngari_formats::{Prompt, card, is_node_id};

use crate::Custody;
use crate::error::CustodyError;

/// Far more than a task has.
const MOST_RECORDS: u64 = 1000;

impl Custody {
    pub fn sign_handoff(
        &self,
        prompt: &str,
        to: Option<String>,
        lifetime: SignedDuration,
    ) -> Result<Sealed, Fault> {
        let prompt = Prompt::parse(prompt, Prompt::LIMIT)
            .map_err(|error| CustodyError::BadHandoffText { cause: error.to_string() })?;
        let node_id = to.unwrap_or(self.identity()?.node_id);
        if !is_node_id(&node_id) {
            return Err(CustodyError::BadRecipient.into());
        }
        let nonce = ngari_random::random_hex(12)?;
        let entry = AuditEvent::HandoffSigned
            .entry()
            .with("to", Value::public(&node_id))
            .with("nonce", Value::public(&nonce))
            .with("prompt", Value::private(prompt.as_str()));
        let draft = Draft { node_id, prompt, issued_at: Timestamp::now(), lifetime, nonce };
        self.with_keys(|keys| self.record(entry).map(|()| draft.seal(keys.secrets.signing_key())))
    }

    pub fn sign_card(&self, origin: &str) -> Result<serde_json::Value, Fault> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-_:/[]".contains(c);
        if origin.len() > 300 || !origin.starts_with("http") || !origin.chars().all(is_plain) {
            return Err(CustodyError::BadOrigin.into());
        }
        let authority = self.tls()?.authority;
        self.with_keys(|keys| {
            let lineage = self.read(Log::standing)?.keys;
            Ok(card::sign(origin, &lineage, &authority, keys.secrets.signing_key()))
        })
    }

    /// One key signs both the statement and its receipt, since a rotation waits for this.
    pub fn sign_result(&self, claim: Claim) -> Result<Signed, Fault> {
        let (id, node_id) = (claim.id.clone(), self.identity()?.node_id);
        let filter = Filter { turn: Some(id.clone()), ..Filter::default() };
        let records = self.read(|log| log.page(&filter, Some(0), MOST_RECORDS))?.records;
        let first = records.iter().find(|it| it.source == ngari_formats::result::STEPS_BY);
        let Some(first) = first.filter(|it| it.entry.event == AuditEvent::TaskStarted.name())
        else {
            return Err(CustodyError::NoSuchTask.into());
        };
        let (identity, turn) = (first.entry.identity.clone(), Some(id.clone()));
        let entry =
            Entry { identity, turn, ..AuditEvent::TaskFinished.entry() }.status(&claim.state);
        let statement = Statement::new(node_id, claim, &records);
        let content = Content { sha256: statement.digest(), text: None };
        let entry = Entry { result: Some(Value::Private(content.sha256)), ..entry };
        self.with_keys(|keys| {
            let key = keys.secrets.signing_key();
            self.write(|log| {
                log.append(&[(SUPERVISOR, entry)]).and_then(|()| log.checkpoint(key))
            })?;
            let receipt = self.read(|log| log.receipt(&id, None, &[content]))?;
            statement.sign(key, &receipt).cannot("sign the result")
        })
    }
}
