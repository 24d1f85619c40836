//! The gateway's HTTP.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use http_body_util::channel::Channel;
use ngari_ledger::Checked;
use ngari_messages::network::{Admission, now};
use ngari_somewhere::admission::{self, Application, Connection, Decision, Status};
use ngari_somewhere::mail::{self, Action, Authorization, Posting, Record};
use ngari_somewhere::{
    Code, Envelope, Flaw, Instruction, LEDGER, Reading, ReceiptWanted, Refusal, Signed, canonical,
    parse, require, sealed,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{Gateway, mailbox};
use crate::requests::Query;

const BODY_BYTES: usize = 32 << 10;
const KEEPALIVE: Duration = Duration::from_secs(15);

type Shared = State<Arc<Gateway>>;
type Answer = Result<Response, Refused>;

struct Refused(Refusal);

/// A body of exactly the fields of `T`.
struct Exact<T>(T);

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

impl<T: Serialize + DeserializeOwned> FromRequest<Arc<Gateway>> for Exact<T> {
    type Rejection = Refused;

    async fn from_request(request: Request, gateway: &Arc<Gateway>) -> Result<Self, Refused> {
        let body = gateway.front.read_body(request.into_body()).await;
        let body = body.map_err(|(_, fault)| Flaw(fault.message))?;
        require(body.len() <= BODY_BYTES, "the body is over 32 KiB")?;
        Ok(Self(parse(&body)?))
    }
}

fn ok(answer: impl Serialize) -> Answer {
    Ok(Json(answer).into_response())
}

pub(super) fn all(gateway: Arc<Gateway>) -> Router {
    let nowhere = async || Refused(Code::NotFound.because("there is no such endpoint"));
    Router::new()
        .route("/instructions", get(instructions))
        .route("/challenge", get(async |State(it): Shared| ok(it.admissions.challenge()?)))
        .route("/requests", post(requests))
        .route("/events", post(events))
        .route("/v1/ledger/model", get(model))
        .route("/v1/ledger/submit", post(submit))
        .route("/v1/ledger/proof", post(proof))
        .route("/v1/ledger/receipt", post(receipt))
        .route("/v1/messages", post(messages))
        .fallback(nowhere)
        .method_not_allowed_fallback(nowhere)
        .with_state(gateway)
}

async fn instructions(State(gateway): Shared) -> Answer {
    ok(json!({
        "version": admission::VERSION,
        "origin": gateway.admissions.origin,
        "genesis_fingerprint": gateway.validators.network.id,
        "steps": [
            "Make an Ed25519 key, and keep it.",
            "GET /challenge, and check that its audience is this origin.",
            "POST /requests with public_key, challenge, payload_base64 and signature.",
            "Wait for the operator: POST the same to /events, or ask again with a new challenge.",
            "Compare the genesis fingerprint with one that the operator has given you.",
            "GET /v1/ledger/model for what is enabled. Credits are valueless test credits.",
        ],
    }))
}

async fn model(State(gateway): Shared) -> Answer {
    let (network, off) = (&gateway.validators.network, json!({ "enabled": false }));
    ok(json!({
        "version": LEDGER,
        "network": network.id,
        "genesis": network,
        "instructions": Instruction::KINDS,
        "contracts": {},
        "discovery": off, "programs": off, "markets": off, "profiles": off,
        "messaging": {
            "enabled": true, "version": mail::VERSION, "encryption": sealed::VERSION,
            "actions": Action::NAMES,
        },
        "limits": {
            "body_bytes": BODY_BYTES, "proof_identifiers": Reading::MOST,
            "plaintext_bytes": sealed::TEXT_BYTES, "message_bytes": mailbox::MESSAGE_BYTES,
            "record_bytes": mailbox::RECORD_BYTES, "page_items": mail::PAGE,
            "pending_per_recipient": mailbox::PENDING_FOR_ONE,
            "pending_per_sender": mailbox::PENDING_FROM_ONE,
            "stored_messages": mailbox::MOST_STORED, "live_waits": mailbox::MOST_WAITS,
        },
    }))
}

fn decision(Admission { public_key: id, status, note, .. }: Admission) -> Decision {
    Decision { id, status, note, connection: None }
}

async fn requests(State(gateway): Shared, Exact(application): Exact<Application>) -> Answer {
    let decision = decision(gateway.admissions.hear(&application, Some(&gateway.store))?);
    let network = &gateway.validators.network;
    let connection = (decision.status == Status::Approved).then(|| Connection {
        gateway: gateway.admissions.origin.clone(),
        genesis: network.clone(),
        genesis_fingerprint: network.id,
        identity: network.identity_of(decision.id),
    });
    let status =
        if decision.status == Status::Pending { StatusCode::ACCEPTED } else { StatusCode::OK };
    Ok((status, Json(Decision { connection, ..decision })).into_response())
}

/// It ends with the operator's decision.
async fn events(State(gateway): Shared, Exact(application): Exact<Application>) -> Answer {
    let key = gateway.admissions.hear(&application, None)?.public_key;
    let full = |_| Code::LimitReached.because("too many wait for a decision");
    let place = gateway.streams.clone().try_acquire_owned().map_err(full)?;
    let (mut sender, body) = Channel::<Bytes>::new(1);
    tokio::spawn(async move {
        let (_place, mut decisions, mut is_told) =
            (place, gateway.admissions.decided.subscribe(), false);
        while let Some(now) = gateway.admissions.of(key).map(decision) {
            let is_pending = now.status == Status::Pending;
            let packet = match std::mem::replace(&mut is_told, true) && is_pending {
                true => ": keepalive\n\n".into(),
                false => format!(
                    "event: admission\nid: {}\ndata: {}\n\n",
                    now.status.as_str(),
                    canonical(&now)
                ),
            };
            if sender.send_data(packet.into()).await.is_err() || !is_pending {
                return;
            }
            let _ = tokio::time::timeout(KEEPALIVE, decisions.changed()).await;
        }
    });
    let headers =
        [(header::CONTENT_TYPE, "text/event-stream"), (header::CACHE_CONTROL, "no-store")];
    Ok((headers, Body::new(body)).into_response())
}

impl Gateway {
    fn let_in(&self, envelope: &Signed<Envelope>) -> Result<(), Refusal> {
        envelope.check(&self.validators.network)?;
        self.admissions.require_approved(envelope.signer)
    }
}

async fn submit(State(gateway): Shared, Exact(envelope): Exact<Signed<Envelope>>) -> Answer {
    gateway.let_in(&envelope)?;
    let Checked { id, transaction, .. } = Checked::new(&gateway.validators.network, envelope)?;
    ok(gateway.validators.receipt(Query::Submit(transaction), id).await?)
}

async fn receipt(State(gateway): Shared, Exact(request): Exact<Signed<Envelope>>) -> Answer {
    gateway.let_in(&request)?;
    let ReceiptWanted { txid } = request.data_of("read")?;
    ok(gateway.validators.receipt(Query::Receipt(request), txid).await?)
}

async fn proof(State(gateway): Shared, Exact(request): Exact<Signed<Envelope>>) -> Answer {
    gateway.let_in(&request)?;
    let reading = Reading::within(&request)?;
    require(
        reading.objects.is_sorted() && reading.revisions.is_sorted(),
        "the identifiers are not sorted",
    )?;
    reading.require_fresh(now())?;
    ok(gateway.validators.prove(&request).await?.0)
}

async fn messages(State(gateway): Shared, Exact(posting): Exact<Posting>) -> Answer {
    let (Posting { message, proof: request }, network) = (posting, &gateway.validators.network);
    require(canonical(&message).len() <= mailbox::MESSAGE_BYTES, "the message is over 16 KiB")?;
    message.check(network, &request)?;
    gateway.admissions.require_approved(message.signer)?;
    Reading::within(&request)?.require_fresh(now())?;
    let (response, _) = gateway.validators.prove(&request).await?;
    let record = Record { message, authorization: Authorization { request, response } };
    let verified =
        record.verify(network, Some(now())).map_err(|it| Code::NotAuthorized.because(it))?;
    ok(gateway.mailbox.perform((&gateway.store, network), record, verified).await?)
}
