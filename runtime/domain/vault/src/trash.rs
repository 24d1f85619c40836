//! The trash as it lies on the disk: one hidden folder for each deletion.
//!
//! `.trash/ID/` holds what was deleted, under the path that it had in the vault, and beside it a
//! record of the deletion. No path that is parsed can name anything there, and no walk enters it.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind};

use rustix::fs::{Dir, OFlags};

use crate::beneath::open;
use crate::{Kind, Stamp, Vault, VaultPath};

const TRASH: &str = ".trash";
const RECORD: &str = ".deletion.json";
/// `d` stands for a decimal digit, and `x` for a hexadecimal one.
const ID_PATTERN: &str = "dddd-dd-dd-xxxxxxxx";

/// The name of one deletion's folder: its day and eight hexadecimal digits.
///
/// Obsidian keeps its own trash in the same place. What has any other name is left alone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DeletionId(String);

impl DeletionId {
    pub fn parse(text: &str) -> Option<Self> {
        let fits = |(found, wanted): (char, char)| match wanted {
            'd' => found.is_ascii_digit(),
            'x' => found.is_ascii_hexdigit(),
            other => found == other,
        };
        let is_id =
            text.len() == ID_PATTERN.len() && text.chars().zip(ID_PATTERN.chars()).all(fits);
        is_id.then(|| Self(text.into()))
    }

    /// The day of the deletion, such as `2026-03-31`.
    pub fn day(&self) -> &str {
        self.0.rsplit_once('-').map_or("", |(day, _)| day)
    }

    /// The folder that holds all of this deletion.
    pub fn folder(&self) -> VaultPath {
        VaultPath::unchecked(format!("{TRASH}/{self}"))
    }

    /// Where this deletion keeps what was at `path`.
    pub fn place_of(&self, path: &VaultPath) -> VaultPath {
        self.folder().child(path.as_str())
    }

    /// The file that says who deleted what, and when.
    pub fn record(&self) -> VaultPath {
        self.folder().child(RECORD)
    }
}

impl fmt::Display for DeletionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// One step of bringing something back from the trash.
#[derive(Debug, PartialEq, Eq)]
pub struct Return {
    /// The path that it had when it was deleted. It may be a whole folder's.
    pub original: VaultPath,
    /// A numbered name, if something else has taken the original one.
    pub target: VaultPath,
    /// The vault has the same bytes at the original path, so nothing needs to move.
    pub is_there_already: bool,
}

