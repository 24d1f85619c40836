//! The routes behind the `ngari` command, served on a socket that only the owner's account can open.

use std::fs::File;
use std::io::{Seek, Write};
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use http_body_util::BodyExt;
use ngari_channel::{CallError, Descriptor, Fault, OrFault};
use ngari_messages::requests::{DOCUMENT_BYTES, Upload};
use rustix::fs::{MemfdFlags, memfd_create};
use serde::{Deserialize, Serialize};

use crate::Intake;

type Node = State<Arc<Intake>>;

#[derive(Deserialize)]
struct ToolName {
    name: String,
}

pub(crate) fn routes(intake: Arc<Intake>) -> Router {
    Router::new()
        .route("/status", get(async |node: Node| answer(node.supervisor.status().await)))
        .route("/ask", post(async |node: Node, text: String| answer(node.agent.ask(text).await)))
        .route("/open", post(async |node: Node, link: String| answer(node.agent.open(link).await)))
        .route("/turns/{id}", get(turn))
        .route("/tool", post(tool))
        .route("/documents", post(add_document))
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
    answer(node.agent.tool(tool.name, arguments).await)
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
