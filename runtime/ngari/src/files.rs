//! The files that the owner names: small ones that are read, and outputs that appear only whole.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use ngari_audit::{Checkpoint, PublicKey};
use ngari_channel::Descriptor;
use ngari_error::{Fault, OrFault};
use ngari_service::StateFolder;
use ngari_service::certificates::Certified;
use tempfile::NamedTempFile;

/// Enough for any key, any checkpoint, and any mail's headers.
const SMALL: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Backup,
    Checkpoint,
    Export,
    PublicKey,
    Receipt,
    Invoices,
    InvoiceWorkbook,
    Certificate,
    Task,
    Handover,
    /// Or a snapshot. Neither replaces any file.
    Archive,
}

impl Kind {
    /// An output takes the place of an earlier one of its kind, and of nothing else.
    fn may_replace(self, path: &Path) -> bool {
        let start = match self {
            Self::Archive => return false,
            Self::InvoiceWorkbook if is_an_exported_workbook(path) => return true,
            Self::Backup => "age-encryption.org/",
            Self::Certificate => "-----BEGIN CERTIFICATE",
            Self::Task => "{\n  \"task\"",
            Self::Handover => "{\n  \"handover\"",
            Self::Checkpoint => "ngari-",
            Self::Export => "{\"v\":",
            Self::Invoices | Self::InvoiceWorkbook => "\u{FEFF}Date,Due date,Total",
            Self::PublicKey => "-----BEGIN PUBLIC KEY",
            Self::Receipt => "{\n  \"receipt\"",
        };
        let mut found = Vec::new();
        let read = File::open(path).and_then(|file| file.take(64).read_to_end(&mut found));
        read.is_ok() && (found.is_empty() || found.starts_with(start.as_bytes()))
    }
}

/// It begins with an export's headings, and no spreadsheet program has put a name to it since.
fn is_an_exported_workbook(path: &Path) -> bool {
    const HEADINGS: &str = "<si><t>Date</t></si><si><t>Due date</t></si><si><t>Total</t></si>";
    const NO_AUTHOR: &str = "<dc:creator></dc:creator><cp:lastModifiedBy></cp:lastModifiedBy>";
    let holds_near_its_start = |name: &str, text: &str| {
        let mut workbook = zip::ZipArchive::new(File::open(path).ok()?).ok()?;
        let mut start = Vec::new();
        workbook.by_name(name).ok()?.take(1024).read_to_end(&mut start).ok()?;
        String::from_utf8_lossy(&start).contains(text).then_some(())
    };
    holds_near_its_start("xl/sharedStrings.xml", HEADINGS).is_some()
        && holds_near_its_start("docProps/core.xml", NO_AUTHOR).is_some()
}

/// A backup does not show whose it is without the recovery code.
fn is_older_than_node(path: &Path, state: &StateFolder) -> bool {
    let written = path.metadata().and_then(|it| it.modified());
    let made = state.0.metadata().and_then(|it| it.created());
    written.is_ok_and(|written| made.is_ok_and(|made| written < made))
}

pub(crate) struct Output {
    file: NamedTempFile,
    path: PathBuf,
}

impl Output {
    pub(crate) fn at(path: &Path, kind: Kind, state: &StateFolder) -> Result<Self, Fault> {
        let doing = format!("write {}", path.display());
        let path = path.canonicalize().or_else(|_| std::path::absolute(path)).cannot(&doing)?;
        let folder = path.parent().unwrap_or(&path).canonicalize().cannot(&doing)?;
        let cause = if path.exists() && !path.is_file() {
            "it is a folder, a pipe or a device"
        } else if path.exists() && matches!(kind, Kind::Archive) {
            "it exists"
        } else if path.exists() && !kind.may_replace(&path) {
            "it holds something else"
        } else if matches!(kind, Kind::Backup) && is_older_than_node(&path, state) {
            "it is older than this node, and may be the only backup of another"
        } else if state.0.canonicalize().is_ok_and(|state| folder.starts_with(state)) {
            "it is inside the state folder"
        } else {
            return Ok(Self { file: NamedTempFile::new_in(folder).cannot(doing)?, path });
        };
        Err(Fault::new(format!("cannot {doing}: {cause}"), "Name another file."))
    }

    /// Where it is until it is kept.
    pub(crate) fn draft(&self) -> &Path {
        self.file.path()
    }

    /// For the supervisor to write to.
    pub(crate) fn descriptor(&self) -> Result<Descriptor, Fault> {
        Ok(Descriptor(self.file.as_file().try_clone().cannot("open the output")?.into()))
    }

    pub(crate) fn keep(mut self, last_bytes: impl AsRef<[u8]>) -> Result<(), Fault> {
        let doing = format!("write {}", self.path.display());
        let finish = || {
            self.file.write_all(last_bytes.as_ref())?;
            self.file.as_file().sync_all()?;
            self.file.persist(&self.path)?;
            File::open(self.path.parent().unwrap_or(&self.path))?.sync_all()
        };
        finish().cannot(doing)
    }
}

/// One byte more than `most`, if it is longer.
pub(crate) fn start_of(path: &Path, most: u64) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
    read.cannot(format!("read {}", path.display())).map(|_| bytes)
}

/// With plain line ends, and without the blank space that editors and mailers put around text.
pub(crate) fn small_text(path: &Path) -> Result<String, Fault> {
    let bytes = start_of(path, SMALL)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    Ok(text.trim().lines().map(|line| format!("{}\n", line.trim_end())).collect())
}

pub(crate) fn certified(chain: &Path, key: &Path) -> Result<Certified, Fault> {
    let certified = Certified { chain: small_text(chain)?, key: small_text(key)? };
    ngari_http_server::checked_certificate(certified)
}

pub(crate) fn public_key(path: &Path) -> Result<PublicKey, Fault> {
    PublicKey::from_pem(&small_text(path)?).ok_or_else(|| {
        Fault::new(
            format!("{} is not an Ed25519 public key in PEM form", path.display()),
            "Ask the node's owner for the file that `ngari key show --out FILE` writes.",
        )
    })
}

/// A signed note, a mail or its header that carries one, or that header's value.
pub(crate) fn checkpoint(path: &Path) -> Result<Checkpoint, Fault> {
    let text = small_text(path)?;
    let mail = mail_parser::MessageParser::new().parse_headers(&text);
    let header = mail.as_ref().and_then(|mail| mail.header_raw(Checkpoint::HEADER));
    let found =
        Checkpoint::from_header(header.unwrap_or(&text)).or_else(|_| Checkpoint::parse(&text));
    found.map_err(|cause| {
        Fault::new(
            format!("{} holds no checkpoint: {cause}", path.display()),
            "Name a file from `ngari audit checkpoint`, or a mail from the node saved with its headers.",
        )
    })
}
