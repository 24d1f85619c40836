//! Opens a backup. It counts only once its last byte has been authenticated.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use age::DecryptError;
use age::pq::Identity;
use ngari_error::{Fault, OrFault};

use crate::{FORMAT, MANIFEST, Manifest, Versioned};

/// A backup's header has under 2 KiB.
const HEADER_BYTES: u64 = 16 << 10;

/// Remembers a failure to read, which tar does not tell from a failure to write.
struct Watched<'a, R> {
    reader: R,
    failed: &'a Cell<bool>,
    interrupted: &'a AtomicBool,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.interrupted.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::Other.into());
        }
        self.reader.read(buffer).inspect_err(|_| self.failed.set(true))
    }
}

fn damaged() -> Fault {
    Fault::new("the backup is damaged or cut short", "Copy it again, or use another backup.")
}

/// Unpacks into a scratch folder the entries that are `wanted`, and reads through the others.
/// Returns the manifest and the number of files.
pub fn unpack(
    backup: &Path,
    identity: &Identity,
    into: &Path,
    wanted: impl Fn(&Path) -> bool,
    interrupted: &AtomicBool,
) -> Result<(Manifest, u64), Fault> {
    let file = File::open(backup).cannot(format!("read {}", backup.display()))?;
    let not_a_backup = |_| {
        let message = format!("{} is not a backup, or its start is damaged", backup.display());
        Fault::new(message, "Name a file that `ngari backup create` wrote.")
    };
    // age reads a header for as long as it goes on, so its end must first be found within a bound.
    let mut start = Vec::new();
    (&file)
        .take(HEADER_BYTES)
        .read_to_end(&mut start)
        .cannot(format!("read {}", backup.display()))?;
    age::Decryptor::new_buffered(&start[..]).map_err(not_a_backup)?;
    let whole = BufReader::new(start.as_slice().chain(file));
    let decryptor = age::Decryptor::new_buffered(whole).map_err(not_a_backup)?;
    let plain = decryptor.decrypt([identity as _].into_iter()).map_err(|error| match error {
        DecryptError::NoMatchingKeys => Fault::new(
            "that recovery code does not open this backup",
            "Use the code that the node had when the backup was made.",
        ),
        _ => damaged(),
    })?;

    let unreadable = Cell::new(false);
    let outcome =
        extract(Watched { reader: plain, failed: &unreadable, interrupted }, into, wanted);
    match interrupted.load(Ordering::Relaxed) {
        true => Err(Fault::new("it was interrupted, and nothing has changed", "Run it again.")),
        false => outcome,
    }
}

fn extract(
    plain: Watched<impl Read>,
    into: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> Result<(Manifest, u64), Fault> {
    let (unreadable, mut tar) = (plain.failed, tar::Archive::new(plain));
    let mut entries = tar.entries().map_err(|_| damaged())?;
    let manifest = manifest(entries.next().and_then(Result::ok).ok_or_else(damaged)?)?;
    let mut files = 0;
    for entry in entries {
        let mut entry = entry.map_err(|_| damaged())?;
        let (kind, name) = (entry.header().entry_type(), entry.path().map_err(|_| damaged())?);
        if !kind.is_file() && !kind.is_dir() {
            return Err(damaged());
        }
        files += u64::from(kind.is_file());
        if !wanted(&name) {
            continue;
        }
        match entry.unpack_in(into) {
            Ok(true) => {}
            Err(error) if !unreadable.get() => return Err(Fault::io("unpack the backup", &error)),
            _ => return Err(damaged()),
        }
    }
    io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(|_| damaged())?;
    Ok((manifest, files))
}

fn manifest(entry: tar::Entry<impl Read>) -> Result<Manifest, Fault> {
    if entry.path_bytes() != MANIFEST.as_bytes() {
        return Err(damaged());
    }
    let read: Versioned<serde_json::Value> =
        serde_json::from_reader(entry.take(1 << 20)).map_err(|_| damaged())?;
    match read.format {
        FORMAT => serde_json::from_value(read.rest).map_err(|_| damaged()),
        other => Err(Fault::new(
            format!("the backup has format {other}, and this ngari reads {FORMAT}"),
            "Run the release of ngari that wrote it, or a later one.",
        )),
    }
}
