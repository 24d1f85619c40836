//! Turns a file's bytes into rows or pages of text. It runs only inside a confined job.

mod archive;
mod cards;
mod delimited;
mod letter;
mod mail;
mod mail_headers;
mod mail_text;
mod markup;
mod number_format;
mod page;
mod pdf;
mod recognised;
mod workbook;

use std::io::{self, Cursor, Read};

use ngari_correspondence::Card;
use ngari_readings::{Recognised, is_picture};
use serde::{Deserialize, Serialize};

pub use delimited::{Delimited, Row};
pub use letter::letter;
pub use mail::Mail;
pub use mail_text::MailText;
pub use markup::parse_xml;
pub use page::{Cell, Line, Page};

#[derive(Serialize, Deserialize)]
pub enum Content {
    /// The file's tables. Those of a workbook come with their sheets' names.
    Tables(Vec<(Option<String>, Delimited)>),
    /// The pages of a PDF or a picture. A page without text has no lines.
    Pages {
        pages: Vec<Page>,
        /// The XML files that a PDF carries.
        embedded: Vec<String>,
    },
    Text(String),
    Xml(String),
    Calendar(String),
    Mail(Box<Mail>),
    Cards(Vec<Card>),
    /// The names and contents of the files in a ZIP archive.
    Archive(Vec<(String, Vec<u8>)>),
}

/// The endings of OFX and MT940 files, which are read as text.
pub const STATEMENT_ENDINGS: [&str; 6] = ["ofx", "qfx", "qbo", "sta", "mt940", "940"];

const UNPACKED_BYTES: u64 = 256 << 20;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("it is empty")]
    Empty,
    #[error("it is of a kind that cannot be read; save it as PDF, DOCX, XLSX, CSV or text")]
    OtherKind,
    #[error("it is named as text and holds other data; export it again as CSV")]
    NotText,
    #[error("it is a damaged {0} ({1}); download or export it again")]
    Damaged(&'static str, String),
    #[error("it unpacks to more than 256 MiB; split it, or save it as PDF or CSV")]
    Vast,
    #[error("it is an archive of more than 64 MiB; unpack it, and add its files")]
    LargeArchive,
    #[error("it is locked with a password; save a copy without one")]
    Locked,
    #[error(
        "it is a scan or picture with no text layer; install Tesseract and Poppler, or add a copy \
         with text"
    )]
    Scan,
    #[error("it is a scan or picture on which OCR found no words")]
    Wordless,
    #[error("it is a scan or picture whose words OCR cannot make out; add a sharper one")]
    Noise,
}

fn damaged<E: ToString>(kind: &'static str) -> impl Fn(E) -> Unreadable {
    move |cause| Unreadable::Damaged(kind, cause.to_string())
}

/// Office files are ZIP archives, whose own word for their size cannot be trusted.
fn require_modest(bytes: &[u8]) -> Result<(), Unreadable> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let mut left = UNPACKED_BYTES;
    for index in 0..archive.len() {
        let Ok(part) = archive.by_index(index) else { continue };
        let size = io::copy(&mut part.take(left + 1), &mut io::sink()).unwrap_or_default();
        left = left.checked_sub(size).ok_or(Unreadable::Vast)?;
    }
    Ok(())
}

fn is_delimited(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(1000)];
    !start.contains(&0)
        && !start.contains(&b'<')
        && start.contains(&b'\n')
        && start.iter().any(|byte| Delimited::DELIMITERS.contains(byte))
}

fn ending(name: &str) -> String {
    name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default()
}

/// `recognised` is what OCR made of the pages that have no text.
pub fn read(name: &str, bytes: &[u8], recognised: &Recognised) -> Result<Content, Unreadable> {
    let ending = ending(name);
    if bytes.is_empty() {
        return Err(Unreadable::Empty);
    }
    if is_picture(bytes) {
        return Ok(Content::Pages { pages: recognised::picture(recognised), embedded: Vec::new() });
    }
    if ending == "pdf" || bytes.starts_with(b"%PDF-") {
        let (mut pages, embedded) = pdf::read(bytes)?;
        recognised::fill(recognised, &mut pages);
        return Ok(Content::Pages { pages, embedded });
    }
    if ending == "zip" {
        return archive::files(bytes).map(Content::Archive);
    }
    require_modest(bytes)?;
    match ending.as_str() {
        "csv" | "tsv" | "tab" => Ok(Content::Tables(vec![(None, Delimited::Text(text(bytes)?))])),
        "txt" | "md" | "markdown" => text(bytes).map(Content::Text),
        // Some banks name a CSV file so, to have it opened by a spreadsheet.
        "xls" if is_delimited(bytes) => {
            Ok(Content::Tables(vec![(None, Delimited::Text(text(bytes)?))]))
        }
        "xlsx" | "xlsm" | "xlsb" | "xls" | "ods" => workbook::sheets(bytes).map(Content::Tables),
        "docx" => markup::docx(bytes).map(Content::Text),
        "html" | "htm" => markup::html(&text(bytes)?).map(Content::Text),
        "xml" | "camt" | "052" | "053" | "054" => text(bytes).map(Content::Xml),
        ending if STATEMENT_ENDINGS.contains(&ending) => text(bytes).map(Content::Text),
        "ics" => text(bytes).map(Content::Calendar),
        "eml" => Mail::parse(bytes).map(|mail| Content::Mail(Box::new(mail))),
        "vcf" | "vcard" => cards::read(&text(bytes)?).map(Content::Cards),
        _ => Err(Unreadable::OtherKind),
    }
}

pub fn text(bytes: &[u8]) -> Result<String, Unreadable> {
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, _, _) = detector.guess(None, chardetng::Utf8Detection::Allow).decode(bytes);
    let text = text.trim_end_matches(['\0', '\x1a']);
    if text.contains('\0') {
        Err(Unreadable::NotText)
    } else if text.trim().is_empty() {
        Err(Unreadable::Empty)
    } else {
        Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
    }
}
