//! Brings a store up to date on a copy, which takes its place in one rename.
//!
//! A power cut before the rename leaves the store as it was, and the next start begins again.

use std::fs;
use std::path::Path;

use ngari_error::Fault;
use ngari_service::kept_for_rollback;
use redb::{Database, ReadableDatabase, ReadableTable, TableHandle};

use crate::database::{
    FORMAT, OpenDatabase, draft_of, put_in_place, read_meta, remove_if_present, write_new,
};
use crate::table::Definition;
use crate::{Batch, Error, Store, lock};

/// One step that brings old rows up to date.
///
/// A step knows old rows by their form, and leaves the others alone. It is tried at every start,
/// since the release before may have written old rows again while an update was rolled back.
///
/// While the format stays the same, that release goes on with the very same file. So a step may add
/// fields and tables, and must leave every field that the release before needs. A step that cannot do
/// so comes with a higher format. The store as it was is then [kept](kept_for_rollback).
pub struct Migration {
    /// What it does, for an error: "narrow the grants".
    pub name: &'static str,
    pub step: fn(&Batch) -> Result<(), Error>,
}

/// Gives a file a second name, so that a rename onto its first one loses nothing.
fn keep_as(path: &Path, second_name: &Path) -> Result<(), Error> {
    remove_if_present(second_name)?;
    Ok(fs::hard_link(path, second_name)?)
}

fn copy_tables(from: &Database, to: &Batch) -> Result<(), Error> {
    let source = from.begin_read()?;
    for handle in source.list_tables()? {
        let definition = Definition::new(handle.name());
        let mut copy = to.transaction.open_table(definition)?;
        for row in source.open_table(definition)?.iter()? {
            let (key, value) = row?;
            copy.insert(key.value(), value.value())?;
        }
    }
    Ok(())
}

impl Store {
    /// A store of a newer format gives way to the copy that its release has kept for this one.
    pub(crate) fn open_own_or_older_format(&self) -> Result<OpenDatabase, Error> {
        let open = OpenDatabase::at(&self.path)?;
        let found = read_meta(&open.database, FORMAT)?.unwrap_or_default();
        if found <= self.format {
            return Ok(open);
        }
        drop(open);
        let kept = kept_for_rollback(&self.path, self.format);
        if !kept.exists() {
            return Err(Error::NewerFormat(found));
        }
        keep_as(&self.path, &self.path.with_added_extension("rolled-back"))?;
        put_in_place(&kept, &self.path)?;
        self.open_own_or_older_format()
    }

    pub(crate) fn migrate(&self, migrations: &[Migration]) -> Result<(), Fault> {
        let found = self.get(&FORMAT.0, FORMAT.1)?.unwrap_or_default();
        let mut is_needed = found < self.format;
        for migration in migrations {
            // The batch is dropped, and so undone.
            is_needed |= self.with(&format!("{} in", migration.name), |open| {
                let trial = Batch::new(open.database.begin_write()?);
                (migration.step)(&trial)?;
                Ok(trial.has_changes())
            })?;
        }
        if !is_needed {
            return Ok(());
        }
        let raised_from = (1..self.format).contains(&found).then_some(found);
        self.replace_by_copy(migrations, raised_from)
    }

    /// The copy has been through the `migrations`.
    fn replace_by_copy(
        &self,
        migrations: &[Migration],
        raised_from: Option<u32>,
    ) -> Result<(), Fault> {
        let mut slot = lock(&self.open);
        let draft = draft_of(&self.path);
        let mut replace = || {
            let original = self.opened(&mut slot)?;
            write_new(&draft, self.format, |copy| {
                copy_tables(&original.database, copy)?;
                migrations.iter().try_for_each(|migration| (migration.step)(copy))
            })?;
            *slot = None;
            if let Some(format) = raised_from {
                keep_as(&self.path, &kept_for_rollback(&self.path, format))?;
            }
            put_in_place(&draft, &self.path)?;
            self.opened(&mut slot).map(drop)
        };
        replace().map_err(|error| self.explain("migrate", &error))
    }
}
