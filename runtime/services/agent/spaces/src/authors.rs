//! Which files an agent or a collaborator wrote. The assistant takes those as untrusted.
//!
//! The label is on the path, so an edit does not lift it, and on the bytes, so a copy has it too.

use std::collections::BTreeSet;

use ngari_audit::Value;
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_service::run_blocking;
use ngari_store::Table;
use ngari_vault_api::answers::Done;
use ngari_vault_api::requests::Endorse;
use serde::{Deserialize, Serialize};

use crate::Spaces;
use crate::context::Context;
use crate::refusal::Outcome;

pub(crate) const BY_PATH: Table<Label> = Table::new("vault authors");
const BY_DIGEST: Table<()> = Table::new("vault untrusted");

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Label {
    author: String,
    /// The SHA-256 of what an agent last wrote there.
    digest: Option<String>,
}

impl Label {
    pub(crate) fn of_an_unknown_author() -> Self {
        Self { author: "unknown".into(), digest: None }
    }
}

impl Spaces {
    pub(crate) fn label_of(&self, path: &str) -> Result<Option<Label>, Fault> {
        self.store.get(&BY_PATH, path)
    }

    pub(crate) fn author_of(&self, path: &str) -> Result<Option<String>, Fault> {
        Ok(self.label_of(path)?.map(|label| label.author))
    }

    /// Before the file is written, so that no crash leaves it without. A move gives no digest.
    pub(crate) fn label(
        &self,
        path: &str,
        digest: Option<&str>,
        author: &str,
    ) -> Result<(), Fault> {
        self.store.write(|batch| {
            batch.put(
                &BY_PATH,
                path,
                &Label { author: author.into(), digest: digest.map(String::from) },
            )?;
            digest.map_or(Ok(()), |digest| batch.put(&BY_DIGEST, digest, &()))
        })
    }

    /// Once the file is gone.
    pub(crate) fn unlabel(&self, path: &str) -> Result<(), Fault> {
        match self.author_of(path)? {
            Some(_) => self.store.remove(&BY_PATH, path),
            None => Ok(()),
        }
    }

    /// `digest` is a file's SHA-256.
    pub fn is_by_an_agent(&self, path: &str, digest: &str) -> Result<bool, Fault> {
        Ok(self.author_of(path)?.is_some() || self.store.get(&BY_DIGEST, digest)?.is_some())
    }

    pub fn paths_by_agents(&self) -> Result<BTreeSet<String>, Fault> {
        Ok(self.store.all(&BY_PATH)?.into_iter().map(|(path, _)| path).collect())
    }

    /// A person takes the file as their own.
    pub(crate) async fn endorse(&self, context: &Context, request: Endorse) -> Outcome<Done> {
        let path = context.within(&request.path)?;
        let mut file = self.vault.read(&path).map_err(|_| context.missing("File"))?;
        let digest =
            run_blocking(move || ngari_vault::digest(&mut file)).await?.cannot("read the file")?;
        let mut entry =
            context.entry(AuditEvent::FileEndorsed).with("path", Value::private(path.as_str()));
        entry.arguments.extend(digest.parse().map(|it| ("content".into(), Value::Private(it))));
        self.log.append(entry).await?;
        self.store.write(|batch| {
            batch.remove(&BY_PATH, path.as_str()).and(batch.remove(&BY_DIGEST, &digest))
        })?;
        Ok(Done {})
    }
}
