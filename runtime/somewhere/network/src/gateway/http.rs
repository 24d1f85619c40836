//! How the gateway reads a request, and how it answers or refuses.

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequest, FromRequestParts, Query, Request, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use ngari_somewhere::{Flaw, Refusal, parse, require};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Gateway;

pub(super) const BODY_BYTES: usize = 32 << 10;

pub(super) type Shared = State<Arc<Gateway>>;
pub(super) type Routes = axum::Router<Arc<Gateway>>;
pub(super) type Answer = Result<Response, Refused>;

pub(super) struct Refused(pub(super) Refusal);

/// A body of exactly the fields of `T`.
pub(super) struct Exact<T, const BYTES: usize = BODY_BYTES>(pub(super) T);

/// A URL's query.
pub(super) struct Asked<T>(pub(super) T);

impl<E: Into<Refusal>> From<E> for Refused {
    fn from(cause: E) -> Self {
        Self(cause.into())
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.0.error.status()).unwrap_or_default();
        let again = matches!(status.as_u16(), 429 | 503).then_some([(header::RETRY_AFTER, "1")]);
        (status, again, Json(self.0)).into_response()
    }
}

impl<T: Serialize + DeserializeOwned, const BYTES: usize> FromRequest<Arc<Gateway>>
    for Exact<T, BYTES>
{
    type Rejection = Refused;

    async fn from_request(request: Request, gateway: &Arc<Gateway>) -> Result<Self, Refused> {
        let body = gateway.front.read_body(request.into_body()).await;
        let body = body.map_err(|(_, fault)| Flaw(fault.message))?;
        require(body.len() <= BYTES, &format!("the body is over {} KiB", BYTES >> 10))?;
        Ok(Self(parse(&body)?))
    }
}

impl<T: DeserializeOwned> FromRequestParts<Arc<Gateway>> for Asked<T> {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<Gateway>) -> Result<Self, Refused> {
        Ok(Self(Query::try_from_uri(&parts.uri).map_err(|it| Flaw::of(it.body_text()))?.0))
    }
}

pub(super) fn ok(answer: impl Serialize) -> Answer {
    Ok(Json(answer).into_response())
}
