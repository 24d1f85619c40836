//! What the node was told to remember. Each memory keeps where it came from, and whether it is trusted.

use std::sync::Arc;

use jiff::Timestamp;
use ngari_agent_api::listings::{Memory, Trust};
use ngari_audit::Value;
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_notary_api::log;
use ngari_search::{Index, Query, Vector};
use ngari_service::run_blocking;
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};

use crate::actions::NewMemory;
use crate::embedder::Embedder;
use crate::errors::MemoryError;

const MEMORIES: Table<StoredMemory> = Table::new("memories");
const MAX_MEMORIES: usize = 5000;

#[derive(Serialize, Deserialize)]
struct StoredMemory {
    memory: Memory,
    /// The digest of the embedder, and the vector that it made of the text.
    vector: Option<(String, Vector)>,
}

/// The facts that the owner has asked the node to remember.
pub(crate) struct Memories {
    store: Arc<Store>,
    embedder: Embedder,
    log: log::Client,
}

impl Memories {
    pub(crate) fn new(store: Arc<Store>, embedder: Embedder, log: log::Client) -> Self {
        Self { store, embedder, log }
    }

    /// Every memory, the oldest first.
    pub(crate) fn all_memories(&self) -> Result<Vec<Memory>, Fault> {
        let mut all: Vec<_> =
            self.store.all(&MEMORIES)?.into_iter().map(|it| it.1.memory).collect();
        all.sort_by_key(|memory| memory.saved_at);
        Ok(all)
    }

    /// If a memory with the same text and the same trust exists, that one is returned.
    pub(crate) async fn save_memory(&self, new: NewMemory, trust: Trust) -> Result<Memory, Fault> {
        let all = self.all_memories()?;
        if let Some(same) = all.iter().find(|it| it.text == new.text && it.trust == trust) {
            return Ok(same.clone());
        }
        if all.len() >= MAX_MEMORIES {
            return Err(MemoryError::TooMany { limit: MAX_MEMORIES }.into());
        }
        let (id, saved_at) = (ngari_random::new_id()?, Timestamp::now());
        let memory = Memory { id, text: new.text, origin: new.origin, trust, saved_at };
        self.store
            .put(&MEMORIES, &memory.id, &StoredMemory { memory: memory.clone(), vector: None })
            .map(|()| memory)
    }

    pub(crate) async fn find_memories(
        &self,
        words: &str,
        limit: usize,
    ) -> Result<Vec<Memory>, Fault> {
        let (model, mut meaning) =
            self.embedder.embed(vec![words.into()]).await.unwrap_or_default();
        let (mut all, meaning) = (self.store.all(&MEMORIES)?, meaning.pop());
        let lacks = |stored: &StoredMemory| {
            meaning.is_some() && stored.vector.as_ref().is_none_or(|it| it.0 != model)
        };
        for (id, stored) in all.iter_mut().filter(|it| lacks(&it.1)) {
            let embedded = self.embedder.embed(vec![stored.memory.text.clone()]).await;
            stored.vector = embedded.and_then(|(model, mut vectors)| Some((model, vectors.pop()?)));
            // The memory may have been endorsed or deleted meanwhile, so read it again.
            if let Some(now) = self.store.get(&MEMORIES, id)? {
                self.store.put(
                    &MEMORIES,
                    id,
                    &StoredMemory { vector: stored.vector.clone(), ..now },
                )?;
            }
        }
        let words = words.to_owned();
        let search = move || -> ngari_search::Result<_> {
            let mut index = Index::new()?;
            for (id, stored) in &all {
                index.put(id, "", [stored.memory.text.as_str()].into_iter())?;
                index.set_vectors(id, stored.vector.iter().map(|it| it.1.clone()).collect());
            }
            let hits = index.search(&Query {
                words: &words,
                meaning: meaning.as_ref(),
                folder: None,
                limit,
            })?;
            let stored = hits.iter().filter_map(|hit| all.iter().find(|it| it.0 == hit.document));
            Ok(stored.map(|it| it.1.memory.clone()).collect())
        };
        run_blocking(search).await?.map_err(std::io::Error::other).cannot("search the memories")
    }

    pub(crate) fn memory(&self, id: &str) -> Result<Memory, Fault> {
        Ok(self.store.get(&MEMORIES, id.trim())?.ok_or(MemoryError::NotFound)?.memory)
    }

    pub(crate) async fn endorse(&self, id: &str) -> Result<Memory, Fault> {
        let mut stored = self.log_change(id, AuditEvent::MemoryEndorsed).await?;
        stored.memory.trust = Trust::Trusted;
        self.store.put(&MEMORIES, &stored.memory.id, &stored)?;
        Ok(stored.memory)
    }

    pub(crate) async fn delete(&self, id: &str) -> Result<Memory, Fault> {
        let stored = self.log_change(id, AuditEvent::MemoryDeleted).await?;
        self.store.remove(&MEMORIES, &stored.memory.id)?;
        Ok(stored.memory)
    }

    /// Logs a change that is about to be made, and returns the memory as it is after that wait.
    async fn log_change(&self, id: &str, event: AuditEvent) -> Result<StoredMemory, Fault> {
        let id = self.memory(id)?.id;
        self.log.append(event.entry().by("owner").with("memory", Value::public(&id))).await?;
        Ok(self.store.get(&MEMORIES, &id)?.ok_or(MemoryError::NotFound)?)
    }
}
