//! A service's own store, which is compared with its mark.

use std::path::PathBuf;

use jiff::Timestamp;
use ngari_audit_entry::Hash;
use ngari_error::Fault;
use ngari_service::control::Condition;
use ngari_service::setbacks::Setback;
use ngari_service::{Remedy, ServiceName, Setup};

use crate::database::{MARK, OpenDatabase, read_meta};
use crate::{Batch, Error, Kind, Mark, MarkFile, Migration, Store, Table};

/// The format of every service's store. It is raised only for a change that the release before
/// cannot read: see [`Migration`].
pub const SERVICE_FORMAT: u32 = 1;

/// The setbacks that the service has dealt with, by their epoch.
const HANDLED_SETBACKS: Table<()> = Table::new("handled setbacks");

/// Where a service's store lies, and what it is compared with.
#[derive(Clone, Debug)]
pub struct Placement {
    pub path: PathBuf,
    pub mark_file: MarkFile,
    /// The last restore.
    pub epoch: Option<Hash>,
    pub is_appliance: bool,
}

impl Store {
    /// Opens and migrates the store of a service. It is made only if the service never had one.
    pub fn open_for(
        service: ServiceName,
        setup: &Setup,
        migrations: &[Migration],
    ) -> Result<Self, Fault> {
        let placement = Placement {
            path: setup.state.store(service),
            mark_file: MarkFile(setup.state.mark(service.as_str())),
            epoch: setup.epoch.as_ref().map(|epoch| epoch.hash),
            is_appliance: setup.appliance,
        };
        Self::open_at(placement, SERVICE_FORMAT, migrations)
    }

    /// Opens a service's store at `placement`, and migrates it to `format`.
    pub fn open_at(
        placement: Placement,
        format: u32,
        migrations: &[Migration],
    ) -> Result<Self, Fault> {
        let store = Self::unopened(&placement.path, format, Kind::Service(placement.clone()));
        if placement.mark_file.read::<Mark>().is_none() {
            store.create_if_missing()?;
        }
        store.migrate(migrations)?;
        let mark = store.get(&MARK.0, MARK.1)?.unwrap_or_default();
        placement.mark_file.advance(&mark);
        Ok(store)
    }

    /// Returns the store's state for a service's health check: ready, or failed with the cause.
    pub fn condition(&self) -> Condition {
        self.trouble().map_or(Condition::Ready, |error| Condition::Failed { error })
    }

    /// Calls `handle` once in the store's life for each of its setbacks, so that the service can take
    /// back what an older copy has brought back.
    pub fn handle_setbacks<'a>(
        &self,
        setbacks: impl Iterator<Item = &'a Setback>,
        handle: impl Fn(&Setback, &Batch) -> Result<(), Error>,
    ) -> Result<(), Fault> {
        for setback in setbacks {
            let key = setback.epoch.hash.to_string();
            if self.get(&HANDLED_SETBACKS, &key)?.is_none() {
                self.write(|batch| {
                    handle(setback, batch)?;
                    batch.put(&HANDLED_SETBACKS, &key, &())
                })?;
            }
        }
        Ok(())
    }
}

impl Placement {
    /// Commits a batch with the store's next mark, and only then bears witness to it.
    pub(crate) fn commit(&self, batch: Batch) -> Result<(), Error> {
        let before = batch.get(&MARK.0, MARK.1)?.unwrap_or_default();
        let mark =
            Mark { changes: before.changes + 1, epoch: self.epoch, time: Some(Timestamp::now()) };
        batch.put(&MARK.0, MARK.1, &mark)?;
        batch.commit()?;
        self.mark_file.advance(&mark);
        Ok(())
    }

    /// The notary has dealt with a store that was behind when the node started. This is for one
    /// that was replaced since.
    pub(crate) fn refuse_if_behind(&self, open: &OpenDatabase) -> Result<(), Error> {
        let mark = read_meta(&open.database, MARK)?.unwrap_or_default();
        match self.mark_file.read() {
            Some(seen) if mark.is_behind(&seen, self.epoch) => Err(Error::Behind),
            _ => Ok(()),
        }
    }

    pub(crate) fn remedy(&self, error: &Error) -> Remedy {
        match error {
            Error::Decode(_) | Error::Encode(_) => Remedy::RunLaterRelease,
            _ if self.is_appliance => Remedy::PowerCycle,
            Error::Behind => Remedy::Restart,
            _ => Remedy::Repair,
        }
    }
}
