//! The signed result of a delegated task, and its check, which needs no node.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use ed25519_dalek::{Signer, SigningKey};
use jiff::Timestamp;
use ngari_audit::{Hash, PublicKey, Receipt, Record};
use ngari_events::AuditEvent;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Form, Json};

/// The key under which it stands in a task's `metadata`.
pub const KEY: &str = "ngariResult";
const FORMAT: &str = "ngari task result v1";

/// It holds only texts, since a client may hand on every number as a float.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Statement {
    format: String,
    pub node_id: String,
    pub task: Claim,
    /// The task's steps, as the audit log records them.
    pub steps: Vec<Step>,
}

/// What the agent says of a task.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Claim {
    pub id: String,
    pub context_id: String,
    /// The task's state, by its name in A2A 0.3.
    pub state: String,
    pub finished_at: Timestamp,
    /// The caller's own, so an answer cannot be passed off for a later question.
    pub message_id: String,
    pub request_sha256: Hash,
    pub artifact_sha256: Hash,
    /// Of the status message, which says what was and was not done.
    pub status_sha256: Hash,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub tool: String,
    pub status: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signed {
    pub statement: Statement,
    signature: String,
    /// JSON, as one text, so that no client changes it.
    receipt: String,
}

/// The content of a message or an artifact, whichever version of A2A carries it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Text(String),
    Data(Value),
}

/// Of a list of messages or artifacts, each as its parts.
pub fn digest(contents: &[&[Part]]) -> Hash {
    Hash::of(canonical(&contents))
}

/// What is too deep to write has a digest that nothing signed has.
fn canonical(value: &impl Serialize) -> String {
    Json::of(value).map(|json| json.write(Form::Jcs)).unwrap_or_default()
}

/// The only service whose log records count as a task's steps. The others are excluded because any
/// service can log, and `a2a` knows every task's id.
pub const STEPS_BY: &str = "agent";

/// A call that began and has no outcome in the log is `unknown`.
fn steps_in(records: &[Record]) -> Vec<Step> {
    let mut steps = Vec::<Step>::new();
    for Record { entry, .. } in records.iter().filter(|it| it.source == STEPS_BY) {
        match (AuditEvent::named(&entry.event), &entry.tool, &entry.status, steps.last_mut()) {
            (Some(AuditEvent::ToolCalled), Some(tool), ..) => {
                steps.push(Step { tool: tool.clone(), status: "unknown".into() });
            }
            (Some(AuditEvent::ToolFinished), _, Some(status), Some(step)) => {
                step.status.clone_from(status)
            }
            _ => {}
        }
    }
    steps
}

impl Statement {
    /// `records` are those of the task.
    pub fn new(node_id: String, task: Claim, records: &[Record]) -> Self {
        Self { format: FORMAT.into(), node_id, task, steps: steps_in(records) }
    }

    pub fn digest(&self) -> Hash {
        Hash::of(canonical(self))
    }

    pub fn sign(self, key: &SigningKey, receipt: &Receipt) -> serde_json::Result<Signed> {
        let signature = BASE64_STANDARD.encode(key.sign(canonical(&self).as_bytes()).to_bytes());
        Ok(Signed { statement: self, signature, receipt: serde_json::to_string(receipt)? })
    }
}

impl Signed {
    fn check(&self, key: PublicKey) -> Result<(), String> {
        let receipt: Receipt =
            serde_json::from_str(&self.receipt).map_err(|_| "its receipt cannot be read")?;
        let verdict = receipt.verify(key, None);
        if let Some(broken) = verdict.broken {
            return Err(format!("its receipt fails: {}", broken.reason));
        }
        let Self { statement, .. } = self;
        let signature = BASE64_STANDARD.decode(&self.signature).unwrap_or_default();
        let is_signed = receipt.signer().signed(&canonical(statement), &signature);
        require(is_signed && statement.format == FORMAT, "its statement is not the signed one")?;
        let is_logged =
            verdict.disclosures.iter().any(|it| it.content.sha256 == statement.digest())
                && verdict.node_id.as_ref() == Some(&statement.node_id)
                && steps_in(&verdict.receipt.unwrap_or_default()) == statement.steps;
        require(is_logged, "its receipt is not that of this result")
    }
}

fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| otherwise.into())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    id: String,
    #[serde(alias = "context_id")]
    context_id: String,
    status: Status,
    artifacts: Option<Vec<Content>>,
    history: Option<Vec<Content>>,
    metadata: Option<BTreeMap<String, Value>>,
}

#[derive(Deserialize)]
struct Status {
    state: String,
    message: Option<Content>,
}

#[derive(Deserialize)]
struct Content {
    parts: Vec<BTreeMap<String, Value>>,
}

impl Part {
    /// Nothing for a file, or for what could be taken for two kinds of part.
    pub fn from_fields(fields: &BTreeMap<String, Value>) -> Option<Self> {
        let kinds = ["text", "data", "file", "raw", "url"].into_iter();
        let given =
            kinds.filter_map(|kind| Some((kind, fields.get(kind).filter(|it| !it.is_null())?)));
        match Vec::from_iter(given)[..] {
            [("text", Value::String(text))] => Some(Self::Text(text.clone())),
            [("data", data)] => Some(Self::Data(data.clone())),
            _ => None,
        }
    }
}

/// Their parts, if they have that digest.
fn matching(contents: &[Content], signed: Hash, what: &str) -> Result<Vec<Part>, String> {
    let read = |it: &Content| it.parts.iter().map(Part::from_fields).collect();
    let parts: Option<Vec<Vec<Part>>> = contents.iter().map(read).collect();
    let parts = parts.filter(|it| digest(&Vec::from_iter(it.iter().map(Vec::as_slice))) == signed);
    Ok(parts.ok_or_else(|| format!("its {what} is not the signed one"))?.concat())
}

/// A task that is as its node signed it.
pub struct Verified {
    pub statement: Statement,
    /// The texts of its artifact and of its status message.
    pub answer: String,
}

/// `json` is a task of either version, alone or as a JSON-RPC answer. `key` may be an earlier one
/// of the node's.
pub fn verify(json: &str, key: PublicKey) -> Result<Verified, String> {
    let unreadable = |error| format!("it is no A2A task: {error}");
    Json::parse(json).map_err(unreadable)?;
    let mut value: Value = serde_json::from_str(json).map_err(unreadable)?;
    for wrapper in ["result", "task"] {
        // A task that holds another is the one that a reader would go by.
        if let (None, Some(inner)) = (value.get("status"), value.get(wrapper)) {
            value = inner.clone();
        }
    }
    let task: Task = serde_json::from_value(value).map_err(unreadable)?;
    let signed = task.metadata.and_then(|mut metadata| metadata.remove(KEY));
    let signed = signed.ok_or("it has no signed result; a task gets one when it has ended")?;
    let signed: Signed =
        serde_json::from_value(signed).map_err(|_| "its signed result cannot be read")?;
    signed.check(key)?;

    let claim = &signed.statement.task;
    let state = task.status.state.trim_start_matches("TASK_STATE_").to_lowercase();
    require(task.id == claim.id, "its id is not the signed one")?;
    require(task.context_id == claim.context_id, "its context is not the signed one")?;
    require(state == claim.state, "its state is not the signed one")?;
    // A client that follows a stream adds the status message to the history.
    for message in task.history.unwrap_or_default().chunks(1) {
        matching(message, claim.status_sha256, "").or(matching(
            message,
            claim.request_sha256,
            "request",
        ))?;
    }
    let parts = [
        matching(&task.artifacts.unwrap_or_default(), claim.artifact_sha256, "answer")?,
        matching(task.status.message.as_slice(), claim.status_sha256, "status message")?,
    ];
    let texts = parts.iter().flatten().filter_map(|part| match part {
        Part::Text(text) => Some(text.as_str()),
        Part::Data(_) => None,
    });
    Ok(Verified { answer: Vec::from_iter(texts).join("\n\n"), statement: signed.statement })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_that_another_service_has_logged_is_none() {
        let record = |source: &str| {
            let record = serde_json::json!({
                "v": 1, "seq": 1, "prev": Hash::default(), "nonce": "0".repeat(32), "source": source,
                "time": "2026-03-04T00:00:00Z", "event": "tool_called", "tool": source,
            });
            serde_json::from_value(record).unwrap()
        };
        let steps = steps_in(&["a2a", "agent"].map(record));
        assert_eq!(Vec::from_iter(steps.iter().map(|it| &it.tool)), ["agent"]);
    }
}
