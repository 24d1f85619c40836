//! Who is at the browser. Only the cookie counts, and no bearer does.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use ngari_approval_api::console_requests::Login;
use ngari_channel::CallError;
use ngari_error::Fault;
use ngari_vault_api::requests::Identify;
use ngari_vault_api::{Code, Credential, Refusal};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::answers::failure;
use crate::error::ConsoleError;
use crate::{Intake, vault};

const PATIENCE: Duration = Duration::from_secs(30);

/// Someone who knows the password, which agents do too.
pub(super) struct Person(pub(super) Login);

/// Why a call has no result.
pub(super) struct Refused(Box<Response>);

impl Refused {
    fn new(status: StatusCode, fault: Fault) -> Self {
        Self(Box::new((status, Json(fault)).into_response()))
    }

    pub(super) fn is_logged_out(&self) -> bool {
        self.0.status() == StatusCode::UNAUTHORIZED
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        *self.0
    }
}

impl From<CallError> for Refused {
    fn from(error: CallError) -> Self {
        Self(Box::new(failure(error)))
    }
}

impl From<Fault> for Refused {
    fn from(fault: Fault) -> Self {
        CallError::Refused(fault).into()
    }
}

impl From<ConsoleError> for Refused {
    fn from(error: ConsoleError) -> Self {
        Fault::from(error).into()
    }
}

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        match refusal.body.code == Code::Unavailable {
            true => CallError::Unreachable("the agent").into(),
            false => Self(Box::new(vault::respond(refusal))),
        }
    }
}

impl FromRequestParts<Arc<Intake>> for Person {
    type Rejection = Refused;

    async fn from_request_parts(head: &mut Parts, node: &Arc<Intake>) -> Result<Self, Refused> {
        let Credential::Cookie(cookie) = vault::cookie(head) else {
            let fault = Fault::from(ConsoleError::NotLoggedIn);
            return Err(Refused::new(StatusCode::UNAUTHORIZED, fault));
        };
        let login = Login::of_cookie(&cookie);
        let identity = node.ask_vault(head, Credential::Cookie(cookie), Identify {});
        let answer = timeout(PATIENCE, identity).await;
        answer.map_err(|_| CallError::Lost("the agent"))??;
        Ok(Self(login))
    }
}

impl Intake {
    /// The variant `name` of `T`, with the body for its fields.
    pub(super) async fn read_call<T: DeserializeOwned>(
        &self,
        name: String,
        request: Request,
    ) -> Result<(Parts, T), Refused> {
        let (head, body) = request.into_parts();
        let body = self.front.read_body(body).await;
        let body = body.map_err(|(status, fault)| Refused::new(status, fault))?;
        let fields = serde_json::from_slice::<Value>(&body);
        let call = fields.and_then(|fields| serde_json::from_value(json!({ name: fields })));
        let call =
            call.map_err(|cause| ConsoleError::MalformedRequest { cause: cause.to_string() })?;
        Ok((head, call))
    }
}
