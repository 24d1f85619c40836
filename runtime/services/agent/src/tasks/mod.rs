//! The tasks that other agents delegate over A2A. This file stores them, `runner` takes each from
//! `working` to a signed result, and `work` does what a task asks for.

mod runner;
mod work;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use ngari_agent_api::tasks::{Page, Query, State, Task};
use ngari_channel::Answer;
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

pub(crate) use runner::TaskRunner;
pub(crate) use work::{Worker, skill_call};

/// Both by `GRANT/TASK`, so that no lookup can reach another grant's.
const TASKS: Table<Task> = Table::new("tasks");
const HEADS: Table<Head> = Table::new("task heads");

/// What a listing goes by.
#[derive(Serialize, Deserialize)]
struct Head {
    id: String,
    context_id: String,
    state: State,
    updated_at: Timestamp,
}

fn key(grant: &str, task: &str) -> String {
    format!("{grant}/{task}")
}

/// The stored tasks, and those that are running.
pub(crate) struct Tasks {
    store: Arc<Store>,
    /// Those that this process works on, each with whether it is cancelled.
    running: Mutex<HashMap<String, watch::Sender<bool>>>,
}

impl Tasks {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        Self { store, running: Mutex::default() }
    }

    fn running(&self) -> MutexGuard<'_, HashMap<String, watch::Sender<bool>>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The latest change first.
    fn heads(&self, grant: &str) -> Answer<Vec<(String, Head)>> {
        let mut heads = self.store.starting_with(&HEADS, &key(grant, ""))?;
        heads.sort_by_cached_key(|(_, head)| Reverse((head.updated_at, head.id.clone())));
        Ok(heads)
    }

    /// Once a grant has ended, nobody can read them.
    pub(crate) fn drop_tasks_of(&self, grant: &str) -> Answer<()> {
        let heads = self.heads(grant)?;
        for (key, _) in &heads {
            self.cancel(key);
        }
        self.store.write(|batch| {
            heads
                .iter()
                .try_for_each(|(it, _)| batch.remove(&HEADS, it).and(batch.remove(&TASKS, it)))
        })
    }

    fn keep_task(&self, key: &str, task: &Task, dropped: &[String]) -> Answer<()> {
        let Task { id, context_id, state, updated_at, .. } = task;
        let (id, context_id) = (id.clone(), context_id.clone());
        let head = Head { id, context_id, state: *state, updated_at: *updated_at };
        self.store.write(|batch| {
            dropped
                .iter()
                .try_for_each(|it| batch.remove(&HEADS, it).and(batch.remove(&TASKS, it)))?;
            batch.put(&HEADS, key, &head).and(batch.put(&TASKS, key, task))
        })
    }

    /// The keys of a grant's tasks that are stored as `working`.
    fn working(&self, grant: &str) -> Answer<Vec<String>> {
        let heads = self.heads(grant)?.into_iter();
        Ok(heads.filter(|(_, head)| head.state == State::Working).map(|(key, _)| key).collect())
    }

    fn page(&self, grant: &str, query: &Query) -> Answer<Page> {
        let mut heads = self.heads(grant)?;
        heads.retain(|(_, head)| {
            query.context_id.as_ref().is_none_or(|it| *it == head.context_id)
                && query.state.as_ref().is_none_or(|it| it == head.state.as_str())
                && query.since.is_none_or(|it| it <= head.updated_at)
        });
        let total = heads.len();
        let cursor = |head: &Head| (head.updated_at, head.id.clone());
        heads.retain(|(_, head)| query.after.as_ref().is_none_or(|it| cursor(head) < *it));
        let has_more = heads.len() > query.size;
        heads.truncate(query.size);
        let tasks = heads.iter().filter_map(|(key, _)| self.store.get(&TASKS, key).transpose());
        let next = heads.last().filter(|_| has_more).map(|(_, head)| cursor(head));
        Ok(Page { tasks: tasks.collect::<Answer<_>>()?, total, next })
    }

    /// Asks a running task to stop. It has no effect on any other task.
    fn cancel(&self, key: &str) {
        if let Some(cancelled) = self.running().get(key) {
            cancelled.send_replace(true);
        }
    }
}
