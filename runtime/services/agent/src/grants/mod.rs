//! Adds and revokes grants, and checks their tokens. Only a token's SHA-256 is stored.

mod file_scope;
mod revocation;
mod scope;
mod terms;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use ngari_agent_api::grants::{
    Grant, GrantState, Granted, IDENTITY, Issued, Protocol, Refusal, Terms,
};
use ngari_approval_api::actions::NewGrant;
use ngari_approval_api::errors::PinError;
use ngari_approval_api::pin::PinState;
use ngari_approval_api::proposals;
use ngari_approvals::{ApprovalState, Origin};
use ngari_audit::{Entry, Epoch, Hash, Value};
use ngari_channel::Answer;
use ngari_events::AuditEvent;
use ngari_notary_api::log;
use ngari_rate_limit::{Allowance, Tally};
use ngari_spaces::{Spaces, last_use, note_use};
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::errors::GrantError;
use crate::tasks::Tasks;

pub(crate) use file_scope::FileScope;
pub(crate) use scope::GrantScope;

/// Keyed by the SHA-256 of the token.
const GRANTS: Table<StoredGrant> = Table::new("grants");
/// How many tasks or calls one grant may have under way.
const MAX_OPEN: usize = 32;
/// How many tools may run at once for all grants together, so that the owner keeps the rest of the
/// machine.
const MAX_CONCURRENT_CALLS: usize = 2;
/// If the clock is further than this behind a grant's creation, the clock is wrong and cannot show
/// whether the grant has expired. Its token is then refused.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_mins(5);

#[derive(Serialize, Deserialize)]
struct StoredGrant {
    grant: Grant,
    /// Identifies the last restore before the grant was made. A later restore makes the grant void.
    epoch: Option<Hash>,
    /// False for a grant of release 0.1.0, which reached more than its terms named.
    #[serde(default)]
    has_scopes: bool,
}

impl StoredGrant {
    /// For an open grant from release 0.1.0, a sentence that says what it can no longer reach.
    fn narrowing(&self) -> Option<String> {
        let is_affected = !self.has_scopes && is_open(&self.grant);
        is_affected.then(|| scope::lost_in_the_upgrade(&self.grant.terms))?
    }
}

pub(crate) fn identity(grant: &Grant) -> String {
    format!("{IDENTITY}{}", grant.terms.name)
}

fn is_open(grant: &Grant) -> bool {
    matches!(grant.state, GrantState::Active | GrantState::PendingApproval)
}

fn entry(event: AuditEvent, grant: &Grant) -> Entry {
    event
        .entry()
        .with("grant", Value::public(&grant.terms.name))
        .with("id", Value::public(&grant.id))
}

/// What each outside client may do.
pub(crate) struct Grants {
    epoch: Option<Epoch>,
    store: Arc<Store>,
    spaces: Arc<Spaces>,
    tasks: Arc<Tasks>,
    approvals: proposals::Client,
    log: log::Client,
    /// Held while a grant is being added, so that two cannot take the same name.
    adding: tokio::sync::Mutex<()>,
    usage: Mutex<HashMap<String, (Allowance, Arc<Semaphore>)>>,
    /// The keys of the grants from release 0.1.0 that reach less than they did.
    narrowed_keys: OnceLock<Vec<String>>,
    pub(crate) call_slots: Semaphore,
    refused: Tally,
}

impl Grants {
    pub(crate) fn new(
        epoch: Option<Epoch>,
        store: Arc<Store>,
        spaces: Arc<Spaces>,
        tasks: Arc<Tasks>,
        approvals: proposals::Client,
        log: log::Client,
    ) -> Self {
        Self {
            epoch,
            store,
            spaces,
            tasks,
            approvals,
            log,
            adding: Default::default(),
            usage: Default::default(),
            narrowed_keys: OnceLock::new(),
            refused: Default::default(),
            call_slots: Semaphore::new(MAX_CONCURRENT_CALLS),
        }
    }

