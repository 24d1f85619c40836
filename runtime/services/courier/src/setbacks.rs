//! What the courier does when its store has lost changes.

use ngari_error::Fault;
use ngari_service::{ServiceName, Setup};
use ngari_store::{Store, Table};

/// The tables of the SMTP account, of the accounts that are read, and of their secrets.
const ACCOUNT_TABLES: [Table<()>; 3] =
    [Table::new("accounts"), Table::new("reading"), Table::new("secrets")];

/// Deletes the stored accounts if a change to any of them was lost, so that an account which the
/// owner removed is not used again. `approval` then sends the current settings, and the owner
/// enters the passwords again.
pub(crate) fn forget_changed_accounts(store: &Store, setup: &Setup) -> Result<(), Fault> {
    store.handle_setbacks(setup.setbacks_of(ServiceName::Courier), |setback, batch| {
        match setback.loss.concerns_accounts() {
            true => ACCOUNT_TABLES.iter().try_for_each(|table| batch.clear(table)),
            false => Ok(()),
        }
    })
}
