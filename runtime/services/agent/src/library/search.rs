//! Keeps the search index in step with the catalog, and searches it.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ngari_agent_api::listings::Trust;
use ngari_books::located;
use ngari_error::{Fault, OrFault};
use ngari_readings::Passage;
use ngari_search::{Hit, Index, Query, Vector};
use ngari_service::run_blocking;
use ngari_store::Store;
use tokio::sync::{Mutex, MutexGuard, Notify};
use tokio::time::Instant;

use super::embedding::Vectors;
use super::{Catalog, Library, Need, PASSAGES, VECTORS, trust_of};
use crate::grants::FileScope;

/// A vault with fewer files is not indexed until its first search, so that a node which never
/// searches holds no index.
const LARGE_VAULT: usize = 500;
/// How many files are indexed before a search that waits gets its turn.
const BATCH_SIZE: usize = 200;
/// A search ranks this many times the passages that it returns, since some will be dropped as repeats.
const SPARE_HITS: usize = 4;

/// To avoid a deadlock, lock this before the catalog.
#[derive(Default)]
pub(super) struct SharedIndex {
    index: Mutex<Option<VaultIndex>>,
    has_work: Notify,
    was_searched: AtomicBool,
}

impl SharedIndex {
    pub(super) async fn lock(&self) -> MutexGuard<'_, Option<VaultIndex>> {
        self.index.lock().await
    }

    pub(super) fn wake(&self) {
        self.has_work.notify_one();
    }
}

pub(super) struct VaultIndex {
    index: Index,
    /// The generation of the cache that it was filled from.
    generation: Option<u64>,
    /// The digest of the embedder whose vectors it holds. The first search or the first vectors set
    /// it.
    model: Option<String>,
}

impl VaultIndex {
    pub(super) fn set_vectors(&mut self, path: &str, Vectors { model, vectors }: Vectors) {
        if *self.model.get_or_insert_with(|| model.clone()) == model {
            self.index.set_vectors(path, vectors);
        }
    }

    fn add_file(&mut self, cache: &Store, path: &str) -> Result<(), Fault> {
        let Some(passages) = cache.get(&PASSAGES, path)? else {
            self.index.remove(path);
            return Ok(());
        };
        let name = path.rsplit('/').next().unwrap_or(path);
        let title = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let texts = passages.iter().map(|it| it.text.as_str());
        self.index.put(path, title, texts).map_err(io::Error::other).cannot("index it")?;
        if let Some(vectors) = cache.get(&VECTORS, path)? {
            self.set_vectors(path, vectors);
        }
        Ok(())
    }
}

pub(crate) struct Search<'a> {
    pub(crate) words: &'a str,
    /// The words' vector, with its embedder's digest.
    pub(crate) meaning: Option<(String, Vector)>,
    pub(crate) file_scope: &'a FileScope,
    pub(crate) limit: usize,
}

pub(crate) struct Finding {
    pub(crate) source: String,
    pub(crate) passage: Passage,
    pub(crate) trust: Trust,
}

/// The result of a search. Every field covers only the files in the caller's scope.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) passages: Vec<Finding>,
    pub(crate) files: usize,
    /// How many of those have not been read or indexed yet.
    pub(crate) unread: usize,
    /// Each file, attachment or run of pages that cannot be read, with its cause.
    pub(crate) unreadable: Vec<String>,
}

impl Findings {
    /// The counts and the unreadable files, without any passages.
    fn about(catalog: &Catalog, file_scope: &FileScope) -> Self {
        let inaccessible = catalog.inaccessible().filter(|(path, _)| file_scope.opens(path));
        let mut unreadable: Vec<_> =
            inaccessible.map(|(path, cause)| format!("{path}: {cause}")).collect();
        let mut unread = catalog.unread(file_scope, Need::Text).count();
        // Backwards, so that the newest mail is named first.
        for (path, record) in catalog.all_current(file_scope, Need::Text).rev() {
            unread += usize::from(catalog.to_index.contains(path));
            unreadable.extend(record.unreadable.iter().map(|cause| format!("{path}: {cause}")));
            for (place, cause) in &record.unreadable_parts {
                unreadable.push(format!("{}: {cause}", located(path, &Some(place.clone()))));
            }
        }
        let files = catalog.paths().filter(|path| file_scope.opens(path)).count();
        Self { passages: Vec::new(), files, unread, unreadable }
    }
}

impl Library {
    pub(super) async fn index_forever(self: Arc<Self>) {
        let shared = &self.index;
        loop {
            shared.has_work.notified().await;
            let is_large = self.progress.borrow().files >= LARGE_VAULT;
            if is_large || shared.was_searched.load(Ordering::Relaxed) {
                // An error is ignored here, because the next search meets it too and reports it.
                while self.index_some(&mut *shared.lock().await, None).await == Ok(true) {}
            }
        }
    }

