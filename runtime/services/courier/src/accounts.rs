//! The settings and secrets of the accounts that the courier reads: mail, calendar and prices.

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use ngari_channel::Answer;
use ngari_courier_api::accounts::{self, Accounts, CalendarAccount, Secret};
use ngari_courier_api::mailbox::{Fetched, FolderId, FolderRole, Listing, MailWindow};
use ngari_error::{Fault, OrFault};
use ngari_http_client::{said, text_of};
use ngari_store::Table;
use rustix::fs::{MemfdFlags, memfd_create};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use crate::Courier;
use crate::calendars::Calendars;
use crate::imap::Login;
use crate::market::Providers;
use crate::watch_list::{Quotes, WatchList};

const SETTINGS: Table<Accounts> = Table::new("reading");
const SECRETS: Table<StoredSecret> = Table::new("secrets");
const SETTINGS_KEY: &str = "accounts";
/// How long one call of `wait_for_mail_settings` waits for a change.
const LONGEST_WAIT: Duration = Duration::from_secs(540);

#[derive(Serialize, Deserialize)]
struct StoredSecret {
    destination: String,
    /// It is encrypted under a key that only the notary has.
    encrypted: String,
}

/// What is cached between calls. It is dropped when a setting changes.
#[derive(Default)]
pub(crate) struct Caches {
    access_token: Option<String>,
    calendars: Arc<Calendars>,
    watch_list: Arc<WatchList>,
}

#[derive(Deserialize)]
struct TokenResponse {
    access_token: Option<String>,
    /// Some servers issue a new refresh token each time that one is used.
    refresh_token: Option<String>,
    error: Option<String>,
}

/// A secret's key in the store. These names are stored, so they must not change.
fn key_of(secret: Secret) -> &'static str {
    match secret {
        Secret::MailPassword => "MailPassword",
        Secret::OauthSecret => "OauthSecret",
        Secret::OauthToken => "OauthToken",
        Secret::CalendarPassword => "CalendarPassword",
        Secret::MarketKey => "MarketKey",
    }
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
        let given = secret.as_ref().map(|it| it.0);
        if let Some((which, value)) = secret {
            self.store_secret(&accounts, which, value).await?;
        }
        let before = self.accounts()?;
        self.store.write(|batch| {
            for which in Secret::ALL.into_iter().filter(|it| {
                given != Some(*it) && before.destination(*it) != accounts.destination(*it)
            }) {
                batch.remove(&SECRETS, key_of(which))?;
            }
            batch.put(&SETTINGS, SETTINGS_KEY, &accounts)
        })?;
        *self.caches() = Caches::default();
        let is_mail_secret =
            matches!(given, Some(Secret::MailPassword | Secret::OauthSecret | Secret::OauthToken));
        if is_mail_secret
            || before.mailbox != accounts.mailbox
            || before.mail_since != accounts.mail_since
            || before.oauth != accounts.oauth
        {
            self.mailbox.settings_have_changed();
        }
        Ok(())
    }

    fn caches(&self) -> std::sync::MutexGuard<'_, Caches> {
        self.caches.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    pub(crate) fn accounts(&self) -> Result<Accounts, Fault> {
        Ok(self.store.get(&SETTINGS, SETTINGS_KEY)?.unwrap_or_default())
    }

    async fn store_secret(
        &self,
        accounts: &Accounts,
        which: Secret,
        value: Option<String>,
    ) -> Answer<()> {
        let name = key_of(which);
        let Some((value, destination)) = value.zip(accounts.destination(which)) else {
            return self.store.remove(&SECRETS, name);
        };
        self.store.put(
            &SECRETS,
            name,
            &StoredSecret { destination, encrypted: self.secrets.encrypt(value).await? },
        )
    }

    async fn secret(&self, accounts: &Accounts, which: Secret) -> Result<Option<String>, Fault> {
        match self.store.get(&SECRETS, key_of(which))? {
            Some(stored) if Some(&stored.destination) == accounts.destination(which).as_ref() => {
                Ok(Some(self.secrets.decrypt(stored.encrypted).await?))
            }
            _ => Ok(None),
        }
    }

    /// The most recent OAuth access token for the mailbox.
    pub(crate) fn access_token(&self) -> Option<String> {
        self.caches().access_token.clone()
    }

    pub(crate) async fn fresh_login(&self, accounts: &Accounts) -> Result<Login, String> {
        let secret =
            async |which| self.secret(accounts, which).await.map_err(|fault| fault.message);
        let Some((url, client)) = accounts.oauth.clone() else {
            return Ok(Login::Password(
                secret(Secret::MailPassword).await?.ok_or("mail.imap_password is not set")?,
            ));
        };
        let token = secret(Secret::OauthToken).await?.ok_or("mail.oauth_token is not set")?;
        let mut form = vec![
            ("grant_type", "refresh_token".into()),
            ("refresh_token", token),
            ("client_id", client),
        ];
        form.extend(secret(Secret::OauthSecret).await?.map(|it| ("client_secret", it)));
        let ask = move || {
            text_of(ngari_http_client::for_an_account().post(url).send_form(form).map_err(said)?)
        };
        let answer = spawn_blocking(ask).await.map_err(said)??;
        let granted: TokenResponse =
            serde_json::from_str(&answer).map_err(|_| "mail.oauth_url gives no tokens")?;
        let refusal =
            || format!("its token was not renewed ({})", said(granted.error.unwrap_or_default()));
        let access = granted.access_token.ok_or_else(refusal)?;
        if granted.refresh_token.is_some() {
            self.store_secret(accounts, Secret::OauthToken, granted.refresh_token)
                .await
                .map_err(|it| it.message)?;
        }
        if self.accounts().as_ref() == Ok(accounts) {
            self.caches().access_token = Some(access.clone());
        }
        Ok(Login::Token(access))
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
        Ok(tokio::time::timeout(LONGEST_WAIT, self.mailbox.next_change()).await.is_ok())
    }

    async fn calendar(&self) -> Answer<Option<CalendarAccount>> {
        // The cache is taken before the settings are read, so that nothing which is fetched under
        // old settings is cached for new ones.
        let calendars = self.caches().calendars.clone();
        let accounts = self.accounts()?;
        let password = self.secret(&accounts, Secret::CalendarPassword).await?;
        let Some(address) = accounts.calendar else { return Ok(None) };
        calendars.read(&address, password).await.map(Some)
    }

    async fn quotes(&self) -> Answer<Quotes> {
        let watch_list = self.caches().watch_list.clone();
        let accounts = self.accounts()?;
        let key = self.secret(&accounts, Secret::MarketKey).await?;
        let symbols = accounts.watch.clone();
        Ok(watch_list.read(&symbols, Providers::new(accounts, key)).await)
    }
}
