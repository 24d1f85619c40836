//! The vault's contract: who may read, write and share what. Every transport ends here.
//!
//! Operations run one at a time, and each judges its credential in its own turn. So a revocation
//! holds for all that come after it, and a revision or an invite has one winner.

mod authors;
mod connections;
mod error;
mod house_rules;
mod invites;
mod lease;
mod password;
mod pdfs;
mod principal;
mod quota;
mod reads;
mod refusal;
mod request;
mod secrets;
mod sharing;
mod shelf;
mod trash;
mod uses;
mod writes;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ngari_agent_api::vault::{self, Call, Needs, Operation, Reply};
use ngari_agent_api::vault_rules::Rules;
use ngari_agent_settings::Preferences;
use ngari_approval_api::proposals;
use ngari_audit::{Entry, Hash, Value};
use ngari_channel::Answer;
use ngari_custody_api::log;
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_rate_limit::{Allowance, Tally};
use ngari_store::Store;
use ngari_vault::Vault;
use principal::{Principal, Role};
use refusal::{Outcome, Refusal};
use request::Request;
use shelf::Shelf;
use tokio::sync::Mutex;
use trash::Trash;
pub use uses::{last_use, note_use};

/// A minute's refusals that get a record each. The rest are counted.
const LOGGED_FOR_A_CALLER: u32 = 60;
const LOGGED_FOR_STRANGERS: u32 = 10;
const CHANGES_A_MINUTE: u32 = 600;

pub struct Spaces {
    store: Arc<Store>,
    vault: Arc<Vault>,
    trash: Trash,
    quota: quota::Quota,
    /// The last restore.
    epoch: Option<Hash>,
    approvals: proposals::Client,
    preferences: Preferences,
    log: log::Client,
    /// Held for the whole of an operation.
    shelf: Mutex<Shelf>,
    guesses: Mutex<password::Guesses>,
    /// By identity and rate.
    allowances: Mutex<HashMap<(String, u32), Allowance>>,
    refused: Tally,
}

impl vault::Serve for Spaces {
    async fn perform(&self, call: Call) -> Answer<Reply> {
        let (operation, mut caller) = (call.operation, None);
        let path = call.input["path"].as_str().map(Value::private);
        let refusal = match self.attempt(call, &mut caller).await {
            Ok(reply) => {
                if matches!(
                    operation,
                    Operation::Revoke | Operation::RevokeReadLink | Operation::Disconnect
                ) {
                    // The revocation holds even if this fails, since `approval` asks before it approves.
                    let _ = self.approvals.void_revoked().await;
                }
                return Ok(reply);
            }
            Err(refusal) => refusal,
        };
        self.log_refusal(operation, caller, path, refusal.code).await;
        Ok(refusal.into())
    }

    async fn rules(&self) -> Answer<Rules> {
        self.preferences.vault_rules().await
    }
}

impl Spaces {
    /// `trash_reserve` is a file outside the vault, which holds room for deleting on a full disk.
    pub fn new(
        store: Arc<Store>,
        vault: Arc<Vault>,
        trash_reserve: PathBuf,
        epoch: Option<Hash>,
        approvals: proposals::Client,
        preferences: Preferences,
        log: log::Client,
    ) -> Self {
        Self {
            trash: Trash::new(store.clone(), vault.clone(), trash_reserve),
            quota: Default::default(),
            store,
            vault,
            epoch,
            approvals,
            preferences,
            log,
            shelf: Default::default(),
            guesses: Default::default(),
            allowances: Default::default(),
            refused: Default::default(),
        }
    }

