//! The routes behind the `ngari` command, served on a socket that only the owner's account can open.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, Query};
use axum::http::HeaderMap;
use axum::middleware::from_fn_with_state;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Router};
use ngari_agent_api::requests::{Caller, Upload};
use ngari_channel::CallError;
use ngari_error::OrFault;
use ngari_vault_api::{Call, NOTE_BYTES, Operation};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::answers::{answer, answer_change, followed};
use crate::command_pin::{IsProven, pin_in, require_pin, same_as_password};
use crate::error::IntakeError;
use crate::uploads::receive;
use crate::{Intake, Node};

/// The caller of a route behind [`require_pin`].
type Proven = Extension<Caller>;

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

/// A route whose whole body is the call's one argument.
macro_rules! with_text {
    ($to:ident.$call:ident) => {
        post(async |node: Node, text: String| answer(node.$to.$call(text).await))
    };
}

macro_rules! with_json {
    ($to:ident.$call:ident) => {
        post(async |node: Node, json: String| {
            answer(async { node.$to.$call(read(&json)?).await }.await)
        })
    };
}

pub(crate) use with_json;

/// What the console does only with a proof, and what lasts and has no page there.
fn routes_that_need_the_pin(intake: Arc<Intake>) -> Router<Arc<Intake>> {
    Router::new()
        .route("/invoices/correct", post(correct))
        .route("/invoices/answer", post(reply))
        .route("/memories/endorse", post(endorse))
        .route("/routines", post(add_routine))
        .route("/routines/run", post(run_routine))
        .route("/grants", post(add_grant))
        .route("/somewhere/offers", with_json!(agent.offer))
        .route("/owner/password", post(set_password))
        .route_layer(from_fn_with_state(intake, require_pin))
}

pub(crate) fn routes(intake: Arc<Intake>) -> Router {
    crate::somewhere::routes()
        .merge(routes_that_need_the_pin(intake.clone()))
        .route("/status", get(async |node: Node| answer(node.supervisor.status().await)))
        .route("/ask", post(ask))
        .route("/open", with_text!(agent.open))
        .route("/turns/{id}", get(turn))
        .route("/tool", post(tool))
        .route("/chat", post(chat))
        .route(
            "/documents",
            post(add_document).get(async |node: Node| answer(node.agent.documents().await)),
        )
        .route("/documents/remove", with_text!(agent.remove_documents))
        .route("/documents/trash", get(async |node: Node| answer(node.agent.trash().await)))
        .route("/documents/restore", with_json!(agent.restore_document))
        .route("/documents/empty-trash", post(empty_trash))
        .route("/invoices/questions", get(async |node: Node| answer(node.agent.questions().await)))
        .route("/memories", get(async |node: Node| answer(node.agent.memories().await)))
        .route("/memories/delete", with_text!(agent.forget))
        .route("/routines", get(async |node: Node| answer(node.agent.routines().await)))
        .route("/routines/remove", with_text!(agent.remove_routine))
        .route("/accounts", get(async |node: Node| answer(node.agent.check_accounts().await)))
        .route(
            "/handoffs",
            post(submit_handoff).get(async |node: Node| answer(node.agent.handoffs().await)),
        )
        .route("/grants", get(async |node: Node| answer(node.agent.grants().await)))
        .route("/grants/preview", with_json!(agent.preview_grant))
        .route("/grants/revoke", with_text!(agent.revoke_grant))
        .route("/granted/tools", with_text!(clients.tools))
        .route("/granted/call", post(granted_call))
        .route("/neighbours", get(async |node: Node| answer(node.discovery.find(None).await)))
        .route("/vault", post(vault))
        .route("/owner/pin/vet", post(vet_pin))
        .with_state(intake)
}

async fn ask(node: Node, IsProven(is_proven): IsProven, text: String) -> Response {
    answer(node.agent.ask(text, is_proven).await)
}

async fn set_password(node: Node, headers: HeaderMap, password: String) -> Response {
    if pin_in(&headers).is_some_and(|pin| pin == password.trim()) {
        return answer(Err::<(), _>(same_as_password()));
    }
    answer(node.agent.set_password(password).await)
}

