//! Adding, listing and removing the vault's files.

use std::fs::File;

use ngari_agent_api::listings::Listed;
use ngari_agent_api::requests::{Added, AddedStatus, Upload};
use ngari_audit::Value;
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_rendering::one_line;
use ngari_service::run_blocking;
use ngari_vault::{Stamp, VaultPath};
use tokio::time::Instant;

use super::record::Withheld;
use super::{ATTEMPTS, Catalog, Library, Need, Record, VECTORS, trust_of};
use crate::coverage::MAX_WAIT;
use crate::errors::LibraryError;
use crate::grants::FileScope;

pub(crate) fn vault_path(text: &str) -> Result<VaultPath, Fault> {
    VaultPath::parse(text).map_err(|error| {
        LibraryError::BadPath { path: format!("{:.200}", one_line(text)), cause: error.to_string() }
            .into()
    })
}

pub(super) fn not_in_the_vault(path: &str) -> Fault {
    LibraryError::NotFound { path: path.into() }.into()
}

/// A file on its way into the vault.
pub(crate) struct NewFile {
    /// Who is adding it, as the log names them.
    by: &'static str,
    path: VaultPath,
    /// Whether it replaces a different file at that path.
    replace: bool,
    content: File,
    pub(crate) digest: String,
}

impl NewFile {
    pub(crate) async fn new(
        by: &'static str,
        path: VaultPath,
        mut content: File,
    ) -> Result<Self, Fault> {
        let hashed =
            run_blocking(move || ngari_vault::digest(&mut content).map(|digest| (digest, content)));
        let (digest, content) = hashed.await?.cannot("read the upload")?;
        Ok(Self { by, path, replace: false, content, digest })
    }
}

pub(crate) struct Filed {
    /// The path at which the vault holds the content.
    pub(crate) path: String,
    /// Whether the vault held the same content already.
    is_duplicate: bool,
}

impl Library {
    /// Stores a file durably, and queues it for reading.
    pub(crate) async fn file(&self, new_file: NewFile) -> Result<Filed, Fault> {
        let mut catalog = self.catalog().await?;
        let duplicate = self.find_duplicate(&catalog, &new_file).await?;
        let NewFile { by, path, replace, mut content, digest } = new_file;
        let hash = digest.parse().map_err(|_| LibraryError::NoDigest)?;
        let entry = AuditEvent::DocumentOffered
            .entry()
            .by(by)
            .with("path", Value::private(path.as_str()))
            .with("content", Value::Private(hash))
            .with("replace", Value::public(replace));
        self.handles
            .log
            .append(entry.status(if duplicate.is_some() { "duplicate" } else { "new" }))
            .await?;

        let is_duplicate = duplicate.is_some();
        let stored = match duplicate {
            Some(duplicate) => duplicate,
            None if replace => {
                self.handles.spaces.replace(&path, content, by).await.map(|()| path)?
            }
            None => {
                let vault = self.handles.vault.clone();
                let doing = format!("store {path} in the vault");
                run_blocking(move || vault.add(&path, &mut content)).await?.cannot(doing)?
            }
        };
        let metadata = self.handles.vault.read(&stored).and_then(|file| file.metadata());
        catalog.set_stamp(stored.as_str(), Stamp::of(&metadata.cannot(format!("open {stored}"))?));
        catalog.note_digest(stored.as_str(), &digest);
        self.announce(&catalog);
        Ok(Filed { path: stored.to_string(), is_duplicate })
    }

    /// Finds a file in the vault with the same content. The file at the new path may have no digest
    /// in the catalog yet, so it is always compared.
    async fn find_duplicate(
        &self,
        catalog: &Catalog,
        new_file: &NewFile,
    ) -> Result<Option<VaultPath>, Fault> {
        let elsewhere = catalog.path_with_digest(&new_file.digest).filter(|_| !new_file.replace);
        let mut candidates = vec![new_file.path.clone()];
        candidates.extend(elsewhere.and_then(|path| VaultPath::parse(path).ok()));
        let (vault, digest) = (self.handles.vault.clone(), new_file.digest.clone());
        let has_same_content = move |path: &VaultPath| {
            vault
                .read(path)
                .and_then(|mut file| ngari_vault::digest(&mut file))
                .is_ok_and(|it| it == digest)
        };
        run_blocking(move || candidates.into_iter().find(has_same_content)).await
    }

