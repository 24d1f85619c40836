//! The console's listener, which any local program or web page can reach.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use ngari_audit::{Entry, Value};
use serde::Serialize;

use crate::Intake;

#[derive(Serialize)]
struct Health {
    ready: bool,
}

pub(crate) fn routes(intake: Arc<Intake>, address: SocketAddr) -> Router {
    let counter = intake.clone();
    let guard = move |request: Request, next: Next| {
        let counter = counter.clone();
        async move {
            if is_ours(request.headers(), address) {
                return next.run(request).await;
            }
            counter.turned_away.fetch_add(1, Ordering::Relaxed);
            (StatusCode::FORBIDDEN, "This node does not answer to that Host or Origin.\n")
                .into_response()
        }
    };
    Router::new()
        .route("/", get(async || "This is an ngari node. Use it through the `ngari` command.\n"))
        .route("/health", get(health))
        .with_state(intake)
        .layer(from_fn(guard))
}

/// A page on another site can reach loopback, by DNS rebinding too, but it cannot hide its name.
fn is_ours(headers: &HeaderMap, address: SocketAddr) -> bool {
    let hosts = [address.to_string(), format!("localhost:{}", address.port())];
    let is_host = |given: &[u8]| {
        let mut names = hosts.iter().flat_map(|host| [Some(&**host), host.strip_suffix(":80")]);
        names.any(|name| name.is_some_and(|name| name.as_bytes().eq_ignore_ascii_case(given)))
    };
    headers.get(header::HOST).is_some_and(|host| is_host(host.as_bytes()))
        && headers
            .get_all(header::ORIGIN)
            .iter()
            .all(|origin| origin.as_bytes().strip_prefix(b"http://").is_some_and(is_host))
}

async fn health(State(intake): State<Arc<Intake>>) -> Response {
    let ready = intake.supervisor.status().await.is_ok_and(|status| status.ready);
    let code = if ready { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (code, Json(Health { ready })).into_response()
}

/// One counted record a minute, so that a stranger cannot fill the log.
pub(crate) async fn log_refusals_forever(intake: Arc<Intake>) {
    loop {
        tokio::time::sleep(Duration::from_secs(60)).await;
        log_refusals(&intake).await;
    }
}

pub(crate) async fn log_refusals(intake: &Intake) {
    let count = intake.turned_away.swap(0, Ordering::Relaxed);
    let entry = Entry::new("requests_refused")
        .with("count", Value::public(count))
        .detail("a foreign Host or Origin");
    if count > 0 && intake.log.append(entry).await.is_err() {
        intake.turned_away.fetch_add(count, Ordering::Relaxed);
    }
}
