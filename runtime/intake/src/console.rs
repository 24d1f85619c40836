//! The console's listener, which any program or web page that has a way to it can reach.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use ngari_wire::guide;
use serde::Serialize;

use crate::Intake;

type Node = State<Arc<Intake>>;

#[derive(Serialize)]
struct Health {
    ready: bool,
}

pub(crate) fn routes(intake: Arc<Intake>) -> Router {
    let markdown = [(header::CONTENT_TYPE, guide::MARKDOWN)];
    Router::new()
        .route("/", get(async || "This is an ngari node. Use it through the `ngari` command.\n"))
        .route("/health", get(health))
        .route("/agents.md", get(async |node: Node| (markdown, page(node, guide::agents).await)))
        .route("/llms.txt", get(async |node: Node| page(node, guide::llms).await))
        .with_state(intake)
}

async fn health(node: Node) -> Response {
    let ready = node.supervisor.status().await.is_ok_and(|status| status.ready);
    let code = if ready { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (code, Json(Health { ready })).into_response()
}

async fn page(node: Node, write: fn(&str, &str) -> String) -> Result<String, StatusCode> {
    let status = node.supervisor.status().await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    Ok(write(&status.identity.node_id, &status.endpoints.a2a.unwrap_or_default()))
}
