//! The vault's contract on the console's listener. The agent judges each credential and each path.

pub(crate) mod files;
mod login;
mod mcp;
mod note;
mod page;

use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequestParts, RawPathParams, Request};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, get, on, post};
use axum::{Json, Router};
pub(crate) use files::download;
pub(crate) use login::{cookie, session_cookie};
use ngari_contract::{ROUTES, Reply, Route, read_request};
use ngari_http_server::{Arrival, BODY_BYTES, bearer};
use ngari_vault_api::requests::Identify;
use ngari_vault_api::rules::Rules;
use ngari_vault_api::{
    Answer, Call, Code, Credential, NOTE_BYTES, Needs, Operation, PDF_BYTES, Refusal, TypedRequest,
};
pub(crate) use note::{Reader, to_html};
pub(crate) use page::read_link;
use serde_json::Value;

use crate::{Intake, Node, uploads};

/// JSON's escapes can make a note several times as long.
const JSON_BYTES: usize = 4 * NOTE_BYTES;

pub(crate) fn routes(intake: &Arc<Intake>) -> Router<Arc<Intake>> {
    let description = async |node: Node| {
        node.rules().await.map(|it| Json(ngari_contract::openapi(&it.base))).map_err(respond)
    };
    let mut router = Router::new()
        .route("/openapi.json", get(description))
        .route("/login", get(page::login))
        .route("/invites/{secret}", get(page::for_an_agent))
        .route("/connect/agent/{secret}", get(page::for_an_agent))
        .route("/logout", get(login::out))
        .route("/api/auth/login", post(login::submit))
        .route("/mcp", mcp::endpoint(intake));
    for route in ROUTES {
        let method =
            route.method.parse::<Method>().ok().and_then(|it| MethodFilter::try_from(it).ok());
        let answer =
            async move |node: Node, request: Request| respond(node.attempt(route, request).await);
        let Some(handler) = method.map(|method| on(method, answer)) else { continue };
        // A client may leave the slashes of a document's id unescaped, and end a path with one.
        let path = route.path.trim_end_matches('/').replace("{documentId}", "{*documentId}");
        if !path.contains('*') {
            router = router.route(&format!("{path}/"), handler.clone());
        }
        router = router.route(&path, handler);
    }
    let wrong_method = async || {
        respond(Refusal::new(
            405,
            Code::MethodNotAllowed,
            "This route has no such method",
            "See /agents.md.",
        ))
    };
    router.method_not_allowed_fallback(wrong_method)
}

pub(crate) fn in_query(head: &Parts, name: &str) -> Option<String> {
    let mut pairs = url::form_urlencoded::parse(head.uri.query()?.as_bytes());
    pairs.find(|it| it.0 == name).map(|it| it.1.into())
}

pub(crate) fn in_header(head: &Parts, name: &str) -> Option<String> {
    head.headers.get(name).map(|it| String::from_utf8_lossy(it.as_bytes()).into())
}

/// Any `Authorization` counts as one, so that a bad token never falls back on another credential.
fn authorization(head: &Parts) -> Option<Credential> {
    head.headers
        .contains_key(header::AUTHORIZATION)
        .then(|| Credential::Bearer(bearer(&head.headers)))
}

fn credential(head: &Parts) -> Credential {
    let given = authorization(head).or_else(|| in_query(head, "token").map(Credential::Link));
    given.unwrap_or_else(|| login::cookie(head))
}

fn unavailable() -> Refusal {
    Refusal::new(
        503,
        Code::Unavailable,
        "A service of the node is restarting",
        "Read again to see what was done, then try again.",
    )
}

