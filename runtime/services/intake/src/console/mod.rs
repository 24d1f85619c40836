//! The console's listener, which any program or web page that has a way to it can reach.

mod activity;
mod assets;
mod calls;
mod door;
mod event_sentences;
mod exports;
mod person;
mod transfers;
#[cfg(test)]
mod typescript;

use std::sync::Arc;

use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use ngari_contract::Reply;
use ngari_error::Fault;
use ngari_formats::guide;
use ngari_vault_api::{Code, Refusal, encoded};
use serde::Serialize;
use serde_json::json;
use tower_service::Service;
pub(crate) use transfers::Downloads;

use crate::error::ConsoleError;
use crate::{Intake, Node, vault};

#[derive(Serialize)]
struct Health {
    ready: bool,
}

pub(crate) fn routes(intake: Arc<Intake>) -> Router {
    let markdown = [(header::CONTENT_TYPE, guide::MARKDOWN)];
    let routes = vault::routes(&intake)
        .route("/", get(front_page))
        .route("/chat", get(deep_link))
        .route("/console/{*name}", get(assets::named))
        .route("/certificate.crt", get(transfers::certificate))
        .nest("/api/console", api())
        .route("/health", get(health))
        .route("/api/health", get(vault_health))
        .route("/agents.md", get(async |node: Node| (markdown, agents(node).await)))
        .route("/llms.txt", get(async |node: Node| page(&node, guide::llms).await));
    let inner = routes.clone().fallback(async || no_route()).with_state(intake.clone());
    routes
        .fallback(async move |node: Node, request| under_the_base(node, inner, request).await)
        .with_state(intake)
}

/// What the console's own script calls. It changes with that script, and is no contract.
fn api() -> Router<Arc<Intake>> {
    Router::new()
        .route("/door/{name}", post(door::answer_call))
        .route("/call/{name}", post(calls::answer_call))
        .route("/documents", post(transfers::add_document))
        .route("/update", post(transfers::offer_update))
        .route("/restore", post(transfers::restore))
        .route("/page", get(transfers::page))
        .route("/downloads/{id}", get(transfers::collect))
        .layer(from_fn(for_the_console_alone))
}

/// The listener has refused a foreign `Origin`, which a browser leaves out of some requests.
async fn for_the_console_alone(request: Request, next: Next) -> Response {
    let site = request.headers().get("sec-fetch-site");
    if site.is_some_and(|site| site != "same-origin" && site != "none") {
        let fault = Fault::from(ConsoleError::FromAnotherSite);
        return (StatusCode::FORBIDDEN, Json(fault)).into_response();
    }
    let mut response = next.run(request).await;
    response.headers_mut().extend([
        (header::CACHE_CONTROL, HeaderValue::from_static("private, no-store")),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    ]);
    response
}

async fn front_page(node: Node, head: Parts) -> Response {
    match vault::in_query(&head, "token") {
        Some(token) => vault::read_link(node, head, token).await,
        None => assets::serve("index.html", &head.headers),
    }
}

/// The same as `ngari://chat?…`, for a device with no handler for that. Nothing is run.
async fn deep_link(head: Parts) -> Redirect {
    let link = format!("ngari://chat?{}", head.uri.query().unwrap_or_default());
    Redirect::to(&format!("./#/ask?link={}", encoded(&link)))
}

fn no_route() -> Response {
    vault::respond(Refusal::new(404, Code::NotFound, "There is no such route", "See /agents.md."))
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
    vault::respond(node.rules().await.map_or_else(Reply::from, ready))
}

async fn agents(node: Node) -> Result<String, StatusCode> {
    let rules = node.rules().await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    Ok(page(&node, guide::agents).await? + &ngari_contract::guide(&rules))
}

async fn page(node: &Node, write: fn(&str, &str) -> String) -> Result<String, StatusCode> {
    let status = node.supervisor.status().await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    Ok(write(&status.identity.node_id, &status.endpoints.a2a.unwrap_or_default()))
}
