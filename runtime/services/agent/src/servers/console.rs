//! Answers the console, through `intake`.
//!
//! Agents know the console's password too. A login that has given no proof therefore starts its
//! conversations tainted, and every lasting change from a browser waits for an approval.

use std::sync::Arc;

use ngari_agent_api::console_calls::{
    self, ConsoleMessage, ConsoleUser, ConversationTitle, Exchange, Opened, Source, ToolSummary,
};
use ngari_agent_api::grants::{Issued, Terms};
use ngari_agent_api::requests::{ToolOutcome, Turn};
use ngari_approval_api::console_requests::Login;
use ngari_approval_api::proposals;
use ngari_approvals::Approval;
use ngari_audit::{Entry, Value};
use ngari_books::Selection;
use ngari_channel::{Answer, Descriptor};
use ngari_rendering::one_line;
use ngari_spaces::Spaces;
use serde_json::value::RawValue;

use crate::actions::{self, Endorsement};
use crate::calls::ToolRunner;
use crate::chats::{Chats, followed};
use crate::conversation::Conversation;
use crate::grants::Grants;
use crate::library::Library;
use crate::memories::Memories;
use crate::overview::Overviews;
use crate::routines::{Routines, is_routine};
use crate::tools::Call;
use crate::trash::Trash;
use crate::turns::{Asked, Turns, prompt};

/// It passes each of a browser's calls on to the part that does it.
pub(crate) struct ConsoleServer {
    pub(crate) turns: Arc<Turns>,
    pub(crate) chats: Arc<Chats>,
    pub(crate) tools: Arc<ToolRunner>,
    pub(crate) routines: Arc<Routines>,
    pub(crate) overviews: Overviews,
    pub(crate) library: Arc<Library>,
    pub(crate) trash: Trash,
    pub(crate) memories: Arc<Memories>,
    pub(crate) grants: Arc<Grants>,
    pub(crate) spaces: Arc<Spaces>,
    pub(crate) approvals: proposals::Client,
}

fn conversation_of(user: ConsoleUser) -> Answer<Conversation> {
    match user.is_confirmed {
        true => Conversation::of(user.login.identity()),
        false => Conversation::from_outside(user.login.identity(), "an unconfirmed login".into()),
    }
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
                .take_turn(conversation, started, prompt(&said.text).map(Asked::Words))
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
        let mut conversation = conversation_of(user)?;
        if said.from_link {
            conversation.take_in(&["a link".into()]);
        }
        let id = said.conversation.clone();
        let title = format!("{:.80}", one_line(&said.text));
        let take = async |it: &mut Conversation, started| self.take_said(it, started, &said).await;
        let work = async |mut it| {
            let turn = self.chats.chat_turn(&mut it, id, Some(title), take).await?;
            Ok(self.chats.keep_exchange(it, &said.text, turn))
        };
        followed(conversation, events, work).await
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

    async fn tool(
        &self,
        user: ConsoleUser,
        name: String,
        arguments: String,
    ) -> Answer<ToolOutcome> {
        let call = Call::from_json(&name, &arguments);
        Ok(self.tools.perform(&mut conversation_of(user)?, &name, call).await.into())
    }

    async fn books(&self, period: String, selection: Selection) -> Answer<Box<RawValue>> {
        self.overviews.of_period(&period, selection).await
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
        self.routines.propose_routine(login.origin()?, &text).await
    }

    async fn endorse(&self, login: Login, memory: String) -> Answer<Approval> {
        let memory = self.memories.memory(&memory)?;
        let endorsement = Endorsement { memory: memory.id, text: memory.text };
        Ok(actions::propose(&self.approvals, login.origin()?, endorsement).await?)
    }

    async fn empty_trash(&self, login: Login, id: Option<String>) -> Answer<Approval> {
        self.trash.propose_emptying(login.origin()?, id).await
    }

    async fn is_claimed(&self) -> Answer<bool> {
        self.spaces.is_claimed()
    }

    async fn is_the_password(&self, text: String) -> Answer<bool> {
        self.spaces.is_the_password(text).await
    }
}
