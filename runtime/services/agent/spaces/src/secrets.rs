//! Cookies, links and tokens. Only the SHA-256 of each is kept, and only until it ends.

use ngari_audit::Hash;
use ngari_error::Fault;
use ngari_store::Table;
use ngari_vault_api::{Access, LeaseState};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::Spaces;
use crate::lease::Lease;

pub(crate) const SECRETS: Table<Secret> = Table::new("vault secrets");
/// So that a scanner of secrets can know one.
pub(crate) const PREFIX: &str = "ngari_";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Secret {
    pub(crate) purpose: Purpose,
    pub(crate) lease: Lease,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Purpose {
    Session {
        password: Hash,
    },
    /// Only version 2 binds the days and the access.
    Proposal {
        root: String,
        bound: Option<(i64, Access)>,
    },
    Invite {
        space: String,
    },
    Member {
        id: String,
        space: String,
    },
    /// The keys in `replaces` are removed once it is approved.
    ReadLink {
        space: String,
        replaces: Vec<String>,
    },
    Connection {
        access: Access,
    },
    Agent {
        id: String,
        access: Access,
    },
}

pub(crate) fn key_of(secret: &str) -> String {
    Hash::of(secret).to_string()
}

pub(crate) fn draw() -> Result<String, Fault> {
    Ok(format!("{PREFIX}{}", ngari_random::random_hex(32)?))
}

/// What follows `before` at the end of a link's path. Empty if nothing does.
pub(crate) fn in_link(link: &str, before: &str) -> String {
    let url = Url::parse(link).ok().filter(|url| url.query().or(url.fragment()).is_none());
    let secret = url.as_ref().and_then(|url| url.path().rsplit_once(before));
    secret.map(|(_, secret)| secret.to_owned()).unwrap_or_default()
}

impl Spaces {
    pub(crate) fn issue(&self, purpose: Purpose, lease: Lease) -> Result<String, Fault> {
        let secret = draw()?;
        self.store.put(&SECRETS, &key_of(&secret), &Secret { purpose, lease }).map(|()| secret)
    }

    /// As it stands now. One that has ended is given this once more, and forgotten.
    pub(crate) async fn secret(&self, text: &str) -> Result<Option<Secret>, Fault> {
        let key = key_of(text);
        match self.store.get(&SECRETS, &key)? {
            Some(secret) => self.settled(&key, secret).await.map(Some),
            None => Ok(None),
        }
    }

    async fn settled(&self, key: &str, mut secret: Secret) -> Result<Secret, Fault> {
        if self.settle(&mut secret.lease).await? {
            self.store.write(|batch| match (secret.lease.state, &secret.purpose) {
                (LeaseState::Active, Purpose::ReadLink { replaces, .. }) => replaces
                    .iter()
                    .try_for_each(|key| batch.remove(&SECRETS, key))
                    .and(batch.put(&SECRETS, key, &secret)),
                (LeaseState::Active, _) => batch.put(&SECRETS, key, &secret),
                _ => batch.remove(&SECRETS, key),
            })?;
        }
        Ok(secret)
    }

    /// Each with its key, the oldest first.
    pub(crate) async fn live_secrets(&self) -> Result<Vec<(String, Secret)>, Fault> {
        let mut live = Vec::new();
        for (key, secret) in self.store.all(&SECRETS)? {
            let secret = self.settled(&key, secret).await?;
            if secret.lease.is_open() || secret.lease.state == LeaseState::NotYet {
                live.push((key, secret));
            }
        }
        live.sort_by_key(|(_, secret)| secret.lease.created_at);
        Ok(live)
    }
}
