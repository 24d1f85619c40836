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

/// Both tables are keyed by `GRANT/TASK`, so that one grant cannot look up another's tasks.
const TASKS: Table<Task> = Table::new("tasks");
const SUMMARIES: Table<TaskSummary> = Table::new("task heads");

/// The fields by which tasks are filtered and sorted. They are stored separately, so that a listing
/// need not read whole tasks.
#[derive(Serialize, Deserialize)]
struct TaskSummary {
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
    /// The tasks that this process is working on, each with a flag that asks it to stop.
    running: Mutex<HashMap<String, watch::Sender<bool>>>,
}

impl Tasks {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        Self { store, running: Mutex::default() }
    }

    fn running(&self) -> MutexGuard<'_, HashMap<String, watch::Sender<bool>>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The summaries of a grant's tasks, with their keys, the most recently changed first.
    fn summaries(&self, grant: &str) -> Answer<Vec<(String, TaskSummary)>> {
        let mut summaries = self.store.starting_with(&SUMMARIES, &key(grant, ""))?;
        summaries
            .sort_by_cached_key(|(_, summary)| Reverse((summary.updated_at, summary.id.clone())));
        Ok(summaries)
    }

    /// Cancels and deletes the tasks of a grant that has ended, since nobody can read them any
    /// more.
    pub(crate) fn drop_tasks_of(&self, grant: &str) -> Answer<()> {
        let summaries = self.summaries(grant)?;
        for (key, _) in &summaries {
            self.cancel(key);
        }
        self.store.write(|batch| {
            summaries
                .iter()
                .try_for_each(|(it, _)| batch.remove(&SUMMARIES, it).and(batch.remove(&TASKS, it)))
        })
    }

    fn put_task(&self, key: &str, task: &Task, dropped: &[String]) -> Answer<()> {
        let Task { id, context_id, state, updated_at, .. } = task;
        let (id, context_id) = (id.clone(), context_id.clone());
        let summary = TaskSummary { id, context_id, state: *state, updated_at: *updated_at };
        self.store.write(|batch| {
            dropped
                .iter()
                .try_for_each(|it| batch.remove(&SUMMARIES, it).and(batch.remove(&TASKS, it)))?;
            batch.put(&SUMMARIES, key, &summary).and(batch.put(&TASKS, key, task))
        })
    }

    /// The keys of a grant's tasks that are stored as `working`.
    fn working(&self, grant: &str) -> Answer<Vec<String>> {
        let summaries = self.summaries(grant)?.into_iter();
        Ok(summaries
            .filter(|(_, summary)| summary.state == State::Working)
            .map(|(key, _)| key)
            .collect())
    }

    fn page(&self, grant: &str, query: &Query) -> Answer<Page> {
        let mut summaries = self.summaries(grant)?;
        summaries.retain(|(_, summary)| {
            query.context_id.as_ref().is_none_or(|it| *it == summary.context_id)
                && query.state.as_ref().is_none_or(|it| it == summary.state.as_str())
                && query.since.is_none_or(|it| it <= summary.updated_at)
        });
        let total = summaries.len();
        let cursor = |summary: &TaskSummary| (summary.updated_at, summary.id.clone());
        summaries
            .retain(|(_, summary)| query.after.as_ref().is_none_or(|it| cursor(summary) < *it));
        let has_more = summaries.len() > query.size;
        summaries.truncate(query.size);
        let tasks = summaries.iter().filter_map(|(key, _)| self.store.get(&TASKS, key).transpose());
        let next = summaries.last().filter(|_| has_more).map(|(_, summary)| cursor(summary));
        Ok(Page { tasks: tasks.collect::<Answer<_>>()?, total, next })
    }

    /// Asks a running task to stop. It has no effect on any other task.
    fn cancel(&self, key: &str) {
        if let Some(cancelled) = self.running().get(key) {
            cancelled.send_replace(true);
        }
    }
}
