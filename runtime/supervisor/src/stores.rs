//! Learns each store's mark before the services start.

use std::fs::File;

use ngari_custody::FoundStore;
use ngari_messages::Setup;

use crate::table;

/// Those that are whole. The service of any other refuses to start, and says why.
pub(crate) fn find(setup: &Setup) -> Vec<FoundStore> {
    let found = |row: &table::Row| {
        let inspection =
            ngari_store::inspect(File::open(setup.state.store(row.name)).ok()?).ok()?;
        Some(FoundStore { service: row.name, mark: inspection.mark })
    };
    table::services(setup).filter(|row| row.has_a_store()).filter_map(found).collect()
}
