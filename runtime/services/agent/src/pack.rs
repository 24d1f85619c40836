//! A period's papers in one ZIP archive, for the accountant.
//!
//! It holds the sheet of invoices, the files that they and the period's statements come from, and
//! the checksums of all those. The log records the digest of the checksums, and `intake` adds the
//! receipt for that record.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Write};

use ngari_audit::Hash;
use ngari_books::{Audience, Ledger, Query};
use ngari_error::{Fault, OrFault};
use zip::write::SimpleFileOptions;

use crate::errors::BooksError;
use crate::jobs::in_memory;
use crate::library::{Library, vault_path};

/// The archive is held in memory.
const MOST_MEBIBYTES: u64 = 256;

pub(crate) struct Pack {
    pub(crate) name: String,
    pub(crate) file: File,
    /// The SHA-256 of the file `SHA256SUMS`.
    pub(crate) checksums: Hash,
}

pub(crate) fn of(library: &Library, ledger: &Ledger, query: Query) -> Result<Pack, Fault> {
    let period = query.period;
    let summary = ledger.summary(query);
    // A file with no date may concern any period, and may be anything. The sheet names it, and no more.
    let left_out =
        summary.caveats.left_out.iter().filter(|it| it.is_dated()).map(|it| it.source.as_str());
    let paths: BTreeSet<&str> = summary
        .entries()
        .map(|it| it.source)
        .chain(ledger.statement_files(period))
        .chain(left_out)
        .collect();

    let mut archive = zip::ZipWriter::new(in_memory(io::empty())?);
    let mut checksums = String::new();
    let mut add = |name: &str, bytes: &[u8]| {
        checksums += &format!("{}  {name}\n", Hash::of(bytes));
        write(&mut archive, name, bytes)
    };
    let stem = summary.file_stem();
    add(&format!("{stem}.xlsx"), &summary.to_xlsx(Audience::Owner).cannot("export them")?)?;
    let mut room = MOST_MEBIBYTES << 20;
    for path in paths {
        let mut bytes = Vec::new();
        let file = library.open(&vault_path(path)?);
        file.and_then(|it| it.take(room + 1).read_to_end(&mut bytes))
            .cannot(format!("read {path}"))?;
        room = room
            .checked_sub(bytes.len() as u64)
            .ok_or(BooksError::PackTooLarge { mebibytes: MOST_MEBIBYTES })?;
        add(&format!("sources/{path}"), &bytes)?;
    }
    write(&mut archive, "SHA256SUMS", checksums.as_bytes())?;
    let file = archive.finish().map_err(io::Error::from).cannot("pack them")?;
    Ok(Pack { name: format!("{stem}.zip"), file, checksums: Hash::of(checksums) })
}

fn write(archive: &mut zip::ZipWriter<File>, name: &str, bytes: &[u8]) -> Result<(), Fault> {
    let started = archive.start_file(name, SimpleFileOptions::default()).map_err(io::Error::from);
    started.and_then(|()| archive.write_all(bytes)).cannot("pack them")
}
