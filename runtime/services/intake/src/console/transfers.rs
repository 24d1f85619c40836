//! The console's uploads and downloads.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use ngari_agent_api::requests::Upload;
use ngari_approval_api::console_requests::Login;
use ngari_approval_api::owner::Caller;
use ngari_channel::Descriptor;
use ngari_error::Fault;
use serde::Deserialize;

use super::person::{Person, Refused};
use crate::answers::answer;
use crate::error::ConsoleError;
use crate::uploads::{receive, streamed};
use crate::{Node, vault};

const UNCOLLECTED: Duration = Duration::from_secs(60);

/// Files that are ready, each for one login and one time. So the script hears why a file could not
/// be made, and the browser still saves it without holding it in memory.
#[derive(Default)]
pub(crate) struct Downloads(Mutex<HashMap<String, (Login, Descriptor)>>);

#[derive(Deserialize)]
pub(super) struct Page {
    path: String,
    number: u32,
}

impl Downloads {
    fn all(&self) -> MutexGuard<'_, HashMap<String, (Login, Descriptor)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Answers with the id under which the file waits.
pub(super) fn lay_out(node: Node, login: Login, file: Descriptor) -> Result<Response, Fault> {
    Ok(Json(keep_for_download(node, login, file)?).into_response())
}

/// Returns the id under which the file waits.
pub(super) fn keep_for_download(
    node: Node,
    login: Login,
    file: Descriptor,
) -> Result<String, Fault> {
    let id = ngari_random::new_id()?;
    let waiting = id.clone();
    node.downloads.all().insert(id.clone(), (login, file));
    tokio::spawn(async move {
        tokio::time::sleep(UNCOLLECTED).await;
        node.downloads.all().remove(&waiting);
    });
    Ok(id)
}

pub(super) async fn collect(
    node: Node,
    Person(login): Person,
    Path(id): Path<String>,
    head: Parts,
) -> Result<Response, Refused> {
    let found = node.downloads.all().remove(&id).filter(|(whose, _)| *whose == login);
    let (_, file) = found.ok_or(ConsoleError::NoSuchDownload)?;
    Ok(vault::download(&vault::in_query(&head, "name").unwrap_or(id), file))
}

pub(super) async fn page(
    node: Node,
    _: Person,
    Query(page): Query<Page>,
) -> Result<Response, Refused> {
    Ok(vault::download("page.jpg", node.console_calls.page(page.path, page.number).await?))
}

/// Every TLS handshake shows it too, so it is no secret.
pub(super) async fn certificate(node: Node) -> Result<Response, Refused> {
    let kind = [(header::CONTENT_TYPE, "application/x-x509-ca-cert")];
    Ok((kind, node.log_reading.tls().await?.authority).into_response())
}

pub(super) async fn add_document(
    node: Node,
    _: Person,
    Query(upload): Query<Upload>,
    body: Body,
) -> Result<Response, Refused> {
    let _place = node.uploads.0.acquire().await;
    Ok(answer(node.agent.add_document(upload, receive(body).await?).await))
}

pub(super) async fn offer_update(node: Node, Person(login): Person, body: Body) -> Response {
    answer(
        streamed(body, async |bundle| {
            node.approvals.offer_update(Caller::Browser(login), bundle, false).await
        })
        .await,
    )
}

pub(super) async fn restore(
    node: Node,
    Person(login): Person,
    head: Parts,
    body: Body,
) -> Response {
    let code = vault::in_header(&head, "x-recovery-code").unwrap_or_default();
    answer(streamed(body, async |backup| node.approvals.restore(login, backup, code).await).await)
}
