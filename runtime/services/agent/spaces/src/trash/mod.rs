//! The trash. Whatever is deleted or replaced goes there, and only an approval empties it.
//!
//! The files of a deletion and its record lie in the vault's folder, so they outlast a restart, a
//! backup and the loss of the store. The files say what the trash holds. The record adds who
//! deleted them, who wrote them, and which versions the PDFs among them had.

mod deleting;
mod reserve;
mod restoring;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use ngari_agent_api::trash::{Cause, Deletion, Purge, RestoreReport};
use ngari_audit::{Entry, Value};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_notes::is_beneath;
use ngari_service::run_blocking;
use ngari_store::Store;
use ngari_vault::{DeletionId, Kind, Vault, VaultPath};
use ngari_vault_api::answers::PdfVersion;
use reserve::Reserve;
use serde::{Deserialize, Serialize};

use crate::Spaces;
use crate::authors::{BY_PATH, Label};

const READING: &str = "read the trash";

/// Its methods block, and their callers hold the lock under which the vault changes.
#[derive(Clone)]
pub(crate) struct Trash {
    store: Arc<Store>,
    vault: Arc<Vault>,
    reserve: Reserve,
}

/// What is written down of a deletion before any file moves.
#[derive(Serialize, Deserialize)]
struct Record {
    path: String,
    cause: Cause,
    deleted_at: Timestamp,
    deleted_by: String,
    /// The files that an agent wrote, by their paths.
    labels: BTreeMap<String, Label>,
    /// The PDFs that have versions, by their paths.
    versions: BTreeMap<String, Vec<PdfVersion>>,
}

/// One deletion, as it lies on the disk now.
pub(crate) struct Stored {
    id: DeletionId,
    /// Nothing if it is damaged, or if release 0.1.0 made the deletion.
    record: Option<Record>,
    /// The file or folder that was deleted.
    pub(crate) path: VaultPath,
    is_folder: bool,
    /// Each with its original path and its size, in the order of the paths.
    pub(crate) files: Vec<(VaultPath, u64)>,
}

fn is_at_or_beneath(path: &str, top: &str) -> bool {
    path == top || is_beneath(path, top)
}

impl Stored {
    fn cause(&self) -> Cause {
        self.record.as_ref().map_or(Cause::Deleted, |record| record.cause)
    }

    fn deleted_at(&self) -> Timestamp {
        match &self.record {
            Some(record) => record.deleted_at,
            None => format!("{}T00:00Z", self.id.day()).parse().unwrap_or_default(),
        }
    }

    /// The versions that the PDF at `path` had.
    pub(crate) fn versions_of(&self, path: &VaultPath) -> &[PdfVersion] {
        let found = self.record.as_ref().and_then(|record| record.versions.get(path.as_str()));
        found.map_or(&[], Vec::as_slice)
    }

    fn shown(&self) -> Deletion {
        let with_versions = |(path, size): &(VaultPath, u64)| {
            size + self.versions_of(path).iter().map(|version| version.size).sum::<u64>()
        };
        Deletion {
            id: self.id.to_string(),
            path: self.path.to_string(),
            is_folder: self.is_folder,
            cause: self.cause(),
            deleted_at: self.deleted_at(),
            deleted_by: self.record.as_ref().map(|record| record.deleted_by.clone()),
            files: self.files.len(),
            bytes: self.files.iter().map(with_versions).sum(),
        }
    }
}

impl Trash {
    /// `reserve` is a file outside the vault, which holds room for deleting on a full disk.
    pub(crate) fn new(store: Arc<Store>, vault: Arc<Vault>, reserve: PathBuf) -> Self {
        let reserve = Reserve::at(reserve);
        reserve.fill();
        Self { store, vault, reserve }
    }

    /// The latest first.
    pub(crate) fn contents(&self) -> Result<Vec<Stored>, Fault> {
        self.read_all(self.vault.deletions().cannot(READING)?)
    }

    /// The latest first.
    fn read_all(&self, ids: Vec<DeletionId>) -> Result<Vec<Stored>, Fault> {
        let mut all = Vec::new();
        for id in ids {
            all.extend(self.read(id).cannot(READING)?);
        }
        all.sort_by_key(|stored| std::cmp::Reverse(stored.deleted_at()));
        Ok(all)
    }

