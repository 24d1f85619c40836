//! Brings files back from the trash, with their labels and their versions.

use std::collections::BTreeMap;
use std::io;

use ngari_agent_api::trash::{Cause, Renamed, RestoreReport};
use ngari_error::{Fault, OrFault};
use ngari_vault::{Kind, Return, VaultPath};
use ngari_vault_api::answers::PdfVersion;

use super::{READING, Stored, Trash, is_at_or_beneath};
use crate::authors::{BY_PATH, Label};
use crate::error::SpacesError;
use crate::pdfs::VERSIONS;

/// One file that a step of a restore moves.
struct Moved<'a> {
    original: &'a VaultPath,
    target: VaultPath,
}

impl Stored {
    fn files_at<'a>(&'a self, top: &'a VaultPath) -> impl Iterator<Item = &'a VaultPath> {
        let first = self.files.partition_point(|(path, _)| path < top);
        let paths = self.files[first..].iter().map(|(path, _)| path);
        paths
            .take_while(|path| path.as_str().starts_with(top.as_str()))
            .filter(|path| is_at_or_beneath(path.as_str(), top.as_str()))
    }

    /// Without a record nobody knows who wrote a file, so it is not taken as the owner's.
    fn label_of(&self, path: &VaultPath) -> Option<Label> {
        match &self.record {
            Some(record) => record.labels.get(path.as_str()).cloned(),
            None => Some(Label::of_an_unknown_author()),
        }
    }
}

impl Trash {
    /// The deletions that hold something at or under `path`, the latest first.
    fn holding(&self, path: &VaultPath) -> Result<Vec<Stored>, Fault> {
        let mut found = Vec::new();
        for id in self.vault.deletions().cannot(READING)? {
            if self.vault.kind(&id.place_of(path)).cannot(READING)?.is_some() {
                found.push(id);
            }
        }
        self.read_all(found)
    }

    /// The deletions to restore `path` from.
    ///
    /// A file comes from the latest that holds it. A folder that was deleted whole comes back as it
    /// was then. Of any other folder, each file that was deleted comes back in its latest state.
    pub(super) fn choose(&self, path: &VaultPath, id: Option<&str>) -> Result<Vec<Stored>, Fault> {
        let mut holding = self.holding(path)?;
        holding.retain(|stored| id.is_none_or(|id| stored.id.to_string() == id.trim()));
        let holds_it_whole = |stored: &Stored| {
            is_at_or_beneath(path.as_str(), stored.path.as_str())
                && stored.files_at(path).next().is_some()
        };
        if let Some(index) = holding.iter().position(holds_it_whole) {
            return Ok(vec![holding.swap_remove(index)]);
        }
        let mut chosen: Vec<Stored> = Vec::new();
        for stored in holding {
            let is_outdated =
                |later: &Stored| !stored.is_folder && later.files_at(&stored.path).next().is_some();
            if (id.is_some() || stored.cause() == Cause::Deleted) && !chosen.iter().any(is_outdated)
            {
                chosen.push(stored);
            }
        }
        if chosen.is_empty() {
            return Err(SpacesError::NotInTrash { path: path.to_string() }.into());
        }
        Ok(chosen)
    }

    pub(super) fn restore(
        &self,
        path: &VaultPath,
        chosen: &[Stored],
    ) -> Result<RestoreReport, Fault> {
        for folder in path.parents() {
            if self.vault.kind(&folder).cannot(READING)?.is_some_and(|kind| kind != Kind::Folder) {
                let (path, folder) = (path.to_string(), folder.to_string());
                return Err(SpacesError::FileInPlaceOfFolder { path, folder }.into());
            }
        }
        let mut report = RestoreReport::default();
        for stored in chosen {
            self.restore_from(stored, path, &mut report).cannot(format!("restore {path}"))?;
        }
        report.restored.sort();
        report.still_in_trash = self.holding(path)?.len();
        Ok(report)
    }

    fn restore_from(
        &self,
        stored: &Stored,
        path: &VaultPath,
        report: &mut RestoreReport,
    ) -> io::Result<()> {
        for step in self.vault.plan_return(&stored.id, path)? {
            let moved = Vec::from_iter(stored.files_at(&step.original).map(|original| Moved {
                original,
                target: original.moved(&step.original, &step.target),
            }));
            // Labels first, so that no crash leaves an agent's file in the vault without one.
            if !step.is_there_already {
                self.restore_labels(stored, &step, &moved)?;
            }
            for file in &moved {
                self.restore_versions(stored, file)?;
            }
            self.vault.bring_back(&stored.id, &step)?;
            report.restored.extend(moved.iter().map(|file| file.target.to_string()));
            if step.target != step.original {
                let (from, to) = (step.original.to_string(), step.target.to_string());
                report.renamed.push(Renamed { from, to });
            }
        }
        self.vault.tidy_after_return(&stored.id, path);
        if self.read(stored.id.clone())?.is_none() {
            self.vault.purge(&stored.id)?;
        }
        Ok(())
    }

    /// Nothing is at the step's target, so a label that the store has there is a stale one.
    fn restore_labels(&self, stored: &Stored, step: &Return, moved: &[Moved]) -> io::Result<()> {
        let stale = self.rows_at(&BY_PATH, &step.target)?;
        let labels: BTreeMap<&str, Label> = moved
            .iter()
            .filter_map(|file| Some((file.target.as_str(), stored.label_of(file.original)?)))
            .collect();
        if stale.is_empty() && labels.is_empty() {
            return Ok(());
        }
        let written = self.store.write(|batch| {
            stale.keys().try_for_each(|path| batch.remove(&BY_PATH, path))?;
            labels.iter().try_for_each(|(path, label)| batch.put(&BY_PATH, path, label))
        });
        written.map_err(io::Error::other)
    }

    /// They follow any versions that the target has gained meanwhile.
    fn restore_versions(&self, stored: &Stored, file: &Moved) -> io::Result<()> {
        for version in stored.versions_of(file.original) {
            let source = stored.id.place_of(&file.original.version(version.version));
            if self.vault.kind(&source)?.is_none() {
                continue;
            }
            let known = self.store.get(&VERSIONS, file.target.as_str());
            let mut history = known.map_err(io::Error::other)?.unwrap_or_default();
            let number = history.len() as u32 + 1;
            // A copy, so that the trash has the version until the store has it too.
            self.vault.write(&file.target.version(number), &mut self.vault.read(&source)?, true)?;
            history.push(PdfVersion { version: number, ..version.clone() });
            self.store.put(&VERSIONS, file.target.as_str(), &history).map_err(io::Error::other)?;
            self.vault.remove_file(&source)?;
        }
        Ok(())
    }
}
