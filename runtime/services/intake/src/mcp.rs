//! MCP's loopback endpoint. No request reaches the protocol without a grant, and there are no
//! sessions, so a revocation holds from the next request on.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::Request;
use axum::http::{StatusCode, request};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use axum::{Json, Router};
use ngari_agent_api::grants::Granted;
use ngari_agent_api::mcp_tools::{self, Offer};
use ngari_agent_api::requests::ToolOutcome;
use ngari_error::Fault;
use ngari_http_server::{Arrival, bearer};
use ngari_mcp::{Node, Server};
use rmcp::ServerHandler;
use rmcp::model::Extensions;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::Intake;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const INTERNAL_ERROR: i32 = -32603;

struct Agent(mcp_tools::Client);

impl Node for Agent {
    fn token(&self, request: &Extensions) -> String {
        request.get::<request::Parts>().map(|head| bearer(&head.headers)).unwrap_or_default()
    }

    async fn tools(&self, token: String) -> Result<Granted<Vec<Offer>>, Fault> {
        Ok(self.0.tools(token).await?)
    }

    async fn call(
        &self,
        token: String,
        name: String,
        arguments: String,
    ) -> Result<Granted<ToolOutcome>, Fault> {
        Ok(self.0.call(token, name, arguments).await?)
    }
}

#[derive(Default, Deserialize)]
struct Peek {
    #[serde(default)]
    id: serde_json::Value,
    method: Option<String>,
}

pub(crate) fn stateless<S: ServerHandler>(
    server: impl Fn() -> S + Send + Sync + 'static,
) -> StreamableHttpService<S, NeverSessionManager> {
    // The listener has checked `Host` and `Origin`.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    StreamableHttpService::new(move || Ok(server()), Arc::default(), config)
}

pub(crate) fn routes(intake: Arc<Intake>) -> Router {
    let agent = intake.clients.clone();
    let service = stateless(move || Server(Agent(agent.clone())));
    let answer = async move |request: Request| match admitted(&intake, request).await {
        Ok(request) => service.handle(request).await.map(Body::new),
        Err(refusal) => refusal,
    };
    Router::new().route("/mcp", any(answer))
}

async fn admitted(intake: &Intake, request: Request) -> Result<Request, Response> {
    let (head, body) = request.into_parts();
    let body = intake.front.read_body(body).await;
    let bytes = body.as_deref().unwrap_or_default();
    let is_too_deep = ngari_formats::is_too_deep(bytes);
    let peek = (!is_too_deep).then(|| serde_json::from_slice(bytes).ok());
    let Peek { id, method } = peek.flatten().unwrap_or_default();
    let error = |code: i32, words: String| {
        Json(json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": words } }))
    };

    let to_call = method.is_some_and(|method| method == "tools/call");
    match intake.clients.admit(bearer(&head.headers), to_call).await {
        Ok(Ok(())) => head.extensions.get().into_iter().for_each(Arrival::trust),
        Ok(Err(refusal)) => {
            let body = error(INVALID_REQUEST, refusal.fault().to_string());
            let (status, headers) = refusal.http_answer().unwrap_or_default();
            return Err((status, headers, body).into_response());
        }
        Err(lost) => {
            let body = error(INTERNAL_ERROR, Fault::from(lost).to_string());
            return Err((StatusCode::SERVICE_UNAVAILABLE, body).into_response());
        }
    }
    let (status, code, words) = match body {
        Err((status, fault)) => (status, INVALID_REQUEST, fault.to_string()),
        Ok(_) if is_too_deep => {
            let words =
                format!("the body is nested more than {} deep", ngari_formats::Json::DEEPEST);
            (StatusCode::BAD_REQUEST, INVALID_REQUEST, words)
        }
        Ok(bytes)
            if head.method == "POST" && serde_json::from_slice::<IgnoredAny>(&bytes).is_err() =>
        {
            (StatusCode::BAD_REQUEST, PARSE_ERROR, "the body is not JSON".into())
        }
        Ok(bytes) => return Ok(Request::from_parts(head, bytes.into())),
    };
    Err((status, error(code, words)).into_response())
}
