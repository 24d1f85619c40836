//! Turns texts into vectors, by which their meanings are compared.

use ngari_inference_api::model;
use ngari_search::Vector;
use tokio::sync::watch;

/// How many texts one call to the model takes.
pub(crate) const BATCH_SIZE: usize = 32;

#[derive(Clone)]
pub(crate) struct Embedder {
    model: model::Client,
    /// Each request that is being planned holds a receiver of this channel. Nothing is ever sent.
    planning: watch::Sender<()>,
}

impl Embedder {
    pub(crate) fn new(model: model::Client) -> Self {
        Self { model, planning: watch::Sender::default() }
    }

    /// Pauses background embedding for as long as the result is held, so that a request gets all of
    /// the model's cores.
    pub(crate) fn hold_back_background_work(&self) -> watch::Receiver<()> {
        self.planning.subscribe()
    }

    pub(crate) async fn until_no_request_is_planned(&self) {
        self.planning.closed().await;
    }

    /// Returns the embedder's digest and a vector for each text, or `None` if no embedder works.
    pub(crate) async fn embed(&self, texts: Vec<String>) -> Option<(String, Vec<Vector>)> {
        let mut vectors = Vec::new();
        loop {
            // The vectors of a few hundred texts would not fit in one message.
            let batch = texts.iter().skip(vectors.len()).take(BATCH_SIZE).cloned().collect();
            let embedded = self.model.embed(batch).await.ok()??;
            vectors.extend(embedded.vectors.iter().map(|floats| Vector::of(floats)));
            if embedded.vectors.is_empty() || vectors.len() >= texts.len() {
                return Some((embedded.model, vectors));
            }
        }
    }
}
