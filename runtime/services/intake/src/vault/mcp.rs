//! The vault over MCP. Only `Authorization` counts here, and no cookie or link.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::Request;
use axum::http::request::Parts;
use axum::routing::{MethodRouter, post};
use ngari_contract::{Gateway, Reply, Server, acknowledgements, read_request};
use ngari_http_server::BODY_BYTES;
use ngari_vault_api::requests::Identify;
use ngari_vault_api::{Call, Code, Operation, Refusal};
use rmcp::model::Extensions;
use serde_json::Value;

use super::{JSON_BYTES, authorization, in_header, respond};
use crate::Intake;
use crate::mcp::stateless;

struct Vault(Arc<Intake>);

impl Gateway for Vault {
    fn has_a_credential(&self, request: &Extensions) -> bool {
        request.get().and_then(authorization).is_some()
    }

    async fn perform(&self, request: &Extensions, operation: Operation, mut input: Value) -> Reply {
        let Some(head) = request.get::<Parts>() else {
            return Refusal::new(
                400,
                Code::InvalidRequest,
                "It did not come by HTTP",
                "Post it to /mcp.",
            )
            .into();
        };
        acknowledgements(|name| in_header(head, name))
            .into_iter()
            .for_each(|(name, value)| input[name] = value);
        let call =
            Call::new(authorization(head).unwrap_or_default(), read_request(operation, input));
        self.0.perform(head, call).await.into()
    }
}

async fn admitted(intake: &Intake, request: Request) -> Result<Request, Refusal> {
    let (head, body) = request.into_parts();
    let body = match authorization(&head) {
        Some(bearer) => {
            intake.ask_vault(&head, bearer, Identify {}).await?;
            let _place = intake.uploads.0.acquire().await;
            intake.body(body, JSON_BYTES).await?
        }
        None => intake.body(body, BODY_BYTES).await?,
    };
    if ngari_formats::is_too_deep(&body)
        || serde_json::from_slice::<serde::de::IgnoredAny>(&body).is_err()
    {
        return Err(Refusal::new(
            400,
            Code::InvalidRequest,
            "The body is not JSON, or is nested too deep",
            "Correct it.",
        ));
    }
    Ok(Request::from_parts(head, body.into()))
}

pub(super) fn endpoint(intake: &Arc<Intake>) -> MethodRouter<Arc<Intake>> {
    let (intake, own) = (intake.clone(), intake.clone());
    let service = stateless(move || Server(Vault(own.clone())));
    post(async move |request: Request| match admitted(&intake, request).await {
        Ok(request) => service.handle(request).await.map(Body::new),
        Err(refusal) => respond(refusal),
    })
}
