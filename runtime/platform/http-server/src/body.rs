//! A request's token and its body, within the limits.

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use http_body_util::BodyExt;
use hyper::body::Body as _;
use ngari_error::Fault;
use tokio::time::timeout;

use crate::error::ListenerError;
use crate::{Front, PATIENCE};

pub const BODY_BYTES: usize = 1 << 20;
/// How much more is read and dropped, so that a client that is still writing gets the refusal.
const DRAINED_BYTES: usize = 32 << 20;

/// Empty if there is none.
pub fn bearer(headers: &HeaderMap) -> String {
    let given = headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok()?.split_once(' '));
    let token = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    token.map(|(_, token)| token.trim().to_owned()).unwrap_or_default()
}

/// Reads and drops the rest of a refused request, up to 32 MiB.
pub async fn drain(mut body: Body) {
    let mut read = 0;
    while let (..DRAINED_BYTES, Some(Ok(frame))) = (read, body.frame().await) {
        read += frame.data_ref().map_or(0, |bytes| bytes.len());
    }
}

impl Front {
    pub async fn read_body(&self, body: Body) -> Result<Vec<u8>, (StatusCode, Fault)> {
        self.read_up_to(body, BODY_BYTES).await
    }

    /// `limit` is whole MiB, and each of them may take as long as a small body.
    pub async fn read_up_to(
        &self,
        mut body: Body,
        limit: usize,
    ) -> Result<Vec<u8>, (StatusCode, Fault)> {
        let (mebibytes, patience) = (limit >> 20, PATIENCE * (limit >> 20) as u32);
        let mut bytes = Vec::new();
        let read = async {
            while bytes.len() as u64 + body.size_hint().lower() <= limit as u64 {
                match body.frame().await {
                    Some(frame) => bytes.extend_from_slice(frame.ok()?.data_ref()?),
                    None => return Some(true),
                }
            }
            Some(false)
        };
        let (status, counted, fault) = match timeout(patience, read).await {
            Ok(Some(true)) => return Ok(bytes),
            Ok(Some(false)) => {
                tokio::spawn(timeout(PATIENCE, drain(body)));
                let fault = ListenerError::BodyTooLarge { mebibytes };
                (StatusCode::PAYLOAD_TOO_LARGE, "a body that is too large", fault)
            }
            Ok(None) => {
                (StatusCode::BAD_REQUEST, "a body that broke off", ListenerError::BodyBrokeOff)
            }
            Err(_) => {
                let fault = ListenerError::BodyTooSlow { seconds: patience.as_secs() };
                (StatusCode::REQUEST_TIMEOUT, "a body that is too slow", fault)
            }
        };
        self.refused.count(counted, None);
        Err((status, fault.into()))
    }
}
