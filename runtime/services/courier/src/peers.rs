//! Delegates an approved task to a peer, and accepts only a result that the peer's pinned key has
//! signed.
//!
//! The peer's card is fetched first, without sending anything private. If the pinned key has signed
//! the card, the CA that it names is trusted for the connections that carry the token and the task.

use std::time::{Duration, Instant};

use ngari_approvals::Delivery;
use ngari_approvals::peers::{Delegation, Peer, Returned};
use ngari_audit::{Entry, PublicKey, Value};
use ngari_channel::Answer;
use ngari_discovery_api::DiscoveryError;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_formats::result::{self, Part, Verified};
use ngari_formats::{card, is_too_deep};
use ngari_http_client::said;
use ngari_store::Table;
use serde_json::json;
use ureq::Agent;
use ureq::http::StatusCode;
use ureq::tls::{Certificate, TlsConfig};

use crate::Courier;
use crate::errors::DelegationError;

/// Keyed by the peer's public key. The tokens are encrypted by the notary.
const TOKENS: Table<String> = Table::new("peer tokens");
const ANSWER_BYTES: u64 = 1 << 20;
/// How long a result is waited for. With the timeouts below, it stays under the deadline of
/// `release`.
const RESULT_TIMEOUT: Duration = Duration::from_secs(200);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);
const MAX_ORIGINS: usize = 3;

impl Courier {
    pub(crate) async fn store_token(&self, key: PublicKey, token: Option<String>) -> Answer<()> {
        match token {
            Some(token) => {
                self.store.put(&TOKENS, &key.to_string(), &self.secrets.encrypt(token).await?)
            }
            None => self.store.remove(&TOKENS, &key.to_string()),
        }
    }

    async fn origins(&self, peer: &Peer) -> Answer<Vec<String>> {
        let own_name = format!("https://{}.local", peer.node_id);
        if let Some(url) = &peer.url
            && !(url.starts_with(&own_name) && self.setup.announced.is_any())
        {
            return Ok(vec![url.clone()]);
        }
        if !self.setup.announced.is_any() {
            return Err(DiscoveryError::NotRunning.into());
        }
        let found = self.neighbours.find(Some(peer.node_id.clone())).await?;
        let origins = found.into_iter().flat_map(|it| it.origins);
        Ok(origins.filter(|it| it.starts_with("https://")).take(MAX_ORIGINS).collect())
    }

    /// Sends a task to a peer and waits for its result. `entry` builds the log entries of this send.
    pub(crate) async fn delegate(
        &self,
        approval: &str,
        delegation: Delegation,
        entry: impl Fn(AuditEvent) -> Entry,
    ) -> Answer<Delivery> {
        let token = self
            .store
            .get(&TOKENS, &delegation.peer.key.to_string())?
            .ok_or(DelegationError::PeerRemoved)?;
        let token = self.secrets.decrypt(token).await?;
        let origins = self.origins(&delegation.peer).await?;
        // The id is random, so that the peer cannot answer with a result that it signed earlier.
        let message_id = format!("{approval}-{}", ngari_random::random_hex(16)?);
        let route = Value::public(&delegation.peer.node_id);
        self.log.append(entry(AuditEvent::SendStarted).with("route", route)).await?;

        let send = move || match PeerConnection::to(&delegation.peer, &origins, token) {
            Ok(connection) => connection.ask(&delegation, &message_id),
            Err(fault) => Delivery::Failed(fault),
        };
        Ok(tokio::task::spawn_blocking(send)
            .await
            .unwrap_or_else(|_| Delivery::Unknown(DelegationError::Interrupted.into())))
    }
}

struct PeerConnection {
    agent: Agent,
    url: String,
    token: String,
}

/// An HTTP client that follows no redirect and uses no proxy.
fn agent(tls: TlsConfig) -> Agent {
    let config = ngari_http_client::config().tls_config(tls).max_redirects(0).proxy(None);
    config
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_global(Some(REQUEST_TIMEOUT))
        .build()
        .into()
}

fn text_of(response: ureq::http::Response<ureq::Body>) -> Result<String, String> {
    let text =
        response.into_body().with_config().limit(ANSWER_BYTES).read_to_string().map_err(said)?;
    if is_too_deep(text.as_bytes()) {
        Err("its answer is nested too deep".into())
    } else {
        Ok(text)
    }
}

