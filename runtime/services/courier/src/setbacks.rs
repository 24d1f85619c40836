//! What the courier does when its store has lost changes.

use ngari_error::Fault;
use ngari_service::{ServiceName, Setup};
use ngari_store::{Store, Table};

/// The account for sending, the accounts that are read, and the secrets of those.
const ACCOUNT_TABLES: [Table<()>; 3] =
    [Table::new("accounts"), Table::new("reading"), Table::new("secrets")];

/// Forgets the accounts if the owner has changed any since, so that none which was taken away is
/// used again. `approval` then hands over those that are set, and the owner gives their passwords.
pub(crate) fn undo_revivals(store: &Store, setup: &Setup) -> Result<(), Fault> {
    store.handle_setbacks(setup.setbacks_of(ServiceName::Courier), |setback, batch| {
        match setback.loss.concerns_accounts() {
            true => ACCOUNT_TABLES.iter().try_for_each(|table| batch.clear(table)),
            false => Ok(()),
        }
    })
}