    /// Indexes the next batch of files, and returns whether more are waiting. The index is rebuilt
    /// if the cache was emptied, or if its vectors are from an embedder other than `model`.
    async fn index_some(
        &self,
        slot: &mut Option<VaultIndex>,
        model: Option<&str>,
    ) -> Result<bool, Fault> {
        let mut catalog = self.catalog().await?;
        let is_usable = |it: &VaultIndex| {
            let is_of_another_model =
                model.zip(it.model.as_deref()).is_some_and(|(one, other)| one != other);
            it.generation == catalog.generation && !is_of_another_model
        };
        let mut index = match slot.take().filter(is_usable) {
            Some(index) => index,
            None => {
                catalog.to_index = catalog.stamps().map(|(path, _)| path.clone()).collect();
                let index = Index::new().map_err(io::Error::other).cannot("make the index")?;
                VaultIndex { index, generation: catalog.generation, model: model.map(String::from) }
            }
        };
        let paths: Vec<String> =
            std::iter::from_fn(|| catalog.to_index.pop_last()).take(BATCH_SIZE).collect();
        let is_more_waiting = !catalog.to_index.is_empty();
        drop(catalog);
        if !paths.is_empty() {
            let cache = self.handles.readings.clone();
            let fill = move || {
                paths.iter().try_for_each(|path| index.add_file(&cache, path)).map(|()| index)
            };
            // After a failure the slot stays empty, so the next call starts afresh.
            index = run_blocking(fill).await??;
        }
        *slot = Some(index);
        Ok(is_more_waiting)
    }

    /// Searches what has been read, and can be indexed by the deadline.
    pub(crate) async fn search(
        &self,
        search: &Search<'_>,
        deadline: Instant,
    ) -> Result<Findings, Fault> {
        let generation = self.handles.readings.generation();
        match self.search_once(search, deadline).await {
            // The cache was found damaged, and is being filled again.
            Err(_) if self.handles.readings.generation() != generation => {
                self.wait_for_reading(search.file_scope, Need::Text, deadline).await?;
                self.search_once(search, deadline).await
            }
            outcome => outcome,
        }
    }

    async fn search_once(&self, search: &Search<'_>, deadline: Instant) -> Result<Findings, Fault> {
        let folder = match search.file_scope {
            FileScope::NoDocuments => return Ok(Findings::default()),
            FileScope::Folder(folder) => Some(folder.clone()),
            FileScope::Everything => None,
        };
        let shared = &self.index;
        shared.was_searched.store(true, Ordering::Relaxed);
        shared.wake();
        let mut slot = shared.lock().await;
        let (model, meaning) = search.meaning.clone().unzip();
        while self.index_some(&mut slot, model.as_deref()).await? && Instant::now() < deadline {}

        let mut index = slot.take();
        let (words, limit) = (search.words.to_owned(), search.limit);
        let (index, hits) = run_blocking(move || {
            let query = Query {
                words: &words,
                meaning: meaning.as_ref(),
                folder: folder.as_deref(),
                limit: limit * SPARE_HITS,
            };
            let hits = index.as_mut().map_or(Ok(Vec::new()), |it| it.index.search(&query));
            (index, hits)
        })
        .await?;
        let hits = hits.map_err(io::Error::other).cannot("search")?;
        *slot = index;

        // Held while the passages are looked up, so that no reader replaces them meanwhile.
        let catalog = self.catalog().await?;
        let with_digest = |hit: Hit| {
            let record = catalog.current(&hit.document, Need::Text)?;
            (!catalog.to_index.contains(&hit.document)).then(|| (hit, record.digest.clone()))
        };
        let hits: Vec<_> = hits.into_iter().filter_map(with_digest).collect();
        let (cache, spaces) = (self.handles.readings.clone(), self.handles.spaces.clone());
        let look_up = move || {
            let mut findings = Vec::new();
            let mut has_a_repeat = false;
            for (Hit { document, passage }, digest) in hits {
                if findings.len() == limit {
                    break;
                }
                let passages = cache.get(&PASSAGES, &document)?.unwrap_or_default();
                let Some(passage) = passages.into_iter().nth(passage) else { continue };
                // Quoted history and signatures may hold what is in no other file, so the best one stays.
                if passage.is_repeated_in_other_mail() && std::mem::replace(&mut has_a_repeat, true)
                {
                    continue;
                }
                let trust = trust_of(&spaces, &document, &digest)?;
                findings.push(Finding { source: document, passage, trust });
            }
            Ok::<_, Fault>(findings)
        };
        let passages = run_blocking(look_up).await??;
        Ok(Findings { passages, ..Findings::about(&catalog, search.file_scope) })
    }
}
