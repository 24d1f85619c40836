//! The PIN that comes with a command. `approval` checks it, and this service only passes it on.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Request};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::Response;
use ngari_agent_api::requests::Caller;

use ngari_approval_api::pin::HEADER;
use ngari_channel::CallError;
use ngari_http_server::drain;

use crate::answers::failure;
use crate::error::IntakeError;
use crate::{Intake, Node};

pub(crate) fn pin_in(headers: &HeaderMap) -> Option<String> {
    headers.get(HEADER).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}

/// Lets a request pass only with the PIN, once the node has had one. The route finds its proven
/// [`Caller`] among the request's extensions.
pub(crate) async fn require_pin(node: Node, mut request: Request, next: Next) -> Response {
    match node.approvals.require_pin(pin_in(request.headers())).await {
        Ok(()) => {
            request.extensions_mut().insert(Caller::Command { is_proven: true });
            next.run(request).await
        }
        Err(error) => {
            // A command that is still writing its request would not get to read the refusal.
            drain(request.into_body()).await;
            failure(error)
        }
    }
}

/// Whether the command has shown the PIN, or the node has never had one.
pub(crate) struct IsProven(pub(crate) bool);

impl FromRequestParts<Arc<Intake>> for IsProven {
    type Rejection = Infallible;

    /// If `approval` does not answer, the command goes on as one without the PIN.
    async fn from_request_parts(head: &mut Parts, node: &Arc<Intake>) -> Result<Self, Infallible> {
        Ok(Self(node.approvals.accepts_pin(pin_in(&head.headers)).await.unwrap_or(false)))
    }
}

pub(crate) fn same_as_password() -> CallError {
    CallError::Refused(IntakeError::PinIsPassword.into())
}

impl Intake {
    pub(crate) async fn refuse_password_as_pin(&self, pin: &str) -> Result<(), CallError> {
        match self.console_calls.is_the_password(pin.trim().into()).await? {
            true => Err(same_as_password()),
            false => Ok(()),
        }
    }
}
