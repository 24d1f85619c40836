//! The participant's signing key, the one that is to follow it, and its encryption key.

use ngari_error::Fault;
use ngari_sealed_box::BoxSecret;
use ngari_somewhere::{Id, Key, Secret};
use ngari_somewhere_api::network::random_id;
use ngari_store::Table;

use crate::Participant;
use crate::errors::JoiningError;

/// Encrypted by the notary, under the node's keys.
const SEEDS: Table<String> = Table::new("seeds");
const SIGNING: &str = "signing";
const NEXT: &str = "next signing";

impl Participant {
    /// One that is lost is never replaced, since the identity and its messages would go with it.
    async fn seed(&self, name: &str) -> Result<[u8; 32], Fault> {
        let lost = || Fault::from(JoiningError::KeyLost { name: name.into() });
        if let Some(sealed) = self.store.get(&SEEDS, name)? {
            return Ok(self.secrets.decrypt(sealed).await?.parse::<Id>().map_err(|_| lost())?.0);
        } else if name != NEXT && self.account()?.is_some() {
            return Err(lost());
        }
        let seed = random_id()?;
        let sealed = self.secrets.encrypt(seed.to_string()).await?;
        self.store.put(&SEEDS, name, &sealed).map(|()| seed.0)
    }

    pub(crate) async fn box_secret(&self) -> Result<&BoxSecret, Fault> {
        let open = async || Ok(BoxSecret::from_seed(&self.seed("encryption").await?));
        self.box_secret.get_or_try_init(open).await
    }

    pub(crate) async fn secret(&self) -> Result<Secret, Fault> {
        // Both are made before there is an account.
        self.box_secret().await?;
        let mut kept = self.secret.lock().await;
        match &*kept {
            Some(secret) => Ok(secret.clone()),
            None => Ok(kept.insert(Secret::from_seed(&self.seed(SIGNING).await?)).clone()),
        }
    }

    /// The same one, until the ledger has taken it.
    pub(crate) async fn successor(&self) -> Result<Secret, Fault> {
        self.seed(NEXT).await.map(|seed| Secret::from_seed(&seed))
    }

    pub(crate) fn has_a_successor(&self) -> Result<bool, Fault> {
        Ok(self.store.get(&SEEDS, NEXT)?.is_some())
    }

    /// Once the ledger has. It may be told more than once.
    pub(crate) async fn take_up(&self, key: Key) -> Result<(), Fault> {
        let Some(sealed) = self.store.get(&SEEDS, NEXT)? else { return Ok(()) };
        if self.successor().await?.key() == key {
            self.store.write(|batch| {
                batch.put(&SEEDS, SIGNING, &sealed).and(batch.remove(&SEEDS, NEXT))
            })?;
            self.secret.lock().await.take();
        }
        Ok(())
    }
}
