//! How much of the disk the collaborators of one shared space may take.
//!
//! Each of their changes is charged to its path before it is made, and a deletion gives nothing
//! back, since it only moves the file to the trash. When a change would pass the quota, the charges
//! are counted again: each is cut down to what its path still takes on the disk, with its versions
//! and its copies in the trash. So room comes back once the owner has emptied the trash.

use std::collections::HashMap;
use std::time::Instant;

use ngari_error::{Fault, OrFault};
use ngari_rate_limit::Allowance;
use ngari_service::run_blocking;
use ngari_store::{Store, Table};
use ngari_vault::{Kind, Vault, VaultPath};
use ngari_vault_api::Code;
use tokio::sync::Mutex;

use crate::Spaces;
use crate::context::Context;
use crate::pdfs::VERSIONS;
use crate::refusal::{Outcome, Refusal};
use crate::trash::Trash;

/// Bytes, by the space's id, a slash and the path.
const CHARGES: Table<u64> = Table::new("vault charges");
/// What a folder takes, and the unit in which a file does. So empty ones count too.
const BLOCK_BYTES: u64 = 4096;
/// Counting again reads the whole trash, so a client that keeps trying must not cause it each time.
const RECOUNTS_A_MINUTE: u32 = 10;

/// How often each space may still be counted again.
#[derive(Default)]
pub(crate) struct Quota(Mutex<HashMap<String, Allowance>>);

impl Quota {
    async fn may_recount(&self, space: &str) -> bool {
        let (mut allowances, now) = (self.0.lock().await, Instant::now());
        let own = allowances.entry(space.into());
        own.or_insert_with(|| Allowance::new(RECOUNTS_A_MINUTE, now)).ask(now, true).is_ok()
    }

    /// For when room has been freed.
    pub(crate) async fn allow_recounts(&self) {
        self.0.lock().await.clear();
    }
}

/// What a file of that many bytes takes on the disk.
pub(crate) fn file_cost(bytes: u64) -> u64 {
    bytes.max(1).next_multiple_of(BLOCK_BYTES)
}

/// What a deletion takes beside its files: its record, and the folders down to `path`.
pub(crate) fn deletion_cost(path: &VaultPath) -> u64 {
    (2 + path.parents().count() as u64) * BLOCK_BYTES
}

/// Cuts the charges of a space down to what is still on the disk, and gives their sum.
fn recount(store: &Store, vault: &Vault, trash: &Trash, space: &str) -> Result<u64, Fault> {
    let mut in_trash = HashMap::<String, u64>::new();
    for stored in trash.contents()? {
        // A deleted folder is still a folder on the disk.
        let own = deletion_cost(&stored.path) + BLOCK_BYTES;
        *in_trash.entry(stored.path.to_string()).or_default() += own;
        for (path, size) in &stored.files {
            let versions = stored.versions_of(path).iter().map(|version| file_cost(version.size));
            *in_trash.entry(path.to_string()).or_default() +=
                file_cost(*size) + versions.sum::<u64>();
        }
    }
    let mut charges = store.starting_with(&CHARGES, &format!("{space}/"))?;
    for (key, charge) in &mut charges {
        let Ok(path) = VaultPath::parse(&key[space.len() + 1..]) else { continue };
        let in_vault = match vault.kind(&path).cannot("count what a shared folder takes")? {
            Some(Kind::File(stamp)) => file_cost(stamp.size),
            Some(Kind::Folder) => BLOCK_BYTES,
            Some(Kind::Other) | None => 0,
        };
        let versions = store.get(&VERSIONS, path.as_str())?.unwrap_or_default();
        let in_versions: u64 = versions.iter().map(|version| file_cost(version.size)).sum();
        let deleted = in_trash.get(path.as_str()).copied().unwrap_or_default();
        *charge = (*charge).min(in_vault + in_versions + deleted);
    }
    store.write(|batch| {
        charges.iter().try_for_each(|(key, charge)| match charge {
            0 => batch.remove(&CHARGES, key),
            _ => batch.put(&CHARGES, key, charge),
        })
    })?;
    Ok(charges.iter().map(|(_, charge)| charge).sum())
}

impl Spaces {
    /// Charges a collaborator's change that takes `bytes` at `path`, with the folders that it makes
    /// on the way. It refuses one that does not fit. Other callers have no quota.
    pub(crate) async fn charge(
        &self,
        context: &Context,
        path: &VaultPath,
        bytes: u64,
    ) -> Outcome<()> {
        let Some(space) = context.who.quota_space() else { return Ok(()) };
        let mut costs = vec![(path.clone(), bytes)];
        for folder in path.parents() {
            if self.vault.kind(&folder).cannot("look at a folder")?.is_none() {
                costs.push((folder, BLOCK_BYTES));
            }
        }
        let wanted: u64 = costs.iter().map(|(_, bytes)| bytes).sum();
        let limit = context.rules.collaborator_quota_bytes;
        let charges = self.store.starting_with(&CHARGES, &format!("{space}/"))?;
        let mut used: u64 = charges.iter().map(|(_, charge)| charge).sum();
        if used + wanted > limit && self.quota.may_recount(space).await {
            let (store, vault, trash) =
                (self.store.clone(), self.vault.clone(), self.trash.clone());
            let space = space.to_owned();
            used = run_blocking(move || recount(&store, &vault, &trash, &space)).await??;
        }
        if used + wanted > limit {
            let error = format!(
                "The collaborators of this shared space may store {} MiB, and this would pass that. \
                 Earlier versions and deleted files count too.",
                limit >> 20
            );
            let next_action = "Ask the owner to empty the trash, or to raise the quota.";
            let mut refusal = Refusal::new(413, Code::QuotaExceeded, error, next_action);
            refusal.0.body.quota_bytes = Some(limit);
            refusal.0.body.used_bytes = Some(used);
            return Err(refusal);
        }
        Ok(self.add_charges(space, costs)?)
    }

    /// Charges what a collaborator's deletion takes. A deletion is never refused.
    pub(crate) fn charge_deletion(&self, context: &Context, path: &VaultPath) -> Result<(), Fault> {
        match context.who.quota_space() {
            Some(space) => self.add_charges(space, vec![(path.clone(), deletion_cost(path))]),
            None => Ok(()),
        }
    }

    fn add_charges(&self, space: &str, costs: Vec<(VaultPath, u64)>) -> Result<(), Fault> {
        let mut charges = Vec::new();
        for (path, bytes) in costs {
            let key = format!("{space}/{path}");
            let before = self.store.get(&CHARGES, &key)?.unwrap_or_default();
            charges.push((key, before + bytes));
        }
        self.store.write(|batch| {
            charges.iter().try_for_each(|(key, charge)| batch.put(&CHARGES, key, charge))
        })
    }
}
