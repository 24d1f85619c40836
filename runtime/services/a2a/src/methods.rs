//! A2A's methods, under the names of both versions.

use std::convert::Infallible;
use std::time::{Duration, Instant};

use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use ngari_agent_api::tasks::{State, Task};
use serde::Serialize;

use crate::dialect::{Dialect, TaskJson};
use crate::params::{Configuration, ListParams, SendParams, TaskParams, given, page_token};
use crate::rpc::{Call, Error, Params};

/// The shortest and the longest pause between two polls of a running task.
const PAUSES: (Duration, Duration) = (Duration::from_millis(2), Duration::from_millis(250));

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Page<'a> {
    tasks: Vec<TaskJson<'a>>,
    next_page_token: String,
    page_size: usize,
    total_size: usize,
}

impl Call {
    pub(crate) async fn run(&self, method: &str, params: Params) -> Result<Response, Error> {
        let dialect = if method.contains('/') { Dialect::V0_3 } else { Dialect::V1_0 };
        match method {
            "message/send" | "SendMessage" => {
                let (mut task, configuration) = self.start(params.read()?).await?;
                if configuration.waits() {
                    task = self.ended(task).await?;
                }
                Ok(self.respond(dialect.event(&task, configuration.history_length)))
            }
            "message/stream" | "SendStreamingMessage" => {
                let (task, configuration) = self.start(params.read()?).await?;
                Ok(self.stream(dialect, task, configuration.history_length))
            }
            "tasks/get" | "GetTask" => {
                let TaskParams { id, history_length } = params.read()?;
                Ok(self.respond(dialect.task(&self.get(id).await?, history_length)))
            }
            "tasks/resubscribe" | "SubscribeToTask" => match self
                .get(params.read::<TaskParams>()?.id)
                .await?
            {
                task if task.state == State::Working => Ok(self.stream(dialect, task, None)),
                _ => Err(Error::Unsupported("the task has ended, so there is nothing to follow")),
            },
            "tasks/cancel" | "CancelTask" => self.cancel(dialect, params.read()?).await,
            "tasks/list" | "ListTasks" => self.list(dialect, params.read()?).await,
            "agent/getCard" | "agent/getAuthenticatedExtendedCard" | "GetExtendedAgentCard" => {
                self.admit().await?;
                Ok(self.respond(self.a2a.card(&self.arrival.origin, dialect).await?))
            }
            "tasks/pushNotificationConfig/set"
            | "tasks/pushNotificationConfig/get"
            | "tasks/pushNotificationConfig/list"
            | "tasks/pushNotificationConfig/delete"
            | "CreateTaskPushNotificationConfig"
            | "GetTaskPushNotificationConfig"
            | "ListTaskPushNotificationConfigs"
            | "DeleteTaskPushNotificationConfig" => Err(Error::NoPush),
            _ => Err(Error::Method),
        }
    }

    async fn get(&self, id: String) -> Result<Task, Error> {
        self.unwrap_answer(self.a2a.agent.get(self.token.clone(), id).await)
    }

    async fn start(&self, sending: SendParams) -> Result<(Task, Configuration), Error> {
        let (message, configuration) = (sending.message, sending.configuration.unwrap_or_default());
        if configuration.task_push_notification_config.is_some() {
            return Err(Error::NoPush);
        }
        let (checked, context_id) = (message.checked()?, given(&message.context_id));
        if let Some(id) = given(&message.task_id) {
            let task = self.get(id).await?;
            return Err(match context_id.is_some_and(|it| it != task.context_id) {
                true => Error::Params("contextId is not that of the task".into()),
                false => Error::Unsupported("a task takes one message; send it without taskId"),
            });
        }
        let task = self.a2a.agent.start(self.token.clone(), context_id, checked).await;
        Ok((self.unwrap_answer(task)?, configuration))
    }

    /// Waits for a task to end. It polls, so that the wait occupies no slot on the agent's channel,
    /// survives a restart of the agent, and stops when the grant ends.
    async fn ended(&self, mut task: Task) -> Result<Task, Error> {
        let began = Instant::now();
        while task.state == State::Working {
            tokio::time::sleep((began.elapsed() / 8).clamp(PAUSES.0, PAUSES.1)).await;
            task = self.get(task.id).await?;
        }
        Ok(task)
    }

    fn stream(&self, dialect: Dialect, task: Task, history_length: Option<u32>) -> Response {
        let (first, call) = (self.to_json(dialect.event(&task, history_length)), self.clone());
        let rest = stream::once(async move {
            stream::iter(match call.ended(task).await {
                Ok(task) => dialect.last_events(&task).iter().map(|it| call.to_json(it)).collect(),
                Err(error) => vec![error.to_json(&call.id)],
            })
        });
        let events = stream::iter([first]).chain(rest.flatten());
        let events = events.map(|json| Ok::<_, Infallible>(Event::default().data(json)));
        Sse::new(events)
            .keep_alive(KeepAlive::new().interval(Duration::from_secs(3)))
            .into_response()
    }

    async fn cancel(
        &self,
        dialect: Dialect,
        TaskParams { id, .. }: TaskParams,
    ) -> Result<Response, Error> {
        let before = self.unwrap_answer(self.a2a.agent.cancel(self.token.clone(), id).await)?;
        let was_open = before.state == State::Working;
        match self.ended(before).await? {
            task if was_open && task.state == State::Canceled => {
                Ok(self.respond(dialect.task(&task, None)))
            }
            _ => Err(Error::NotCancelable),
        }
    }

    async fn list(&self, dialect: Dialect, listing: ListParams) -> Result<Response, Error> {
        let query = listing.query()?;
        let page_size = query.size;
        let mut page = self.unwrap_answer(self.a2a.agent.list(self.token.clone(), query).await)?;
        if listing.include_artifacts != Some(true) {
            // The signature is left out too, because it cannot be verified without the artifact.
            page.tasks
                .iter_mut()
                .for_each(|task| (task.artifact, task.signed) = Default::default());
        }
        Ok(self.respond(Page {
            tasks: page
                .tasks
                .iter()
                .map(|task| dialect.task(task, listing.history_length))
                .collect(),
            next_page_token: page.next.map(page_token).unwrap_or_default(),
            page_size,
            total_size: page.total,
        }))
    }
}
