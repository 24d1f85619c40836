//! The durable record of which mail has been fetched.
//!
//! A UID identifies a mail only until the server renumbers its folder. Each mail's digest is
//! therefore also kept, permanently, so that a mail which the owner has removed does not come back.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use jiff::civil::Date;
use ngari_audit::Hash;
use ngari_courier_api::mailbox::{FolderId, FolderRole, MailWindow};
use ngari_error::Fault;
use ngari_service::run_blocking;
use ngari_store::{Batch, Store, Table};
use serde::{Deserialize, Serialize};

use super::MAIL_FOLDER;
use crate::handoffs::NEW_MAIL;

const PROGRESS: Table<Progress> = Table::new("mail progress");

/// Where one folder's record is kept. A mail to oneself is in both folders, and is fetched from each.
struct Tables {
    /// Its row in `PROGRESS`.
    key: &'static str,
    /// The fetched UIDs of the folder that this row names.
    uids: Table<()>,
    /// The SHA-256 of each mail that was ever fetched.
    digests: Table<()>,
    /// For each mail's fingerprint, the folder from which it first came.
    fingerprints: Table<FolderId>,
}

const INBOX: Tables = Tables {
    key: "mail",
    uids: Table::new("mail uids"),
    digests: Table::new("mail digests"),
    fingerprints: Table::new("mail fingerprints"),
};
const SENT: Tables = Tables {
    key: "sent mail",
    uids: Table::new("sent mail uids"),
    digests: Table::new("sent mail digests"),
    fingerprints: Table::new("sent mail fingerprints"),
};
/// Mail moves between the inbox and the archive, so these two recognise each other's.
const ARCHIVE: Tables =
    Tables { key: "archived mail", uids: Table::new("archived mail uids"), ..INBOX };

#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    pub(super) window: MailWindow,
    pub(super) checked_at: Option<Timestamp>,
    /// Every UID of the window up to this one counts as fetched, though `Tables::uids` does not list it.
    fetched_up_to: u32,
}

