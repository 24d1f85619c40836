//! The mails and the address cards among the vault's files.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use ngari_correspondence::{Card, Mail, Origin};
use ngari_error::Fault;

use super::{Library, Need};
use crate::grants::FileScope;
use crate::mailbox::{arrival_of, is_fetched, is_from_sent_folder};

/// A mail's id is this many hex digits of its file's SHA-256.
const ID_DIGITS: usize = 16;

#[derive(Default)]
pub(crate) struct MailsAndCards {
    pub(crate) mails: Vec<Mail>,
    /// Only those that the owner added.
    pub(crate) cards: Vec<Card>,
}

/// What the mails and cards of the vault depend on. While it stays the same, so do they.
#[derive(PartialEq, Eq)]
pub(crate) struct VaultVersion {
    revision: u64,
    by_agents: BTreeSet<String>,
}

impl Library {
    pub(crate) async fn vault_version(&self) -> Result<VaultVersion, Fault> {
        let revision = self.catalog().await?.revision;
        Ok(VaultVersion { revision, by_agents: self.handles.spaces.paths_by_agents()? })
    }

    pub(crate) async fn mails_and_cards_in(
        &self,
        file_scope: &FileScope,
        zone: &TimeZone,
        own_addresses: &[String],
    ) -> Result<MailsAndCards, Fault> {
        let by_agents = self.handles.spaces.paths_by_agents()?;
        let catalog = self.catalog().await?;
        let mut found = MailsAndCards::default();
        for (path, record) in catalog.all_current(file_scope, Need::Text) {
            let is_by_an_agent = by_agents.contains(path);
            if !is_by_an_agent {
                found.cards.extend_from_slice(&record.cards);
            }
            let Some(message) = record.message.clone() else { continue };
            let has_own_sender =
                message.from.as_ref().is_some_and(|it| own_addresses.contains(&it.address));
            let origin = if is_by_an_agent || is_fetched(path) {
                Origin::Received
            } else if is_from_sent_folder(path) {
                Origin::SentFolder
            } else if has_own_sender && message.failed_check.is_none() {
                Origin::AddedAsOwn
            } else {
                Origin::Received
            };
            let arrived = arrival_of(path).and_then(|time| zone.to_timestamp(time).ok());
            let added = Timestamp::from_second(record.stamp.changed_at()).ok();
            found.mails.push(Mail {
                id: format!("{:.ID_DIGITS$}", record.digest),
                path: path.clone(),
                origin,
                arrived: arrived.or(message.sent).or(added).unwrap_or_default(),
                message,
            });
        }
        Ok(found)
    }
}
