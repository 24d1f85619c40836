//! Delegated tasks: their store, and their life from `working` to a signed end.

mod work;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use ngari_agent_api::grants::{Grant, Granted, Protocol, Refusal};
use ngari_agent_api::tasks::{self, Message, Page, Query, State, Task};
use ngari_audit::Value;
use ngari_channel::Answer;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_formats::result::{Claim, digest};
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};
use tokio::sync::{Semaphore, watch};

pub(crate) use work::skill_call;
use work::{Ending, Request};

use crate::Agent;
use crate::conversation::Conversation;
use crate::errors::TaskError;

/// Both by `GRANT/TASK`, so that no lookup can reach another grant's.
const TASKS: Table<Task> = Table::new("tasks");
const HEADS: Table<Head> = Table::new("task heads");
/// Of one grant. The oldest that have ended make room.
const MOST_KEPT: usize = 1000;

/// What a listing goes by.
#[derive(Serialize, Deserialize)]
struct Head {
    id: String,
    context_id: String,
    state: State,
    updated_at: Timestamp,
}

/// The tasks that other agents have delegated.
pub(crate) struct Tasks {
    store: Arc<Store>,
    /// Those that this process works on, each with whether it is cancelled.
    running: Mutex<HashMap<String, watch::Sender<bool>>>,
    /// One at a time, so that the owner's requests always find room on the model's channel.
    planning: Semaphore,
}

impl Tasks {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        Self { store, running: Mutex::default(), planning: Semaphore::new(1) }
    }

    fn running(&self) -> MutexGuard<'_, HashMap<String, watch::Sender<bool>>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn key(grant: &str, task: &str) -> String {
    format!("{grant}/{task}")
}

impl Tasks {
    /// The latest change first.
    fn heads(&self, grant: &str) -> Answer<Vec<(String, Head)>> {
        let mut heads = self.store.starting_with(&HEADS, &key(grant, ""))?;
        heads.sort_by_cached_key(|(_, head)| Reverse((head.updated_at, head.id.clone())));
        Ok(heads)
    }

    /// Once a grant has ended, nobody can read them.
    pub(crate) fn drop_tasks_of(&self, grant: &str) -> Answer<()> {
        let (heads, running) = (self.heads(grant)?, self.running());
        heads
            .iter()
            .filter_map(|(key, _)| running.get(key))
            .for_each(|it| _ = it.send_replace(true));
        self.store.write(|batch| {
            heads
                .iter()
                .try_for_each(|(it, _)| batch.remove(&HEADS, it).and(batch.remove(&TASKS, it)))
        })
    }
}

impl Agent {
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

    /// Until this has succeeded, the task shows no outcome.
    async fn finish(&self, key: &str, mut task: Task, ending: Ending) -> Answer<Task> {
        (task.state, task.artifact, task.status) = ending.into_parts();
        task.updated_at = Timestamp::now();
        let artifacts = [&task.artifact[..]].into_iter().filter(|parts| !parts.is_empty());
        let claim = Claim {
            id: task.id.clone(),
            context_id: task.context_id.clone(),
            state: task.state.as_str().into(),
            finished_at: task.updated_at,
            message_id: task.request.id.clone(),
            request_sha256: digest(&[&task.request.parts]),
            artifact_sha256: digest(&Vec::from_iter(artifacts)),
            status_sha256: digest(&[&task.status]),
        };
        let kept = self.results.sign(claim).await.map_err(Fault::from).and_then(|signed| {
            task.signed = Some(signed.into());
            match self.store.get(&HEADS, key)? {
                Some(_) => self.keep_task(key, &task, &[]),
                None => Ok(()),
            }
        });
        self.tasks.running().remove(key);
        kept.map(|()| task)
    }

    /// One that nothing works on any more has failed, and is never run again.
    async fn task(&self, key: &str) -> Answer<Granted<Task>> {
        let Some(task) = self.store.get(&TASKS, key)? else { return Ok(Err(Refusal::NotFound)) };
        if task.state != State::Working || self.tasks.running().contains_key(key) {
            return Ok(Ok(task));
        }
        self.tasks.running().insert(key.into(), watch::Sender::new(false));
        let fault = Fault::from(TaskError::Interrupted);
        self.finish(key, task, Ending::failed(&[], &fault)).await.map(Ok)
    }

