//! Puts files into the trash. The record is written first, so no crash leaves a file without it.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read};

use jiff::Timestamp;
use ngari_agent_api::trash::Cause;
use ngari_store::Table;
use ngari_vault::{DeletionId, Kind, VaultPath};
use serde::de::DeserializeOwned;

use super::{Record, Trash, is_at_or_beneath};
use crate::authors::{BY_PATH, Label};
use crate::pdfs::VERSIONS;

impl Record {
    fn new(path: &VaultPath, cause: Cause, by: &str) -> Self {
        Self {
            path: path.to_string(),
            cause,
            deleted_at: Timestamp::now(),
            deleted_by: by.into(),
            labels: BTreeMap::new(),
            versions: BTreeMap::new(),
        }
    }
}

impl Trash {
    /// Moves a file or a whole folder, with the labels and the versions of all that it holds.
    pub(crate) fn discard(&self, path: &VaultPath, by: &str) -> io::Result<()> {
        let mut record = Record::new(path, Cause::Deleted, by);
        record.labels = self.rows_at(&BY_PATH, path)?;
        // An archived PDF has no file here, and keeps its versions where they are.
        for (pdf, versions) in self.rows_at(&VERSIONS, path)? {
            if self.vault.kind(&VaultPath::parse(&pdf).map_err(io::Error::other)?)?.is_some() {
                record.versions.insert(pdf, versions);
            }
        }
        let take = || self.begin(&record, |id| self.vault.rename(path, &id.place_of(path)));
        let id = match take() {
            Err(error) if error.kind() == ErrorKind::StorageFull && self.reserve.release() => {
                take()
            }
            outcome => outcome,
        }?;
        for (pdf, versions) in &record.versions {
            let pdf = VaultPath::parse(pdf).map_err(io::Error::other)?;
            for kept in versions.iter().map(|version| pdf.version(version.version)) {
                if self.vault.kind(&kept)?.is_some() {
                    self.vault.rename(&kept, &id.place_of(&kept))?;
                }
            }
        }
        if record.labels.is_empty() && record.versions.is_empty() {
            return Ok(());
        }
        let forgotten = self.store.write(|batch| {
            record.labels.keys().try_for_each(|path| batch.remove(&BY_PATH, path))?;
            record.versions.keys().try_for_each(|path| batch.remove(&VERSIONS, path))
        });
        forgotten.map_err(io::Error::other)
    }

    /// Writes `content` to `path`, once a copy of the file there is in the trash with `label`.
    pub(crate) fn replace(
        &self,
        path: &VaultPath,
        label: Option<Label>,
        content: &mut dyn Read,
        by: &str,
    ) -> io::Result<()> {
        let before = self.vault.kind(path)?;
        if !matches!(before, Some(Kind::File(_))) {
            return self.vault.write(path, content, true);
        }
        let mut record = Record::new(path, Cause::Replaced, by);
        record.labels.extend(label.map(|label| (path.to_string(), label)));
        let copy = |id: &DeletionId| {
            self.vault.write(&id.place_of(path), &mut self.vault.read(path)?, false)
        };
        let id = self.begin(&record, copy)?;
        let outcome = self.vault.write(path, content, true);
        if outcome.is_err() && self.vault.kind(path)? == before {
            self.vault.purge(&id)?;
        }
        outcome
    }

    /// The rows of a table by paths that are about `path` or something under it.
    pub(super) fn rows_at<V: DeserializeOwned>(
        &self,
        table: &Table<V>,
        path: &VaultPath,
    ) -> io::Result<BTreeMap<String, V>> {
        let rows = self.store.starting_with(table, path.as_str()).map_err(io::Error::other)?;
        Ok(rows.into_iter().filter(|(key, _)| is_at_or_beneath(key, path.as_str())).collect())
    }

    /// Makes a deletion with `record`, and lets `fill` put the files in. If nothing got there, the
    /// deletion is removed again.
    fn begin(
        &self,
        record: &Record,
        fill: impl FnOnce(&DeletionId) -> io::Result<()>,
    ) -> io::Result<DeletionId> {
        let id = self.unused_id(record.deleted_at)?;
        let json = serde_json::to_vec(record)?;
        let filled = self.vault.write(&id.record(), &mut &json[..], false).and_then(|()| fill(&id));
        if filled.is_err() && self.read(id.clone()).is_ok_and(|stored| stored.is_none()) {
            self.vault.purge(&id)?;
        }
        filled.map(|()| id)
    }

    fn unused_id(&self, now: Timestamp) -> io::Result<DeletionId> {
        loop {
            let digits = ngari_random::random_hex(4).map_err(io::Error::other)?;
            let id = DeletionId::parse(&format!("{}-{digits}", now.strftime("%Y-%m-%d")))
                .ok_or_else(|| io::Error::other("the clock's year has no four digits"))?;
            if self.vault.kind(&id.folder())?.is_none() {
                return Ok(id);
            }
        }
    }
}
