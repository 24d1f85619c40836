//! What the agent does when its store has lost changes.

use ngari_error::Fault;
use ngari_service::{ServiceName, Setup};
use ngari_store::{Store, Table};

/// The tables that are keyed by the id which the log records when a row is removed.
const REMOVED_BY_ID: [Table<()>; 3] =
    [Table::new("memories"), Table::new("routines"), Table::new("offers")];
const PASSWORD_HASHES: Table<()> = Table::new("owner");

/// After the store has lost changes, this removes again what the owner had removed, and a password
/// that the owner had replaced. Grants and links need nothing here, because such a loss counts as a
/// restore, which voids them all.
pub(crate) fn repeat_lost_removals(store: &Store, setup: &Setup) -> Result<(), Fault> {
    store.handle_setbacks(setup.setbacks_of(ServiceName::Agent), |setback, batch| {
        for id in &setback.loss.withdrawn {
            REMOVED_BY_ID.iter().try_for_each(|table| batch.remove(table, id))?;
        }
        match setback.loss.has_password_change() {
            true => batch.clear(&PASSWORD_HASHES),
            false => Ok(()),
        }
    })
}
