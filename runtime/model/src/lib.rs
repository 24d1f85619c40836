//! The inference service: it keeps one model loaded and answers the agent.

mod script;
mod worker;

use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use ngari_channel::{Answer, Fault, OrFault};
use ngari_messages::control::Condition;
use ngari_messages::model::{self, Completion, Message, Question};
use ngari_messages::{Link, ModelSource, Service, Setup, downloads};
use tokio::sync::{oneshot, watch};

pub use worker::{condition_of, explain};

pub struct Inference {
    setup: Setup,
    courier: downloads::Client,
    condition: watch::Sender<Condition>,
    worker: mpsc::Sender<worker::Task>,
}

impl Inference {
    /// `preamble` is how every conversation starts. The service is ready once it has been read.
    pub fn start(setup: Setup, preamble: Vec<Message>) -> Arc<Self> {
        let (worker, tasks) = mpsc::channel();
        let inference = Arc::new(Self {
            setup,
            courier: downloads::Client::default(),
            condition: watch::Sender::new(Condition::starting("loading the model")),
            worker,
        });
        let service = inference.clone();
        tokio::spawn(async move {
            let Some(model) = service.weights().await else {
                service.condition.send_replace(Condition::Ready);
                return;
            };
            let (prepared, condition) = (service.setup.cache.prepared(), service.condition.clone());
            let work = move || worker::work(&model, &prepared, &preamble, &condition, &tasks);
            if tokio::task::spawn_blocking(work).await.is_err() {
                // The model's thread has panicked. The supervisor starts the service anew.
                std::process::exit(101);
            }
        });
        inference
    }

    /// Where the weights are, once they are all there.
    async fn weights(&self) -> Option<PathBuf> {
        let folder = match &self.setup.model {
            ModelSource::None => return None,
            ModelSource::Path(path) => {
                return Some(path.clone()).filter(|path| !script::is_one(path));
            }
            ModelSource::Hub(repository) => self.setup.cache.download_of(repository),
        };
        while !folder.exists() {
            match self.courier.progress().await {
                Ok(Condition::Ready) | Err(_) => {}
                Ok(condition) => drop(self.condition.send_replace(condition)),
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        self.condition.send_replace(Condition::starting("loading the model"));
        Some(folder)
    }
}

impl model::Serve for Inference {
    async fn complete(&self, question: Question) -> Answer<Completion> {
        match &self.setup.model {
            ModelSource::None => {
                return Err(Fault::new(
                    "this node runs without a model",
                    "Use `ngari tool`, or start the node without `--model none`.",
                ));
            }
            ModelSource::Path(path) if script::is_one(path) => {
                return script::answer(path, &question);
            }
            _ => {}
        }
        let mut conditions = self.condition.subscribe();
        let settled = conditions.wait_for(|now| !matches!(now, Condition::Starting { .. })).await;
        if let Ok(Condition::Failed { error }) = settled.map(|condition| condition.clone()) {
            return Err(error);
        }
        let (answer, answered) = oneshot::channel();
        // If the worker has gone, the task is dropped and the line below says so.
        let _ = self.worker.send(worker::Task { question, answer });
        answered.await.map_err(io::Error::other).cannot("run the model")?
    }
}

impl Service for Inference {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Downloads => self.courier.attach(socket),
            Link::Model => model::serve(socket, self).map(drop),
            other => Err(other.unexpected()),
        }
    }

    fn condition(&self) -> Condition {
        self.condition.borrow().clone()
    }
}
