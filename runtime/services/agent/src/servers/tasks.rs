//! Answers `a2a`. Each call carries a token, which is checked before anything else.

use std::sync::Arc;

use ngari_agent_api::grants::{Grant, Granted, Protocol};
use ngari_agent_api::tasks::{self, Message, Page, Query, Task};
use ngari_channel::Answer;

use crate::grants::Grants;
use crate::tasks::TaskRunner;

pub(crate) struct TaskServer {
    pub(crate) grants: Arc<Grants>,
    pub(crate) runner: Arc<TaskRunner>,
}

impl TaskServer {
    async fn authenticate(&self, token: &str) -> Answer<Granted<Grant>> {
        self.grants.authenticate(token, Protocol::A2a).await
    }
}

impl tasks::Serve for TaskServer {
    async fn admit(&self, token: String) -> Answer<Granted<()>> {
        Ok(self.authenticate(&token).await?.map(drop))
    }

    async fn start(
        &self,
        token: String,
        context_id: Option<String>,
        message: Message,
    ) -> Answer<Granted<Task>> {
        let grant = granted!(self.authenticate(&token).await?);
        self.runner.start(grant, context_id, message).await
    }

    async fn get(&self, token: String, id: String) -> Answer<Granted<Task>> {
        let grant = granted!(self.authenticate(&token).await?);
        self.runner.get(&grant, &id).await
    }

    async fn list(&self, token: String, query: Query) -> Answer<Granted<Page>> {
        let grant = granted!(self.authenticate(&token).await?);
        self.runner.list(&grant, &query).await.map(Ok)
    }

    async fn cancel(&self, token: String, id: String) -> Answer<Granted<Task>> {
        let grant = granted!(self.authenticate(&token).await?);
        self.runner.cancel(&grant, &id).await
    }
}
