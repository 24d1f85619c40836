//! Keeps the index level with the library, and has the passages embedded.

use std::io::Error;
use std::sync::Arc;
use std::time::Duration;

use ngari_books::Hints;
use ngari_channel::{Fault, OrFault};
use ngari_extract::Passage;
use ngari_search::{Index, Query, Vector};
use ngari_store::Store;
use serde::{Deserialize, Serialize};

use super::{PASSAGES, VECTORS};
use crate::grants::Sight;
use crate::{Agent, aside};

/// Of one file. Its later passages are found by their words alone.
const MOST_EMBEDDED: usize = 2000;
const AT_ONCE: usize = 32;
/// A file with more invoices is a ledger. Its rows all mean the same, so its start stands for them.
const LEDGER: usize = 100;
/// An embedder may have been downloaded meanwhile.
const BETWEEN_LOOKS: Duration = Duration::from_secs(30);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Vectors {
    model: String,
    pub(super) vectors: Vec<Vector>,
}

pub(super) struct Search {
    index: Index,
    /// Whose vectors it holds.
    model: String,
}

#[derive(Default)]
pub(crate) struct Findings {
    /// Each with its file.
    pub(crate) passages: Vec<(String, Passage)>,
    pub(crate) by_meaning: bool,
    pub(crate) files: usize,
    pub(crate) unreadable: usize,
}

impl Search {
    fn take_in(&mut self, store: &Store, path: &str) -> Result<(), Fault> {
        let Some(passages) = store.get(&PASSAGES, path)? else {
            self.index.remove(path);
            return Ok(());
        };
        let name = path.rsplit('/').next().unwrap_or(path);
        let title = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        self.index
            .put(path, title, passages.iter().map(|it| it.text.as_str()))
            .map_err(Error::other)
            .cannot("index it")?;
        if let Some(kept) = store.get(&VECTORS, path)?.filter(|it| it.model == self.model) {
            self.index.set_vectors(path, kept.vectors);
        }
        Ok(())
    }
}

impl Agent {
    /// With the embedder's digest. Nothing, if there is none that works.
    pub(crate) async fn embed(&self, texts: Vec<String>) -> Option<(String, Vec<Vector>)> {
        let mut vectors = Vec::new();
        loop {
            // The vectors of a few hundred texts would not fit in one message.
            let batch = texts.iter().skip(vectors.len()).take(AT_ONCE).cloned().collect();
            let embedded = self.model.embed(batch).await.ok()??;
            vectors.extend(embedded.vectors.iter().map(|floats| Vector::of(floats)));
            if embedded.vectors.is_empty() || vectors.len() >= texts.len() {
                return Some((embedded.model, vectors));
            }
        }
    }

    pub(crate) async fn search(
        &self,
        words: &str,
        sight: &Sight,
        limit: usize,
        hints: &Hints,
    ) -> Result<Findings, Fault> {
        let folder = match sight {
            Sight::NoDocuments => return Ok(Findings::default()),
            Sight::Folder(folder) => Some(folder.clone()),
            Sight::Everything => None,
        };
        let (model, mut meaning) = self.embed(vec![words.into()]).await.unwrap_or_default();
        let (mut library, meaning) = (self.library(hints).await?, meaning.pop());
        let kept = library.search.take().filter(|it| meaning.is_none() || it.model == model);
        let mut stale = std::mem::take(&mut library.stale);
        if kept.is_none() {
            stale.extend(library.files.keys().cloned());
        }
        let (store, words, by_meaning) = (self.store.clone(), words.to_owned(), meaning.is_some());
        let work = aside(move || {
            let mut search = match kept {
                Some(search) => search,
                None => Search {
                    index: Index::new().map_err(Error::other).cannot("make the index")?,
                    model,
                },
            };
            stale.iter().try_for_each(|path| search.take_in(&store, path))?;
            let query = Query {
                words: &words,
                meaning: meaning.as_ref(),
                folder: folder.as_deref(),
                limit,
            };
            let mut passages = Vec::new();
            for hit in search.index.search(&query).map_err(Error::other).cannot("search")? {
                let found = store
                    .get(&PASSAGES, &hit.document)?
                    .and_then(|it| it.into_iter().nth(hit.passage));
                passages.extend(found.map(|passage| (hit.document, passage)));
            }
            Ok::<_, Fault>((search, passages))
        });
        let (search, passages) = work.await??;
        library.search = Some(search);
        let closed = library.closed.iter().filter(|it| sight.opens(&it.0)).count();
        let files = library.files.iter().filter(|it| sight.opens(it.0));
        let unreadable = closed + files.clone().filter(|it| it.1.unreadable.is_some()).count();
        Ok(Findings { passages, by_meaning, files: files.count() + closed, unreadable })
    }

    /// Embeds a file's next passages. Returns whether it did.
    pub(crate) async fn embed_more(&self, path: &str, model: Option<&str>) -> Result<bool, Fault> {
        let Some(known) = self.stored_library().await?.files.get(path).cloned() else {
            return Ok(false);
        };
        let kept = self
            .store
            .get(&VECTORS, path)?
            .filter(|it| model.is_none_or(|model| it.model == model));
        let mut kept = kept.unwrap_or_default();
        let most = if known.reading.invoices.len() > LEDGER { 1 } else { MOST_EMBEDDED };
        if kept.vectors.len() >= known.passages.min(most) {
            return Ok(false);
        }
        let passages = self.store.get(&PASSAGES, path)?.unwrap_or_default();
        let texts = passages.into_iter().take(most).skip(kept.vectors.len()).take(AT_ONCE);
        let texts = texts.map(|it| it.text);
        let Some((model, vectors)) = self.embed(texts.collect()).await else { return Ok(false) };
        let mut library = self.stored_library().await?;
        let is_as_it_was = library.files.get(path).is_some_and(|now| Arc::ptr_eq(now, &known))
            && (kept.vectors.is_empty() || kept.model == model);
        if !is_as_it_was || vectors.is_empty() {
            return Ok(false);
        }
        kept.model = model;
        kept.vectors.extend(vectors);
        self.store.put(&VECTORS, path, &kept)?;
        if let Some(search) = library.search.as_mut().filter(|it| it.model == kept.model) {
            search.index.set_vectors(path, kept.vectors);
        }
        Ok(true)
    }

    pub(crate) async fn embed_forever(self: Arc<Self>) {
        loop {
            // Not at the start, and not for each file of an import, whose first passages are done.
            tokio::time::sleep(BETWEEN_LOOKS).await;
            let Some((model, _)) = self.embed(Vec::new()).await else { continue };
            // So that no request waits for them.
            drop(self.uses(&model).await);
            let Ok(paths) =
                self.stored_library().await.map(|it| Vec::from_iter(it.files.keys().cloned()))
            else {
                continue;
            };
            for path in paths {
                while self.embed_more(&path, Some(&model)).await == Ok(true) {
                    self.planning.closed().await;
                }
                tokio::task::yield_now().await;
            }
            self.unembedded.notified().await;
        }
    }
}
