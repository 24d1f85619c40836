//! All that a login may ask for, but for files. What lasts or leaves only ever becomes an approval.

use super::exports;
use axum::Json;
use axum::extract::{Path, Request};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use ngari_agent_api::console_calls::{ConsoleMessage, ConsoleUser, Source};
use ngari_agent_api::grants::Terms;
use ngari_agent_api::requests;
use ngari_agent_api::trash::RestoreRequest;
use ngari_approval_api::actions::Permission;
use ngari_approval_api::connecting::Connection;
use ngari_approval_api::console_requests::{ConsoleRequest, Login, LoginStatus, Proof};
use ngari_approval_api::owner::{Caller, MailEdit, Reviewed};
use ngari_approval_api::pin::ChangeProof;
use ngari_approvals::Approval;
use ngari_approvals::peers::{self, Listed, Peer};
use ngari_audit::{Filter, Hash, Lineage, PublicKey, Receipt, Verdict};
use ngari_books::{Correction, ExportFormat, Reply, Selection};
use ngari_channel::CallError;
use ngari_error::Fault;
use ngari_formats::DeepLink;
use ngari_note_types::NoteDetails;
use ngari_supervisor_api::status::Status;
use ngari_vault_api::requests::ReadNote;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::door::check_new_password;
use super::person::{Person, Refused};
use super::{activity, transfers};
use crate::answers::{answer, answer_change, followed};
use crate::error::ConsoleError;
use crate::vault::{self, Reader};
use crate::{Intake, Node};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ConsoleCall"))]
#[serde(rename_all = "snake_case")]
enum Asked {
    Pulse,

    Converse(ConsoleMessage),
    Conversations,
    Conversation { id: String },
    ForgetConversation { id: String },
    ReadLink { link: String },
    Tools,
    Tool { name: String, arguments: Value },

    Approvals,
    Approval { id: String },
    Attachment { id: String, index: usize },
    Approve { id: String, digest: Hash, proof: Proof },
    ApproveTogether { mails: Vec<Reviewed>, proof: Proof },
    EditMail { id: String, edit: MailEdit },
    RetryMail { id: String },
    Deny { id: String },
    Select { id: String },
    Request(ConsoleRequest),

    Books { period: String, selection: Selection },
    ExportBooks { period: String, selection: Selection, format: ExportFormat },
    Questions,
    Reply { reply: Reply },
    Source(Source),
    Correct { path: String, correction: Correction, undo: bool },
    Documents,
    RemoveDocuments { path: String },
    Trash,
    RestoreDocument(RestoreRequest),
    EmptyTrash { id: Option<String> },
    Note { path: String },
    Memories,
    Endorse { id: String },
    Forget { id: String },
    DueReminders,

    Activity { filter: Filter, count: u64 },
    Verify,
    Receipt { id: String },
    ExportLog,

    Grants,
    AddGrant(Terms),
    RevokeGrant { id: String },
    Peers,
    AddPeer(NewPeer),
    RemovePeer { name: String },

    Routines,
    AddRoutine { text: String },
    RunRoutine { id: String },
    RemoveRoutine { id: String },

    Somewhere(ngari_somewhere_api::Asked),

