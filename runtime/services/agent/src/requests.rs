//! The agent's entry points. Each says who is asking, and whether the request starts tainted.

use ngari_agent_api::grants::{Grant, Issued, Terms};
use ngari_agent_api::listings::{AccountCheck, Listed, Memory, Received, Routine, Submitted};
use ngari_agent_api::requests::{self, Added, ToolOutcome, Turn, TurnState, Upload};
use ngari_agent_api::trash::{Deletion, RestoreReport, RestoreRequest};
use ngari_approval_api::errors::PinError;
use ngari_approvals::Approval;
use ngari_audit::{Entry, Value};
use ngari_books::Correction;
use ngari_channel::{Answer, Descriptor};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_formats::{DeepLink, Prompt};
use ngari_rendering::counted;
use ngari_somewhere_api::market::Offer;

use crate::Agent;
use crate::chats::followed;
use crate::conversation::Conversation;
use crate::errors::TurnError;
use crate::mailbox::TOO_LARGE;
use crate::routines::is_routine;
use crate::tools::Call;
use crate::turn::Asked;

impl Agent {
    /// What the owner has typed. Only that can make a routine.
    async fn take_typed(
        &self,
        conversation: &mut Conversation,
        started: Entry,
        text: &str,
    ) -> Answer<Turn> {
        if !is_routine(text) {
            let started = started.with("request", Value::private(text));
            return self.take_turn(conversation, started, prompt(text).map(Asked::Words)).await;
        }
        if !conversation.is_proven {
            return Err(PinError::Needed.into());
        }
        let Routine { id, when, plan, .. } = self.make_routine(text).await?;
        let reply = format!(
            "A routine was added, and nothing has run yet. It does this {when}:\n\n{plan}\n\n\
             Each mail will wait for your approval. `ngari routines remove {id}` ends it."
        );
        let (state, tainted) = (TurnState::Completed, conversation.is_tainted());
        Ok(Turn { id, conversation: None, state, reply, tainted, steps: Vec::new(), error: None })
    }
}

impl requests::Serve for Agent {
    async fn ask(&self, text: String, is_proven: bool) -> Answer<Turn> {
        let mut conversation = Conversation::of_command(is_proven)?;
        let started = conversation.entry(AuditEvent::TurnStarted);
        self.take_typed(&mut conversation, started, &text).await
    }

    async fn open(&self, link: String) -> Answer<Turn> {
        // Anyone can write a link, whichever node it names.
        let mut conversation = Conversation::from_outside("link".into(), "a link".into())?;
        let entry = conversation.entry(AuditEvent::TurnStarted).with("link", Value::private(&link));
        let prompt = match DeepLink::parse(&link) {
            Ok(link) => Ok(link.prompt),
            Err(error) => Err(TurnError::from(error).into()),
        };
        self.take_turn(&mut conversation, entry, prompt.map(Asked::Words)).await
    }

    async fn chat(
        &self,
        conversation: Option<String>,
        text: String,
        is_proven: bool,
        events: Descriptor,
    ) -> Answer<Turn> {
        let take = async |it: &mut Conversation, started| self.take_typed(it, started, &text).await;
        let work = async |mut it| self.chat_turn(&mut it, (conversation, None), take).await;
        followed(Conversation::of_command(is_proven)?, events, work).await
    }

    async fn turn(&self, id: String) -> Answer<Turn> {
        self.look_back(&id).await
    }

    async fn tool_in_words(
        &self,
        name: String,
        arguments: String,
        is_proven: bool,
    ) -> Answer<ToolOutcome> {
        Ok(ToolOutcome { result: None, ..self.tool(name, arguments, is_proven).await? })
    }

    async fn tool(&self, name: String, arguments: String, is_proven: bool) -> Answer<ToolOutcome> {
        let mut conversation = Conversation::of_command(is_proven)?;
        Ok(self.perform(&mut conversation, &name, Call::from_json(&name, &arguments)).await.into())
    }

    async fn add_document(&self, upload: Upload, content: Descriptor) -> Answer<Added> {
        self.library.add_and_read(upload, content.0.into()).await
    }

    async fn documents(&self) -> Answer<Vec<Listed>> {
        self.library.list_documents().await
    }

    async fn remove_documents(&self, path: String) -> Answer<Vec<String>> {
        self.library.remove_files(&path).await
    }

