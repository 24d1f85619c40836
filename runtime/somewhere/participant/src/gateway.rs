//! HTTP to the one gateway that the owner has joined. Nothing that it says is believed here.

use std::sync::Arc;
use std::time::Duration;

use ngari_error::Fault;
use ngari_http_client::{for_one_host, retry_after, said};
use ngari_somewhere::{Code, Flaw, Refusal, canonical, parse};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep};

use crate::errors::GatewayError;

/// Above a page of sixteen of the largest writes.
const ANSWER_BYTES: u64 = 4 << 20;
const NAME: &str = concat!("ngari/", env!("CARGO_PKG_VERSION"));
/// A request waits out a pause up to this long. During a longer one, it fails without being sent.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) struct Gateway {
    pub(crate) origin: String,
    http: ureq::Agent,
    /// No request is sent before this time, which `Retry-After` moves. All clones share it.
    not_before: Arc<watch::Sender<Instant>>,
}

#[derive(Debug)]
pub(crate) enum Trouble {
    /// The gateway's word, which nobody has signed.
    Refused(Refusal),
    /// The request may or may not have had its effect.
    Unanswered(String),
    /// The answer does not verify.
    False(Flaw),
    Local(Fault),
}

impl Gateway {
    pub(crate) fn at(origin: &str) -> Self {
        let not_before = Arc::new(watch::Sender::new(Instant::now()));
        Self { origin: origin.into(), http: for_one_host(origin), not_before }
    }

    /// What is left of the pause that the gateway has asked for.
    pub(crate) fn pause_left(&self) -> Duration {
        self.not_before.borrow().duration_since(Instant::now())
    }

    async fn wait_out_the_pause(&self) -> Result<(), Trouble> {
        // Another request may lengthen it meanwhile.
        loop {
            match self.pause_left() {
                Duration::ZERO => return Ok(()),
                left if left <= LONGEST_WAIT => sleep(left).await,
                left => {
                    let seconds = left.as_secs() + 1;
                    let cause = format!(
                        "the gateway has asked for a pause, of which {seconds} seconds are left"
                    );
                    return Err(Trouble::Unanswered(cause));
                }
            }
        }
    }

    pub(crate) async fn get<T: Serialize + DeserializeOwned>(
        &self,
        route: &str,
    ) -> Result<T, Trouble> {
        self.exchange(route, None).await
    }

    pub(crate) async fn post<T: Serialize + DeserializeOwned>(
        &self,
        route: &str,
        body: &impl Serialize,
    ) -> Result<T, Trouble> {
        self.exchange(route, Some(canonical(body))).await
    }

    async fn exchange<T: Serialize + DeserializeOwned>(
        &self,
        route: &str,
        body: Option<String>,
    ) -> Result<T, Trouble> {
        self.wait_out_the_pause().await?;
        let (http, url) = (self.http.clone(), format!("{}{route}", self.origin));
        let call = move || {
            let response = match body {
                Some(body) => http
                    .post(url)
                    .header("user-agent", NAME)
                    .content_type("application/json")
                    .send(body),
                None => http.get(url).header("user-agent", NAME).call(),
            }?;
            let status = response.status();
            let pause = retry_after(&response).filter(|_| !status.is_success());
            response
                .into_body()
                .with_config()
                .limit(ANSWER_BYTES)
                .read_to_vec()
                .map(|it| (status, pause, it))
        };
        let answer = spawn_blocking(call).await.map_err(said).and_then(|it| it.map_err(said));
        let (status, pause, bytes) = answer.map_err(Trouble::Unanswered)?;
        if let Some(pause) = pause {
            self.not_before.send_modify(|time| *time = (*time).max(Instant::now() + pause));
        }
        if status.is_success() {
            return Ok(parse(&bytes)?);
        } else if status.is_redirection() {
            return Err(Flaw::of("it redirects, and no redirect is followed").into());
        }
        Err(match serde_json::from_slice::<Refusal>(&bytes) {
            Ok(refusal) if refusal.error != Code::Unavailable => Trouble::Refused(refusal),
            Ok(refusal) => Trouble::Unanswered(said(refusal)),
            Err(_) => Trouble::Unanswered(format!("it answered {status}")),
        })
    }
}

impl From<Flaw> for Trouble {
    fn from(flaw: Flaw) -> Self {
        Self::False(flaw)
    }
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Self::Local(fault)
    }
}

impl From<Trouble> for Fault {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Refused(refusal) => GatewayError::Refused { cause: said(refusal) }.into(),
            Trouble::Unanswered(cause) => GatewayError::Unanswered { cause }.into(),
            Trouble::False(flaw) => GatewayError::Unverified { cause: said(flaw) }.into(),
            Trouble::Local(fault) => fault,
        }
    }
}
