//! JSON-RPC 2.0 over HTTP: the envelope, the token, and the errors of both specifications.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header, request};
use axum::response::{IntoResponse, Response};
use ngari_agent_api::grants::{Granted, Refusal};
use ngari_channel::CallError;
use ngari_error::Fault;
use ngari_formats::{Json, is_too_deep};
use ngari_http_server::{Arrival, bearer};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::A2a;
use crate::dialect::{Dialect, VERSION};

pub(crate) enum Error {
    /// The request's body could not be read.
    Http(StatusCode, Fault),
    Parse,
    Request(String),
    Method,
    Params(String),
    /// The cause goes only to the node's journal, because it may name the owner's files.
    Internal,
    Refused(Refusal),
    NotCancelable,
    NoPush,
    Unsupported(&'static str),
    ContentType,
    Version,
}

impl Error {
    /// The JSON-RPC code, A2A's name for it, and the message.
    fn parts(&self) -> (i32, &'static str, String) {
        let (code, reason, words) = match self {
            Self::Http(_, fault) => return (-32600, "INVALID_REQUEST", fault.to_string()),
            Self::Parse => (-32700, "PARSE_ERROR", "the body is not JSON"),
            Self::Request(cause) => (-32600, "INVALID_REQUEST", &**cause),
            Self::Method => (-32601, "METHOD_NOT_FOUND", "there is no such method"),
            Self::Params(cause) | Self::Refused(Refusal::Invalid(cause)) => {
                (-32602, "INVALID_PARAMS", &**cause)
            }
            Self::Internal => (
                -32603,
                "INTERNAL_ERROR",
                "the node cannot answer now. Try again, or ask for less.",
            ),
            Self::Refused(Refusal::NotFound) => {
                (-32001, "TASK_NOT_FOUND", "the grant has no such task")
            }
            Self::Refused(it @ Refusal::Unauthorized) => {
                return (-32000, "UNAUTHENTICATED", it.fault().to_string());
            }
            Self::Refused(it) => return (-32000, "RATE_LIMITED", it.fault().to_string()),
            Self::NotCancelable => (-32002, "TASK_NOT_CANCELABLE", "the task has ended"),
            Self::NoPush => {
                (-32003, "PUSH_NOTIFICATION_NOT_SUPPORTED", "the node calls no URL; poll or stream")
            }
            Self::Unsupported(cause) => (-32004, "UNSUPPORTED_OPERATION", *cause),
            Self::ContentType => (
                -32005,
                "CONTENT_TYPE_NOT_SUPPORTED",
                "the node takes JSON with text and data parts, and no file",
            ),
            Self::Version => (-32009, "VERSION_NOT_SUPPORTED", "the node speaks A2A 1.0 and 0.3"),
        };
        (code, reason, words.into())
    }

    pub(crate) fn to_json(&self, id: &Value) -> String {
        let (code, reason, message) = self.parts();
        let about = json!({
            "@type": "type.googleapis.com/google.rpc.ErrorInfo",
            "reason": reason,
            "domain": "a2a-protocol.org",
        });
        let error = json!({ "code": code, "message": message, "data": [about] });
        json!({ "jsonrpc": "2.0", "id": id, "error": error }).to_string()
    }

    fn respond(&self, id: &Value) -> Response {
        let body = json_response(self.to_json(id));
        match self {
            Self::Http(status, _) => (*status, body).into_response(),
            Self::Refused(refusal) => match refusal.http_answer() {
                Some((status, headers)) => (status, headers, body).into_response(),
                None => body,
            },
            _ => body,
        }
    }
}

impl From<CallError> for Error {
    fn from(error: CallError) -> Self {
        tracing::error!("{error}");
        Self::Internal
    }
}

fn json_response(body: String) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], body).into_response()
}

#[derive(Deserialize)]
struct Envelope {
    jsonrpc: Option<Value>,
    /// `None` for a notification, which has no `id` field. An id of `null` is `Some`.
    #[serde(default, deserialize_with = "present")]
    id: Option<Value>,
    method: Option<Value>,
    params: Option<Box<RawValue>>,
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// One request, whose token has not been checked yet.
#[derive(Clone)]
pub(crate) struct Call {
    pub(crate) a2a: Arc<A2a>,
    pub(crate) token: String,
    pub(crate) arrival: Arrival,
    pub(crate) id: Value,
}

#[derive(Serialize)]
struct Success<'a, T> {
    jsonrpc: &'static str,
    id: &'a Value,
    result: T,
}

impl Call {
    /// Unwraps the agent's answer. Any answer other than `Unauthorized` shows that the token is
    /// valid, so the connection is marked as trusted.
    pub(crate) fn unwrap_answer<T>(
        &self,
        answer: Result<Granted<T>, CallError>,
    ) -> Result<T, Error> {
        let answer = answer?;
        if !matches!(answer, Err(Refusal::Unauthorized)) {
            self.arrival.trust();
        }
        answer.map_err(Error::Refused)
    }

