//! Answers the calls that only the console makes, through `intake`.

use std::sync::Arc;

use ngari_agent_api::console_calls::{
    self, ConsoleMessage, ConsoleUser, ConversationTitle, Exchange, Opened, Source, ToolSummary,
};
use ngari_agent_api::listings::Reminder;
use ngari_agent_api::requests::{Caller, Turn};
use ngari_audit::{Entry, Value};
use ngari_books::{ExportFormat, Selection};
use ngari_channel::{Answer, Descriptor};
use ngari_rendering::one_line;
use ngari_spaces::Spaces;
use serde_json::value::RawValue;

use super::callers::conversation_of;
use crate::chats::{Chats, streaming_events};
use crate::conversation::Conversation;
use crate::correspondence::Correspondence;
use crate::diary::Reminders;
use crate::grants::GrantScope;
use crate::library::Library;
use crate::overview::Overviews;
use crate::routines::{Routines, is_routine};
use crate::turns::{TurnInput, Turns, prompt};

/// It passes each of a browser's calls on to the part that does it.
pub(crate) struct ConsoleServer {
    pub(crate) turns: Arc<Turns>,
    pub(crate) chats: Arc<Chats>,
    pub(crate) routines: Arc<Routines>,
    pub(crate) overviews: Arc<Overviews>,
    pub(crate) correspondence: Arc<Correspondence>,
    pub(crate) reminders: Arc<Reminders>,
    pub(crate) library: Arc<Library>,
    pub(crate) spaces: Arc<Spaces>,
}

impl ConsoleServer {
    async fn take_said(
        &self,
        conversation: &mut Conversation,
        started: Entry,
        said: &ConsoleMessage,
    ) -> Answer<Turn> {
        let started = started.with("request", Value::private(&said.text));
        if said.from_link || !is_routine(&said.text) {
            return self
                .turns
                .take_turn(conversation, started, prompt(&said.text).map(TurnInput::Words))
                .await;
        }
        let propose = self.routines.propose_routine(conversation.origin(), &said.text);
        self.turns.take_proposal_turn(conversation, started, propose).await
    }
}

impl console_calls::Serve for ConsoleServer {
    async fn converse(
        &self,
        user: ConsoleUser,
        said: ConsoleMessage,
        events: Descriptor,
    ) -> Answer<Exchange> {
        let mut conversation = conversation_of(Caller::Browser(user))?;
        if said.from_link {
            conversation.add_taint(&["a link".into()]);
        }
        let id = said.conversation.clone();
        let title = format!("{:.80}", one_line(&said.text));
        let take = async |it: &mut Conversation, started| self.take_said(it, started, &said).await;
        let work = async |mut it| {
            let turn = self.chats.chat_turn(&mut it, id, Some(title), take).await?;
            Ok(self.chats.store_exchange(it, &said.text, turn))
        };
        streaming_events(conversation, events, work).await
    }

    async fn conversations(&self) -> Answer<Vec<ConversationTitle>> {
        self.chats.titles()
    }

    async fn conversation(&self, id: String) -> Answer<Vec<Exchange>> {
        self.chats.exchanges(&id).await
    }

    async fn forget_conversation(&self, id: String) -> Answer<()> {
        self.chats.forget(&id).await
    }

    async fn tools(&self) -> Answer<Vec<ToolSummary>> {
        Ok(crate::tool_summaries())
    }

    async fn books(&self, period: String, selection: Selection) -> Answer<Box<RawValue>> {
        self.overviews.of_period(&period, selection).await
    }

    async fn export_books(
        &self,
        period: String,
        selection: Selection,
        format: ExportFormat,
    ) -> Answer<console_calls::Export> {
        self.overviews.export(&period, selection, format).await
    }

    async fn source(&self, source: Source) -> Answer<Opened> {
        let opened = self.library.open_source(source.clone()).await?;
        let on_each = self.correspondence.warnings_on(&[&source.path], &GrantScope::OWNER).await?;
        Ok(Opened { warnings: on_each.into_iter().flatten().map(|it| it.text).collect(), ..opened })
    }

    async fn page(&self, path: String, number: u32) -> Answer<Descriptor> {
        self.library.draw_page(&path, number).await
    }

    async fn due_reminders(&self) -> Answer<Vec<Reminder>> {
        self.reminders.due()
    }

    async fn is_claimed(&self) -> Answer<bool> {
        self.spaces.is_claimed()
    }

    async fn is_the_password(&self, text: String) -> Answer<bool> {
        self.spaces.is_the_password(text).await
    }
}
