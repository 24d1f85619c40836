//! The parameters of each method, in the names of either version. No I/O.

use std::collections::BTreeMap;

use jiff::Timestamp;
use ngari_agent_api::tasks::{self, Cursor, Query};
use ngari_formats::result::Part;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::rpc::Error;

/// The longest id that a caller may choose.
const ID_BYTES: usize = 256;
const DEFAULT_PAGE_SIZE: usize = 50;
const MAX_PAGE_SIZE: usize = 100;
const STATES: [&str; 8] = [
    "submitted",
    "working",
    "completed",
    "failed",
    "canceled",
    "input-required",
    "rejected",
    "auth-required",
];

#[derive(Deserialize)]
pub(crate) struct SendParams {
    pub(crate) message: Message,
    pub(crate) configuration: Option<Configuration>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Message {
    #[serde(alias = "message_id")]
    message_id: String,
    #[serde(alias = "context_id")]
    pub(crate) context_id: Option<String>,
    #[serde(alias = "task_id")]
    pub(crate) task_id: Option<String>,
    role: String,
    parts: Vec<BTreeMap<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Configuration {
    #[serde(alias = "history_length")]
    pub(crate) history_length: Option<u32>,
    blocking: Option<bool>,
    #[serde(alias = "return_immediately")]
    return_immediately: Option<bool>,
    #[serde(alias = "pushNotificationConfig", alias = "task_push_notification_config")]
    pub(crate) task_push_notification_config: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TaskParams {
    pub(crate) id: String,
    #[serde(alias = "history_length")]
    pub(crate) history_length: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ListParams {
    #[serde(alias = "context_id")]
    context_id: Option<String>,
    status: Option<String>,
    #[serde(alias = "page_size")]
    page_size: Option<usize>,
    #[serde(alias = "page_token")]
    page_token: Option<String>,
    #[serde(alias = "history_length")]
    pub(crate) history_length: Option<u32>,
    #[serde(alias = "status_timestamp_after")]
    status_timestamp_after: Option<Timestamp>,
    #[serde(alias = "include_artifacts")]
    pub(crate) include_artifacts: Option<bool>,
}

fn invalid(cause: &str) -> Error {
    Error::Params(cause.into())
}

/// In ProtoJSON, an empty string means that the field is absent.
pub(crate) fn given(text: &Option<String>) -> Option<String> {
    text.clone().filter(|text| !text.is_empty())
}

impl Configuration {
    pub(crate) fn waits(&self) -> bool {
        self.blocking != Some(false) && self.return_immediately != Some(true)
    }
}

impl Message {
    pub(crate) fn checked(&self) -> Result<tasks::Message, Error> {
        let context_bytes = self.context_id.as_ref().map_or(0, String::len);
        if !(1..=ID_BYTES).contains(&self.message_id.len()) || context_bytes > ID_BYTES {
            return Err(Error::Params(format!("an id has 1 to {ID_BYTES} bytes")));
        }
        if !["user", "ROLE_USER"].contains(&self.role.as_str()) {
            return Err(invalid("the message's role is not the user's"));
        }
        if self.parts.is_empty() {
            return Err(invalid("the message has no parts"));
        }
        let part = |fields: &BTreeMap<String, Value>| {
            let is_file = ["file", "raw", "url"].iter().any(|name| fields.contains_key(*name));
            let flaw = if is_file {
                Error::ContentType
            } else {
                invalid("a part is neither text nor data")
            };
            Part::from_fields(fields).ok_or(flaw)
        };
        let parts = self.parts.iter().map(part).collect::<Result<_, _>>()?;
        Ok(tasks::Message { id: self.message_id.clone(), parts })
    }
}

pub(crate) fn page_token((time, id): Cursor) -> String {
    format!("{}-{id}", time.as_nanosecond())
}

fn cursor(token: &str) -> Option<Cursor> {
    let (time, id) = token.split_once('-')?;
    Some((Timestamp::from_nanosecond(time.parse().ok()?).ok()?, id.into()))
}

impl ListParams {
    pub(crate) fn query(&self) -> Result<Query, Error> {
        let size = self.page_size.unwrap_or(DEFAULT_PAGE_SIZE);
        if !(1..=MAX_PAGE_SIZE).contains(&size) {
            return Err(Error::Params(format!("pageSize is from 1 to {MAX_PAGE_SIZE}")));
        }
        let plain =
            |it: String| it.trim_start_matches("TASK_STATE_").to_lowercase().replace('_', "-");
        let state = given(&self.status).map(plain).filter(|state| state != "unspecified");
        if state.as_ref().is_some_and(|state| !STATES.contains(&state.as_str())) {
            return Err(invalid("status is no state of a task"));
        }
        let after = given(&self.page_token)
            .map(|it| cursor(&it).ok_or(invalid("pageToken is not this node's")));
        let (context_id, since) = (given(&self.context_id), self.status_timestamp_after);
        Ok(Query { context_id, state, since, after: after.transpose()?, size })
    }
}
