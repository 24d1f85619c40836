//! A delegated task's life, from `working` to a signed result.

use std::sync::Arc;

use jiff::Timestamp;
use ngari_agent_api::grants::{Grant, Granted, Refusal};
use ngari_agent_api::tasks::{Message, Page, Query, State, Task};
use ngari_audit::Value;
use ngari_channel::Answer;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_formats::result::{Claim, digest};
use ngari_notary_api::{log, task_signing};
use tokio::sync::watch;

use super::work::{Ending, Request, Worker};
use super::{SUMMARIES, TASKS, Tasks, key};
use crate::conversation::Conversation;
use crate::errors::TaskError;
use crate::grants::Grants;

/// How many tasks are kept for one grant. The oldest finished ones are removed first.
const MAX_TASKS_PER_GRANT: usize = 1000;

pub(crate) struct TaskRunner {
    tasks: Arc<Tasks>,
    worker: Worker,
    grants: Arc<Grants>,
    signing: task_signing::Client,
    log: log::Client,
}

impl TaskRunner {
    pub(crate) fn new(
        tasks: Arc<Tasks>,
        worker: Worker,
        grants: Arc<Grants>,
        signing: task_signing::Client,
        log: log::Client,
    ) -> Self {
        Self { tasks, worker, grants, signing, log }
    }

    /// Signs and stores the outcome. Until that has succeeded, the stored task shows none.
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
        let kept = self.signing.sign(claim).await.map_err(Fault::from).and_then(|signed| {
            task.signed = Some(signed.into());
            match self.tasks.store.get(&SUMMARIES, key)? {
                Some(_) => self.tasks.put_task(key, &task, &[]),
                None => Ok(()),
            }
        });
        self.tasks.running().remove(key);
        kept.map(|()| task)
    }

    /// Reads a task. One that is stored as `working` and is not running was interrupted, so it is
    /// marked as failed. It is never run again.
    async fn task(&self, key: &str) -> Answer<Granted<Task>> {
        let Some(task) = self.tasks.store.get(&TASKS, key)? else {
            return Ok(Err(Refusal::NotFound));
        };
        if task.state != State::Working || self.tasks.running().contains_key(key) {
            return Ok(Ok(task));
        }
        self.tasks.running().insert(key.into(), watch::Sender::new(false));
        let fault = Fault::from(TaskError::Interrupted);
        self.finish(key, task, Ending::failed(&[], &fault)).await.map(Ok)
    }

    /// Returns at once, with the task in the state `working`.
    pub(crate) async fn start(
        self: &Arc<Self>,
        grant: Grant,
        context_id: Option<String>,
        message: Message,
    ) -> Answer<Granted<Task>> {
        let slot = granted!(self.grants.reserve_slot(&grant, true));
        let grant_id = grant.id.clone();
        let mut conversation = Conversation::under(grant)?;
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
        let old = self
            .tasks
            .summaries(&grant_id)?
            .into_iter()
            .skip(MAX_TASKS_PER_GRANT - 1)
            .map(|(key, _)| key);
        let old = Vec::from_iter(old.filter(|key| !self.tasks.running().contains_key(key)));
        let key = key(&grant_id, &task.id);
        let (cancel, cancelled) = watch::channel(false);
        self.tasks.put_task(&key, &task, &old)?;
        self.tasks.running().insert(key.clone(), cancel);

        let runner = self.clone();
        let begun = task.clone();
        tokio::spawn(async move {
            let ending = runner.worker.work_on(&mut conversation, request, cancelled).await;
            if let Err(fault) = runner.finish(&key, task, ending).await {
                tracing::error!("{fault}");
            }
            drop(slot);
        });
        Ok(Ok(begun))
    }

    pub(crate) async fn get(&self, grant: &Grant, id: &str) -> Answer<Granted<Task>> {
        self.task(&key(&grant.id, id)).await
    }

    pub(crate) async fn list(&self, grant: &Grant, query: &Query) -> Answer<Page> {
        // Reading an interrupted task marks it as failed, which the filter must see.
        for key in self.tasks.working(&grant.id)? {
            let _task = self.task(&key).await?;
        }
        self.tasks.page(&grant.id, query)
    }

    /// Returns the task as it was before it was asked to stop.
    pub(crate) async fn cancel(&self, grant: &Grant, id: &str) -> Answer<Granted<Task>> {
        let task = self.get(grant, id).await?;
        self.tasks.cancel(&key(&grant.id, id));
        Ok(task)
    }
}
