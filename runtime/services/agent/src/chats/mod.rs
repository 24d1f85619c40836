//! Conversations of several turns. Each stores its requests, their plans, and its taint.

mod history;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use ngari_agent_api::console_calls::ConversationTitle;
use ngari_agent_api::requests::Turn;
use ngari_audit::{Entry, Value};
use ngari_channel::Descriptor;
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncWriteExt;
use tokio::sync::{Mutex, mpsc};

use crate::conversation::{Context, Conversation};
use crate::errors::TurnError;
use crate::turns::Turns;

const CHATS: Table<Chat> = Table::new("chats");
const MAX_CHATS: usize = 200;
/// How many earlier turns the model is shown.
const MAX_EXCHANGES: usize = 6;

#[derive(Serialize, Deserialize)]
struct Chat {
    context: Context,
    last_used: Timestamp,
    /// Only a conversation in the console has a title.
    #[serde(default)]
    title: Option<String>,
}

/// Runs `work`, and writes each event of the conversation to the socket as a line of JSON.
pub(crate) async fn streaming_events<T>(
    mut conversation: Conversation,
    socket: Descriptor,
    work: impl AsyncFnOnce(Conversation) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let mut out = ngari_channel::adopt(socket.0).cannot("tell of the turn")?;
    let (events, mut received) = mpsc::unbounded_channel();
    conversation.events = Some(events);
    let tell = async {
        while let Some(event) = received.recv().await {
            let line = serde_json::to_string(&event).unwrap_or_default() + "\n";
            let _ =
                tokio::time::timeout(Duration::from_secs(1), out.write_all(line.as_bytes())).await;
        }
    };
    tokio::join!(work(conversation), tell).0
}

/// The stored conversations, of the console and of `ngari chat`.
pub(crate) struct Chats {
    store: Arc<Store>,
    turns: Arc<Turns>,
    /// Held for the whole of a chat's turn, so that no turn misses another's taint.
    chatting: Mutex<()>,
}

impl Chats {
    pub(crate) fn new(store: Arc<Store>, turns: Arc<Turns>) -> Self {
        Self { store, turns, chatting: Default::default() }
    }

    fn latest_first(&self) -> Result<Vec<(String, Chat)>, Fault> {
        let mut all = self.store.all(&CHATS)?;
        all.sort_by_key(|(_, chat)| std::cmp::Reverse(chat.last_used));
        Ok(all)
    }

    pub(crate) fn titles(&self) -> Result<Vec<ConversationTitle>, Fault> {
        let titled = |(id, Chat { title, last_used, .. })| {
            Some(ConversationTitle { id, title: title?, last_used })
        };
        Ok(self.latest_first()?.into_iter().filter_map(titled).collect())
    }

    /// Runs one turn of the chat `id`, or of a new chat. `take` conducts the turn, and is given the
    /// log entry for its start.
    pub(crate) async fn chat_turn(
        &self,
        conversation: &mut Conversation,
        id: Option<String>,
        mut title: Option<String>,
        take: impl AsyncFnOnce(&mut Conversation, Entry) -> Result<Turn, Fault>,
    ) -> Result<Turn, Fault> {
        let _chatting = self.chatting.lock().await;
        let all = self.latest_first()?;
        if let Some(id) = id {
            let is_meant = |(own, chat): &&(String, Chat)| {
                *own == id || (id == "last" && chat.title.is_none())
            };
            let (_, chat) = all.iter().find(is_meant).ok_or(TurnError::NoSuchConversation)?;
            conversation.continue_from(chat.context.clone());
            title = chat.title.clone().or(title);
        }
        let id = conversation.context.id.clone();
        let entry =
            conversation.entry(AuditEvent::TurnStarted).with("conversation", Value::public(&id));
        let turn = take(conversation, entry).await?;

        let mut chat =
            Chat { context: conversation.context.clone(), last_used: Timestamp::now(), title };
        let exchanges = &mut chat.context.exchanges;
        exchanges.drain(..exchanges.len().saturating_sub(MAX_EXCHANGES));
        // The taint is stored before any result is returned, so that a crash cannot lose it.
        self.store.put(&CHATS, &id, &chat)?;
        let others = all.iter().filter(|(own, _)| *own != id);
        others.skip(MAX_CHATS - 1).try_for_each(|(old, _)| self.remove(old))?;
        Ok(Turn { conversation: Some(id), ..turn })
    }

    /// Deletes a conversation, once no turn is under way.
    pub(crate) async fn forget(&self, id: &str) -> Result<(), Fault> {
        let _chatting = self.chatting.lock().await;
        self.remove(id)
    }

    fn remove(&self, id: &str) -> Result<(), Fault> {
        self.forget_exchanges(id, 0)?;
        self.store.remove(&CHATS, id)
    }
}
