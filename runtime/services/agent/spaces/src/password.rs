//! The owner's password, the bearer that is derived from it, and the throttle on guessing either.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;
use std::time::Instant;

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use jiff::SignedDuration;
use ngari_audit::Hash;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_rate_limit::Allowance;
use ngari_service::run_blocking;
use ngari_store::Table;
use ngari_vault_api::answers::{Done, Session};
use ngari_vault_api::{
    Call, Credential, Needs, Request, SESSION_DAYS, check_password, owner_bearer,
};

use crate::Spaces;
use crate::error::SpacesError;
use crate::refusal::{Outcome, Refusal};
use crate::secrets::{Purpose, SECRETS, key_of};

/// Argon2 hashes, as PHC strings.
const OWNER: Table<String> = Table::new("owner");
const PASSWORD: &str = "password";
const BEARER: &str = "bearer";
/// The length of a SHA-256 in base64. No token that the node issues has this length.
const BEARER_LENGTH: usize = 43;
/// Wrong guesses a minute.
const FROM_AN_ADDRESS: u32 = 10;
const FROM_ALL: u32 = 30;
const MOST_ADDRESSES: usize = 4096;

pub(crate) struct Guesses {
    by_address: HashMap<Option<IpAddr>, Allowance>,
    by_all: Allowance,
    /// Those that have known the password. Others' guesses do not shut them out.
    familiar: HashSet<Option<IpAddr>>,
    /// The digest of the bearer, once Argon2 has passed it.
    bearer: Option<Hash>,
}

impl Default for Guesses {
    fn default() -> Self {
        let (by_address, familiar) = Default::default();
        Self {
            by_address,
            by_all: Allowance::new(FROM_ALL, Instant::now()),
            familiar,
            bearer: None,
        }
    }
}

impl Guesses {
    /// Without `take`, the allowances are only looked at.
    fn ask(&mut self, from: Option<IpAddr>, take: bool) -> Outcome<()> {
        let now = Instant::now();
        if !self.familiar.contains(&from) {
            self.by_all.ask(now, take).map_err(Refusal::too_many)?;
        }
        if self.by_address.len() >= MOST_ADDRESSES {
            self.by_address.retain(|address, _| self.familiar.contains(address));
        }
        let own =
            self.by_address.entry(from).or_insert_with(|| Allowance::new(FROM_AN_ADDRESS, now));
        own.ask(now, take).map_err(Refusal::too_many)
    }
}

async fn matches(guess: String, hash: String) -> Result<bool, Fault> {
    run_blocking(move || Argon2::default().verify_password(guess.as_bytes(), hash.as_str()).is_ok())
        .await
}

impl Spaces {
    pub fn is_claimed(&self) -> Result<bool, Fault> {
        Ok(self.password_mark()?.is_some())
    }

    /// For a caller who is logged in, so it counts as no guess.
    pub async fn is_the_password(&self, text: String) -> Result<bool, Fault> {
        let _one_at_a_time = self.guesses.lock().await;
        let Some(hash) = self.store.get(&OWNER, PASSWORD)? else { return Ok(false) };
        matches(text, hash).await
    }

    /// It claims the node, and ends every session and the earlier bearer.
    pub async fn change_password(&self, password: String) -> Result<(), Fault> {
        if let Err(fault) = check_password(&password) {
            self.log.append(AuditEvent::PasswordRefused.entry().by("owner")).await?;
            return Err(fault);
        }
        let hash =
            |text: &str| Argon2::default().hash_password(text.as_bytes()).map(|it| it.to_string());
        let hashes = run_blocking(move || {
            hash(&password).and_then(|it| Ok((it, hash(&owner_bearer(&password))?)))
        });
        let (password, bearer) = hashes
            .await?
            .map_err(|cause| SpacesError::PasswordNotHashed { cause: cause.to_string() })?;
        let mut guesses = self.guesses.lock().await;
        let _turn = self.shelf.lock().await;
        self.log.append(AuditEvent::PasswordChanged.entry().by("owner")).await?;
        *guesses = Guesses::default();
        self.store.write(|batch| {
            batch.put(&OWNER, PASSWORD, &password).and(batch.put(&OWNER, BEARER, &bearer))
        })
    }

    /// Changes whenever a password is set.
    pub(crate) fn password_mark(&self) -> Result<Option<Hash>, Fault> {
        Ok(self.store.get(&OWNER, PASSWORD)?.map(Hash::of))
    }

    /// Whether the call has shown the password or its bearer. A wrong one is refused here.
    pub(crate) async fn check_password(&self, call: &Call) -> Outcome<bool> {
        let (kind, guess) = match (&call.request, &call.credential) {
            (Ok(Request::Login(login)), _) => (PASSWORD, login.password.as_str()),
            _ if call.operation().needs() == Needs::Nothing => return Ok(false),
            (_, Credential::Bearer(token)) if token.len() == BEARER_LENGTH => {
                (BEARER, token.as_str())
            }
            _ => return Ok(false),
        };
        // Held throughout, so that guesses made at once are counted one by one.
        let mut guesses = self.guesses.lock().await;
        guesses.ask(call.from, false)?;
        let (digest, guess) = (Some(Hash::of(guess)), guess.to_owned());
        let is_right = match self.store.get(&OWNER, kind)? {
            None => false,
            Some(_) if kind == BEARER && guesses.bearer.is_some() => guesses.bearer == digest,
            Some(hash) => matches(guess, hash).await?,
        };
        if !is_right {
            guesses.ask(call.from, true)?;
            return Err(Refusal::unauthorized());
        }
        guesses.familiar.insert(call.from);
        guesses.bearer = if kind == BEARER { digest } else { guesses.bearer };
        Ok(true)
    }

    pub(crate) async fn log_in(&self) -> Outcome<Session> {
        let password = self.password_mark()?.ok_or_else(Refusal::unauthorized)?;
        let lease = self.lease(SignedDuration::from_hours(24 * SESSION_DAYS));
        self.log.append(AuditEvent::OwnerLoggedIn.entry().by("owner")).await?;
        Ok(Session { session: self.issue(Purpose::Session { password }, lease)? })
    }

    pub(crate) async fn log_out(&self, credential: &Credential) -> Outcome<Done> {
        if let Credential::Cookie(cookie) = credential
            && self
                .secret(cookie)
                .await?
                .is_some_and(|it| matches!(it.purpose, Purpose::Session { .. }))
        {
            self.log.append(AuditEvent::OwnerLoggedOut.entry().by("owner")).await?;
            self.store.remove(&SECRETS, &key_of(cookie))?;
        }
        Ok(Done {})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guesses_from_many_addresses_shut_out_only_those_that_never_knew_the_password() {
        let (mut guesses, address) =
            (Guesses::default(), |last: u8| Some(IpAddr::from([10, 0, 0, last])));
        guesses.familiar.insert(address(0));
        assert_eq!((1..=200).filter(|last| guesses.ask(address(*last), true).is_ok()).count(), 30);
        assert_eq!((0..200).filter(|_| guesses.ask(address(0), true).is_ok()).count(), 10);
    }
}