/// Whether a new PIN would do. The PIN is set on `approval`'s own socket, out of this service's reach.
async fn vet_pin(node: Node, pin: String) -> Response {
    answer(node.refuse_password_as_pin(&pin).await)
}

async fn turn(node: Node, Path(id): Path<String>) -> Response {
    answer(node.agent.turn(id).await)
}

async fn tool(
    node: Node,
    Query(tool): Query<ToolName>,
    IsProven(is_proven): IsProven,
    arguments: String,
) -> Response {
    let caller = Caller::Command { is_proven };
    answer(match tool.in_words {
        true => node.agent.tool_in_words(caller, tool.name, arguments).await,
        false => node.agent.tool(caller, tool.name, arguments).await,
    })
}

/// A line of JSON for each `Event`. The last is `Done` or `Failed`.
async fn chat(
    node: Node,
    Query(chat): Query<Chat>,
    IsProven(is_proven): IsProven,
    text: String,
) -> Response {
    followed(
        |events| async move { node.agent.chat(chat.conversation, text, is_proven, events).await },
    )
}

async fn correct(
    node: Node,
    Extension(caller): Proven,
    Query(which): Query<Corrected>,
    body: String,
) -> Response {
    answer(async { node.agent.correct(caller, which.path, read(&body)?, which.undo).await }.await)
}

async fn reply(node: Node, Extension(caller): Proven, body: String) -> Response {
    answer(async { node.agent.reply(caller, read(&body)?).await }.await)
}

async fn endorse(node: Node, Extension(caller): Proven, id: String) -> Response {
    answer_change(node.agent.endorse(caller, id).await)
}

async fn add_routine(node: Node, Extension(caller): Proven, text: String) -> Response {
    answer_change(node.agent.add_routine(caller, text).await)
}

async fn run_routine(node: Node, Extension(caller): Proven, id: String) -> Response {
    answer(node.agent.run_routine(caller, id).await)
}

async fn add_grant(node: Node, Extension(caller): Proven, terms: String) -> Response {
    answer(async { node.agent.add_grant(caller, read(&terms)?).await }.await)
}

/// It only asks for an approval, and so needs no PIN.
async fn empty_trash(node: Node, id: String) -> Response {
    let caller = Caller::Command { is_proven: false };
    answer(async { node.agent.empty_trash(caller, read(&id)?).await }.await)
}

pub(crate) fn read<T: DeserializeOwned>(body: &str) -> Result<T, CallError> {
    serde_json::from_str(body).cannot("read the request").map_err(CallError::Refused)
}

/// For `ngari mcp`. The body is a list of the token, the tool's name and its arguments.
async fn granted_call(node: Node, body: String) -> Response {
    let call = async {
        let (token, name, arguments) = read(&body)?;
        node.clients.call(token, name, arguments).await
    };
    answer(call.await)
}

/// The body is a list of the credential and the request.
async fn vault(node: Node, body: Body) -> Response {
    let call = async {
        let body = axum::body::to_bytes(body, 8 * NOTE_BYTES).await.map_err(std::io::Error::other);
        let body = body.cannot("read the request").map_err(CallError::Refused)?;
        let (credential, request) = read(&String::from_utf8_lossy(&body))?;
        let call = Call::new(credential, request);
        if matches!(call.operation(), Operation::Asset | Operation::ReadPdf) {
            return Err(CallError::Refused(IntakeError::VaultFileOverSocket.into()));
        }
        node.vault.perform(call).await
    };
    answer(call.await)
}

async fn submit_handoff(node: Node, body: Body) -> Response {
    let mail = receive(body).await.map_err(CallError::Refused);
    answer(async { node.agent.submit_handoff(mail?).await }.await)
}

async fn add_document(node: Node, Query(upload): Query<Upload>, body: Body) -> Response {
    answer(match receive(body).await {
        Ok(content) => node.agent.add_document(upload, content).await,
        Err(fault) => Err(CallError::Refused(fault)),
    })
}
