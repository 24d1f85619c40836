//! Unpacks a backup. It counts only once its last byte has been authenticated.

use std::cell::Cell;
use std::fs::{DirBuilder, File};
use std::io::{self, BufReader, BufWriter, Read};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Component, Path};
use std::time::{Duration, UNIX_EPOCH};

use age::DecryptError;
use age::pq::Identity;
use ngari_backup_api::Manifest;
use ngari_error::{Fault, OrFault};

use crate::{BackupError, FORMAT, MANIFEST, Versioned};

/// A backup's header has under 2 KiB.
const HEADER_BYTES: u64 = 16 << 10;

/// Remembers a failure to read, so that a damaged backup is told from a full disk.
struct Watched<'a, R> {
    reader: R,
    has_failed: &'a Cell<bool>,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect_err(|_| self.has_failed.set(true))
    }
}

fn damaged<E>(_: E) -> Fault {
    BackupError::Damaged.into()
}

/// Unpacks into the folder `into` the entries whose paths there are `wanted`, and reads through the
/// others. Returns the manifest and the number of files.
pub(crate) fn unpack(
    file: File,
    name: &str,
    identity: &Identity,
    into: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> Result<(Manifest, u64), Fault> {
    let not_a_backup = |_| BackupError::NotABackup { name: name.into() };
    // age reads a header for as long as it goes on, so its end must first be found within a bound.
    let mut start = Vec::new();
    (&file).take(HEADER_BYTES).read_to_end(&mut start).cannot(format!("read {name}"))?;
    age::Decryptor::new_buffered(&start[..]).map_err(not_a_backup)?;
    let whole = BufReader::new(start.as_slice().chain(file));
    let decryptor = age::Decryptor::new_buffered(whole).map_err(not_a_backup)?;
    let plain = decryptor.decrypt([identity as _].into_iter()).map_err(|error| match error {
        DecryptError::NoMatchingKeys => BackupError::WrongCode,
        _ => BackupError::Damaged,
    })?;
    extract(plain, into, wanted)
}

fn extract(
    plain: impl Read,
    into: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> Result<(Manifest, u64), Fault> {
    let is_unreadable = Cell::new(false);
    let mut tar = tar::Archive::new(Watched { reader: plain, has_failed: &is_unreadable });
    let mut entries = tar.entries().map_err(damaged)?;
    let manifest = manifest(entries.next().and_then(Result::ok).ok_or(BackupError::Damaged)?)?;
    let mut files = 0;
    for entry in entries {
        let entry = entry.map_err(damaged)?;
        let (kind, name) = (entry.header().entry_type(), entry.path().map_err(damaged)?);
        if !(kind.is_file() || kind.is_dir()) || !stays_inside(&name) {
            return Err(BackupError::Damaged.into());
        }
        files += u64::from(kind.is_file());
        let path = into.join(name);
        if wanted(&path) {
            let written = write_entry(entry, &path);
            if is_unreadable.get() {
                return Err(BackupError::Damaged.into());
            }
            written.cannot("unpack the backup")?;
        }
    }
    io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(damaged)?;
    Ok((manifest, files))
}

fn stays_inside(name: &Path) -> bool {
    name.components().all(|part| matches!(part, Component::Normal(_)))
}

/// tar's own unpacking sets each file's mode, which the sandbox forbids. Everything in a state folder
/// is for its account alone, whatever the archive says.
fn write_entry(mut entry: tar::Entry<impl Read>, path: &Path) -> io::Result<()> {
    let make_folder = |path: &Path| DirBuilder::new().recursive(true).mode(0o700).create(path);
    if entry.header().entry_type().is_dir() {
        return make_folder(path);
    }
    path.parent().map(make_folder).transpose()?;
    let file = File::options().write(true).create(true).truncate(true).mode(0o600).open(path)?;
    let mut file = BufWriter::with_capacity(64 << 10, file);
    if io::copy(&mut entry, &mut file)? != entry.size() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let modified = UNIX_EPOCH.checked_add(Duration::from_secs(entry.header().mtime()?));
    file.into_inner()?.set_modified(modified.unwrap_or(UNIX_EPOCH))
}

fn manifest(entry: tar::Entry<impl Read>) -> Result<Manifest, Fault> {
    if entry.path_bytes() != MANIFEST.as_bytes() {
        return Err(BackupError::Damaged.into());
    }
    let read: Versioned<serde_json::Value> =
        serde_json::from_reader(entry.take(1 << 20)).map_err(damaged)?;
    match read.format {
        FORMAT => serde_json::from_value(read.rest).map_err(damaged),
        found => Err(BackupError::NewerFormat { found, known: FORMAT }.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_may_name_only_a_path_below_the_folder() {
        assert!(stays_inside(Path::new("vault/2026/bill.pdf")));
        for name in ["/etc/passwd", "../beside", "vault/../../beside"] {
            assert!(!stays_inside(Path::new(name)), "{name}");
        }
    }
}
