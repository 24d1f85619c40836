//! The pages that need no token: the card, `/agents.md` and `/llms.txt`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Extension;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use ngari_audit::Hash;
use ngari_channel::CallError;
use ngari_formats::{card, guide};
use ngari_http_server::Arrival;
use serde_json::Value;
use tokio::sync::Mutex;

use crate::A2a;
use crate::dialect::{Dialect, VERSION};

const CARD_CACHE_TIME: Duration = Duration::from_secs(1);

/// The card that was signed last, with its origin and its time. The lock also limits a flood of
/// requests to one signing call at a time.
#[derive(Default)]
pub(crate) struct LastCard(Mutex<Option<(String, Instant, Value)>>);

impl A2a {
    pub(crate) async fn card(&self, origin: &str, dialect: Dialect) -> Result<Value, CallError> {
        let mut last = self.last_card.0.lock().await;
        let card =
            match last.as_ref().filter(|it| it.0 == origin && it.1.elapsed() < CARD_CACHE_TIME) {
                Some((.., card)) => card.clone(),
                None => {
                    let card = self.signer.card(origin.into()).await?;
                    last.insert((origin.into(), Instant::now(), card)).2.clone()
                }
            };
        Ok(match dialect {
            Dialect::V0_3 => card::for_both_versions(card),
            Dialect::V1_0 => card,
        })
    }
}

pub(crate) async fn card(
    a2a: State<Arc<A2a>>,
    Extension(arrival): Extension<Arrival>,
    headers: HeaderMap,
) -> Response {
    let version = headers.get(VERSION).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let dialect = Dialect::of_version(version).unwrap_or(Dialect::V1_0);
    let Ok(card) = a2a.card(&arrival.origin, dialect).await.map(|card| card.to_string()) else {
        return (StatusCode::SERVICE_UNAVAILABLE, "The card cannot be signed now.\n")
            .into_response();
    };
    let tag = format!("\"{:.32}\"", Hash::of(&card).to_string());
    let is_known = headers.get(header::IF_NONE_MATCH).is_some_and(|it| *it == tag);
    let headers = [
        (header::CONTENT_TYPE, "application/json"),
        (header::CACHE_CONTROL, "max-age=300"),
        (header::VARY, VERSION),
        (header::ETAG, &tag),
    ];
    match is_known {
        true => (StatusCode::NOT_MODIFIED, headers).into_response(),
        false => (headers, card).into_response(),
    }
}

pub(crate) async fn agents(
    a2a: State<Arc<A2a>>,
    Extension(arrival): Extension<Arrival>,
) -> Response {
    let text = guide::agents(&a2a.node_id, &arrival.origin);
    ([(header::CONTENT_TYPE, guide::MARKDOWN)], text).into_response()
}

pub(crate) async fn llms(a2a: State<Arc<A2a>>, Extension(arrival): Extension<Arrival>) -> String {
    guide::llms(&a2a.node_id, &arrival.origin)
}
