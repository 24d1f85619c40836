//! What the agent does when its store has lost changes.

use ngari_error::Fault;
use ngari_service::{ServiceName, Setup};
use ngari_store::{Store, Table};

/// The tables whose rows go by the id with which the log names their removal.
const REMOVED_BY_ID: [Table<()>; 3] =
    [Table::new("memories"), Table::new("routines"), Table::new("offers")];
const PASSWORD_HASHES: Table<()> = Table::new("owner");

/// Removes again what the owner had removed, and a password that the owner had replaced. Grants,
/// links and the like need nothing here: a setback is a restore, which voids them all.
pub(crate) fn undo_revivals(store: &Store, setup: &Setup) -> Result<(), Fault> {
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
