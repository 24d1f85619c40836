//! The routes behind the `ngari` command, served on a socket that only the owner's account can open.

use std::convert::Infallible;
use std::fs::File;
use std::io::{Seek, Write};
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use http_body_util::{BodyExt, Channel};
use ngari_channel::{CallError, Descriptor, Fault, OrFault};
use ngari_messages::model;
use ngari_messages::requests::{DOCUMENT_BYTES, Event, Upload};
use ngari_messages::vault::{Call, NOTE_BYTES, Reply};
use rustix::fs::{MemfdFlags, memfd_create};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;

use crate::Intake;

type Node = State<Arc<Intake>>;

#[derive(Deserialize)]
struct ToolName {
    name: String,
    #[serde(default)]
    in_words: bool,
}

#[derive(Deserialize)]
struct Chat {
    conversation: Option<String>,
}

#[derive(Deserialize)]
struct Corrected {
    path: String,
    undo: bool,
}

pub(crate) fn routes(intake: Arc<Intake>) -> Router {
    Router::new()
        .route("/status", get(async |node: Node| answer(node.supervisor.status().await)))
        .route("/ask", post(async |node: Node, text: String| answer(node.agent.ask(text).await)))
        .route("/open", post(async |node: Node, link: String| answer(node.agent.open(link).await)))
        .route("/turns/{id}", get(turn))
        .route("/tool", post(tool))
        .route("/chat", post(chat))
        .route(
            "/documents",
            post(add_document).get(async |node: Node| answer(node.agent.documents().await)),
        )
        .route(
            "/documents/remove",
            post(async |node: Node, path: String| answer(node.agent.remove_documents(path).await)),
        )
        .route("/invoices/correct", post(correct))
        .route("/memories", get(async |node: Node| answer(node.agent.memories().await)))
        .route(
            "/memories/endorse",
            post(async |node: Node, id: String| answer(node.agent.endorse(id).await)),
        )
        .route(
            "/memories/delete",
            post(async |node: Node, id: String| answer(node.agent.forget(id).await)),
        )
        .route("/routines", get(async |node: Node| answer(node.agent.routines().await)))
        .route(
            "/routines",
            post(async |node: Node, text: String| answer(node.agent.add_routine(text).await)),
        )
        .route(
            "/routines/remove",
            post(async |node: Node, id: String| answer(node.agent.remove_routine(id).await)),
        )
        .route(
            "/routines/run",
            post(async |node: Node, id: String| answer(node.agent.run_routine(id).await)),
        )
        .route("/accounts", get(async |node: Node| answer(node.agent.check_accounts().await)))
        .route(
            "/handoffs",
            post(submit_handoff).get(async |node: Node| answer(node.agent.handoffs().await)),
        )
        .route("/grants", post(add_grant).get(async |node: Node| answer(node.agent.grants().await)))
        .route(
            "/grants/revoke",
            post(async |node: Node, name: String| answer(node.agent.revoke_grant(name).await)),
        )
        .route(
            "/granted/tools",
            post(async |node: Node, token: String| answer(node.clients.tools(token).await)),
        )
        .route("/granted/call", post(granted_call))
        .route("/neighbours", get(async |node: Node| answer(node.discovery.find(None).await)))
        .route("/vault", post(vault))
        .route("/owner/password", post(set_password))
        .with_state(intake)
}

fn answer(outcome: Result<impl Serialize, CallError>) -> Response {
    match outcome {
        Ok(value) => Json(value).into_response(),
        Err(CallError::Refused(fault)) => (StatusCode::BAD_REQUEST, Json(fault)).into_response(),
        Err(lost @ CallError::Lost(_)) => {
            let next_step = "It may have done part of the work, though nothing is sent without \
                             approval. Look at `ngari approvals list`, then try again.";
            (StatusCode::BAD_GATEWAY, Json(Fault::new(lost, next_step))).into_response()
        }
        Err(error) => (StatusCode::SERVICE_UNAVAILABLE, Json(Fault::from(error))).into_response(),
    }
}

async fn turn(node: Node, Path(id): Path<String>) -> Response {
    answer(node.agent.turn(id).await)
}