pub(crate) fn respond(reply: impl Into<Reply>) -> Response {
    let reply = reply.into();
    let status = StatusCode::from_u16(reply.status).unwrap_or(StatusCode::SERVICE_UNAVAILABLE);
    let mut response = match reply.download {
        Some(download) => files::download(&download.path, download.file),
        None if status == StatusCode::NO_CONTENT => status.into_response(),
        None => (status, [(header::CONTENT_TYPE, "application/json")], reply.body.get().to_owned())
            .into_response(),
    };
    let extra = match status {
        StatusCode::UNAUTHORIZED => {
            Some((header::WWW_AUTHENTICATE, "Bearer realm=\"ngari\"".into()))
        }
        StatusCode::TOO_MANY_REQUESTS => {
            reply.retry_after_seconds.map(|seconds| (header::RETRY_AFTER, seconds.to_string()))
        }
        _ => reply.revision.map(|revision| (header::ETAG, format!("\"{revision}\""))),
    };
    let headers = response.headers_mut();
    headers
        .extend(extra.and_then(|(name, value)| Some((name, value.parse::<HeaderValue>().ok()?))));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("private, no-store"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

impl Intake {
    pub(crate) async fn rules(&self) -> Result<Rules, Refusal> {
        self.vault.rules().await.map_err(|_| unavailable())
    }

    /// Performs the call for the client that sent `head`.
    pub(crate) async fn perform(&self, head: &Parts, call: Call) -> Result<Answer, Refusal> {
        let arrival = head.extensions.get::<Arrival>();
        let shows_a_credential = call.operation().needs() != Needs::Nothing;
        let call = Call { from: arrival.map(|it| it.from), ..call };
        let answer = self.vault.perform(call).await.map_err(|_| unavailable())??;
        if let Some(arrival) = arrival
            && shows_a_credential
        {
            arrival.trust();
        }
        Ok(answer)
    }

    /// Like `perform`, for an operation whose answer this service reads itself.
    pub(crate) async fn ask_vault<R: TypedRequest>(
        &self,
        head: &Parts,
        credential: Credential,
        request: R,
    ) -> Result<R::Answer, Refusal> {
        let answer = self.perform(head, Call::new(credential, Ok(request.into()))).await?;
        R::own_answer(answer).ok_or_else(unavailable)
    }

    async fn body(&self, body: Body, limit: usize) -> Result<Vec<u8>, Refusal> {
        self.front.read_up_to(body, limit).await.map_err(|(status, fault)| {
            let code = if status == StatusCode::PAYLOAD_TOO_LARGE {
                Code::TooLarge
            } else {
                Code::InvalidRequest
            };
            Refusal::new(status.as_u16(), code, fault.message, &fault.next_step)
        })
    }

    async fn attempt(&self, route: &Route, request: Request) -> Result<Answer, Refusal> {
        let (mut head, body) = request.into_parts();
        let credential = credential(&head);
        let is_large = body.size_hint().upper().is_none_or(|size| size > BODY_BYTES as u64);
        // Only someone who is known gets to fill memory, and only a few at once.
        let (_place, limit) = match is_large && route.operation.needs() == Needs::Writing {
            true => {
                self.ask_vault(&head, credential.clone(), Identify {}).await?;
                (
                    self.uploads.0.acquire().await.ok(),
                    if route.operation == Operation::UploadPdf { PDF_BYTES } else { JSON_BYTES },
                )
            }
            false => (None, BODY_BYTES),
        };
        let body = self.body(body, limit).await?;
        let upload = (route.operation == Operation::UploadPdf).then(|| uploads::in_memory(&body));
        let upload = upload.transpose().map_err(|_| unavailable())?;
        let parameters = RawPathParams::from_request_parts(&mut head, &()).await.ok();
        let in_path = parameters.iter().flatten().next().map_or("", |(_, value)| value);
        let body = if route.has_a_body() { &body[..] } else { &[] };
        let query = head.uri.query().unwrap_or_default();
        let input = match ngari_formats::is_too_deep(body) {
            true => Value::Null,
            false => route.input(in_path, query, |name| in_header(&head, name), body),
        };
        let call = Call::new(credential, read_request(route.operation, input));
        self.perform(&head, Call { upload, ..call }).await
    }
}