/// For each folder, its window and those UIDs of its last listing that had been fetched, in order.
/// Every question checks the mail, and this spares it reading all of them from the store again.
#[derive(Default)]
pub(super) struct KnownUids(Mutex<HashMap<&'static str, (MailWindow, Vec<u32>)>>);

pub(super) struct FetchedMail {
    store: Arc<Store>,
    tables: &'static Tables,
}

impl FetchedMail {
    pub(super) fn new(store: Arc<Store>, role: FolderRole) -> Self {
        let tables = match role {
            FolderRole::Inbox => &INBOX,
            FolderRole::Sent => &SENT,
            FolderRole::Archive => &ARCHIVE,
        };
        Self { store, tables }
    }

    pub(super) fn progress(&self) -> Result<Option<Progress>, Fault> {
        self.store.get(&PROGRESS, self.tables.key)
    }

    pub(super) fn note_checked(&self, at: Timestamp) -> Result<(), Fault> {
        let Some(progress) = self.progress()? else { return Ok(()) };
        self.store.put(&PROGRESS, self.tables.key, &Progress { checked_at: Some(at), ..progress })
    }

    /// Makes `window` the current one. Returns, sorted, the UIDs in `listed` that have not been
    /// fetched.
    pub(super) async fn missing_of(
        &self,
        window: MailWindow,
        mut listed: Vec<u32>,
        known: Arc<KnownUids>,
    ) -> Result<Vec<u32>, Fault> {
        let (store, tables) = (self.store.clone(), self.tables);
        run_blocking(move || {
            let mut known = known.0.lock().unwrap_or_else(PoisonError::into_inner);
            let earlier = known.remove(tables.key).filter(|(its, _)| *its == window);
            let earlier = earlier.map(|(_, uids)| uids).unwrap_or_default();
            let fetched_up_to = switch_window(&store, tables, window.clone())?;
            listed.sort_unstable();
            let mut earlier = earlier.into_iter().peekable();
            let (mut fetched, mut missing) = (Vec::new(), Vec::new());
            for uid in listed.into_iter().filter(|uid| *uid > fetched_up_to) {
                while earlier.next_if(|it| *it < uid).is_some() {}
                if earlier.peek() == Some(&uid)
                    || store.get(&tables.uids, &uid.to_string())?.is_some()
                {
                    fetched.push(uid);
                } else {
                    missing.push(uid);
                }
            }
            known.insert(tables.key, (window, fetched));
            Ok(missing)
        })
        .await?
    }

    /// A mail has come before if the same bytes have, or if its fingerprint has come from another
    /// folder. Within one folder, two deliveries with the same fingerprint are two mails.
    pub(super) fn has_come_before(
        &self,
        folder: &FolderId,
        digest: &str,
        fingerprint: Option<Hash>,
    ) -> Result<bool, Fault> {
        let first_folder = match fingerprint {
            Some(fingerprint) => {
                self.store.get(&self.tables.fingerprints, &fingerprint.to_string())?
            }
            None => None,
        };
        let came_from_elsewhere = first_folder.is_some_and(|first| first != *folder);
        Ok(came_from_elsewhere || self.store.get(&self.tables.digests, digest)?.is_some())
    }

    /// `filed` is the path in the vault of a newly received mail, which may be a handoff.
    pub(super) async fn add(
        &self,
        folder: &FolderId,
        uid: u32,
        digest: String,
        fingerprint: Option<Hash>,
        filed: Option<String>,
    ) -> Result<(), Fault> {
        let (store, tables) = (self.store.clone(), self.tables);
        let folder = folder.clone();
        run_blocking(move || {
            let mut fingerprint = fingerprint.map(|it| it.to_string());
            if let Some(key) = &fingerprint
                && store.get(&tables.fingerprints, key)?.is_some()
            {
                fingerprint = None;
            }
            store.write(|batch| {
                if let Some(fingerprint) = &fingerprint {
                    batch.put(&tables.fingerprints, fingerprint, &folder)?;
                }
                if let Some(path) = &filed {
                    batch.put(&NEW_MAIL, path, &())?;
                }
                batch.put(&tables.digests, &digest, &())?;
                batch.put(&tables.uids, &uid.to_string(), &())
            })
        })
        .await?
    }
}

/// Makes `window` the current one, and returns its `fetched_up_to`.
fn switch_window(store: &Store, tables: &Tables, window: MailWindow) -> Result<u32, Fault> {
    let mut are_uids_void = false;
    let progress = match store.get(&PROGRESS, tables.key)? {
        Some(earlier) if earlier.window == window => return Ok(earlier.fetched_up_to),
        Some(earlier) if earlier.window.folder == window.folder => {
            let has_grown = window.since < earlier.window.since;
            let fetched_up_to = if has_grown { 0 } else { earlier.fetched_up_to };
            Progress { window, fetched_up_to, ..earlier }
        }
        earlier => {
            are_uids_void = true;
            let earlier = earlier.filter(|it| it.window.folder.address == window.folder.address);
            Progress { window, checked_at: earlier.and_then(|it| it.checked_at), fetched_up_to: 0 }
        }
    };
    store.write(|batch| {
        if are_uids_void {
            batch.clear(&tables.uids)?;
        }
        batch.put(&PROGRESS, tables.key, &progress)
    })?;
    Ok(progress.fetched_up_to)
}

/// The migration from release 0.1.0, which knew only the highest UID that it had passed, and kept
/// each mail's digest with what it had read from the file.
pub(crate) fn record_fetched_mail(batch: &Batch) -> Result<(), ngari_store::Error> {
    #[derive(Deserialize)]
    struct Cursor {
        /// The folder's address, a space, and its UIDVALIDITY as `Some(7)` or `None`.
        mailbox: String,
        since: Date,
        uid: u32,
    }
    #[derive(Deserialize)]
    struct File {
        digest: String,
    }

    for (path, file) in batch.all(&Table::<File>::new("files"))? {
        if path.split('/').next() == Some(MAIL_FOLDER) {
            batch.put(&INBOX.digests, &file.digest, &())?;
        }
    }
    if batch.get(&PROGRESS, INBOX.key)?.is_none()
        && let Some(cursor) = batch.get(&Table::<Cursor>::new("cursor"), INBOX.key)?
        && let Some((address, validity)) = cursor.mailbox.rsplit_once(' ')
    {
        let uid_validity = validity.trim_matches(|it: char| !it.is_ascii_digit()).parse().ok();
        let folder = FolderId { address: address.into(), uid_validity };
        let window = MailWindow { folder, since: cursor.since };
        batch.put(
            &PROGRESS,
            INBOX.key,
            &Progress { window, checked_at: None, fetched_up_to: cursor.uid },
        )?;
    }
    Ok(())
}