    /// Returns once the file has been read.
    pub(crate) async fn add_and_read(&self, upload: Upload, content: File) -> Result<Added, Fault> {
        let offered = vault_path(&upload.path)?;
        let new_file = NewFile::new("owner", offered.clone(), content).await?;
        drop(self.catalog_under_current_settings().await?);
        let filed = self.file(NewFile { replace: upload.replace, ..new_file }).await?;
        if filed.is_duplicate {
            self.try_again_if_set_aside(&filed.path).await?;
        }
        let offered = offered.to_string();
        let record = match self.read_now(&filed.path).await {
            Ok(record) => record,
            Err(fault) => {
                let added = Added::unreadable(filed.path, fault.to_string());
                return Ok(Added { error: Some(fault), ..added });
            }
        };
        // This embeds the first passages. The rest of a long file follow in the background.
        let _ = self.embed_more(&filed.path, None).await;
        Ok(match filed {
            Filed { is_duplicate: false, path } => {
                let beside = (path != offered).then_some(offered);
                Added { beside, ..added(path, &record) }
            }
            _ if record.unreadable.is_some() => added(offered, &record),
            Filed { path: duplicate, .. } => {
                let reason = Some(format!("the vault has it already, as {duplicate}"));
                Added { status: AddedStatus::Duplicate, reason, ..added(offered, &record) }
            }
        })
    }

    async fn try_again_if_set_aside(&self, path: &str) -> Result<(), Fault> {
        let mut catalog = self.catalog().await?;
        catalog.retry_failures();
        if let Some(record) = catalog.last_record(path)
            && record.withheld == Some(Withheld::SetAside)
        {
            self.handles.readings.remove(&ATTEMPTS, &record.digest)?;
            catalog.queue_reading(path);
        }
        Ok(())
    }

    pub(crate) async fn list_documents(&self) -> Result<Vec<Listed>, Fault> {
        let deadline = Instant::now() + MAX_WAIT;
        drop(self.scan().await?);
        self.wait_for_reading(&FileScope::Everything, Need::Figures, deadline).await?;

        let catalog = self.catalog().await?;
        let mut files: Vec<(Listed, String)> = Vec::new();
        for (path, cause) in catalog.inaccessible() {
            files.push((
                Listed { reason: Some(cause.clone()), ..Listed::bare(path) },
                String::new(),
            ));
        }
        for (path, stamp) in catalog.stamps().filter(|(path, _)| catalog.failure(path).is_none()) {
            let unread = catalog.is_unread(path, Need::Figures);
            let mut listed = Listed { bytes: stamp.size, unread, ..Listed::bare(path) };
            let record = catalog.current(path, Need::Text);
            if let Some(record) = record {
                listed.reason = record.unreadable.clone();
                listed.invoices = record.reading.invoices.len();
                listed.passages = record.passages;
            }
            files.push((listed, record.map(|it| it.digest.clone()).unwrap_or_default()));
        }
        drop(catalog);

        let (cache, spaces) = (self.handles.readings.clone(), self.handles.spaces.clone());
        let complete = move |(listed, digest): (Listed, String)| {
            let vectors = cache.get(&VECTORS, &listed.path)?;
            let embedded = vectors.map_or(0, |it| it.vectors.len()).min(listed.passages);
            Ok(Listed { embedded, trust: trust_of(&spaces, &listed.path, &digest)?, ..listed })
        };
        run_blocking(move || files.into_iter().map(complete).collect()).await?
    }

    /// Moves a file, or a whole folder, to the trash. It reads none of them.
    pub(crate) async fn remove_files(&self, path: &str) -> Result<Vec<String>, Fault> {
        let path = vault_path(path)?;
        let mut catalog = self.scan().await?;
        let within = FileScope::Folder(path.to_string());
        let named: Vec<String> = catalog.paths().filter(|it| within.opens(it)).cloned().collect();
        if named.is_empty() {
            return Err(not_in_the_vault(path.as_str()));
        }
        for name in &named {
            let entry = AuditEvent::DocumentRemoved.entry().by("owner");
            self.handles.log.append(entry.with("path", Value::private(name))).await?;
        }
        self.handles.spaces.discard(&path, "owner").await?;
        self.walk(&mut catalog).await?;
        self.announce(&catalog);
        Ok(named)
    }
}

fn added(path: String, record: &Record) -> Added {
    let uncounted = record.reading.unreadable.clone().filter(|_| record.unreadable.is_none());
    let left_out = record.reading.left_out.iter().map(ToString::to_string);
    Added {
        path,
        status: if record.unreadable.is_some() {
            AddedStatus::Unreadable
        } else {
            AddedStatus::Read
        },
        reason: record.unreadable.clone(),
        invoices: record.reading.invoices.len(),
        passages: record.passages,
        left_out: uncounted.into_iter().chain(left_out).collect(),
        beside: None,
        error: None,
    }
}
