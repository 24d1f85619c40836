//! All notes, folders and other files by path. A change costs only what that note costs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Bound;

use crate::links::Link;
use crate::{Note, name_of, stem, words};

/// Paths by the words of a name. It only narrows down where to look.
#[derive(Default)]
pub(crate) struct Lookup(HashMap<String, BTreeSet<String>>);

#[derive(Default)]
pub struct Index {
    pub(crate) notes: BTreeMap<String, Note>,
    pub(crate) folders: BTreeSet<String>,
    pub(crate) files: BTreeSet<String>,
    /// By each name that a link may call a note or a file.
    pub(crate) named: Lookup,
    /// Notes, by the names that their links use.
    pub(crate) mentioning: Lookup,
}

/// The paths beneath a folder, as a range: `0` follows `/`.
pub fn paths_beneath(folder: &str) -> (Bound<String>, Bound<String>) {
    match folder {
        "" => (Bound::Unbounded, Bound::Unbounded),
        _ => (Bound::Excluded(format!("{folder}/")), Bound::Excluded(format!("{folder}0"))),
    }
}

pub(crate) fn names_of(note: &Note) -> BTreeSet<String> {
    let own = [stem(name_of(&note.path)), &note.slug, &note.title];
    own.into_iter().chain(note.aliases.iter().map(String::as_str)).map(words).collect()
}

/// Its last name, and all of it, which may be a title with a slash.
pub(crate) fn names_in(link: &Link) -> [String; 2] {
    [stem(name_of(&link.place)), &link.place].map(words)
}

impl Lookup {
    fn set(&mut self, names: impl IntoIterator<Item = String>, path: &str, is_there: bool) {
        for name in names {
            let paths = self.0.entry(name.clone()).or_default();
            if is_there {
                paths.insert(path.into());
            } else {
                paths.remove(path);
            }
            if paths.is_empty() {
                self.0.remove(&name);
            }
        }
    }

    pub(crate) fn get<'a>(
        &'a self,
        name: &str,
        folder: &str,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        let range = self.0.get(name).map(|paths| paths.range(paths_beneath(folder)));
        range.into_iter().flatten().map(String::as_str)
    }
}

impl Index {
    pub fn note(&self, path: &str) -> Option<&Note> {
        self.notes.get(path)
    }

    fn enter(&mut self, note: &Note, is_there: bool) {
        self.named.set(names_of(note), &note.path, is_there);
        self.mentioning.set(note.links.iter().flat_map(names_in), &note.path, is_there);
    }

    pub fn put_note(&mut self, note: Note) {
        self.remove(&note.path);
        self.enter(&note, true);
        self.notes.insert(note.path.clone(), note);
    }

    pub fn put_folder(&mut self, path: &str) {
        self.remove(path);
        self.folders.insert(path.into());
    }

    pub fn put_file(&mut self, path: &str) {
        self.remove(path);
        self.named.set([words(name_of(path))], path, true);
        self.files.insert(path.into());
    }

    /// Removes the file or folder at `path` from the index. Entries beneath it stay.
    pub fn remove(&mut self, path: &str) {
        self.folders.remove(path);
        if self.files.remove(path) {
            self.named.set([words(name_of(path))], path, false);
        }
        if let Some(note) = self.notes.remove(path) {
            self.enter(&note, false);
        }
    }
}
