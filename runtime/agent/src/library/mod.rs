//! The vault's files and what was read from each.
//!
//! A reading is only a cache. It is redone when its file, the settings or the reader change.

mod books;
mod filing;
mod search;
mod sources;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::tz::TimeZone;
use ngari_books::{Hints, Ledger, Price, READER_VERSION, Reading};
use ngari_channel::{Fault, OrFault};
use ngari_extract::{Extract, Passage};
use ngari_messages::kept::Trust;
use ngari_messages::requests::DOCUMENT_BYTES;
use ngari_store::Table;
use ngari_vault::{Found, Stamp, VaultPath};
use serde::{Deserialize, Serialize};
use tokio::sync::MutexGuard;

pub(crate) use filing::vault_path;

use crate::jobs::has_ocr;
use crate::{Agent, aside};

const FILES: Table<Arc<Known>> = Table::new("files");
const PASSAGES: Table<Vec<Passage>> = Table::new("passages");
const VECTORS: Table<search::Vectors> = Table::new("vectors");

#[derive(Serialize, Deserialize)]
pub(crate) struct Known {
    stamp: Stamp,
    digest: String,
    hints: Hints,
    version: u32,
    /// It has scans, and there was no OCR.
    awaits_ocr: bool,
    unreadable: Option<String>,
    reading: Reading,
    pub(crate) prices: Vec<Price>,
    passages: usize,
    #[serde(default)]
    is_handoff: bool,
}

#[derive(Default)]
pub(crate) struct Library {
    pub(crate) files: BTreeMap<String, Arc<Known>>,
    /// What could not be looked at this time, and why.
    pub(crate) closed: Vec<(String, String)>,
    /// The path of a file with that SHA-256, which may since have changed.
    by_digest: BTreeMap<String, String>,
    is_loaded: bool,
    /// Those of the last walk, if it met no failure that may pass.
    settled_under: Option<Hints>,
    /// With the zone that it was made for, and the files that agents had written then.
    ledger: Option<(TimeZone, BTreeSet<String>, Arc<Ledger>)>,
    search: Option<search::Search>,
    /// The files that have changed since `search` took them in.
    stale: BTreeSet<String>,
}

pub(crate) fn is_mail(path: &str) -> bool {
    path.to_lowercase().ends_with(".eml")
}

impl Known {
    fn holds_for(&self, stamp: Stamp, hints: &Hints) -> bool {
        self.stamp == stamp
            && self.hints == *hints
            && self.version == READER_VERSION
            && !(self.awaits_ocr && has_ocr())
    }
}

impl Library {
    fn set(&mut self, path: &str, known: Option<Arc<Known>>) {
        self.ledger = None;
        self.stale.insert(path.into());
        match known {
            Some(known) => {
                self.by_digest.insert(known.digest.clone(), path.into());
                self.files.insert(path.into(), known)
            }
            None => self.files.remove(path),
        };
    }
}

impl Agent {
    /// Anyone can send a mail, and an agent or a collaborator can write anything.
    pub(crate) fn trust_of(&self, path: &str) -> Result<Trust, Fault> {
        let digest = self.store.get(&FILES, path)?.map(|known| known.digest.clone());
        let is_foreign =
            is_mail(path) || self.spaces.is_by_an_agent(path, &digest.unwrap_or_default())?;
        Ok(if is_foreign { Trust::Untrusted } else { Trust::Trusted })
    }