    Settings,
    CheckAccounts,
    FindAccount { address: String },
    BeginSignIn { address: String, by_link: bool },
    ContinueSignIn { id: String, pasted: Option<String> },
    ConnectAccount(Connection),
    Gauges,
    Hosts,
    Tls,
    ShowFingerprint,
    UpdateStatus,
    ChangePassword { password: String },
    NewRecoveryCode,
    ConfirmRecoveryCode { code: String },
    BackUp,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct NewPeer {
    name: String,
    /// In PEM form.
    key: String,
    /// Needed once the peer has changed its key.
    node_id: Option<String>,
    url: Option<String>,
    mail: Option<String>,
    token: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Pulse {
    status: Status,
    /// Nothing while `approval` is stopped.
    standing: Option<LoginStatus>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct RenderedNote {
    note: NoteDetails,
    html: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Verified {
    verdict: Verdict,
    /// As text, since the script must save just these bytes.
    file: String,
}

pub(super) async fn answer_call(
    node: Node,
    Person(login): Person,
    Path(name): Path<String>,
    request: Request,
) -> Result<Response, Refused> {
    let (head, asked) = node.read_call(name, request).await?;
    let Intake { agent, console_calls, approvals, log_reading, .. } = &**node;
    let browser = Caller::Browser(login);
    Ok(match asked {
        Asked::Pulse => {
            let standing = approvals.standing(login).await.ok();
            answer(node.supervisor.status().await.map(|status| Pulse { status, standing }))
        }

        Asked::Converse(said) => {
            let user = node.user(login).await?;
            followed(|events| async move { node.console_calls.converse(user, said, events).await })
        }
        Asked::Conversations => answer(console_calls.conversations().await),
        Asked::Conversation { id } => answer(console_calls.conversation(id).await),
        Asked::ForgetConversation { id } => answer(console_calls.forget_conversation(id).await),
        Asked::ReadLink { link } => {
            let link = DeepLink::parse(&link);
            let link =
                link.map_err(|cause| ConsoleError::InvalidLink { cause: cause.to_string() })?;
            Json(link.prompt.as_str()).into_response()
        }
        Asked::Tools => answer(console_calls.tools().await),
        Asked::Tool { name, arguments } => {
            answer(agent.tool(node.caller(login).await?, name, arguments.to_string()).await)
        }

        Asked::Approvals => {
            let pending = approvals.pending().await?;
            answer(approvals.recent().await.map(|recent| [pending, recent].concat()))
        }
        Asked::Approval { id } => answer(approvals.show(id).await),
        Asked::Attachment { id, index } => answer(approvals.attachment(id, index).await),
        Asked::Approve { id, digest, proof } => {
            answer(approvals.approve(browser, id, Some(digest), Some(proof)).await)
        }
        Asked::ApproveTogether { mails, proof } => {
            answer(approvals.approve_together(browser, mails, Some(proof)).await)
        }
        Asked::EditMail { id, edit } => answer(approvals.edit_mail(browser, id, edit).await),
        Asked::RetryMail { id } => answer(approvals.retry_mail(browser, id).await),
        Asked::Deny { id } => answer(approvals.deny(browser, id).await),
        Asked::Select { id } => answer(approvals.select(browser, id).await),
        Asked::Request(request) => answer(node.request(login, request).await),

        Asked::Books { period, selection } => answer(console_calls.books(period, selection).await),
        Asked::ExportBooks { period, selection, format } => {
            let export = console_calls.export_books(period, selection, format).await?;
            Json(exports::offer(node.clone(), login, export).await?).into_response()
        }
        Asked::Questions => answer(agent.questions().await),
        Asked::Reply { reply } => answer(agent.reply(node.caller(login).await?, reply).await),
        Asked::Source(source) => answer(console_calls.source(source).await),
        Asked::Correct { path, correction, undo } => {
            answer(agent.correct(node.caller(login).await?, path, correction, undo).await)
        }
        Asked::Documents => answer(agent.documents().await),
        Asked::RemoveDocuments { path } => answer(agent.remove_documents(path).await),
        Asked::Trash => answer(agent.trash().await),
        Asked::RestoreDocument(request) => answer(agent.restore_document(request).await),
        Asked::EmptyTrash { id } => answer(agent.empty_trash(node.caller(login).await?, id).await),
        Asked::Note { path } => Json(node.note(&head, path).await?).into_response(),
        Asked::Memories => answer(agent.memories().await),
        Asked::Endorse { id } => answer_change(agent.endorse(node.caller(login).await?, id).await),
        Asked::Forget { id } => answer(agent.forget(id).await),
        Asked::DueReminders => answer(console_calls.due_reminders().await),

        Asked::Activity { filter, count } => {
            // The log can be read while the agent is down. Its tools then go by their names.
            let tools = console_calls.tools().await.unwrap_or_default();
            let page = log_reading.page(filter, count).await;
            answer(page.map(|page| activity::in_sentences(page, &tools)))
        }
        Asked::Verify => answer(log_reading.verify().await),
        Asked::Receipt { id } => answer(node.verified(log_reading.receipt(id).await?).await),
        Asked::ExportLog => transfers::lay_out(node.clone(), login, log_reading.export().await?)?,

        Asked::Grants => answer(agent.grants().await),
        Asked::AddGrant(terms) => answer(agent.add_grant(node.caller(login).await?, terms).await),
        Asked::RevokeGrant { id } => answer(agent.revoke_grant(id).await),
        Asked::Peers => answer(node.peers().await),
        Asked::AddPeer(peer) => answer(node.request(login, peer.into_request()?).await),
        Asked::RemovePeer { name } => answer(approvals.remove_peer(name).await),

        Asked::Routines => answer(agent.routines().await),
        Asked::AddRoutine { text } => {
            answer_change(agent.add_routine(node.caller(login).await?, text).await)
        }
        Asked::RunRoutine { id } => answer(agent.run_routine(node.caller(login).await?, id).await),
        Asked::RemoveRoutine { id } => answer(agent.remove_routine(id).await),

        Asked::Somewhere(asked) => node.somewhere(asked).await,

        Asked::Settings => answer(approvals.settings().await),
        Asked::CheckAccounts => answer(agent.check_accounts().await),
        Asked::FindAccount { address } => answer(approvals.find_account(browser, address).await),
        Asked::BeginSignIn { address, by_link } => {
            answer(approvals.begin_sign_in(browser, address, by_link).await)
        }
        Asked::ContinueSignIn { id, pasted } => {
            answer(approvals.continue_sign_in(browser, id, pasted).await)
        }
        Asked::ConnectAccount(connection) => {
            answer(approvals.connect_account(browser, connection).await)
        }
        Asked::Gauges => answer(node.supervisor.gauges().await),
        Asked::Hosts => answer(approvals.hosts().await),
        Asked::Tls => answer(log_reading.tls().await),
        Asked::ShowFingerprint => answer(approvals.show_fingerprint().await),
        Asked::UpdateStatus => answer(approvals.update_status().await),
        Asked::ChangePassword { password } => {
            check_new_password(&password)?;
            approvals.spend(login, Permission::ChangePassword).await?;
            node.replace_password(&head, password, login).await?
        }
        Asked::NewRecoveryCode => answer(approvals.new_recovery_code(login).await),
        Asked::ConfirmRecoveryCode { code } => answer(approvals.confirm_recovery_code(code).await),
        Asked::BackUp => transfers::lay_out(node.clone(), login, approvals.back_up(login).await?)?,
    })
}

impl NewPeer {
    fn into_request(self) -> Result<ConsoleRequest, Fault> {
        let Self { name, key, node_id, url, mail, token } = self;
        let pem = String::from_iter(key.trim().lines().map(|line| format!("{}\n", line.trim())));
        let key = PublicKey::from_pem(&pem).ok_or(ConsoleError::InvalidPublicKey)?;
        let node_id =
            node_id.unwrap_or(Lineage { first_key: key, rotations: Vec::new() }.node_id());
        let peer = Peer { name, node_id, key, url, mail, has_token: token.is_some() };
        Ok(ConsoleRequest::Peer { peer, token })
    }
}

impl Intake {
    async fn user(&self, login: Login) -> Result<ConsoleUser, CallError> {
        Ok(ConsoleUser { login, is_confirmed: self.approvals.standing(login).await?.is_confirmed })
    }

    async fn caller(&self, login: Login) -> Result<requests::Caller, CallError> {
        self.user(login).await.map(requests::Caller::Browser)
    }

    /// Returns the approval that the change waits for.
    pub(super) async fn request(
        &self,
        login: Login,
        request: ConsoleRequest,
    ) -> Result<Option<Approval>, CallError> {
        let (approvals, browser) = (&self.approvals, Caller::Browser(login));
        Ok(match request {
            ConsoleRequest::Settings(changes) => {
                approvals.change_settings(browser, changes).await?
            }
            ConsoleRequest::Peer { peer, token } => {
                approvals.add_peer(browser, peer, token).await?.approval
            }
            ConsoleRequest::Join(joining) => Some(approvals.join(browser, joining).await?),
            ConsoleRequest::Order(order) => Some(approvals.order(browser, *order).await?),
            ConsoleRequest::Pin(pin) => {
                self.refuse_password_as_pin(&pin).await?;
                approvals.set_pin(browser, pin, ChangeProof::Approval).await?
            }
            ConsoleRequest::Passkey { name, passkey } => {
                Some(approvals.add_passkey(login, name, passkey).await?)
            }
            ConsoleRequest::RemovePasskey(id) => Some(approvals.remove_passkey(login, id).await?),
            ConsoleRequest::Permit(permission) => {
                Some(approvals.ask_for_permit(login, permission).await?)
            }
            ConsoleRequest::Reset { recovery_code } => {
                Some(approvals.ask_for_reset(login, recovery_code).await?)
            }
        })
    }

    async fn note(&self, head: &Parts, path: String) -> Result<RenderedNote, Refused> {
        let request = ReadNote { path: path.as_str().into(), ..ReadNote::default() };
        let answer = self.ask_vault(head, vault::cookie(head), request).await?;
        Ok(RenderedNote { html: vault::to_html(&answer, Reader::Owner), note: answer.note })
    }

    /// As an outsider would check it.
    async fn verified(&self, receipt: Receipt) -> Result<Verified, CallError> {
        let key = self.supervisor.status().await?.identity.first_public_key;
        let key = PublicKey::from_pem(&key).ok_or(CallError::Lost("the supervisor"))?;
        let file = serde_json::to_string(&receipt).unwrap_or_default() + "\n";
        Ok(Verified { verdict: receipt.verify(key, None), file })
    }

    /// A peer is used when it is sent a task, and when one of its handoffs comes.
    async fn peers(&self) -> Result<Vec<Listed>, CallError> {
        let mut all = self.approvals.peers().await?;
        for Listed { peer, last_used, .. } in &mut all {
            let identity = Some(format!("{}{}", peers::IDENTITY, peer.name));
            let page = self.log_reading.page(Filter { identity, ..Filter::default() }, 1).await?;
            *last_used = (*last_used).max(page.records.last().map(|record| record.time));
        }
        Ok(all)
    }
}

#[cfg(test)]
pub(super) fn declare_calls(declarations: &mut impl ts_rs::TypeVisitor) {
    declarations.visit::<Asked>();
}