    async fn trash(&self) -> Answer<Vec<Deletion>> {
        self.spaces.deletions().await
    }

    async fn restore_document(&self, request: RestoreRequest) -> Answer<RestoreReport> {
        self.restore_from_trash(request).await
    }

    async fn empty_trash(&self, id: Option<String>) -> Answer<Approval> {
        self.propose_emptying(Conversation::of("owner".into())?.origin(), id).await
    }

    async fn correct(&self, path: String, correction: Correction, undo: bool) -> Answer<()> {
        self.library.correct_invoice(&path, correction, undo).await
    }

    async fn memories(&self) -> Answer<Vec<Memory>> {
        self.memories.all_memories()
    }

    async fn endorse(&self, id: String) -> Answer<Memory> {
        self.memories.endorse(&id).await
    }

    async fn forget(&self, id: String) -> Answer<Memory> {
        self.memories.delete(&id).await
    }

    async fn routines(&self) -> Answer<Vec<Routine>> {
        self.list_routines().await
    }

    async fn add_routine(&self, text: String) -> Answer<Routine> {
        self.make_routine(&text).await
    }

    async fn remove_routine(&self, id: String) -> Answer<Routine> {
        self.drop_routine(&id).await
    }

    async fn run_routine(&self, id: String) -> Answer<Turn> {
        self.start_routine(&id).await
    }

    async fn check_accounts(&self) -> Answer<Vec<AccountCheck>> {
        self.log.append(AuditEvent::AccountsChecked.entry().by("owner")).await?;
        let check = |name: &str, found: Option<Result<String, String>>| AccountCheck {
            name: name.into(),
            ok: found.as_ref().map(Result::is_ok),
            detail: found.map_or("not set".into(), |it| it.unwrap_or_else(|cause| cause)),
        };
        self.mailbox.retry_set_aside();
        let mail = self.catch_up_fully().await?;
        self.take_mailed_handoffs().await?;
        let (zone, _) = self.preferences.get().await?;
        let calendar = match self.accounts.calendar().await {
            Err(error) => Some(Err(Fault::from(error).to_string())),
            Ok(account) => account.map(|account| match account.shortcomings(&zone).join("; ") {
                shortcomings if shortcomings.is_empty() => Ok("it answers".into()),
                shortcomings => Err(shortcomings),
            }),
        };
        let too_large =
            self.library.catalog().await?.paths().filter(|it| it.ends_with(TOO_LARGE)).count();
        let mut of_mail = mail.verdict(&zone);
        if let (Some(Ok(detail)), 1..) = (&mut of_mail, too_large) {
            *detail += &format!(", except {} too large to fetch", counted(too_large, "mail"));
        }
        let mut checks = vec![check("mail", of_mail), check("calendar", calendar)];
        for (symbol, quote) in self.accounts.quotes().await? {
            checks.push(check(
                &symbol,
                Some(quote.map(|it| format!("{} {} from {}", it.price, it.currency, it.source))),
            ));
        }
        Ok(checks)
    }

    async fn submit_handoff(&self, mail: Descriptor) -> Answer<Submitted> {
        self.take_handoff(mail, None).await
    }

    async fn handoffs(&self) -> Answer<Vec<Received>> {
        self.list_handoffs().await
    }

    async fn preview_grant(&self, terms: Terms) -> Answer<Vec<String>> {
        self.grants.reach_of(terms).await
    }

    async fn add_grant(&self, terms: Terms) -> Answer<Issued> {
        self.grants.make_grant(None, terms).await
    }

    async fn grants(&self) -> Answer<Vec<Grant>> {
        self.grants.list_grants().await
    }

    async fn revoke_grant(&self, name: String) -> Answer<Grant> {
        self.grants.end_grant(&name).await
    }

    async fn offer(&self, offer: Offer) -> Answer<()> {
        self.offers.install_offer(offer).await
    }

    async fn offers(&self) -> Answer<Vec<Offer>> {
        self.offers.list_offers()
    }

    async fn withdraw_offer(&self, contract: ngari_somewhere_api::Id) -> Answer<()> {
        self.offers.remove_offer(contract).await
    }

    async fn set_password(&self, password: String) -> Answer<()> {
        self.spaces.change_password(password).await
    }
}

pub(crate) fn prompt(text: &str) -> Result<Prompt, Fault> {
    Prompt::parse(text, Prompt::LIMIT).map_err(|error| TurnError::from(error).into())
}
