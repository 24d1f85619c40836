//! Opens the audit log: to write to it, or only to read it.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use ngari_audit::{Checkpoint, Error, Files, Log, Verdict};
use ngari_error::Fault;
use ngari_service::StateFolder;
use ngari_store::Overlay;
use redb::backends::InMemoryBackend;
use redb::{Database, StorageBackend};

use crate::LogError;
use crate::folder::{explain, lock_existing};

const CACHE_BYTES: usize = 2 << 20;

/// redb may panic on bytes that it did not write.
fn catching_panics<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let outcome = catch_unwind(AssertUnwindSafe(work));
    outcome.unwrap_or_else(|_| Err(Error::Damaged("its structure cannot be followed".into())))
}

/// In a folder that cannot be written, the log can still be read, and each write says why it fails.
pub(crate) fn open_log(state: &StateFolder) -> Result<Log, Fault> {
    let path = state.audit_log();
    if !path.exists() {
        return Err(LogError::Missing { path: path.display().to_string() }.into());
    }
    let forbids_writing = |error: &io::Error| {
        matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
    };
    let opened = match catching_panics(|| Log::open(&path)) {
        Err(Error::Io(cause)) if forbids_writing(&cause) => {
            open_to_read(&path).map(|log| log.refusing_writes(cause))
        }
        opened => opened,
    };
    opened.map_err(|error| explain(state, "open", &error))
}

/// It changes no file, and compares every page with its checksum.
pub(crate) fn open_to_read(path: &Path) -> Result<Log, Error> {
    catching_panics(|| over_overlays(path, true))
}

fn over_overlays(path: &Path, compare_checksums: bool) -> Result<Log, Error> {
    if path.metadata()?.len() == 0 {
        return Err(Error::Damaged("it is empty".into()));
    }
    let path = path.to_owned();
    let log = Log::on(move || {
        let tail: Box<dyn StorageBackend> = match File::open(path.with_extension("tail")) {
            Err(error) if error.kind() == ErrorKind::NotFound => Box::new(InMemoryBackend::new()),
            opened => Box::new(Overlay::over(opened?)?),
        };
        let mut builder = Database::builder();
        builder.set_cache_size(CACHE_BYTES).set_check_integrity_on_open(compare_checksums);
        Ok(Files { tables: builder.create_with_backend(Overlay::over(File::open(&path)?)?)?, tail })
    })?;
    Ok(log.refusing_writes(Arc::new(ErrorKind::ReadOnlyFilesystem.into())))
}

/// For a log whose file fails its checksums: the verdict that names a changed record, if there is one.
pub fn find_broken_record(state: &StateFolder, held: Option<&Checkpoint>) -> Option<Verdict> {
    let _lock = lock_existing(state).ok()?;
    let verdict = catching_panics(|| over_overlays(&state.audit_log(), false)?.verify(held));
    verdict.ok().filter(|verdict| !verdict.ok)
}