async fn tool(node: Node, Query(tool): Query<ToolName>, arguments: String) -> Response {
    answer(match tool.in_words {
        true => node.agent.tool_in_words(tool.name, arguments).await,
        false => node.agent.tool(tool.name, arguments).await,
    })
}

/// A line of JSON for each `Event`. The last is `Done` or `Failed`.
async fn chat(node: Node, Query(chat): Query<Chat>, text: String) -> Response {
    let pair = std::os::unix::net::UnixStream::pair();
    let pair =
        pair.and_then(|(own, theirs)| Ok((model::adopt(own.into())?, Descriptor(theirs.into()))));
    let (mut events, theirs) = match pair.cannot("follow the turn") {
        Ok(pair) => pair,
        Err(fault) => return answer(Err::<(), _>(CallError::Refused(fault))),
    };
    let (mut sender, body) = Channel::<Bytes, Infallible>::new(16);
    tokio::spawn(async move {
        let pass_on = async {
            let mut bytes = Vec::new();
            while matches!(events.read_buf(&mut bytes).await, Ok(1..)) {
                let _ = sender.send_data(std::mem::take(&mut bytes).into()).await;
            }
        };
        let (turn, ()) = tokio::join!(node.agent.chat(chat.conversation, text, theirs), pass_on);
        let last = turn.map_or_else(|error| Event::Failed(error.into()), Event::Done);
        let line = format!("\n{}\n", serde_json::to_string(&last).unwrap_or_default());
        let _ = sender.send_data(line.into()).await;
    });
    Body::new(body).into_response()
}

async fn correct(node: Node, Query(which): Query<Corrected>, body: String) -> Response {
    answer(async { node.agent.correct(which.path, read(&body)?, which.undo).await }.await)
}

fn read<T: DeserializeOwned>(body: &str) -> Result<T, CallError> {
    serde_json::from_str(body).cannot("read the request").map_err(CallError::Refused)
}

async fn add_grant(node: Node, body: String) -> Response {
    answer(async { node.agent.add_grant(read(&body)?).await }.await)
}

/// For `ngari mcp`. The body is a list of the token, the tool's name and its arguments.
async fn granted_call(node: Node, body: String) -> Response {
    let call = async {
        let (token, name, arguments) = read(&body)?;
        node.clients.call(token, name, arguments).await
    };
    answer(call.await)
}

/// The body is a list of the operation, the credential and the input.
async fn vault(node: Node, body: Body) -> Response {
    let call = async {
        let body = axum::body::to_bytes(body, 8 * NOTE_BYTES).await.map_err(std::io::Error::other);
        let body = body.cannot("read the request").map_err(CallError::Refused)?;
        let (operation, credential, input) = read(&String::from_utf8_lossy(&body))?;
        let reply = node.vault.perform(Call::new(operation, credential, input)).await?;
        Ok(Reply { file: None, ..reply })
    };
    answer(call.await)
}

async fn submit_handoff(node: Node, body: Body) -> Response {
    let mail = receive(body).await.map_err(CallError::Refused);
    answer(async { node.agent.submit_handoff(mail?).await }.await)
}

async fn set_password(node: Node, password: String) -> Response {
    answer(node.agent.set_password(password).await)
}

async fn add_document(node: Node, Query(upload): Query<Upload>, body: Body) -> Response {
    answer(match receive(body).await {
        Ok(content) => node.agent.add_document(upload, content).await,
        Err(fault) => Err(CallError::Refused(fault)),
    })
}

/// The whole upload as a file in memory, so that one that breaks off never reaches the vault.
async fn receive(mut body: Body) -> Result<Descriptor, Fault> {
    let doing = "receive the file";
    let mut file = File::from(memfd_create("upload", MemfdFlags::CLOEXEC).cannot(doing)?);
    let mut size = 0;
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(std::io::Error::other).cannot(doing)?;
        let Some(bytes) = frame.data_ref() else { continue };
        size += bytes.len() as u64;
        if size > DOCUMENT_BYTES {
            let message = format!("the file is larger than {} MiB", DOCUMENT_BYTES >> 20);
            return Err(Fault::new(message, "Split it."));
        }
        file.write_all(bytes).cannot(doing)?;
    }
    file.rewind().cannot(doing)?;
    Ok(Descriptor(file.into()))
}
