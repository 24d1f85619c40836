//! The cards of the owner's CardDAV account. A copy is kept, so that names mean the same people
//! while the server cannot be reached.
//!
//! The cards are not filed in the vault, where a grant of a folder would reach them.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use ngari_audit::Hash;
use ngari_channel::Descriptor;
use ngari_correspondence::Card;
use ngari_courier_api::accounts::{self, ContactsAccount};
use ngari_error::Fault;
use ngari_jobs_api::ParseJob;
use ngari_readings::Extract;
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};
use tokio::time::sleep;

use crate::jobs::Jobs;

const COPY: Table<StoredCards> = Table::new("address books");
const KEY: &str = "account";
/// The most that the cards may weigh, in the measure of `Extract::weight`.
const ROOM: u64 = 64 << 20;
/// Setting up the account takes several settings, so the reading waits this long after one.
const SETTLING_TIME: Duration = Duration::from_secs(2);

ngari_error::errors! {
    enum AddressBookError in "address_books" {
        Unreadable { cause: String } =>
            "the account's contacts cannot be read ({cause})",
            "Look for a damaged card in your contacts program, and test the account again.";
    }
}

#[derive(Serialize, Deserialize)]
struct StoredCards {
    account: Hash,
    version: Option<Hash>,
    cards: Arc<[Card]>,
}

pub(crate) struct AddressBooks {
    store: Arc<Store>,
    accounts: accounts::Client,
    jobs: Jobs,
    /// The stored copy, once it has been loaded.
    loaded: Mutex<Option<Option<Arc<StoredCards>>>>,
    /// Why the last reading failed.
    fault: Mutex<Option<Fault>>,
    /// One reading at a time, so that an older one cannot replace a newer.
    reading: tokio::sync::Mutex<()>,
}

impl AddressBooks {
    pub(crate) fn new(store: Arc<Store>, accounts: accounts::Client, jobs: Jobs) -> Self {
        let (loaded, fault, reading) = Default::default();
        Self { store, accounts, jobs, loaded, fault, reading }
    }

    fn stored(&self) -> Result<Option<Arc<StoredCards>>, Fault> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if loaded.is_none() {
            *loaded = Some(self.store.get(&COPY, KEY)?.map(Arc::new));
        }
        Ok(loaded.clone().flatten())
    }

    fn replace(&self, copy: Option<StoredCards>) -> Result<(), Fault> {
        match &copy {
            Some(copy) => self.store.put(&COPY, KEY, copy)?,
            None => self.store.remove(&COPY, KEY)?,
        }
        *self.loaded.lock().unwrap_or_else(PoisonError::into_inner) = Some(copy.map(Arc::new));
        Ok(())
    }

    /// As they were last read.
    pub(crate) fn cards(&self) -> Result<Arc<[Card]>, Fault> {
        Ok(self.stored()?.map(|copy| copy.cards.clone()).unwrap_or_default())
    }

    /// A warning for `ngari status`, if the last reading failed.
    pub(crate) fn warning(&self) -> Option<String> {
        let fault = self.fault.lock().unwrap_or_else(PoisonError::into_inner);
        fault.as_ref().map(|fault| crate::capitalised(fault.to_string()))
    }

    /// Reads the account now. Returns how many cards it has, or `None` if none is set.
    pub(crate) async fn refresh(&self) -> Result<Option<usize>, Fault> {
        let _reading = self.reading.lock().await;
        let stored = self.stored()?;
        let account = self.accounts.contacts(stored.as_ref().and_then(|it| it.version)).await?;
        let outcome = self.take(account, stored).await;
        *self.fault.lock().unwrap_or_else(PoisonError::into_inner) = outcome.clone().err();
        outcome
    }

    async fn take(
        &self,
        account: Option<ContactsAccount>,
        mut stored: Option<Arc<StoredCards>>,
    ) -> Result<Option<usize>, Fault> {
        if stored.take_if(|it| Some(it.account) != account.as_ref().map(|it| it.id)).is_some() {
            self.replace(None)?;
        }
        let Some(ContactsAccount { id, cards }) = account else { return Ok(None) };
        if let accounts::AddressBooks::Read { version, vcf, count } = cards? {
            let cards = if count == 0 { Vec::new() } else { self.parse(vcf).await? };
            if stored.is_none_or(|it| it.version != version || *it.cards != *cards) {
                self.replace(Some(StoredCards { account: id, version, cards: cards.into() }))?;
            }
        }
        Ok(Some(self.cards()?.len()))
    }

    async fn parse(&self, vcf: Descriptor) -> Result<Vec<Card>, Fault> {
        let (name, hints) = ("contacts.vcf".into(), Default::default());
        let job = ParseJob::Read { name, hints, recognised: 0, room: ROOM };
        match self.jobs.parse::<Extract>(job, vcf).await? {
            Err(cause) | Ok(Extract { unreadable: Some(cause), .. }) => {
                Err(AddressBookError::Unreadable { cause }.into())
            }
            Ok(extract) => Ok(extract.cards),
        }
    }

    /// Reads the account at the start, after each change of its settings, and every few minutes.
    pub(crate) async fn follow_forever(self: Arc<Self>) {
        let mut seen = u64::MAX;
        loop {
            let changes = self.accounts.wait_for_contacts_settings(seen).await;
            sleep(SETTLING_TIME).await;
            if let Ok(changes) = changes {
                seen = changes;
                // A failure is kept for `warning`.
                let _ = self.refresh().await;
            }
        }
    }
}