impl PeerConnection {
    fn to(peer: &Peer, origins: &[String], token: String) -> Result<Self, Fault> {
        let unchecked = agent(TlsConfig::builder().disable_verification(true).build());
        let mut cause = "it does not announce itself on the local network".to_owned();
        for origin in origins {
            let request =
                unchecked.get(format!("{origin}{}", card::PATH)).header("A2A-Version", "1.0");
            let authority = request.call().map_err(said).and_then(text_of).and_then(|card| {
                let pem = card::authority(&card, peer.key)
                    .ok_or("no card signed with its key is there")?;
                Certificate::from_pem(pem.as_bytes()).map_err(said)
            });
            match authority {
                Ok(authority) => {
                    let agent = agent(ngari_http_client::trusting(Some(authority)));
                    return Ok(Self { agent, url: format!("{origin}/a2a"), token });
                }
                Err(error) => cause = format!("at {origin}, {error}"),
            }
        }
        Err(DelegationError::Unreachable { cause }.into())
    }

    /// One JSON-RPC call. Returns its `result`.
    fn call(
        &self,
        method: &str,
        params: serde_json::Value,
    ) -> Result<serde_json::Value, DelegationError> {
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let request = self.agent.post(&self.url).header("A2A-Version", "1.0");
        let request = request.header("Authorization", format!("Bearer {}", self.token));
        let response =
            request.content_type("application/json").send(body.to_string()).map_err(|error| {
                match ngari_http_client::is_bad_certificate(&error) {
                    true => DelegationError::WrongCertificate {
                        url: self.url.clone(),
                        cause: said(error),
                    },
                    false => DelegationError::Unanswered { cause: said(error) },
                }
            })?;
        let is_unauthorized = response.status() == StatusCode::UNAUTHORIZED;
        let answer = text_of(response).and_then(|text| serde_json::from_str(&text).map_err(said));
        let mut answer: serde_json::Value =
            answer.map_err(|cause| DelegationError::Unanswered { cause })?;
        match answer["error"]["message"].as_str().map(said) {
            Some(cause) if is_unauthorized => Err(DelegationError::Unauthorized { cause }),
            Some(cause) => Err(DelegationError::Refused { cause }),
            None => Ok(answer.get_mut("result").map(serde_json::Value::take).unwrap_or_default()),
        }
    }

    fn ask(&self, delegation: &Delegation, message_id: &str) -> Delivery {
        let parts = [Part::Text(delegation.text.clone())];
        let message = json!({ "messageId": message_id, "role": "ROLE_USER", "parts": parts });
        let params = json!({ "message": message, "configuration": { "returnImmediately": true } });
        let (mut task, began) = match self.call("SendMessage", params) {
            Ok(sent) => (sent["task"].clone(), Instant::now()),
            Err(error @ DelegationError::WrongCertificate { .. }) => {
                return Delivery::Failed(error.into());
            }
            Err(error @ DelegationError::Unanswered { .. }) => {
                return Delivery::Unknown(error.into());
            }
            Err(refusal) => return unanswered(refusal),
        };
        let is_working = |task: &serde_json::Value| task["status"]["state"] == "TASK_STATE_WORKING";
        while is_working(&task) {
            std::thread::sleep(
                (began.elapsed() / 8).clamp(Duration::from_millis(10), Duration::from_secs(1)),
            );
            task = match self.call("GetTask", json!({ "id": task["id"] })) {
                Ok(task) if began.elapsed() < RESULT_TIMEOUT || !is_working(&task) => task,
                Ok(_) => return unanswered(DelegationError::TimedOut),
                Err(error) => return unanswered(error),
            };
        }
        let task = task.to_string();
        let verified = result::verify(&task, delegation.peer.key).and_then(|verified| {
            let claim = &verified.statement.task;
            let is_ours =
                claim.message_id == message_id && claim.request_sha256 == result::digest(&[&parts]);
            is_ours.then_some(verified).ok_or("it is the result of another request".into())
        });
        match verified {
            Ok(Verified { statement, answer }) => Delivery::Returned(Returned {
                error: (statement.task.state != "completed")
                    .then(|| DelegationError::NotCompleted.into()),
                answer: Some(ngari_rendering::printable(&answer)),
                task: Some(task),
            }),
            Err(cause) => unanswered(DelegationError::Unverified { cause: said(cause) }),
        }
    }
}

/// The peer has received the task, and there is no answer to show.
fn unanswered(error: DelegationError) -> Delivery {
    Delivery::Returned(Returned { error: Some(error.into()), answer: None, task: None })
}
