//! What the agent does when its store has lost changes.

use jiff::Timestamp;
use ngari_error::Fault;
use ngari_service::setbacks::Setback;
use ngari_service::{ServiceName, Setup};
use ngari_store::{Store, Table};

use crate::Agent;
use crate::grants::FileScope;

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

impl Agent {
    /// For every answer that gives totals, while they may differ from those before a setback.
    pub(crate) fn warning_for_figures(&self, file_scope: &FileScope) -> Option<String> {
        let recent = self.setbacks.iter().filter(|setback| setback.is_recent(Timestamp::now()));
        let warnings = Vec::from_iter(recent.filter_map(Setback::warning_for_figures));
        if *file_scope != FileScope::Everything && !warnings.is_empty() {
            // What was lost may concern files that the reader does not see.
            return Some(
                "The node has lost some data, so these figures may differ from earlier ones."
                    .into(),
            );
        }
        (!warnings.is_empty()).then(|| warnings.join(" "))
    }
}