    pub(crate) async fn admit(&self) -> Result<(), Error> {
        self.unwrap_answer(self.a2a.agent.admit(self.token.clone()).await)
    }

    pub(crate) fn to_json(&self, result: impl Serialize) -> String {
        serde_json::to_string(&Success { jsonrpc: "2.0", id: &self.id, result })
            .unwrap_or_else(|_| Error::Internal.to_json(&self.id))
    }

    pub(crate) fn respond(&self, result: impl Serialize) -> Response {
        json_response(self.to_json(result))
    }

    async fn dispatch(&mut self, head: &request::Parts, body: &[u8]) -> Result<Response, Error> {
        // If the content type or the version is wrong, report that in place of a parse error.
        let envelope = envelope(body).map_err(|error| check_headers(head).err().unwrap_or(error));
        let Envelope { jsonrpc, id, method, params } = envelope?;
        if id.as_ref().is_some_and(|id| !(id.is_string() || id.is_number() || id.is_null())) {
            return Err(Error::Request("\"id\" is a text, a number or null".into()));
        }
        self.id = id.clone().unwrap_or_default();
        let (Some(Value::String(method)), true) = (method, jsonrpc == Some("2.0".into())) else {
            return Err(Error::Request(
                "a request has \"jsonrpc\": \"2.0\" and a \"method\"".into(),
            ));
        };
        check_headers(head)?;
        let answer = self.run(&method, Params(params)).await;
        match answer {
            Err(Error::Refused(Refusal::Unauthorized | Refusal::TooMany { .. })) => answer,
            _ if id.is_none() => {
                self.admit().await.map(|()| StatusCode::NO_CONTENT.into_response())
            }
            answer => answer,
        }
    }
}

fn envelope(body: &[u8]) -> Result<Envelope, Error> {
    if is_too_deep(body) {
        return Err(Error::Request(format!("the body is nested more than {} deep", Json::DEEPEST)));
    }
    let json: &RawValue = serde_json::from_slice(body).map_err(|_| Error::Parse)?;
    match json.get().starts_with('{') {
        true => serde_json::from_str(json.get()).map_err(|error| Error::Request(error.to_string())),
        false => Err(Error::Request("a request is one object; there are no batches".into())),
    }
}

/// Checks the version and the content type. The dialect comes from the method's name, so the
/// version is not used otherwise.
fn check_headers(head: &request::Parts) -> Result<(), Error> {
    let text = |name| head.headers.get(name).map(|it| it.to_str().unwrap_or("?"));
    let mut query = head.uri.query().unwrap_or_default().split('&');
    let version =
        text(VERSION).or(query.find_map(|it| it.strip_prefix(VERSION)?.strip_prefix('=')));
    Dialect::of_version(version.unwrap_or_default()).ok_or(Error::Version)?;
    let kind = text(header::CONTENT_TYPE.as_str()).and_then(|it| it.split(';').next());
    let is_json = kind.is_none_or(|kind| kind.trim().to_lowercase().ends_with("json"));
    is_json.then_some(()).ok_or(Error::ContentType)
}

pub(crate) struct Params(Option<Box<RawValue>>);

impl Params {
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        match self.0.as_ref().map_or("{}", |it| it.get()) {
            json if json.starts_with('{') => serde_json::from_str(json)
                .map_err(|error| Error::Params(format!("{:.300}", error.to_string()))),
            _ => Err(Error::Params("\"params\" is an object".into())),
        }
    }
}

pub(crate) async fn answer(State(a2a): State<Arc<A2a>>, request: Request) -> Response {
    let (mut head, body) = request.into_parts();
    let (token, Some(arrival)) = (bearer(&head.headers), head.extensions.remove()) else {
        return Error::Internal.respond(&Value::Null);
    };
    let body = a2a.front.read_body(body).await;
    if token.is_empty() {
        a2a.front.refused.count("no token", None);
        return Error::Refused(Refusal::Unauthorized).respond(&Value::Null);
    }
    let mut call = Call { a2a, token, arrival, id: Value::Null };
    let answer = match body {
        Ok(body) => call.dispatch(&head, &body).await,
        Err((status, fault)) => Err(Error::Http(status, fault)),
    };
    match answer {
        Ok(response) => response,
        Err(error @ (Error::Refused(_) | Error::Internal)) => error.respond(&call.id),
        // A caller without a valid token is told only that, whatever else is wrong with the
        // request.
        Err(error) => {
            let error = call.admit().await.err().unwrap_or(error);
            if !matches!(error, Error::Refused(_) | Error::Http(..)) {
                call.a2a.front.refused.count("a request that A2A does not allow", None);
            }
            error.respond(&call.id)
        }
    }
}
