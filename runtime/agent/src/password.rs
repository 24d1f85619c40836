//! The owner's password. Setting it claims the node. It never approves anything.

use argon2::Argon2;
use argon2::password_hash::PasswordHasher;
use ngari_audit::Entry;
use ngari_channel::Fault;
use ngari_store::Table;

use crate::{Agent, aside};

/// Holds the hash under `password`, as a PHC string.
const OWNER: Table<String> = Table::new("owner");
const LENGTHS: std::ops::RangeInclusive<usize> = 8..=1024;

impl Agent {
    pub(crate) async fn change_password(&self, password: String) -> Result<(), Fault> {
        if !LENGTHS.contains(&password.chars().count()) {
            self.log.append(Entry::new("password_refused").by("owner")).await?;
            return Err(Fault::new(
                format!("a password has {} to {} characters", LENGTHS.start(), LENGTHS.end()),
                "Choose another. A few unrelated words make a good one.",
            ));
        }
        let hash =
            move || Argon2::default().hash_password(password.as_bytes()).map(|h| h.to_string());
        let hash = aside(hash).await?;
        let hash = hash.map_err(|error| {
            Fault::new(format!("cannot hash the password: {error}"), "Try again.")
        })?;
        self.log.append(Entry::new("password_changed").by("owner")).await?;
        self.store.put(&OWNER, "password", &hash)
    }
}