    /// Nothing if it holds nothing, as when a power cut came between its record and its files.
    fn read(&self, id: DeletionId) -> io::Result<Option<Stored>> {
        let files = self.vault.deleted_files(&id)?;
        let record: Option<Record> = match self.vault.read(&id.record()) {
            Ok(file) => serde_json::from_reader(BufReader::new(file)).ok(),
            Err(_) => None,
        };
        let named = record.as_ref().and_then(|record| VaultPath::parse(&record.path).ok());
        if let Some(path) = named
            && let Some(kind) = self.vault.kind(&id.place_of(&path))?
        {
            return Ok(Some(Stored { id, record, path, is_folder: kind == Kind::Folder, files }));
        }
        // A record that does not fit the files is damaged, and nothing in it is believed.
        let Some(path) = common_path(&files) else { return Ok(None) };
        Ok(Some(Stored { id, record: None, path, is_folder: files.len() > 1, files }))
    }

    fn purge(&self, ids: &[String]) -> Result<(), Fault> {
        for id in ids.iter().filter_map(|id| DeletionId::parse(id)) {
            self.vault.purge(&id).cannot("empty the trash")?;
        }
        self.reserve.fill();
        Ok(())
    }
}

/// The only file, or the deepest folder that holds all of them.
fn common_path(files: &[(VaultPath, u64)]) -> Option<VaultPath> {
    let first = &files.first()?.0;
    let holds_all = |top: &VaultPath| {
        files.iter().all(|(path, _)| is_at_or_beneath(path.as_str(), top.as_str()))
    };
    let mut candidates = std::iter::once(first.clone()).chain(first.parents());
    Some(candidates.find(holds_all).unwrap_or_else(|| first.clone()))
}

impl Spaces {
    /// Runs `work` on another thread, while nothing else changes the vault.
    async fn with_trash<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Trash) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, Fault> {
        let _turn = self.shelf.lock().await;
        let trash = self.trash.clone();
        run_blocking(move || work(&trash)).await?
    }

    /// Moves a file or a whole folder to the trash, and removes the folders that this leaves empty.
    pub async fn discard(&self, path: &VaultPath, by: &str) -> Result<(), Fault> {
        let (path, by) = (path.clone(), by.to_owned());
        self.with_trash(move |trash| {
            trash.discard(&path, &by).cannot(format!("move {path} to the trash"))?;
            trash.vault.remove_empty_parents(&path);
            Ok(())
        })
        .await
    }

    /// Writes `content` to `path`. A file that was there goes to the trash.
    pub async fn replace(
        &self,
        path: &VaultPath,
        mut content: File,
        by: &str,
    ) -> Result<(), Fault> {
        let (path, by) = (path.clone(), by.to_owned());
        self.with_trash(move |trash| {
            let label = trash.store.get(&BY_PATH, path.as_str())?;
            let doing = format!("store {path} in the vault");
            content.rewind().cannot(&doing)?;
            trash.replace(&path, label, &mut content, &by).cannot(doing)
        })
        .await
    }

    /// What the trash holds, the latest first.
    pub async fn deletions(&self) -> Result<Vec<Deletion>, Fault> {
        self.with_trash(|trash| Ok(trash.contents()?.iter().map(Stored::shown).collect())).await
    }

    /// Brings a file or a folder back, from the deletion `id` or else from the latest.
    pub async fn restore(
        &self,
        path: VaultPath,
        id: Option<String>,
        by: &str,
    ) -> Result<RestoreReport, Fault> {
        let _turn = self.shelf.lock().await;
        let (trash, wanted) = (self.trash.clone(), path.clone());
        let chosen = run_blocking(move || trash.choose(&wanted, id.as_deref())).await??;
        let entry = AuditEvent::DocumentRestored.entry().by(by);
        self.log.append(entry.with("path", Value::private(path.as_str()))).await?;
        let trash = self.trash.clone();
        run_blocking(move || trash.restore(&path, &chosen)).await?
    }

    /// Deletes for good what the approval `approval` has named.
    pub async fn purge(&self, purge: Purge, approval: String) -> Result<(), Fault> {
        let entry =
            AuditEvent::TrashEmptied.entry().by("owner").with("files", Value::public(purge.files));
        self.log.append(Entry { approval: Some(approval), ..entry }).await?;
        self.with_trash(move |trash| trash.purge(&purge.ids)).await?;
        self.quota.allow_recounts().await;
        Ok(())
    }
}
