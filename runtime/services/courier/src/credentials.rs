//! The accounts' secrets, and what each server is shown: a password, or the token of the sign-in.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use ngari_courier_api::accounts::{Accounts, Secret};
use ngari_error::Fault;
use ngari_http_client::said;
use ngari_notary_api::secrets;
use ngari_store::{Batch, Store, Table};
use oauth2::TokenResponse;
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use crate::oauth;

const SECRETS: Table<StoredSecret> = Table::new("secrets");
/// An access token is renewed this long before it expires.
const MARGIN: Duration = Duration::from_secs(120);

#[derive(Serialize, Deserialize)]
struct StoredSecret {
    destination: String,
    /// It is encrypted under a key that only the notary has.
    encrypted: String,
}

/// A secret's key in the store. These names are stored, so they must not change.
fn key_of(secret: Secret) -> &'static str {
    match secret {
        Secret::MailPassword => "MailPassword",
        Secret::OauthSecret => "OauthSecret",
        Secret::OauthToken => "OauthToken",
        Secret::CalendarPassword => "CalendarPassword",
        Secret::ContactsPassword => "ContactsPassword",
        Secret::GoogleSecret => "GoogleSecret",
        Secret::MarketKey => "MarketKey",
    }
}

pub(crate) struct Credentials {
    store: Arc<Store>,
    notary: secrets::Client,
    /// It is locked during a renewal, since a refresh token may be good for only one.
    access: Mutex<Option<AccessToken>>,
}

struct AccessToken {
    /// The stored form of the refresh token that it belongs to.
    of_sign_in: String,
    value: String,
    renew_at: Option<Timestamp>,
}

/// What a server is shown.
#[derive(Clone)]
pub(crate) enum Credential {
    Password(String),
    SignIn(SignIn),
}

/// Gives the access tokens of the owner's sign-in.
#[derive(Clone)]
pub(crate) struct SignIn {
    credentials: Arc<Credentials>,
    accounts: Arc<Accounts>,
    runtime: Handle,
}

impl Credentials {
    pub(crate) fn new(store: Arc<Store>, notary: secrets::Client) -> Self {
        Self { store, notary, access: Mutex::default() }
    }

    pub(crate) async fn keep(
        &self,
        accounts: &Accounts,
        which: Secret,
        value: Option<String>,
    ) -> Result<(), Fault> {
        let Some((value, destination)) = value.zip(accounts.destination(which)) else {
            return self.store.remove(&SECRETS, key_of(which));
        };
        let encrypted = self.notary.encrypt(value).await?;
        self.store.put(&SECRETS, key_of(which), &StoredSecret { destination, encrypted })
    }

    pub(crate) fn forget(batch: &Batch, which: Secret) -> Result<(), ngari_store::Error> {
        batch.remove(&SECRETS, key_of(which))
    }

    fn encrypted(&self, accounts: &Accounts, which: Secret) -> Result<Option<String>, Fault> {
        let stored = self.store.get(&SECRETS, key_of(which))?;
        let destination = accounts.destination(which);
        Ok(stored.filter(|it| Some(&it.destination) == destination.as_ref()).map(|it| it.encrypted))
    }

    pub(crate) async fn secret(
        &self,
        accounts: &Accounts,
        which: Secret,
    ) -> Result<Option<String>, Fault> {
        match self.encrypted(accounts, which)? {
            Some(encrypted) => Ok(Some(self.notary.decrypt(encrypted).await?)),
            None => Ok(None),
        }
    }

    /// The sign-in, if the owner has one.
    pub(crate) fn sign_in(self: &Arc<Self>, accounts: &Accounts) -> Result<Option<SignIn>, Fault> {
        Ok(self.encrypted(accounts, Secret::OauthToken)?.map(|_| SignIn {
            credentials: self.clone(),
            accounts: Arc::new(accounts.clone()),
            runtime: Handle::current(),
        }))
    }

