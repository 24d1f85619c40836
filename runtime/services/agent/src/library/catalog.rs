//! Which files the vault holds, what is known of each, and what is still to be done. No I/O.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ngari_books::{Hints, READER_VERSION};
use ngari_vault::Stamp;

use super::books::CachedLedger;
use super::is_mail;
use super::record::{Record, VAULT_WEIGHT, Withheld};
use crate::grants::FileScope;
use crate::mailbox::MAIL_FOLDER;

/// When the vault is over its memory limit, a mail that is heavier than this is dropped before any
/// of the owner's files, because anyone can send a mail.
const HEAVY_MAIL: u64 = 1 << 20;

/// Which part of a file's record an answer needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// Passages, which no setting changes.
    Text,
    /// Invoices or prices, derived under the current settings.
    Figures,
}

struct Entry {
    /// The size, time and identity of the file, as last seen on the disk.
    stamp: Stamp,
    /// What was last read from the file. The file or the settings may have changed since.
    record: Option<Arc<Record>>,
}

#[derive(Default)]
pub(crate) struct Catalog {
    /// The generation of the cache that it was loaded from.
    pub(super) generation: Option<u64>,
    pub(super) is_walked: bool,
    hints: Hints,
    has_ocr: bool,
    files: BTreeMap<String, Entry>,
    /// The paths that the last walk could not open, each with the cause.
    closed: BTreeMap<String, String>,
    /// The files whose reading failed for a reason that may be temporary. The next scan queues them
    /// again.
    failed: BTreeMap<String, String>,
    to_read: BTreeSet<String>,
    /// The files whose text is up to date, and whose figures are not.
    to_derive: BTreeSet<String>,
    /// The files in `to_read` that are being read now.
    claimed: BTreeSet<String>,
    set_aside: BTreeSet<String>,
    /// For each SHA-256, the path of a file that had it. The file may have changed since.
    by_digest: BTreeMap<String, String>,
    weight: u64,
    /// The files that have changed or been removed since they were indexed.
    pub(super) to_index: BTreeSet<String>,
    pub(super) to_embed: BTreeSet<String>,
    /// Rises with each change that may alter a total.
    pub(super) revision: u64,
    pub(super) ledger: Option<CachedLedger>,
}

/// Queries: which files an answer can use, and which it lacks.
impl Catalog {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.keys().chain(self.closed.keys())
    }

    /// The file's record, if that is up to date for what is needed.
    pub(crate) fn current(&self, path: &str, need: Need) -> Option<&Arc<Record>> {
        let is_outdated = self.is_unread(path, need) || self.failed.contains_key(path);
        self.last_record(path).filter(|_| !is_outdated)
    }

    pub(crate) fn all_current<'a>(
        &'a self,
        file_scope: &'a FileScope,
        need: Need,
    ) -> impl DoubleEndedIterator<Item = (&'a String, &'a Arc<Record>)> {
        let seen = self.files.keys().filter(|path| file_scope.opens(path));
        seen.filter_map(move |path| Some((path, self.current(path, need)?)))
    }

    pub(crate) fn is_unread(&self, path: &str, need: Need) -> bool {
        self.to_read.contains(path) || (need == Need::Figures && self.to_derive.contains(path))
    }

    pub(crate) fn unread<'a>(
        &'a self,
        file_scope: &'a FileScope,
        need: Need,
    ) -> impl Iterator<Item = &'a String> {
        let underived = self.to_derive.iter().take_while(move |_| need == Need::Figures);
        self.to_read.iter().chain(underived).filter(|path| file_scope.opens(path))
    }

    /// The files that could not be opened or read and are not queued, each with the cause.
    pub(super) fn inaccessible(&self) -> impl Iterator<Item = (&String, &String)> {
        self.closed.iter().chain(&self.failed)
    }

    pub(crate) fn failure(&self, path: &str) -> Option<&String> {
        self.failed.get(path)
    }

    pub(super) fn last_record(&self, path: &str) -> Option<&Arc<Record>> {
        self.files.get(path)?.record.as_ref()
    }

    pub(super) fn stamps(&self) -> impl Iterator<Item = (&String, Stamp)> {
        self.files.iter().map(|(path, entry)| (path, entry.stamp))
    }

    pub(super) fn path_with_digest(&self, digest: &str) -> Option<&String> {
        self.by_digest.get(digest)
    }

    pub(super) fn hints(&self) -> &Hints {
        &self.hints
    }

    pub(super) fn set_aside(&self) -> impl Iterator<Item = &String> {
        self.set_aside.iter()
    }

    /// How many files there are, and how many of them are waiting to be read.
    pub(super) fn counts(&self) -> (usize, usize) {
        (self.files.len(), self.to_read.len() + self.to_derive.len())
    }
}

