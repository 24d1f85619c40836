//! Writes a backup as a stream. Nothing unencrypted touches a disk.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use age::pq::Recipient;
use age::stream::StreamWriter;
use ngari_backup_api::{Manifest, Written};
use tar::{Builder, EntryType, Header};
use walkdir::WalkDir;

use crate::{FORMAT, MANIFEST, Versioned};

/// The log's reserve, which is nothing but zeros, and the log's mark, which does not stand still and
/// which a restored log, being older, is not compared with.
const LEFT_OUT: [&str; 2] = ["supervisor/audit.reserve", "marks/log"];

pub(crate) struct Archive {
    tar: Builder<StreamWriter<BufWriter<File>>>,
    written: Written,
}

fn header(kind: EntryType, size: u64, modified: i64) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_mode(if kind.is_dir() { 0o700 } else { 0o600 });
    header.set_size(size);
    header.set_mtime(modified.max(0) as u64);
    header
}

impl Archive {
    pub(crate) fn begin(out: File, recipient: &str, manifest: &Manifest) -> io::Result<Self> {
        let recipient: Recipient = recipient.parse().map_err(io::Error::other)?;
        let encryptor = age::Encryptor::with_recipients([&recipient as _].into_iter());
        let out = encryptor.map_err(io::Error::other)?.wrap_output(BufWriter::new(out))?;
        let mut tar = Builder::new(out);
        let json = serde_json::to_vec(&Versioned { format: FORMAT, rest: manifest })?;
        let mut header = header(EntryType::Regular, json.len() as u64, manifest.time.as_second());
        tar.append_data(&mut header, MANIFEST, &json[..])?;
        Ok(Self { tar, written: Written { files: 0, skipped: Vec::new() } })
    }

    /// Adds `path` and all below it, by their names under `root`. What is deleted meanwhile is left out.
    pub(crate) fn add(&mut self, root: &Path, path: &Path) -> io::Result<()> {
        let left_out = LEFT_OUT.map(|name| root.join(name));
        let entries = WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| left_out.iter().all(|it| it != entry.path())) {
            let added = entry.map_err(io::Error::from).and_then(|entry| {
                let name = entry.path().strip_prefix(root).map_err(io::Error::other)?;
                let named =
                    |e: io::Error| io::Error::new(e.kind(), format!("{}: {e}", name.display()));
                self.add_one(&entry, name).map_err(named)
            });
            added.or_else(|error| {
                (error.kind() == ErrorKind::NotFound).then_some(()).ok_or(error)
            })?;
        }
        Ok(())
    }

    fn add_one(&mut self, entry: &walkdir::DirEntry, name: &Path) -> io::Result<()> {
        if entry.file_type().is_dir() || (entry.depth() == 0 && entry.path().is_dir()) {
            return self.tar.append_data(
                &mut header(EntryType::Directory, 0, 0),
                name,
                io::empty(),
            );
        }
        if !entry.file_type().is_file() {
            self.written.skipped.push(name.display().to_string());
            return Ok(());
        }
        let file = File::open(entry.path())?;
        let before = file.metadata()?;
        let mut header = header(EntryType::Regular, before.len(), before.mtime());
        self.tar.append_data(&mut header, name, (&file).take(before.len()))?;
        let after = file.metadata()?;
        if (after.len(), after.modified()?) != (before.len(), before.modified()?) {
            return Err(io::Error::other("it was changed while it was read"));
        }
        self.written.files += 1;
        Ok(())
    }

    pub(crate) fn finish(self) -> io::Result<Written> {
        self.tar.into_inner()?.finish()?.into_inner()?.sync_all()?;
        Ok(self.written)
    }
}