    /// As it was last seen.
    async fn stored_library(&self) -> Result<MutexGuard<'_, Library>, Fault> {
        let mut library = self.library.lock().await;
        if !library.is_loaded {
            let store = self.store.clone();
            for (path, known) in aside(move || store.all(&FILES)).await?? {
                library.set(&path, Some(known));
            }
            library.is_loaded = true;
        }
        Ok(library)
    }

    /// With every file that is in the vault now.
    pub(crate) async fn library(&self, hints: &Hints) -> Result<MutexGuard<'_, Library>, Fault> {
        let mut library = self.stored_library().await?;
        if library.settled_under.as_ref() == Some(hints) && !self.vault.may_have_changed() {
            return Ok(library);
        }
        library.settled_under = None;
        let (vault, mut closed, mut is_settled) = (self.vault.clone(), Vec::new(), true);
        let mut gone: BTreeSet<String> = library.files.keys().cloned().collect();
        for found in aside(move || vault.walk()).await? {
            match found {
                Found::Closed { path, reason } => closed.push((path, reason)),
                Found::File(path, stamp) if stamp.size > DOCUMENT_BYTES => {
                    closed.push((
                        path.to_string(),
                        format!("it is larger than {} MiB; split it", DOCUMENT_BYTES >> 20),
                    ));
                }
                Found::File(path, stamp) => {
                    let is_known = library
                        .files
                        .get(path.as_str())
                        .is_some_and(|it| it.holds_for(stamp, hints));
                    match if is_known {
                        Ok(())
                    } else {
                        self.read(&mut library, &path, hints).await.map(drop)
                    } {
                        Ok(()) => _ = gone.remove(path.as_str()),
                        Err(fault) => {
                            closed.push((path.to_string(), fault.to_string()));
                            is_settled = false;
                        }
                    }
                }
            }
        }
        self.forget_files(&mut library, &Vec::from_iter(gone))?;
        if library.closed != closed {
            (library.closed, library.ledger) = (closed, None);
        }
        library.settled_under = is_settled.then(|| hints.clone());
        Ok(library)
    }

    /// What was read from a file goes when the file goes.
    fn forget_files(&self, library: &mut Library, paths: &[String]) -> Result<(), Fault> {
        if paths.is_empty() {
            return Ok(());
        }
        paths.iter().for_each(|path| library.set(path, None));
        self.store.write(|batch| {
            paths.iter().try_for_each(|path| {
                batch
                    .remove(&FILES, path)
                    .and(batch.remove(&PASSAGES, path))
                    .and(batch.remove(&VECTORS, path))
            })
        })
    }

    /// An error is one that may pass, and is not remembered.
    async fn read(
        &self,
        library: &mut Library,
        path: &VaultPath,
        hints: &Hints,
    ) -> Result<Arc<Known>, Fault> {
        let mut file = self.vault.read(path).cannot("open it")?;
        let stamp = Stamp::of(&file.metadata().cannot("open it")?);
        let hashed = aside(move || ngari_vault::digest(&mut file).map(|digest| (digest, file)));
        let (digest, file) = hashed.await?.cannot("read it")?;
        let Extract { unreadable, reading, passages, prices, scans, is_handoff, .. } =
            self.extract(path.as_str(), file, hints, 0).await?;
        let mut known = Known {
            stamp,
            digest,
            hints: hints.clone(),
            version: READER_VERSION,
            awaits_ocr: !scans.is_empty() && !has_ocr(),
            unreadable,
            reading,
            prices,
            passages: passages.len(),
            is_handoff,
        };
        if let Some(earlier) = library.files.get(path.as_str()) {
            self.carry_corrections(path.as_str(), earlier, &mut known)?;
        }
        let known = Arc::new(known);
        let (store, name, kept) = (self.store.clone(), path.to_string(), known.clone());
        let save = move || {
            let is_same = store.get(&PASSAGES, &name)?.is_some_and(|before| before == passages);
            store.write(|batch| match is_same {
                true => batch.put(&FILES, &name, &kept),
                false => batch
                    .put(&FILES, &name, &kept)
                    .and(batch.put(&PASSAGES, &name, &passages))
                    .and(batch.remove(&VECTORS, &name)),
            })
        };
        aside(save).await??;
        library.set(path.as_str(), Some(known.clone()));
        self.unembedded.notify_one();
        Ok(known)
    }
}