    async fn begin_task(
        self: &Arc<Self>,
        grant: Grant,
        context_id: Option<String>,
        message: Message,
    ) -> Answer<Granted<Task>> {
        let place = granted!(self.grants.begin(&grant, true));
        let (grant_id, mut conversation) = (grant.id.clone(), Conversation::under(grant)?);
        let request = Request::of(&message.parts);
        let asked = Value::Private(digest(&[&message.parts]));
        let event = if request.is_ok() { AuditEvent::TaskStarted } else { AuditEvent::TaskRefused };
        self.log.append(conversation.entry(event).with("request", asked)).await?;
        let request = granted!(request.map_err(Refusal::Invalid));

        let task = Task {
            id: conversation.id.clone(),
            context_id: context_id.unwrap_or(ngari_random::new_id()?),
            state: State::Working,
            updated_at: Timestamp::now(),
            request: message,
            artifact: Vec::new(),
            status: Vec::new(),
            signed: None,
        };
        let old = self.tasks.heads(&grant_id)?.into_iter().skip(MOST_KEPT - 1).map(|(key, _)| key);
        let old = Vec::from_iter(old.filter(|key| !self.tasks.running().contains_key(key)));
        let (key, (cancel, cancelled)) = (key(&grant_id, &task.id), watch::channel(false));
        self.keep_task(&key, &task, &old)?;
        self.tasks.running().insert(key.clone(), cancel);

        let (agent, begun) = (self.clone(), task.clone());
        tokio::spawn(async move {
            let ending = agent.work_on(&mut conversation, request, cancelled).await;
            if let Err(fault) = agent.finish(&key, task, ending).await {
                tracing::error!("{fault}");
            }
            drop(place);
        });
        Ok(Ok(begun))
    }
}

/// The agent as `a2a` reaches it. A task outlives the call that starts it.
pub(crate) struct TaskServer(pub(crate) Arc<Agent>);

impl TaskServer {
    async fn grant(&self, token: &str) -> Answer<Granted<Grant>> {
        self.0.grants.authenticate(token, Protocol::A2a).await
    }
}

impl tasks::Serve for TaskServer {
    async fn admit(&self, token: String) -> Answer<Granted<()>> {
        Ok(self.grant(&token).await?.map(drop))
    }

    async fn start(
        &self,
        token: String,
        context_id: Option<String>,
        message: Message,
    ) -> Answer<Granted<Task>> {
        self.0.begin_task(granted!(self.grant(&token).await?), context_id, message).await
    }

    async fn get(&self, token: String, id: String) -> Answer<Granted<Task>> {
        self.0.task(&key(&granted!(self.grant(&token).await?).id, &id)).await
    }

    async fn list(&self, token: String, query: Query) -> Answer<Granted<Page>> {
        let grant = granted!(self.grant(&token).await?);
        for (key, _) in
            self.0.tasks.heads(&grant.id)?.iter().filter(|it| it.1.state == State::Working)
        {
            let _settled = self.0.task(key).await?;
        }
        let mut heads = self.0.tasks.heads(&grant.id)?;
        heads.retain(|(_, head)| {
            query.context_id.as_ref().is_none_or(|it| *it == head.context_id)
                && query.state.as_ref().is_none_or(|it| it == head.state.as_str())
                && query.since.is_none_or(|it| it <= head.updated_at)
        });
        let (total, cursor) = (heads.len(), |head: &Head| (head.updated_at, head.id.clone()));
        heads.retain(|(_, head)| query.after.as_ref().is_none_or(|it| cursor(head) < *it));
        let has_more = heads.len() > query.size;
        heads.truncate(query.size);
        let tasks = heads.iter().filter_map(|(key, _)| self.0.store.get(&TASKS, key).transpose());
        let next = heads.last().filter(|_| has_more).map(|(_, head)| cursor(head));
        Ok(Ok(Page { tasks: tasks.collect::<Answer<_>>()?, total, next }))
    }

    async fn cancel(&self, token: String, id: String) -> Answer<Granted<Task>> {
        let key = key(&granted!(self.grant(&token).await?).id, &id);
        let task = self.0.task(&key).await?;
        self.0.tasks.running().get(&key).into_iter().for_each(|it| _ = it.send_replace(true));
        Ok(task)
    }
}
