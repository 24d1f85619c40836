//! Finds the handoffs among the fetched mail and the messages from Somewhere.

use std::sync::Arc;
use std::time::Duration;

use ngari_channel::{Answer, Descriptor};
use ngari_error::OrFault;
use ngari_service::run_blocking;
use ngari_store::{Store, Table};
use tokio::sync::{Mutex, Notify};
use tokio::time::{sleep, timeout};

use super::Handoffs;
use crate::jobs::in_memory;
use crate::library::{Library, Need, vault_path};
use crate::wallet::Wallet;

/// The paths of fetched mails whose subject has not been looked at yet.
pub(crate) const NEW_MAIL: Table<()> = Table::new("mail to examine");
/// The paths of mails that have a handoff's subject, and have not been verified yet.
const WAITING: Table<()> = Table::new("handoffs waiting");
const POLL_INTERVAL: Duration = Duration::from_secs(60);

pub(crate) struct HandoffInbox {
    handoffs: Arc<Handoffs>,
    store: Arc<Store>,
    library: Arc<Library>,
    wallet: Wallet,
    /// The library and the wallet signal it when there may be a new handoff.
    arrived: Arc<Notify>,
    /// Held while the mails in `WAITING` are being taken.
    taking: Mutex<()>,
}

impl HandoffInbox {
    pub(crate) fn new(
        handoffs: Arc<Handoffs>,
        store: Arc<Store>,
        library: Arc<Library>,
        wallet: Wallet,
        arrived: Arc<Notify>,
    ) -> Self {
        Self { handoffs, store, library, wallet, arrived, taking: Default::default() }
    }

    /// Queues the handoffs among the new mails that have been read by now.
    async fn examine_new_mail(&self) -> Answer<()> {
        let store = self.store.clone();
        let new = run_blocking(move || store.all(&NEW_MAIL)).await??;
        if new.is_empty() {
            return Ok(());
        }
        let catalog = self.library.catalog().await?;
        let mut examined = Vec::new();
        for (path, ()) in new {
            if !catalog.is_unread(&path, Need::Text) && catalog.failure(&path).is_none() {
                let is_handoff = catalog.current(&path, Need::Text).is_some_and(|it| it.is_handoff);
                examined.push((path, is_handoff));
            }
        }
        drop(catalog);
        let store = self.store.clone();
        let queue = move || {
            store.write(|batch| {
                for (path, is_handoff) in &examined {
                    if *is_handoff {
                        batch.put(&WAITING, path, &())?;
                    }
                    batch.remove(&NEW_MAIL, path)?;
                }
                Ok(())
            })
        };
        run_blocking(queue).await?
    }

    pub(crate) async fn take_mailed_handoffs(&self) -> Answer<()> {
        let _taking = self.taking.lock().await;
        self.examine_new_mail().await?;
        for (path, ()) in self.store.all(&WAITING)? {
            match self.library.open(&vault_path(&path)?) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
                mail => {
                    let mail = Descriptor(mail.cannot(format!("open {path}"))?.into());
                    self.handoffs.take_handoff(mail, Some(path.clone())).await?;
                }
            }
            self.store.remove(&WAITING, &path)?;
        }
        Ok(())
    }

    /// The text of such a message has the same form as a handoff's mail.
    async fn take_messaged_handoffs(&self) -> Answer<()> {
        let Some(participant) = self.wallet.if_joined().await? else { return Ok(()) };
        for (message, text) in participant.handoffs().await? {
            let mail = Descriptor(in_memory(text.as_bytes())?.into());
            self.handoffs.take_handoff(mail, None).await?;
            participant.take(message).await?;
        }
        Ok(())
    }

    pub(crate) async fn take_handoffs_forever(self: Arc<Self>) {
        loop {
            let mailed = self.take_mailed_handoffs().await;
            let messaged = self.take_messaged_handoffs().await;
            match mailed.and(messaged) {
                Ok(()) => _ = timeout(POLL_INTERVAL, self.arrived.notified()).await,
                Err(fault) => {
                    tracing::error!("{fault}");
                    sleep(POLL_INTERVAL).await;
                }
            }
        }
    }
}
