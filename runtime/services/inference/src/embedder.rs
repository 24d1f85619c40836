//! The embedder: a second, small model that lets search match by meaning. Without it, search
//! matches only words.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ngari_audit::Value;
use ngari_channel::Answer;
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_inference::Embedder;
use ngari_inference_api::model::Embedded;
use ngari_service::ModelSource;
use tokio::task::spawn_blocking;

use crate::error::ModelError;
use crate::{Inference, explain};

impl Inference {
    fn embedder_folder(&self) -> Option<PathBuf> {
        match &self.setup.embedder {
            ModelSource::None => None,
            ModelSource::Path(path) => Some(path.clone()),
            ModelSource::Hub(name) => {
                Some(self.setup.cache.download_of(name)).filter(|it| it.exists())
            }
        }
    }

    async fn load_embedder(&self, folder: &Path) -> Result<Arc<Embedder>, Fault> {
        let folder = folder.to_owned();
        let loaded =
            spawn_blocking(move || Embedder::load(&folder)).await.cannot("load the embedder")?;
        let embedder =
            loaded.map_err(|error| ModelError::BadEmbedder { cause: explain(error).message })?;
        let entry =
            AuditEvent::ModelLoaded.entry().with("model", Value::public(&self.setup.embedder));
        self.log.append(entry.with("sha256", Value::public(embedder.sha256()))).await?;
        Ok(Arc::new(embedder))
    }

    pub(crate) async fn embed_all(&self, texts: Vec<String>) -> Answer<Option<Embedded>> {
        let Some(folder) = self.embedder_folder() else { return Ok(None) };
        let embedder = self.embedder.get_or_try_init(|| self.load_embedder(&folder)).await?.clone();
        let work = move || Embedded {
            vectors: texts.iter().map(|text| embedder.embed(text).unwrap_or_default()).collect(),
            model: embedder.sha256().into(),
        };
        spawn_blocking(work).await.map(Some).cannot("embed the text")
    }
}
