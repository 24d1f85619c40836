//! The files that the owner names: small ones that are read, and outputs that appear only whole.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use ngari_audit::{Checkpoint, PublicKey};
use ngari_error::Fault;
use ngari_service::StateFolder;
use ngari_service::certificates::Certified;
use ngari_terminal::OutputError;
pub(crate) use ngari_terminal::files::{Output, small_text, start_of};
use ngari_terminal::files::{OutputKind, is_empty_or_starts_with};

use crate::node_errors::NodeCommandError;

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
}

impl Kind {
    /// An output takes the place of an earlier one of its kind, and of nothing else.
    fn may_replace(self, path: &Path) -> bool {
        let start = match self {
            Self::InvoiceWorkbook if is_an_exported_workbook(path) => return true,
            Self::Backup => "age-encryption.org/",
            Self::Certificate => "-----BEGIN CERTIFICATE",
            Self::Task => "{\n  \"task\"",
            Self::Checkpoint => "ngari-",
            Self::Export => "{\"v\":",
            Self::Invoices | Self::InvoiceWorkbook => "\u{FEFF}Date,Due date,Total",
            Self::PublicKey => "-----BEGIN PUBLIC KEY",
            Self::Receipt => "{\n  \"receipt\"",
        };
        is_empty_or_starts_with(path, start)
    }
}

impl OutputKind for Kind {
    fn check_may_replace(&self, path: &Path, state: &StateFolder) -> Result<(), OutputError> {
        if !self.may_replace(path) {
            return Err(OutputError::HoldsSomethingElse { path: path.into() });
        }
        if matches!(self, Self::Backup) && is_older_than_node(path, state) {
            return Err(OutputError::BackupOfAnotherNode { path: path.into() });
        }
        Ok(())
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

pub(crate) fn certified(chain: &Path, key: &Path) -> Result<Certified, Fault> {
    let certified = Certified { chain: small_text(chain)?, key: small_text(key)? };
    ngari_http_server::checked_certificate(certified)
}

pub(crate) fn public_key(path: &Path) -> Result<PublicKey, Fault> {
    PublicKey::from_pem(&small_text(path)?)
        .ok_or_else(|| NodeCommandError::NotAPublicKey { path: path.display().to_string() }.into())
}

/// A signed note, a mail or its header that carries one, or that header's value.
pub(crate) fn checkpoint(path: &Path) -> Result<Checkpoint, Fault> {
    let text = small_text(path)?;
    let mail = mail_parser::MessageParser::new().parse_headers(&text);
    let header = mail.as_ref().and_then(|mail| mail.header_raw(Checkpoint::HEADER));
    let found =
        Checkpoint::from_header(header.unwrap_or(&text)).or_else(|_| Checkpoint::parse(&text));
    found.map_err(|cause| {
        NodeCommandError::NotACheckpoint {
            path: path.display().to_string(),
            cause: cause.to_string(),
        }
        .into()
    })
}
