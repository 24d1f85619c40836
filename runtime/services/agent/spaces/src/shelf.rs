//! The index of the notes, kept as the disk is. It is built when it is first asked for.

use std::collections::BTreeMap;
use std::io::Read;

use ngari_error::Fault;
use ngari_notes::{Index, Note, is_beneath, is_note, paths_beneath};
use ngari_service::run_blocking;
use ngari_vault::{Follower, Kind, Vault, VaultPath};
use unicode_normalization::UnicodeNormalization;

use crate::Spaces;
use crate::context::Context;
use crate::refusal::Outcome;

/// A larger note that is put there on disk is served only as a file.
const LARGEST_NOTE: u64 = 8 << 20;
/// The size of all notes together. It keeps the index within the agent's share of memory.
const ALL_NOTES: u64 = 128 << 20;

#[derive(Default)]
pub(crate) struct Shelf {
    pub(crate) index: Index,
    follower: Option<Follower>,
    seen: BTreeMap<String, Kind>,
    note_bytes: u64,
}

impl Shelf {
    pub(crate) fn kind(&self, path: &str) -> Option<Kind> {
        self.seen.get(path).copied()
    }

    pub(crate) fn beneath(&self, folder: &str) -> impl Iterator<Item = (&String, &Kind)> {
        self.seen.range(paths_beneath(folder))
    }

    pub(crate) fn has_room_for(&self, bytes: u64) -> bool {
        bytes <= LARGEST_NOTE && self.note_bytes + bytes <= ALL_NOTES
    }

    /// A path as the disk spells it, since macOS writes an accent apart from its letter and a keyboard
    /// does not. Nothing outside `root` is looked at.
    pub(crate) fn spelling(&self, root: &str, typed: &str) -> String {
        let mut own_names = root.split('/').filter(|name| !name.is_empty());
        let (mut spelled, mut is_within) = (Vec::<String>::new(), true);
        for name in typed.split('/') {
            let forms = [name.to_owned(), name.nfc().collect(), name.nfd().collect()];
            let is_there = |form: &&String| {
                self.seen.contains_key(&[&spelled[..], &[(*form).clone()]].concat().join("/"))
            };
            let found = match own_names.next() {
                Some(own) => forms.iter().find(|form| *form == own),
                None => forms.iter().filter(|_| is_within).find(is_there),
            };
            is_within &= found.is_some();
            spelled.push(found.unwrap_or(&forms[0]).clone());
        }
        spelled.join("/")
    }

    fn forget(&mut self, path: &str) {
        self.seen.remove(path);
        self.note_bytes -= self.index.note(path).map_or(0, Note::weight);
        self.index.remove(path);
    }

    fn take_in(&mut self, vault: &Vault, path: String, kind: Kind) {
        self.forget(&path);
        let read = || {
            let (file, mut bytes) = (vault.read(&VaultPath::parse(&path).ok()?).ok()?, Vec::new());
            file.take(LARGEST_NOTE).read_to_end(&mut bytes).ok().map(|_| Note::parse(&path, &bytes))
        };
        match kind {
            Kind::Folder => self.index.put_folder(&path),
            Kind::File(stamp) => {
                match (is_note(&path) && self.has_room_for(stamp.size)).then(read).flatten() {
                    Some(note) => {
                        self.note_bytes += note.weight();
                        self.index.put_note(note);
                    }
                    None => self.index.put_file(&path),
                }
            }
            Kind::Other => {}
        }
        self.seen.insert(path, kind);
    }

    /// A file that is named is read even if its stamp is the same, since the disk's clock is coarse.
    fn look_at(&mut self, vault: &Vault, top: &str, is_covered: bool) {
        if is_covered && self.kind(top) == Some(Kind::Folder) {
            return;
        }
        let found = BTreeMap::from_iter(self.follower.get_or_insert_default().walk(vault, top));
        let known = self.beneath(top).map(|(path, _)| path.as_str()).chain([top]);
        for gone in
            Vec::from_iter(known.filter(|path| !found.contains_key(*path)).map(String::from))
        {
            self.forget(&gone);
        }
        for (path, kind) in found {
            if !path.is_empty() && (path == top || self.kind(&path) != Some(kind)) {
                self.take_in(vault, path, kind);
            }
        }
    }
}

impl Spaces {
    /// Answers from the index, on another thread, since notes with very many links can make an answer slow.
    pub(crate) async fn look<T: Send + 'static>(
        &self,
        shelf: &mut Shelf,
        context: &Context,
        answer: impl FnOnce(&Context, &Index) -> Outcome<T> + Send + 'static,
    ) -> Outcome<T> {
        self.fresh(shelf).await?;
        let answered;
        let (taken, context) = (std::mem::take(shelf), context.clone());
        (answered, *shelf) = run_blocking(move || (answer(&context, &taken.index), taken)).await?;
        answered
    }

    /// Like `look`, for an answer that depends on the fields of `request`.
    pub(crate) async fn read<R: Send + 'static, T: Send + 'static>(
        &self,
        shelf: &mut Shelf,
        context: &Context,
        request: R,
        answer: fn(&Context, &Index, R) -> Outcome<T>,
    ) -> Outcome<T> {
        self.look(shelf, context, move |context, index| answer(context, index, request)).await
    }

    /// The index, with every change that anyone made before this call.
    pub(crate) async fn fresh<'a>(&self, shelf: &'a mut Shelf) -> Result<&'a Index, Fault> {
        let changed = shelf.follower.get_or_insert_default().changed();
        if !changed.is_empty() {
            let (mut taken, vault) = (std::mem::take(shelf), self.vault.clone());
            let catch_up = move || {
                let mut walked = None::<&String>;
                for path in &changed {
                    let is_covered = walked.is_some_and(|folder| is_beneath(path, folder));
                    taken.look_at(&vault, path, is_covered);
                    walked = if is_covered { walked } else { Some(path) };
                }
                taken
            };
            *shelf = run_blocking(catch_up).await?;
        }
        Ok(&shelf.index)
    }
}