    /// `caller` is set once it is known.
    async fn attempt(&self, call: Call, caller: &mut Option<String>) -> Outcome {
        let rules = self.preferences.vault_rules().await?;
        let needs = call.operation.needs();
        let has_the_password = self.check_password(&call).await?;
        let mut shelf = self.shelf.lock().await;
        let who = match needs {
            Needs::Nothing => Principal::stranger(),
            _ => self.identify(&call.credential, has_the_password).await?,
        };
        *caller = Some(who.id.clone()).filter(|_| who.role != Role::Stranger);
        who.may(needs)?;
        if needs == Needs::Writing && who.role == Role::Collaborator {
            self.allow(&who.id, CHANGES_A_MINUTE).await.map_err(Refusal::too_many)?;
        }
        let Call { operation, credential, mut input, upload, .. } = call;
        for name in ["path", "toPath", "documentId"].into_iter().filter(|_| needs != Needs::Nothing)
        {
            let typed = input[name].as_str().filter(|it| !it.is_ascii());
            if let Some(path) = typed.and_then(|it| request::parse_path(it).ok()) {
                self.fresh(&mut shelf).await?;
                input[name] = shelf.spelling(&who.root, path.as_str()).into();
            }
        }
        let request = &Request { operation, who, rules, input };
        let shelf = &mut *shelf;
        match operation {
            Operation::Login => self.log_in().await,
            Operation::Logout => self.log_out(&credential).await,
            Operation::Identify => Ok(Reply::new(200, &request.who.identity())),
            Operation::Index | Operation::Summary | Operation::Stats => {
                self.look(shelf, request, reads::overview).await
            }
            Operation::Tree => self.look(shelf, request, reads::tree).await,
            Operation::ListFolder => self.look(shelf, request, reads::folder).await,
            Operation::ReadNote => self.look(shelf, request, reads::by_path).await,
            Operation::ReadSlug => self.look(shelf, request, reads::by_slug).await,
            Operation::Neighborhood => self.look(shelf, request, reads::neighbourhood).await,
            Operation::Search => self.look(shelf, request, reads::search).await,
            Operation::Asset => reads::asset(request, &self.vault),
            Operation::CreateFolder => self.create_folder(request).await,
            Operation::DeleteFolder => self.delete_folder(request, shelf).await,
            Operation::CreateNote => self.create_note(request, shelf).await,
            Operation::UpdateNote => self.update_note(request, shelf).await,
            Operation::MoveNote => self.move_note(request, shelf).await,
            Operation::DeleteNote => self.delete_note(request, shelf).await,
            Operation::UploadPdf => self.upload_pdf(request, upload).await,
            Operation::ReadPdf => self.read_pdf(request).await,
            Operation::ArchivePdf => self.archive_pdf(request).await,
            Operation::Endorse => self.endorse(request).await,
            Operation::Propose => self.propose(request, shelf).await,
            Operation::Confirm => self.confirm(request, shelf).await,
            Operation::Spaces => self.list_spaces().await,
            Operation::Space => self.show_space(request).await,
            Operation::Revoke => self.revoke(request).await,
            Operation::Extend => self.extend(request).await,
            Operation::Invite => self.invite(request).await,
            Operation::Redeem => self.redeem(request).await,
            Operation::IssueReadLink => self.issue_read_link(request).await,
            Operation::RevokeReadLink => self.revoke_read_link(request).await,
            Operation::Connect => self.connect(request).await,
            Operation::RedeemConnection => self.redeem_connection(request).await,
            Operation::Connections => self.list_connections().await,
            Operation::Disconnect => self.disconnect(request).await,
        }
    }

    /// The error is how long to wait.
    async fn allow(&self, identity: &str, per_minute: u32) -> Result<(), Duration> {
        let (mut allowances, now) = (self.allowances.lock().await, Instant::now());
        let own = allowances.entry((identity.into(), per_minute));
        own.or_insert_with(|| Allowance::new(per_minute, now)).ask(now, true)
    }

    async fn log_refusal(
        &self,
        operation: Operation,
        caller: Option<String>,
        path: Option<Value>,
        code: &'static str,
    ) {
        let rate = if caller.is_some() { LOGGED_FOR_A_CALLER } else { LOGGED_FOR_STRANGERS };
        let mut entry = Entry {
            identity: caller.clone(),
            tool: Some(operation.name()),
            ..AuditEvent::VaultRefused.entry()
        };
        entry.arguments.extend(path.map(|path| ("path".into(), path)));
        let has_room = self.allow(caller.as_deref().unwrap_or_default(), rate).await.is_ok();
        if !has_room || self.log.append(entry.detail(code)).await.is_err() {
            self.refused.count(code, caller);
        }
    }

    /// Stores expiries even if nobody calls, and logs the refusals that were counted.
    pub async fn tidy_forever(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(60)).await;
            let turn = self.shelf.lock().await;
            if let Err(fault) = self.live_secrets().await.and(self.all_spaces().await) {
                tracing::error!("{fault}");
            }
            drop(turn);
            self.flush().await;
        }
    }

    pub async fn flush(&self) {
        self.log.record_refusals(&self.refused).await;
    }
}

/// Does slow work on another thread, so that health checks are still answered.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Fault> {
    tokio::task::spawn_blocking(work).await.cannot("finish the work")
}
