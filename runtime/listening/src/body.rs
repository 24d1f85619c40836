//! A request's token and its body, within the limits.

use axum::body::Body;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use http_body_util::BodyExt;
use hyper::body::Body as _;
use ngari_channel::Fault;
use ngari_messages::grants::Refusal;
use tokio::time::timeout;

use crate::{Front, PATIENCE};

const BODY_BYTES: usize = 1 << 20;
/// How much more is read and dropped, so that a client that is still writing gets the refusal.
const DRAINED_BYTES: usize = 32 << 20;

/// Empty if there is none.
pub fn bearer(headers: &HeaderMap) -> String {
    let given = headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok()?.split_once(' '));
    let token = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    token.map(|(_, token)| token.trim().to_owned()).unwrap_or_default()
}

/// Nothing for a refusal that is no matter of HTTP's.
pub fn refusal_headers(refusal: &Refusal) -> Option<(StatusCode, HeaderMap)> {
    let (status, name, value) = match refusal {
        Refusal::Unauthorized => {
            let challenge = HeaderValue::from_static("Bearer realm=\"ngari\"");
            (StatusCode::UNAUTHORIZED, header::WWW_AUTHENTICATE, challenge)
        }
        Refusal::TooMany { retry_seconds } => {
            (StatusCode::TOO_MANY_REQUESTS, header::RETRY_AFTER, (*retry_seconds).into())
        }
        Refusal::NotFound | Refusal::Invalid(_) => return None,
    };
    Some((status, HeaderMap::from_iter([(name, value)])))
}

async fn drain(mut body: Body) {
    let mut read = 0;
    while let (..DRAINED_BYTES, Some(Ok(frame))) = (read, body.frame().await) {
        read += frame.data_ref().map_or(0, |bytes| bytes.len());
    }
}

impl Front {
    pub async fn read_body(&self, mut body: Body) -> Result<Vec<u8>, (StatusCode, Fault)> {
        let mut bytes = Vec::new();
        let read = async {
            while bytes.len() as u64 + body.size_hint().lower() <= BODY_BYTES as u64 {
                match body.frame().await {
                    Some(frame) => bytes.extend_from_slice(frame.ok()?.data_ref()?),
                    None => return Some(true),
                }
            }
            Some(false)
        };
        let (status, why, next_step) = match timeout(PATIENCE, read).await {
            Ok(Some(true)) => return Ok(bytes),
            Ok(Some(false)) => {
                tokio::spawn(timeout(PATIENCE, drain(body)));
                (StatusCode::PAYLOAD_TOO_LARGE, "the body is over 1 MiB", "Send less.")
            }
            Ok(None) => (StatusCode::BAD_REQUEST, "the body broke off", "Send it again."),
            Err(_) => (StatusCode::REQUEST_TIMEOUT, "the body took over 10 s", "Send it again."),
        };
        self.refused.count(why, None);
        Err((status, Fault::new(why, next_step)))
    }
}
