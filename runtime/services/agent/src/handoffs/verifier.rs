//! Decides whether a handoff may run: it must be signed by a known key, be meant for this node, be
//! in date, and never have run before.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use ngari_approval_api::proposals;
use ngari_approvals::peers::OWN_NAME;
use ngari_audit::{Entry, Value};
use ngari_channel::{Answer, Descriptor};
use ngari_formats::handoff::{Handoff, Letter, Rejection};
use ngari_jobs_api::ParseJob;
use ngari_notary_api::{log, task_signing};
use ngari_service::{Setup, run_blocking};
use ngari_store::{Store, Table};
use tokio::sync::Mutex;

use crate::jobs::Jobs;

/// Keyed by signer and nonce. The rows are never removed, so that no change of the clock can make
/// a nonce usable again.
const SPENT: Table<Timestamp> = Table::new("nonces");
/// How far a sender's clock may be ahead.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_hours(24);

pub(crate) struct Verifier {
    node_id: String,
    /// When the node was last restored. The nonces that were spent before then may be forgotten.
    restored_at: Option<Timestamp>,
    store: Arc<Store>,
    jobs: Jobs,
    approvals: proposals::Client,
    signing: task_signing::Client,
    log: log::Client,
    /// Held from looking a nonce up until it is stored.
    spending: Mutex<()>,
}

impl Verifier {
    pub(crate) fn new(
        setup: &Setup,
        store: Arc<Store>,
        jobs: Jobs,
        approvals: proposals::Client,
        signing: task_signing::Client,
        log: log::Client,
    ) -> Self {
        Self {
            node_id: setup.node_id.clone(),
            restored_at: setup.epoch.as_ref().map(|epoch| epoch.time),
            store,
            jobs,
            approvals,
            signing,
            log,
            spending: Mutex::default(),
        }
    }

    /// Returns the name of the peer who signed the mail, and the handoff that it holds.
    pub(super) async fn check_signature(
        &self,
        mail: Descriptor,
    ) -> Answer<Result<(String, Handoff), Rejection>> {
        let letter =
            self.jobs.parse::<Result<Letter, String>>(ParseJob::OpenLetter, mail).await?.flatten();
        let peers = self.approvals.peers().await?.into_iter().map(|peer| (peer.name, peer.key));
        let own = (OWN_NAME.to_owned(), self.signing.public_key().await?);
        let (names, keys): (Vec<_>, Vec<_>) = peers.chain([own]).unzip();
        run_blocking(move || {
            let handoff = letter.map_err(Rejection::Malformed)?.signed_by(&keys)?;
            let sender = names.into_iter().zip(keys).find(|(_, key)| *key == handoff.signer);
            let (name, _) = sender.ok_or(Rejection::BadSignature)?;
            Ok((name, handoff))
        })
        .await
    }

    /// Logs the verdict, and spends the nonce if that is `ok`.
    pub(super) async fn spend_nonce(
        &self,
        handoff: &Handoff,
        entry: Entry,
    ) -> Answer<Result<(), Rejection>> {
        let _spending = self.spending.lock().await;
        let (key, now) = (format!("{} {}", handoff.signer, handoff.nonce), Timestamp::now());
        let is_after = |time: Timestamp| handoff.issued_at > time.as_duration().as_secs_f64();
        let is_spent = self.store.get(&SPENT, &key)?.is_some();
        let verdict = handoff.holds(Some(&self.node_id), now).and(match self.restored_at {
            _ if is_spent => Err(Rejection::Replay),
            _ if is_after(now + CLOCK_SLACK) => Err(Rejection::Early),
            Some(restored_at) if !is_after(restored_at) => Err(Rejection::BeforeRestore),
            _ => Ok(()),
        });
        let entry = entry
            .with("key", Value::public(handoff.signer))
            .with("nonce", Value::public(&handoff.nonce))
            .status(verdict.as_ref().map_or_else(Rejection::reason, |()| "ok"));
        self.log.append(entry).await?;
        if verdict.is_ok() {
            self.store.put(&SPENT, &key, &now)?;
        }
        Ok(verdict)
    }
}