/// Updates, from the disk, the settings and the readers.
impl Catalog {
    /// Sets the conditions that readings depend on. Returns whether they have changed.
    pub(super) fn set_conditions(&mut self, hints: &Hints, has_ocr: bool) -> bool {
        let is_new = self.hints != *hints || self.has_ocr != has_ocr;
        if is_new {
            self.hints = hints.clone();
            self.has_ocr = has_ocr;
            self.requeue_all();
        }
        is_new
    }

    pub(super) fn retry_failures(&mut self) {
        for path in std::mem::take(&mut self.failed).into_keys() {
            self.requeue(&path);
        }
    }

    /// Applies a walk of the whole vault, and returns the files that no longer exist.
    pub(super) fn set_walk(
        &mut self,
        files: BTreeMap<String, Stamp>,
        closed: BTreeMap<String, String>,
    ) -> Vec<String> {
        let gone = self.files.keys().filter(|path| !files.contains_key(*path)).cloned();
        let gone: Vec<String> = gone.collect();
        gone.iter().for_each(|path| self.remove(path));
        for (path, stamp) in files {
            self.set_stamp(&path, stamp);
        }
        if self.closed != closed {
            self.closed = closed;
            self.revision += 1;
        }
        if !gone.is_empty() {
            // Files that were dropped for lack of memory may fit again.
            self.requeue_all();
        }
        self.is_walked = true;
        gone
    }

    /// Records that the disk has this file with this stamp.
    pub(super) fn set_stamp(&mut self, path: &str, stamp: Stamp) {
        match self.files.get_mut(path) {
            Some(entry) if entry.stamp == stamp => return,
            Some(entry) => entry.stamp = stamp,
            None => _ = self.files.insert(path.into(), Entry { stamp, record: None }),
        }
        self.requeue(path);
    }

    pub(super) fn note_digest(&mut self, path: &str, digest: &str) {
        self.by_digest.insert(digest.into(), path.into());
    }

    /// `is_new_text` says whether its passages differ from those of the record before.
    pub(super) fn set_record(&mut self, path: &str, record: Arc<Record>, is_new_text: bool) {
        self.note_digest(path, &record.digest);
        self.weight += record.load();
        if record.withheld == Some(Withheld::SetAside) {
            self.set_aside.insert(path.into());
        } else {
            self.set_aside.remove(path);
        }
        let entry =
            self.files.entry(path.into()).or_insert(Entry { stamp: record.stamp, record: None });
        let earlier = entry.record.replace(record);
        self.weight -= earlier.map_or(0, |it| it.load());
        if is_new_text {
            self.to_index.insert(path.into());
            self.to_embed.insert(path.into());
        }
        self.requeue(path);
    }

    pub(super) fn set_failure(&mut self, path: &str, cause: String) {
        if self.files.contains_key(path) {
            self.to_read.remove(path);
            self.to_derive.remove(path);
            self.failed.insert(path.into(), cause);
            self.revision += 1;
        }
    }

    pub(super) fn remove(&mut self, path: &str) {
        self.closed.remove(path);
        if let Some(Entry { record: Some(record), .. }) = self.files.remove(path) {
            self.weight -= record.load();
            self.to_index.insert(path.into());
        }
        self.set_aside.remove(path);
        self.requeue(path);
    }

    /// Has the file read again, even if nothing about it has changed.
    pub(super) fn queue_reading(&mut self, path: &str) {
        if self.files.contains_key(path) {
            self.to_derive.remove(path);
            self.to_read.insert(path.into());
        }
    }

    /// Whether a record is still good for the content that it was read from, ignoring the settings.
    pub(super) fn is_valid(&self, record: &Record) -> bool {
        let has_room_now = record.withheld == Some(Withheld::NoRoom)
            && self.weight + record.weight <= VAULT_WEIGHT;
        record.version == READER_VERSION && !(record.awaits_ocr && self.has_ocr) && !has_room_now
    }

    fn requeue_all(&mut self) {
        for path in Vec::from_iter(self.files.keys().cloned()) {
            self.requeue(&path);
        }
    }