impl Vault {
    /// What is at `path`, if anything is. A link is not followed.
    pub fn kind(&self, path: &VaultPath) -> io::Result<Option<Kind>> {
        let metadata = self
            .parent(path.as_str(), false)
            .and_then(|(folder, name)| open(&folder, name, OFlags::PATH))
            .and_then(|found| File::from(found).metadata());
        match metadata {
            Ok(metadata) if metadata.is_dir() => Ok(Some(Kind::Folder)),
            Ok(metadata) if metadata.is_file() => Ok(Some(Kind::File(Stamp::of(&metadata)))),
            Ok(_) => Ok(Some(Kind::Other)),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// The names in a folder, hidden ones too, in their order. One that is not UTF-8 is left out.
    pub fn names_in(&self, path: &VaultPath) -> io::Result<Vec<String>> {
        let (parent, name) = self.parent(path.as_str(), false)?;
        let mut names = Vec::new();
        for entry in Dir::new(open(&parent, name, OFlags::DIRECTORY)?)? {
            match entry?.file_name().to_str() {
                Ok("." | "..") | Err(_) => {}
                Ok(name) => names.push(name.to_owned()),
            }
        }
        names.sort();
        Ok(names)
    }

    pub fn deletions(&self) -> io::Result<Vec<DeletionId>> {
        let trash = VaultPath::unchecked(TRASH.into());
        if self.kind(&trash)? != Some(Kind::Folder) {
            return Ok(Vec::new());
        }
        let mut found = Vec::new();
        for id in self.names_in(&trash)?.iter().filter_map(|name| DeletionId::parse(name)) {
            if self.kind(&id.folder())? == Some(Kind::Folder) {
                found.push(id);
            }
        }
        Ok(found)
    }

    /// The files of one deletion that are not hidden, each with its original path and its size, in
    /// the order of those paths.
    pub fn deleted_files(&self, id: &DeletionId) -> io::Result<Vec<(VaultPath, u64)>> {
        let top = self.root.join(id.folder().as_str());
        let mut files = Vec::new();
        if self.kind(&id.folder())?.is_none() {
            return Ok(files);
        }
        for entry in walkdir::WalkDir::new(&top).follow_root_links(false) {
            let entry = entry?;
            let name = entry.path().strip_prefix(&top).ok().and_then(|name| name.to_str());
            if let Some(path) = name.and_then(|name| VaultPath::parse(name).ok())
                && !entry.file_type().is_dir()
            {
                files.push((path, entry.metadata()?.len()));
            }
        }
        files.sort();
        Ok(files)
    }

    /// Deletes all of one deletion for good.
    pub fn purge(&self, id: &DeletionId) -> io::Result<()> {
        if self.kind(&id.folder())? == Some(Kind::Folder) {
            fs::remove_dir_all(self.root.join(id.folder().as_str()))?;
            File::open(self.root.join(TRASH))?.sync_all()?;
        }
        Ok(())
    }

    /// The steps that bring `path` back from one deletion without overwriting anything. A folder
    /// that is in the vault again is merged with the deleted one.
    pub fn plan_return(&self, id: &DeletionId, path: &VaultPath) -> io::Result<Vec<Return>> {
        let source = id.place_of(path);
        let mut step =
            Return { original: path.clone(), target: path.clone(), is_there_already: false };
        match (self.kind(&source)?, self.kind(path)?) {
            (None, _) => return Ok(Vec::new()),
            (Some(_), None) => {}
            (Some(Kind::Folder), Some(Kind::Folder)) => {
                let mut steps = Vec::new();
                for name in self.names_in(&source)? {
                    steps.extend(self.plan_return(id, &path.child(&name))?);
                }
                return Ok(steps);
            }
            (Some(Kind::File(_)), Some(Kind::File(_))) if self.are_alike(&source, path)? => {
                step.is_there_already = true;
            }
            (Some(_), Some(_)) => step.target = self.free_name_beside(id, path)?,
        }
        Ok(vec![step])
    }

    /// Carries out one step of [`Self::plan_return`].
    pub fn bring_back(&self, id: &DeletionId, step: &Return) -> io::Result<()> {
        let source = id.place_of(&step.original);
        match step.is_there_already {
            true => self.remove_file(&source),
            false => self.rename(&source, &step.target),
        }
    }

    /// Once `path` has been brought back: removes the folders that this left empty in the trash.
    pub fn tidy_after_return(&self, id: &DeletionId, path: &VaultPath) {
        let place = id.place_of(path);
        let beneath = walkdir::WalkDir::new(self.root.join(place.as_str()));
        for entry in beneath.follow_root_links(false).contents_first(true).into_iter().flatten() {
            if entry.file_type().is_dir() {
                // One that still holds something stays.
                let _ = fs::remove_dir(entry.path());
            }
        }
        self.remove_empty_parents(&place);
    }

    fn are_alike(&self, one: &VaultPath, other: &VaultPath) -> io::Result<bool> {
        Ok(crate::digest(&mut self.read(one)?)? == crate::digest(&mut self.read(other)?)?)
    }

    /// A name that neither the vault has, nor another file of the same deletion.
    fn free_name_beside(&self, id: &DeletionId, path: &VaultPath) -> io::Result<VaultPath> {
        let mut number = 2;
        loop {
            let name = path.numbered(number);
            if self.kind(&name)?.is_none() && self.kind(&id.place_of(&name))?.is_none() {
                return Ok(name);
            }
            number += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(text: &str) -> VaultPath {
        VaultPath::parse(text).unwrap()
    }

    #[test]
    fn a_return_merges_folders_and_overwrites_nothing() {
        let root = tempfile::tempdir().unwrap();
        let vault = Vault::open(root.path().into()).unwrap();
        let id = DeletionId::parse("2026-03-31-0123abcd").unwrap();
        let write = |path: VaultPath, text: &str| vault.write(&path, &mut text.as_bytes(), false);
        for name in ["a/changed.txt", "a/changed (2).txt", "a/same.txt", "a/b/gone.txt"] {
            write(id.place_of(&path(name)), "old").unwrap();
        }
        write(path("a/changed.txt"), "new").unwrap();
        write(path("a/same.txt"), "old").unwrap();

        for step in vault.plan_return(&id, &path("a")).unwrap() {
            vault.bring_back(&id, &step).unwrap();
        }
        vault.tidy_after_return(&id, &path("a"));
        assert_eq!(
            vault.names_in(&path("a")).unwrap(),
            ["b", "changed (2).txt", "changed (3).txt", "changed.txt", "same.txt"]
        );
        assert_eq!(fs::read(root.path().join("a/changed.txt")).unwrap(), b"new");
        assert_eq!(vault.deletions().unwrap(), []);
    }

    #[test]
    fn what_another_program_keeps_in_the_trash_is_no_deletion() {
        let root = tempfile::tempdir().unwrap();
        for name in ["Old notes", "2026-03-31-0123abcd"] {
            fs::create_dir_all(root.path().join(TRASH).join(name)).unwrap();
        }
        std::os::unix::fs::symlink("..", root.path().join(".trash/2026-03-31-ffffffff")).unwrap();
        let found = Vault::open(root.path().into()).unwrap().deletions().unwrap();
        assert_eq!(found, [DeletionId::parse("2026-03-31-0123abcd").unwrap()]);
    }
}
