//! The vault's files and what was read from each.
//!
//! A reading is only a cache. It is redone when its file, the settings or the reader change.

use std::collections::HashMap;
use std::fs::File;
use std::io;

use ngari_audit::{Entry, Hash, Value};
use ngari_books::{Hints, READER_VERSION, Reading};
use ngari_channel::{Descriptor, Fault, OrFault};
use ngari_messages::jobs::{Job, JobEnd};
use ngari_messages::requests::{Added, AddedStatus, DOCUMENT_BYTES, Upload};
use ngari_report::one_line;
use ngari_store::Table;
use ngari_vault::{Found, Stamp, VaultPath};
use serde::{Deserialize, Serialize};

use crate::{Agent, aside};

const READINGS: Table<Known> = Table::new("readings");
/// The path of a file with that SHA-256, which may since have changed.
const BY_DIGEST: Table<String> = Table::new("digests");

#[derive(Serialize, Deserialize)]
struct Known {
    stamp: Stamp,
    digest: String,
    hints: Hints,
    version: u32,
    reading: Reading,
}

impl Known {
    fn holds_for(&self, stamp: Stamp, hints: &Hints) -> bool {
        self.stamp == stamp && self.hints == *hints && self.version == READER_VERSION
    }
}

impl Agent {
    /// The reading of every file that is in the vault now, by path.
    pub(crate) async fn readings(&self, hints: &Hints) -> Result<Vec<(String, Reading)>, Fault> {
        let _filing = self.filing.lock().await;
        let vault = self.vault.clone();
        let found = aside(move || vault.walk()).await?;
        let mut known: HashMap<String, Known> = self.store.all(&READINGS)?.into_iter().collect();
        let mut readings = Vec::new();
        for found in found {
            readings.push(match found {
                Found::Closed { path, reason } => (path, Reading::unreadable(reason)),
                Found::File(path, stamp) => {
                    let reading = match known.remove(path.as_str()) {
                        Some(known) if known.holds_for(stamp, hints) => known.reading,
                        _ => self.read(&path, hints).await,
                    };
                    (path.to_string(), reading)
                }
            });
        }
        // What was read from a file goes when the file goes.
        if !known.is_empty() {
            self.store
                .write(|batch| known.keys().try_for_each(|gone| batch.remove(&READINGS, gone)))?;
        }
        Ok(readings)
    }

    pub(crate) async fn file(&self, upload: Upload, mut content: File) -> Result<Added, Fault> {
        let path = VaultPath::parse(&upload.path).map_err(|error| {
            Fault::new(
                format!("\"{}\" cannot be a path in the vault: {error}", one_line(&upload.path)),
                "Rename the file, or give --into a folder such as invoices/2026.",
            )
        })?;
        let hints = self.approvals.preferences().await?.invoices;
        let hashed =
            aside(move || ngari_vault::digest(&mut content).map(|digest| (digest, content)));
        let (digest, mut content) = hashed.await?.cannot("read the upload")?;

        let mut content_hash = [0; 32];
        hex::decode_to_slice(&digest, &mut content_hash)
            .map_err(io::Error::other)
            .cannot("hash it")?;

        let _filing = self.filing.lock().await;
        let twin = self.twin_of(&digest)?.filter(|(twin, _)| !upload.replace || *twin == path);
        let entry = Entry::new("document_offered")
            .by("owner")
            .with("path", Value::private(path.as_str()))
            .with("content", Value::Private(Hash(content_hash)))
            .with("replace", Value::public(upload.replace));
        self.log.append(entry.status(if twin.is_some() { "duplicate" } else { "new" })).await?;
        if let Some((twin, reading)) = twin {
            if reading.unreadable.is_some() {
                return Ok(added(&path, reading));
            }
            let reason = Some(format!("the vault has it already, as {twin}"));
            return Ok(Added { status: AddedStatus::Duplicate, reason, ..added(&path, reading) });
        }
        let (vault, offered) = (self.vault.clone(), path.clone());
        let doing = format!("store {path} in the vault");
        let stored =
            aside(move || vault.add(&path, &mut content, upload.replace)).await?.cannot(doing)?;
        let mut added = added(&stored, self.read(&stored, &hints).await);
        added.beside = Some(offered.to_string()).filter(|_| stored != offered);
        Ok(added)
    }

    /// A file in the vault with the same bytes.
    fn twin_of(&self, digest: &str) -> Result<Option<(VaultPath, Reading)>, Fault> {
        let path =
            self.store.get(&BY_DIGEST, digest)?.and_then(|path| VaultPath::parse(&path).ok());
        let Some(path) = path else { return Ok(None) };
        let stamp =
            self.vault.read(&path).and_then(|file| file.metadata()).ok().map(|m| Stamp::of(&m));
        let known = self.store.get(&READINGS, path.as_str())?;
        let same = known.filter(|known| known.digest == digest && Some(known.stamp) == stamp);
        Ok(same.map(|known| (path, known.reading)))
    }

    /// A failure that may pass is reported as the file's reading, and is not remembered.
    async fn read(&self, path: &VaultPath, hints: &Hints) -> Reading {
        let known = match self.read_in_job(path, hints).await {
            Ok(known) => known,
            Err(fault) => return Reading::unreadable(fault),
        };
        let saved = self.store.write(|batch| {
            batch.put(&BY_DIGEST, &known.digest, &path.to_string())?;
            batch.put(&READINGS, path.as_str(), &known)
        });
        if let Err(fault) = saved {
            tracing::warn!("{fault}");
        }
        known.reading
    }

    async fn read_in_job(&self, path: &VaultPath, hints: &Hints) -> Result<Known, Fault> {
        let mut file = self.vault.read(path).cannot("open it")?;
        let stamp = Stamp::of(&file.metadata().cannot("open it")?);
        if stamp.size > DOCUMENT_BYTES {
            return Err(Fault::new(
                format!("it is larger than {} MiB", DOCUMENT_BYTES >> 20),
                "Split it.",
            ));
        }
        let hashed = aside(move || ngari_vault::digest(&mut file).map(|digest| (digest, file)));
        let (digest, file) = hashed.await?.cannot("read it")?;
        let job = Job::ReadInvoices { name: path.to_string(), hints: hints.clone() };
        let reading = match self.jobs.run(job, Descriptor(file.into())).await? {
            JobEnd::Stopped { reason } => Reading::unreadable(reason),
            JobEnd::Output(output) => {
                aside(move || parse(output.0.into())).await?.cannot("read it")?
            }
        };
        Ok(Known { stamp, digest, hints: hints.clone(), version: READER_VERSION, reading })
    }
}

fn parse(output: File) -> io::Result<Reading> {
    Ok(serde_json::from_reader(io::BufReader::new(output))?)
}

fn added(path: &VaultPath, reading: Reading) -> Added {
    let left_out: Vec<String> = reading.left_out.iter().map(ToString::to_string).collect();
    Added {
        path: path.to_string(),
        status: if reading.unreadable.is_some() {
            AddedStatus::Unreadable
        } else {
            AddedStatus::Read
        },
        reason: reading.unreadable,
        invoices: reading.invoices.len(),
        left_out,
        beside: None,
    }
}