    /// Puts a file into the queue in which it belongs, if any.
    fn requeue(&mut self, path: &str) {
        self.revision += 1;
        self.failed.remove(path);
        self.to_read.remove(path);
        self.to_derive.remove(path);
        let Some(Entry { stamp, record }) = self.files.get(path) else { return };
        match record.as_ref().filter(|it| it.stamp == *stamp && self.is_valid(it)) {
            None => _ = self.to_read.insert(path.into()),
            Some(record) if record.hints != self.hints && record.withheld.is_none() => {
                self.to_derive.insert(path.into());
            }
            Some(_) => {}
        }
    }
}

/// The queues of work.
impl Catalog {
    /// The owner's own files come first, and then mail, the newest first.
    pub(super) fn next_to_read(&self) -> Option<String> {
        // `0` is the character after `/`, so this range holds exactly the mail folder's paths.
        let (mail_start, mail_end) = (format!("{MAIL_FOLDER}/"), format!("{MAIL_FOLDER}0"));
        let before = self.to_read.range(..mail_start.clone());
        let after = self.to_read.range(mail_end.clone()..);
        let mail = self.to_read.range(mail_start..mail_end).rev();
        before.chain(after).chain(mail).find(|path| !self.claimed.contains(*path)).cloned()
    }

    pub(super) fn next_to_derive(&self) -> impl Iterator<Item = (&String, &Arc<Record>)> {
        self.to_derive.iter().filter_map(|path| Some((path, self.last_record(path)?)))
    }

    /// Marks a file as being read. Returns false if it is being read already.
    pub(super) fn claim(&mut self, path: &str) -> bool {
        self.claimed.insert(path.into())
    }

    pub(super) fn release(&mut self, path: &str) {
        self.claimed.remove(path);
    }

    /// While the vault is over its memory limit, the next file whose contents must be dropped. That
    /// is the heaviest, so that small files always fit.
    pub(super) fn next_to_withhold(&self) -> Option<(String, Arc<Record>)> {
        if self.weight <= VAULT_WEIGHT {
            return None;
        }
        let records = self.files.iter().filter_map(|(path, it)| Some((path, it.record.as_ref()?)));
        let heaviest = records.max_by_key(|(path, record)| {
            (record.load() > HEAVY_MAIL && is_mail(path), record.load())
        });
        heaviest.map(|(path, record)| (path.clone(), record.clone()))
    }
}

#[cfg(test)]
mod tests {
    use ngari_readings::Extract;

    use super::super::record::Version;
    use super::*;

    fn add(catalog: &mut Catalog, path: &str, weight: u64) {
        let stamp = Stamp::of(&std::fs::metadata("/").unwrap());
        let version = Version { stamp, digest: path.into() };
        let record = Record::new(version, &mut Extract::default(), &Hints::default());
        catalog.set_record(path, Arc::new(Record { weight, ..record }), true);
    }

    fn withhold(catalog: &mut Catalog) -> Option<String> {
        let (path, record) = catalog.next_to_withhold()?;
        catalog.set_record(&path, Arc::new(record.withheld(Withheld::NoRoom)), true);
        Some(path)
    }

    #[test]
    fn past_the_vaults_limit_heavy_mail_gives_way_first_and_comes_back_once_there_is_room() {
        let mut catalog = Catalog::default();
        add(&mut catalog, "ledger.xlsx", VAULT_WEIGHT - (2 << 20));
        add(&mut catalog, "mail/heavy.eml", 2 << 20);
        assert_eq!(withhold(&mut catalog), None);
        add(&mut catalog, "mail/light.eml", 1);
        assert_eq!(withhold(&mut catalog).unwrap(), "mail/heavy.eml");
        assert_eq!((withhold(&mut catalog), catalog.next_to_read()), (None, None));

        add(&mut catalog, "second.xlsx", 2 << 20);
        assert_eq!(withhold(&mut catalog).unwrap(), "ledger.xlsx");

        let kept = catalog.stamps().filter(|(path, _)| *path != "second.xlsx");
        let kept = kept.map(|(path, stamp)| (path.clone(), stamp)).collect();
        catalog.set_walk(kept, BTreeMap::new());
        assert_eq!(catalog.next_to_read().unwrap(), "ledger.xlsx");
    }

    #[test]
    fn a_new_setting_outdates_figures_and_leaves_text_as_it_is() {
        let mut catalog = Catalog::default();
        add(&mut catalog, "a.pdf", 1);
        catalog
            .set_conditions(&Hints { business: Some("Bakery".into()), ..Hints::default() }, false);
        let is_current = |need| catalog.current("a.pdf", need).is_some();
        assert_eq!([Need::Text, Need::Figures].map(is_current), [true, false]);
        assert_eq!(catalog.next_to_read(), None);
    }
}
