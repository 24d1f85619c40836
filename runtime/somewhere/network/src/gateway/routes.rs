//! The gateway's routes, and those of them for admission, the ledger and the mailbox.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use http_body_util::channel::Channel;
use ngari_ledger::Checked;
use ngari_somewhere::admission::{self, Application, Connection, Decision, Status};
use ngari_somewhere::mail::{Authorization, Posting, Record};
use ngari_somewhere::{
    Code, Envelope, Objects, Reading, ReceiptWanted, Refusal, Signed, Transaction, WRITE_BYTES,
    canonical, require,
};
use ngari_somewhere_api::network::{Admission, now};
use serde_json::json;

use super::http::{Answer, Exact, Refused, Shared, ok};
use super::{Gateway, availability, directory, links, mailbox, model, pages, people};
use crate::requests::Query;

const KEEPALIVE: Duration = Duration::from_secs(15);

pub(super) fn all(gateway: Arc<Gateway>) -> Router {
    let nowhere = async || Refused(Code::NotFound.because("there is no such endpoint"));
    Router::new()
        .route("/instructions", get(instructions))
        .route("/challenge", get(async |State(it): Shared| ok(it.admissions.challenge()?)))
        .route("/requests", post(requests))
        .route("/events", post(events))
        .route("/v1/ledger/model", get(model::show))
        .route("/v1/ledger/submit", post(submit))
        .route("/v1/ledger/proof", post(proof))
        .route("/v1/ledger/receipt", post(receipt))
        .route("/v1/messages", post(messages))
        .route("/v1/ledger/inbox", post(inbox))
        .merge(directory::routes())
        .merge(people::routes())
        .merge(links::routes())
        .merge(availability::routes())
        .merge(pages::routes())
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
    pub(super) fn let_in(&self, envelope: &Signed<Envelope>) -> Result<(), Refusal> {
        envelope.check(&self.validators.network)?;
        self.admissions.require_approved(envelope.signature.root(envelope.signer))
    }

    pub(super) async fn submit(&self, transaction: Transaction) -> Answer {
        self.let_in(&transaction)?;
        let Checked { id, transaction, .. } = Checked::new(&self.validators.network, transaction)?;
        ok(self.validators.receipt(Query::Submit(transaction), id).await?)
    }
}

async fn submit(State(gateway): Shared, Exact(write): Exact<Transaction, WRITE_BYTES>) -> Answer {
    gateway.submit(write).await
}

async fn inbox(State(gateway): Shared, Exact(request): Exact<Signed<Envelope>>) -> Answer {
    gateway.let_in(&request)?;
    ok(gateway.validators.view(request).await?)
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
    let action = message.check(network, &request)?;
    gateway.admissions.require_approved(message.signature.root(message.signer))?;
    Reading::within(&request)?.require_fresh(now())?;
    let (response, snapshot) = gateway.validators.prove(&request).await?;
    // At the request's time too, since that is when a later reader judges it.
    for at in [now(), response.checkpoint.at] {
        message.claim(&action).uphold(snapshot.get(message.actor), at)?;
    }
    let record = Record { message, authorization: Authorization { request, response } };
    ok(gateway.mailbox.perform((&gateway.store, network), record, (action, snapshot)).await?)
}