    /// For any server but the mailbox's: the sign-in if the owner has named `host` for it, and
    /// otherwise `password`.
    pub(crate) fn for_host(
        self: &Arc<Self>,
        accounts: &Accounts,
        host: &str,
        password: Option<String>,
    ) -> Result<Option<Credential>, Fault> {
        let is_named = accounts.oauth_hosts.iter().any(|named| named == host);
        let sign_in = self.sign_in(accounts)?.filter(|_| is_named);
        Ok(sign_in.map(Credential::SignIn).or(password.map(Credential::Password)))
    }

    async fn access_token(
        &self,
        accounts: &Accounts,
        refused: Option<String>,
    ) -> Result<String, oauth::Error> {
        let failed = |fault: Fault| oauth::Error::Unavailable(fault.message);
        let mut access = self.access.lock().await;
        let stored = self.encrypted(accounts, Secret::OauthToken).map_err(failed)?;
        let (mut of_sign_in, (token_url, id)) = stored
            .zip(accounts.oauth.clone())
            .ok_or_else(|| oauth::Error::Unavailable("its settings have just changed".into()))?;
        if let Some(token) = access.as_ref()
            && token.of_sign_in == of_sign_in
            && token.renew_at.is_none_or(|time| Timestamp::now() < time)
            && refused.as_ref() != Some(&token.value)
        {
            return Ok(token.value.clone());
        }

        *access = None;
        let secret = self.secret(accounts, Secret::OauthSecret).await.map_err(failed)?;
        let refresh_token = self.notary.decrypt(of_sign_in.clone()).await;
        let refresh_token = refresh_token.map_err(|error| failed(error.into()))?;
        let client = oauth::Client { token_url, id, secret };
        let tokens = spawn_blocking(move || client.refresh(refresh_token)).await;
        let tokens = tokens.map_err(|error| oauth::Error::Unavailable(said(error)))??;
        if let Some(next) = &tokens.refresh_token {
            of_sign_in = self.rotate(&of_sign_in, next.secret()).await.map_err(failed)?;
        }
        let lifetime = tokens.expires_in().map(|lifetime| lifetime.saturating_sub(MARGIN));
        let renew_at = lifetime.and_then(|lifetime| Timestamp::now().checked_add(lifetime).ok());
        let value = tokens.access_token.into_secret();
        *access = Some(AccessToken { of_sign_in, value: value.clone(), renew_at });
        Ok(value)
    }

    /// Stores the next refresh token, unless the owner has replaced or removed the sign-in meanwhile.
    /// Returns its stored form.
    async fn rotate(&self, used: &str, next: &str) -> Result<String, Fault> {
        let encrypted = self.notary.encrypt(next.into()).await?;
        let key = key_of(Secret::OauthToken);
        if let Some(stored) = self.store.get(&SECRETS, key)?.filter(|it| it.encrypted == used) {
            self.store.put(
                &SECRETS,
                key,
                &StoredSecret { encrypted: encrypted.clone(), ..stored },
            )?;
        }
        Ok(encrypted)
    }
}

impl SignIn {
    /// `refused` is a token that a server has just turned down. It is not given again.
    pub(crate) async fn token(&self, refused: Option<String>) -> Result<String, oauth::Error> {
        let Self { credentials, accounts, runtime } = self.clone();
        // As a task of its own it outlives a caller that gives up, so no rotated token is lost.
        let task = runtime.spawn(async move { credentials.access_token(&accounts, refused).await });
        task.await.map_err(|error| oauth::Error::Unavailable(said(error)))?
    }

    /// The same, for a thread that may block.
    pub(crate) fn blocking_token(&self, refused: Option<String>) -> Result<String, oauth::Error> {
        self.runtime.block_on(self.token(refused))
    }

    pub(crate) fn token_url(&self) -> &str {
        self.accounts.oauth.as_ref().map_or("", |(url, _)| url)
    }
}
