//! The vault's contract: who may read, write and share what. Every transport ends here.
//!
//! Operations run one at a time, and each judges its credential in its own turn. So a revocation
//! holds for all that come after it, and a revision or an invite has one winner.

mod authors;
mod connections;
mod context;
mod error;
mod house_rules;
mod invites;
mod lease;
mod password;
mod pdfs;
mod preconditions;
mod principal;
mod quota;
mod reads;
mod refusal;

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

use context::Context;
use ngari_agent_settings::Preferences;
use ngari_approval_api::proposals;
use ngari_audit::{Entry, Hash, Value};
use ngari_channel::Descriptor;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_notary_api::log;
use ngari_rate_limit::{Allowance, Tally};
use ngari_store::Store;
use ngari_vault::Vault;
use ngari_vault_api::requests::Connect;
use ngari_vault_api::rules::Rules;
use ngari_vault_api::{
    Answer, Call, Checked, Code, Credential, Malformed, Needs, Operation, Request, channel,
};
use principal::{Principal, Role};
use refusal::{Outcome, Refusal};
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

impl channel::Serve for Spaces {
    async fn perform(
        &self,
        mut call: Call,
    ) -> Result<Result<Answer, ngari_vault_api::Refusal>, Fault> {
        let (operation, mut caller) = (call.operation(), None);
        let paths = call.request.as_mut().map(Request::paths_mut).unwrap_or_default();
        let path = paths
            .first()
            .filter(|path| !path.is_empty())
            .map(|path| Value::private(path.as_bytes()));
        let Refusal(refusal) = match self.attempt(call, &mut caller).await {
            Ok(answer) => {
                if matches!(
                    operation,
                    Operation::Revoke | Operation::RevokeReadLink | Operation::Disconnect
                ) {
                    // The revocation holds even if this fails, since `approval` asks before it approves.
                    let _ = self.approvals.void_revoked().await;
                }
                return Ok(Ok(answer));
            }
            Err(refusal) => refusal,
        };
        self.log_refusal(operation, caller, path, refusal.body.code.name()).await;
        Ok(Err(refusal))
    }

    async fn rules(&self) -> Result<Rules, Fault> {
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

    /// Checks the credential and performs the operation. `caller` is set as soon as it is known.
    async fn attempt(&self, call: Call, caller: &mut Option<String>) -> Outcome<Answer> {
        let rules = self.preferences.vault_rules().await?;
        let needs = call.operation().needs();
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
        let Call { request, credential, upload, .. } = call;
        let mut request = match request {
            Ok(request) => request,
            // The contract has one refusal for a connection that names no valid permissions.
            Err(Malformed { operation: Operation::Connect, .. }) => {
                Connect { permissions: Checked::Invalid }.into()
            }
            Err(Malformed { cause, .. }) => {
                let error = format!("Invalid request body: {cause:.200}");
                return Err(Refusal::bad(Code::InvalidRequest, error));
            }
        };
        for typed in request.paths_mut().into_iter().filter(|path| !path.is_ascii()) {
            if let Ok(path) = context::parse_path(typed) {
                self.fresh(&mut shelf).await?;
                *typed = shelf.spelling(&who.root, path.as_str()).as_str().into();
            }
        }
        let context = Context { operation: request.operation(), who, rules };
        self.dispatch(&context, &mut shelf, request, credential, upload).await
    }

    async fn dispatch(
        &self,
        context: &Context,
        shelf: &mut Shelf,
        request: Request,
        credential: Credential,
        upload: Option<Descriptor>,
    ) -> Outcome<Answer> {
        Ok(match request {
            Request::Login(_) => Answer::Login(self.log_in().await?),
            Request::Logout(_) => Answer::Logout(self.log_out(&credential).await?),
            Request::Identify(_) => Answer::Identify(context.who.identity()),
            Request::Index(_) => Answer::Index(self.look(shelf, context, reads::index).await?),
            Request::Summary(_) => {
                Answer::Summary(self.look(shelf, context, reads::summary).await?)
            }
            Request::Stats(_) => Answer::Stats(self.look(shelf, context, reads::stats).await?),
            Request::Tree(_) => Answer::Tree(self.look(shelf, context, reads::tree).await?),
            Request::ListFolder(request) => {
                Answer::ListFolder(self.read(shelf, context, request, reads::folder).await?)
            }
            Request::ReadNote(request) => {
                Answer::ReadNote(self.read(shelf, context, request, reads::by_path).await?)
            }
            Request::ReadSlug(request) => {
                Answer::ReadSlug(self.read(shelf, context, request, reads::by_slug).await?)
            }
            Request::Neighborhood(request) => {
                Answer::Neighborhood(self.read(shelf, context, request, reads::neighborhood).await?)
            }
            Request::Search(request) => {
                Answer::Search(self.read(shelf, context, request, reads::search).await?)
            }
            Request::Asset(request) => Answer::Asset(reads::asset(context, &self.vault, request)?),
            Request::CreateFolder(request) => {
                Answer::CreateFolder(self.create_folder(context, request).await?)
            }
            Request::DeleteFolder(request) => {
                Answer::DeleteFolder(self.delete_folder(context, shelf, request).await?)
            }
            Request::CreateNote(request) => {
                Answer::CreateNote(self.create_note(context, shelf, request).await?)
            }
            Request::UpdateNote(request) => {
                Answer::UpdateNote(self.update_note(context, shelf, request).await?)
            }
            Request::MoveNote(request) => {
                Answer::MoveNote(self.move_note(context, shelf, request).await?)
            }
            Request::DeleteNote(request) => {
                Answer::DeleteNote(self.delete_note(context, shelf, request).await?)
            }
            Request::UploadPdf(request) => {
                Answer::UploadPdf(self.upload_pdf(context, request, upload).await?)
            }
            Request::ReadPdf(request) => Answer::ReadPdf(self.read_pdf(context, request).await?),
            Request::ArchivePdf(request) => {
                Answer::ArchivePdf(self.archive_pdf(context, request).await?)
            }
            Request::Endorse(request) => Answer::Endorse(self.endorse(context, request).await?),
            Request::Propose(request) => Answer::Propose(self.propose(shelf, request).await?),
            Request::Confirm(request) => {
                Answer::Confirm(self.confirm(context, shelf, request).await?)
            }
            Request::Spaces(_) => Answer::Spaces(self.list_spaces().await?),
            Request::Space(request) => {
                Answer::Space(self.named_space(&request.shared_space_id).await?.details())
            }
            Request::Revoke(request) => Answer::Revoke(self.revoke(context, request).await?),
            Request::Extend(request) => Answer::Extend(self.extend(context, request).await?),
            Request::Invite(request) => Answer::Invite(self.invite(context, request).await?),
            Request::Redeem(request) => Answer::Redeem(self.redeem(context, request).await?),
            Request::IssueReadLink(request) => {
                Answer::IssueReadLink(self.issue_read_link(context, request).await?)
            }
            Request::RevokeReadLink(request) => {
                Answer::RevokeReadLink(self.revoke_read_link(context, request).await?)
            }
            Request::Connect(request) => Answer::Connect(self.connect(context, request).await?),
            Request::RedeemConnection(request) => {
                Answer::RedeemConnection(self.redeem_connection(context, request).await?)
            }
            Request::Connections(_) => Answer::Connections(self.list_connections().await?),
            Request::Disconnect(request) => {
                Answer::Disconnect(self.disconnect(context, request).await?)
            }
        })
    }

    /// Counts one request against an identity's rate. The error is how long to wait.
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