    /// Reserves one of the grant's slots for a task or a call, if its rate limit allows. The
    /// request counts against the rate only if `take` is true.
    pub(crate) fn reserve_slot(&self, grant: &Grant, take: bool) -> Granted<OwnedSemaphorePermit> {
        let (mut usage, now) =
            (self.usage.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
        let (allowance, open) = usage.entry(grant.id.clone()).or_insert_with(|| {
            (Allowance::new(grant.terms.rate, now), Semaphore::new(MAX_OPEN).into())
        });
        let slot = open.clone().try_acquire_owned().map_err(|_| Duration::from_secs(1));
        slot.and_then(|slot| allowance.ask(now, take).map(|()| slot)).map_err(|wait| {
            self.refused.count("over the grant's rate", Some(identity(grant)));
            Refusal::TooMany { retry_seconds: wait.as_secs_f64().ceil() as u64 }
        })
    }

    pub(crate) async fn authenticate(&self, token: &str, by: Protocol) -> Answer<Granted<Grant>> {
        let grant = self.current(&Hash::of(token).to_string()).await?;
        let holds = |grant: &Grant| {
            grant.state == GrantState::Active
                && grant.terms.protocol == by
                && grant.created_at.duration_since(Timestamp::now()) < CLOCK_SLACK
        };
        match grant {
            Some(grant) if holds(&grant) => {
                note_use(&self.store, &grant.id);
                return Ok(Ok(grant));
            }
            Some(grant) => self.refused.count("the grant does not hold", Some(identity(&grant))),
            None => self.refused.count("an unknown token", None),
        }
        Ok(Err(Refusal::Unauthorized))
    }

    /// Reads a grant, and brings its state up to date. An expiry is stored when it is first seen,
    /// so that a clock which steps back cannot undo it.
    async fn current(&self, key: &str) -> Answer<Option<Grant>> {
        let Some(StoredGrant { mut grant, epoch, has_scopes }) = self.store.get(&GRANTS, key)?
        else {
            return Ok(None);
        };
        let state = match (grant.state, grant.approval_id.clone()) {
            _ if !is_open(&grant) => return Ok(Some(grant)),
            _ if epoch != self.epoch.as_ref().map(|epoch| epoch.hash) => GrantState::Void,
            _ if Timestamp::now() >= grant.terms.expires_at => GrantState::Expired,
            (GrantState::PendingApproval, Some(id)) => {
                match self.approvals.look_up(id).await?.state {
                    ApprovalState::Pending | ApprovalState::Sending => return Ok(Some(grant)),
                    ApprovalState::Done => GrantState::Active,
                    _ => GrantState::Denied,
                }
            }
            _ => return Ok(Some(grant)),
        };
        // The grant may have been revoked while `approval` was being asked.
        let now = self.store.get(&GRANTS, key)?.map(|stored| stored.grant);
        if now.as_ref().is_none_or(|now| now.state != grant.state) {
            return Ok(now);
        }
        grant.state = state;
        self.store.put(&GRANTS, key, &StoredGrant { grant: grant.clone(), epoch, has_scopes })?;
        if state != GrantState::Active {
            self.tasks.drop_tasks_of(&grant.id)?;
            self.log.append(entry(AuditEvent::GrantEnded, &grant).status(state.as_str())).await?;
        }
        Ok(Some(grant))
    }

    /// Every grant with its key, up to date, the oldest first.
    async fn keyed_grants(&self) -> Answer<Vec<(String, Grant)>> {
        let mut all = Vec::new();
        for (key, _) in self.store.all(&GRANTS)? {
            all.extend(self.current(&key).await?.map(|grant| (key, grant)));
        }
        all.sort_by_key(|(_, grant)| grant.created_at);
        Ok(all)
    }

    pub(crate) async fn list_grants(&self) -> Answer<Vec<Grant>> {
        let shown = |(key, grant): (String, Grant)| {
            let narrowed = self.store.get(&GRANTS, &key)?.and_then(|stored| stored.narrowing());
            Ok(Grant { last_used: last_use(&self.store, &grant.id)?, narrowed, ..grant })
        };
        self.keyed_grants().await?.into_iter().map(shown).collect()
    }

    /// A warning in `ngari status` for each narrowed grant, until it is revoked or expires.
    pub(crate) fn narrowed_grant_warnings(&self) -> Vec<String> {
        let warning = |stored: StoredGrant| {
            Some(format!(
                "The grant {} was narrowed. {} Revoke it, and add it again with the --folder, \
                 --memories or --calendar-account that it needs.",
                stored.grant.terms.name,
                stored.narrowing()?
            ))
        };
        let stored = |key: &String| self.store.get(&GRANTS, key).ok()?;
        self.narrowed_keys().iter().filter_map(stored).filter_map(warning).collect()
    }

    /// No new grant is ever narrowed, so the table is searched only once.
    fn narrowed_keys(&self) -> &[String] {
        if let Some(keys) = self.narrowed_keys.get() {
            return keys;
        }
        let Ok(all) = self.store.all(&GRANTS) else { return &[] };
        let narrowed = all.into_iter().filter(|(_, stored)| stored.narrowing().is_some());
        self.narrowed_keys.get_or_init(|| narrowed.map(|(key, _)| key).collect())
    }

    /// An MCP client runs on the owner's machine, and can often run commands. Without a PIN, it
    /// could approve what it asks for.
    async fn admissible_terms(&self, asked: Terms) -> Answer<Terms> {
        let terms = terms::checked(asked)?;
        if terms.protocol != Protocol::Mcp {
            return Ok(terms);
        }
        match self.approvals.pin_state().await? {
            PinState::Set | PinState::Locked => Ok(terms),
            PinState::Lost => Err(PinError::Lost.into()),
            PinState::NotSet => Err(GrantError::NeedsAPin.into()),
        }
    }

    pub(crate) async fn describe_reach(&self, asked: Terms) -> Answer<Vec<String>> {
        Ok(scope::in_sentences(&self.admissible_terms(asked).await?))
    }

    /// With an `origin`, the grant must be approved. Without one, the owner has asked for it
    /// directly.
    pub(crate) async fn add_grant(&self, origin: Option<Origin>, asked: Terms) -> Answer<Issued> {
        let terms = self.admissible_terms(asked).await?;
        let _making = self.adding.lock().await;
        let all = self.keyed_grants().await?;
        if all.iter().any(|(_, grant)| is_open(grant) && grant.terms.name == terms.name) {
            return Err(GrantError::NameTaken { name: terms.name }.into());
        }
        let reach = scope::in_sentences(&terms);
        let asked = NewGrant {
            name: terms.name.clone(),
            terms: scope::in_one_line(&terms),
            reach: reach.clone(),
        };
        let by = origin.as_ref().map_or("owner".into(), |it| it.requested_by.clone());
        let approval_id =
            self.approvals.propose_grant(origin, asked).await?.map(|approval| approval.id);
        let state =
            if approval_id.is_some() { GrantState::PendingApproval } else { GrantState::Active };
        let (id, created_at) = (ngari_random::new_id()?, Timestamp::now());
        let grant =
            Grant { id, terms, state, created_at, last_used: None, approval_id, narrowed: None };

        let Terms { protocol, tools, folder, memories, calendar_account, expires_at, .. } =
            &grant.terms;
        let mut added = entry(AuditEvent::GrantAdded, &grant)
            .by(by)
            .with("for", Value::public(protocol.as_str()))
            .with("tools", Value::public(tools.join(",")))
            .with("memories", Value::public(memories))
            .with("calendar_account", Value::public(calendar_account))
            .with("expires_at", Value::public(expires_at));
        added.arguments.extend(folder.iter().map(|it| ("folder".into(), Value::private(it))));
        added.approval.clone_from(&grant.approval_id);
        self.log.append(added).await?;

        let token = format!("ngari_{}", ngari_random::random_hex(32)?);
        let stored = StoredGrant {
            grant,
            epoch: self.epoch.as_ref().map(|epoch| epoch.hash),
            has_scopes: true,
        };
        self.store.put(&GRANTS, &Hash::of(&token).to_string(), &stored)?;
        Ok(Issued { reach, grant: stored.grant, token })
    }

    pub(crate) async fn revoke_grant(&self, name: &str) -> Answer<Grant> {
        let name = ngari_rendering::one_line(name);
        let all = self.keyed_grants().await?.into_iter();
        // Several grants may have had this name. The open one need not be the latest, because a
        // clock can step back.
        let named = all.filter(|(_, grant)| grant.id == name || grant.terms.name == name);
        let found = named.max_by_key(|(_, grant)| is_open(grant));
        let (key, mut grant) =
            found.ok_or_else(|| GrantError::NotFound { name: format!("{name:.60}") })?;
        if is_open(&grant) {
            self.log.append(entry(AuditEvent::GrantRevoked, &grant).by("owner")).await?;
            grant.state = GrantState::Revoked;
            self.store.put(
                &GRANTS,
                &key,
                &StoredGrant { grant: grant.clone(), epoch: None, has_scopes: true },
            )?;
        }
        self.void_approvals_of_revoked_grants().await;
        self.tasks.drop_tasks_of(&grant.id).map(|()| grant)
    }

    /// Once a minute, stores the expiry of grants that nobody has used, and logs the refusals.
    pub(crate) async fn watch_grants_forever(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(60)).await;
            if let Err(fault) = self.keyed_grants().await {
                tracing::error!("{fault}");
            }
            self.log_refusals().await;
        }
    }

    /// Logs how many requests were refused since the last time.
    pub(crate) async fn log_refusals(&self) {
        self.log.record_refusals(&self.refused).await;
    }
}
