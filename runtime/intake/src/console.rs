//! The console's listener, which any program or web page that has a way to it can reach.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use ngari_messages::vault::Reply;
use ngari_wire::guide;
use serde::Serialize;
use serde_json::json;
use tower_service::Service;

use crate::{Intake, vault};

type Node = State<Arc<Intake>>;

#[derive(Serialize)]
struct Health {
    ready: bool,
}

pub(crate) fn routes(intake: Arc<Intake>) -> Router {
    let markdown = [(header::CONTENT_TYPE, guide::MARKDOWN)];
    let routes = vault::routes(&intake)
        .route("/", get(vault::front_page))
        .route("/health", get(health))
        .route("/api/health", get(vault_health))
        .route("/agents.md", get(async |node: Node| (markdown, agents(node).await)))
        .route("/llms.txt", get(async |node: Node| page(&node, guide::llms).await));
    let inner = routes.clone().fallback(async || no_route()).with_state(intake.clone());
    routes
        .fallback(async move |node: Node, request| under_the_base(node, inner, request).await)
        .with_state(intake)
}

fn no_route() -> Response {
    vault::respond(Reply::error(404, "NOT_FOUND", "There is no such route", "See /agents.md."))
}

/// A proxy may pass the path of `console.url` on, or take it off.
async fn under_the_base(node: Node, mut routes: Router, mut request: Request) -> Response {
    let base = node.rules().await.unwrap_or_default();
    let whole = request.uri().path_and_query().map_or("", |it| it.as_str());
    let rest = whole.strip_prefix(base.base_path()).filter(|rest| rest.starts_with('/'));
    let Some(uri) = rest.and_then(|rest| rest.parse().ok()) else { return no_route() };
    *request.uri_mut() = uri;
    routes.call(request).await.into_response()
}

async fn health(node: Node) -> Response {
    let ready = node.supervisor.status().await.is_ok_and(|status| status.ready);
    let code = if ready { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (code, Json(Health { ready })).into_response()
}

async fn vault_health(node: Node) -> Response {
    let ready = |_| Reply::new(200, &json!({ "status": "ok", "storage": "ready" }));
    vault::respond(node.rules().await.map_or_else(|refusal| refusal, ready))
}

async fn agents(node: Node) -> Result<String, StatusCode> {
    let rules = node.rules().await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    Ok(page(&node, guide::agents).await? + &ngari_contract::guide(&rules))
}

async fn page(node: &Node, write: fn(&str, &str) -> String) -> Result<String, StatusCode> {
    let status = node.supervisor.status().await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    Ok(write(&status.identity.node_id, &status.endpoints.a2a.unwrap_or_default()))
}
