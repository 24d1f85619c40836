//! The outcome of a call to another service, as an HTTP response.

use std::convert::Infallible;
use std::os::unix::net::UnixStream;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use http_body_util::Channel;
use ngari_agent_api::requests::Change;
use ngari_channel::{CallError, Descriptor};
use ngari_error::{Fault, OrFault};
use serde::Serialize;
use tokio::io::AsyncReadExt;

use crate::error::IntakeError;

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Last<T> {
    Done(T),
    Failed(Fault),
}

pub(crate) fn answer(outcome: Result<impl Serialize, CallError>) -> Response {
    outcome.map_or_else(failure, |value| Json(value).into_response())
}

/// Answers with what was made, or with the approval that it waits for.
pub(crate) fn answer_change(outcome: Result<Change<impl Serialize>, CallError>) -> Response {
    outcome.map_or_else(failure, |change| match change {
        Change::Made(made) => Json(made).into_response(),
        Change::Waiting(approval) => Json(approval).into_response(),
    })
}

pub(crate) fn failure(error: CallError) -> Response {
    match error {
        CallError::Refused(fault) => (StatusCode::BAD_REQUEST, Json(fault)).into_response(),
        lost @ CallError::Lost(_) => {
            let error = IntakeError::AnswerLost { cause: lost.to_string() };
            (StatusCode::BAD_GATEWAY, Json(Fault::from(error))).into_response()
        }
        error => (StatusCode::SERVICE_UNAVAILABLE, Json(Fault::from(error))).into_response(),
    }
}

/// One end for this service, and one to hand over.
pub(crate) fn socket_pair() -> std::io::Result<(tokio::net::UnixStream, Descriptor)> {
    let (own, theirs) = UnixStream::pair()?;
    Ok((ngari_channel::adopt(own.into())?, Descriptor(theirs.into())))
}

/// The lines of JSON that a turn writes to its socket, and then `done` or `failed`. The turn goes
/// on if the client leaves.
pub(crate) fn followed<T, F>(turn: impl FnOnce(Descriptor) -> F) -> Response
where
    T: Serialize + Send,
    F: Future<Output = Result<T, CallError>> + Send + 'static,
{
    let (mut events, theirs) = match socket_pair().cannot("follow the turn") {
        Ok(pair) => pair,
        Err(fault) => return failure(CallError::Refused(fault)),
    };
    let (turn, (mut sender, body)) = (turn(theirs), Channel::<Bytes, Infallible>::new(16));
    tokio::spawn(async move {
        let forward_events = async {
            let mut bytes = Vec::new();
            while matches!(events.read_buf(&mut bytes).await, Ok(1..)) {
                let _ = sender.send_data(std::mem::take(&mut bytes).into()).await;
            }
        };
        let (turn, ()) = tokio::join!(turn, forward_events);
        let last = turn.map_or_else(|error| Last::Failed(error.into()), Last::Done);
        let line = format!("\n{}\n", serde_json::to_string(&last).unwrap_or_default());
        let _ = sender.send_data(line.into()).await;
    });
    Body::new(body).into_response()
}
