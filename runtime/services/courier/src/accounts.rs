//! The settings of the accounts that the courier reads: mail, calendar, contacts and prices.

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use ngari_audit::Hash;
use ngari_channel::Answer;
use ngari_courier_api::accounts::{self, Accounts, CalendarAccount, ContactsAccount, Secret};
use ngari_courier_api::mailbox::{Fetched, FolderId, FolderRole, Listing, MailWindow};
use ngari_error::{Fault, OrFault};
use ngari_mail::Server;
use ngari_store::Table;
use rustix::fs::{MemfdFlags, memfd_create};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::calendars::Calendars;
use crate::credentials::Credentials;
use crate::market::Providers;
use crate::refusals::Use;
use crate::watch_list::{Quotes, WatchList};
use crate::{Courier, caldav, smtp};

const SETTINGS: Table<Accounts> = Table::new("reading");
const SETTINGS_KEY: &str = "accounts";
/// How long one call waits for a change of settings.
const LONGEST_WAIT: Duration = Duration::from_secs(540);

/// What is cached between calls. It is dropped when a setting changes.
#[derive(Default)]
pub(crate) struct Caches {
    calendars: Arc<Calendars>,
    watch_list: Arc<WatchList>,
}

pub(crate) fn in_memory() -> Result<File, Fault> {
    Ok(memfd_create("account", MemfdFlags::CLOEXEC).cannot("make room for the answer")?.into())
}

impl Courier {
    pub(crate) async fn set_accounts(
        &self,
        accounts: Accounts,
        secret: Option<(Secret, Option<String>)>,
    ) -> Answer<()> {
        let (before, given) = (self.accounts()?, secret.as_ref().map(|it| it.0));
        match secret {
            Some((which, value)) => self.credentials.keep(&accounts, which, value).await?,
            None if accounts == before => return Ok(()),
            None => {}
        }
        self.store.write(|batch| {
            for which in Secret::ALL.into_iter().filter(|it| {
                given != Some(*it) && before.destination(*it) != accounts.destination(*it)
            }) {
                Credentials::forget(batch, which)?;
            }
            batch.put(&SETTINGS, SETTINGS_KEY, &accounts)
        })?;
        *self.caches() = Caches::default();
        let is_mail_secret =
            matches!(given, Some(Secret::MailPassword | Secret::OauthSecret | Secret::OauthToken));
        if is_mail_secret
            || before.mailbox != accounts.mailbox
            || before.mail_since != accounts.mail_since
            || before.destination(Secret::OauthToken) != accounts.destination(Secret::OauthToken)
        {
            self.mailbox.settings_have_changed();
        }
        if matches!(given, Some(Secret::ContactsPassword | Secret::OauthToken))
            || before.contacts != accounts.contacts
            || before.contacts_hosts != accounts.contacts_hosts
        {
            self.contacts_changes.send_modify(|count| *count += 1);
        }
        Ok(())
    }

    fn caches(&self) -> std::sync::MutexGuard<'_, Caches> {
        self.caches.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    pub(crate) fn accounts(&self) -> Result<Accounts, Fault> {
        Ok(self.store.get(&SETTINGS, SETTINGS_KEY)?.unwrap_or_default())
    }

    /// `None` if no calendar is set.
    pub(crate) async fn calendar_account(
        &self,
        accounts: &Accounts,
    ) -> Result<Option<caldav::Account>, Fault> {
        Ok(self.dav_client(accounts, Use::Calendar).await?.map(|dav| caldav::Account { dav }))
    }
}

impl accounts::Serve for Courier {
    async fn list_mail(&self, role: FolderRole, earlier: Option<MailWindow>) -> Answer<Listing> {
        self.list_mailbox(role, earlier).await
    }

    async fn fetch_mail(&self, role: FolderRole, folder: FolderId, uid: u32) -> Answer<Fetched> {
        self.fetch_from_mailbox(role, folder, uid).await
    }

    async fn close_mailbox(&self) -> Answer<()> {
        self.mailbox.close();
        Ok(())
    }

    async fn wait_for_mail_settings(&self) -> Answer<bool> {
        Ok(timeout(LONGEST_WAIT, self.mailbox.next_change()).await.is_ok())
    }

    async fn calendar(&self) -> Answer<Option<CalendarAccount>> {
        // The cache is taken before the settings are read, so that nothing which is fetched under
        // old settings is cached for new ones.
        let calendars = self.caches().calendars.clone();
        let Some(account) = self.calendar_account(&self.accounts()?).await? else {
            return Ok(None);
        };
        calendars.read(account).await.map(Some)
    }

    async fn contacts(&self, known: Option<Hash>) -> Answer<Option<ContactsAccount>> {
        self.read_contacts(known).await
    }

    async fn wait_for_contacts_settings(&self, seen: u64) -> Answer<u64> {
        let mut changes = self.contacts_changes.subscribe();
        let _ = timeout(LONGEST_WAIT, changes.wait_for(|count| *count != seen)).await;
        Ok(*self.contacts_changes.borrow())
    }

    async fn check_sending(&self) -> Answer<Option<Server>> {
        let Some(server) = self.accounts()?.sending else { return Ok(None) };
        let credential = self.smtp_credential(&server).await?;
        let check = move || smtp::check_login(&server, credential).map(|()| Some(server));
        spawn_blocking(check).await.cannot("test the mail server")?
    }

    async fn quotes(&self) -> Answer<Quotes> {
        let watch_list = self.caches().watch_list.clone();
        let accounts = self.accounts()?;
        let key = self.credentials.secret(&accounts, Secret::MarketKey).await?;
        let symbols = accounts.watch.clone();
        Ok(watch_list.read(&symbols, Providers::new(accounts, key)).await)
    }
}
