//! Conversations of several turns. Each keeps what was asked and planned, and its taint.

use jiff::Timestamp;
use ngari_audit::Value;
use ngari_channel::Fault;
use ngari_gate::Taint;
use ngari_messages::requests::{Event, Turn};
use ngari_store::Table;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::UnboundedSender;

use crate::Agent;
use crate::calls::{Context, Conversation};

const CHATS: Table<Chat> = Table::new("chats");
const MOST_CHATS: usize = 200;
/// How many earlier turns the model is shown.
const MOST_EXCHANGES: usize = 6;

#[derive(Serialize, Deserialize)]
struct Chat {
    context: Context,
    last_used: Timestamp,
}

impl Agent {
    pub(crate) async fn chat_turn(
        &self,
        id: Option<String>,
        text: String,
        events: UnboundedSender<Event>,
    ) -> Result<Turn, Fault> {
        let _chatting = self.chatting.lock().await;
        let mut all = self.store.all(&CHATS)?;
        all.sort_by_key(|(_, chat)| std::cmp::Reverse(chat.last_used));
        let mut conversation = Conversation::new("owner", Taint::Clean)?;
        let id = match id {
            None => conversation.id.clone(),
            Some(id) => {
                let found = all.iter().find(|(own, _)| *own == id || id == "last");
                let (id, chat) = found.ok_or_else(|| {
                    Fault::new("there is no such conversation", "Start one with `ngari chat`.")
                })?;
                conversation.context = chat.context.clone();
                id.clone()
            }
        };
        conversation.events = Some(events);
        let entry = conversation.entry("turn_started").with("conversation", Value::public(&id));
        let turn = self.take_typed(&mut conversation, entry, &text).await?;

        let mut chat = Chat { context: conversation.context, last_used: Timestamp::now() };
        let exchanges = &mut chat.context.exchanges;
        exchanges.drain(..exchanges.len().saturating_sub(MOST_EXCHANGES));
        // No result is shown before the taint that it brings is stored.
        self.store.write(|batch| {
            all.iter().skip(MOST_CHATS).try_for_each(|(old, _)| batch.remove(&CHATS, old))?;
            batch.put(&CHATS, &id, &chat)
        })?;
        Ok(Turn { conversation: Some(id), ..turn })
    }
}
