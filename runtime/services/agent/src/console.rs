//! The console's entry points. Agents hold the password too, so a login alone starts tainted, and
//! adds nothing that lasts.

use std::time::Duration;

use ngari_agent_api::console_calls::{
    self, ConsoleMessage, ConsoleUser, ConversationTitle, Exchange, Opened, Source, ToolSummary,
};
use ngari_agent_api::grants::{Issued, Terms};
use ngari_agent_api::requests::{ToolOutcome, Turn, TurnState};
use ngari_approval_api::console_requests::Login;
use ngari_approvals::Approval;
use ngari_audit::{Entry, Value};
use ngari_books::{Period, Selection};
use ngari_channel::{Answer, Descriptor};
use ngari_error::OrFault;
use ngari_rendering::{Document, one_line};
use serde_json::value::{RawValue, to_raw_value};

use crate::actions::Endorsement;
use crate::calls::step_of;
use crate::chats::followed;
use crate::conversation::Conversation;
use crate::coverage::{Coverage, Question};
use crate::grants::FileScope;
use crate::library::Need;
use crate::requests::prompt;
use crate::routines::is_routine;
use crate::tools::{Call, periods};
use crate::turn::{Asked, report, stopped};
use crate::{Agent, aside};

const FRESH_MAIL: Duration = Duration::from_secs(60);

fn conversation_of(user: ConsoleUser) -> Answer<Conversation> {
    match user.is_confirmed {
        true => Conversation::of(user.login.identity()),
        false => Conversation::from_outside(user.login.identity(), "an unconfirmed login".into()),
    }
}

impl Agent {
    async fn take_said(
        &self,
        conversation: &mut Conversation,
        started: Entry,
        said: &ConsoleMessage,
    ) -> Answer<Turn> {
        let started = started.with("request", Value::private(&said.text));
        if said.from_link || !is_routine(&said.text) {
            return self
                .take_turn(conversation, started, prompt(&said.text).map(Asked::Words))
                .await;
        }
        self.log.append(started).await?;
        let (id, tainted) = (conversation.id.clone(), conversation.is_tainted());
        let turn = match self.propose_routine(conversation.origin(), &said.text).await {
            Ok(approval) => report(id, tainted, Document::default(), vec![step_of(approval)]),
            Err(fault) => stopped(conversation, TurnState::Refused, fault),
        };
        self.close_turn(conversation, &turn).await;
        Ok(turn)
    }
}

impl console_calls::Serve for Agent {
    async fn converse(
        &self,
        user: ConsoleUser,
        said: ConsoleMessage,
        events: Descriptor,
    ) -> Answer<Exchange> {
        let mut conversation = conversation_of(user)?;
        conversation.take_in(&Vec::from_iter(said.from_link.then(|| "a link".into())));
        let chat = (said.conversation.clone(), Some(format!("{:.80}", one_line(&said.text))));
        let take = async |it: &mut Conversation, started| self.take_said(it, started, &said).await;
        let work = async |mut it| {
            let turn = self.chat_turn(&mut it, chat, take).await?;
            Ok(self.keep_exchange(it, &said.text, turn))
        };
        followed(conversation, events, work).await
    }

    async fn conversations(&self) -> Answer<Vec<ConversationTitle>> {
        self.topics()
    }

    async fn conversation(&self, id: String) -> Answer<Vec<Exchange>> {
        self.exchanges(&id).await
    }

    async fn forget_conversation(&self, id: String) -> Answer<()> {
        let _chatting = self.chatting.lock().await;
        self.forget_chat(&id)
    }

    async fn tools(&self) -> Answer<Vec<ToolSummary>> {
        Ok(crate::tool_summaries())
    }

    async fn tool(
        &self,
        user: ConsoleUser,
        name: String,
        arguments: String,
    ) -> Answer<ToolOutcome> {
        let call = Call::from_json(&name, &arguments);
        Ok(self.perform(&mut conversation_of(user)?, &name, call).await.into())
    }

    async fn books(&self, period: String, selection: Selection) -> Answer<Box<RawValue>> {
        let (zone, _) = self.preferences.get().await?;
        let period = periods::named(&period, &zone, Period::named)?;
        let question = Question::new(&FileScope::Everything, Need::Figures);
        let mail = self.catch_up(&Question { mail_max_age: FRESH_MAIL, ..question }).await?;
        let books = self.library.books_in(&FileScope::Everything, &zone).await?;
        let warning = Coverage::new(&mail, books.unread, &zone)
            .and(self.warning_for_figures(&FileScope::Everything))
            .warning;
        let write = move || {
            let mut overview = books.ledger.overview(period, &selection);
            overview.notes.extend(warning.into_iter().chain(mail.gap_from(period.from)));
            to_raw_value(&overview).cannot("write the overview")
        };
        aside(write).await?
    }

    async fn source(&self, source: Source) -> Answer<Opened> {
        self.library.open_source(source).await
    }

    async fn page(&self, path: String, number: u32) -> Answer<Descriptor> {
        self.library.draw_page(&path, number).await
    }

    async fn add_grant(&self, login: Login, terms: Terms) -> Answer<Issued> {
        self.grants.make_grant(Some(login.origin()?), terms).await
    }

    async fn add_routine(&self, login: Login, text: String) -> Answer<Approval> {
        self.propose_routine(login.origin()?, &text).await
    }

    async fn endorse(&self, login: Login, memory: String) -> Answer<Approval> {
        let memory = self.memories.memory(&memory)?;
        let endorsement = Endorsement { memory: memory.id, text: memory.text };
        Ok(self.propose_action(login.origin()?, endorsement).await?)
    }

    async fn empty_trash(&self, login: Login, id: Option<String>) -> Answer<Approval> {
        self.propose_emptying(login.origin()?, id).await
    }

    async fn is_claimed(&self) -> Answer<bool> {
        self.spaces.is_claimed()
    }

    async fn is_the_password(&self, text: String) -> Answer<bool> {
        self.spaces.is_the_password(text).await
    }
}
