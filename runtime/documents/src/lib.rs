//! Turns a file's bytes into rows or pages of text. It runs only inside a confined job.

mod delimited;
mod page;
mod pdf;

pub use delimited::{Delimited, Row};
pub use page::{Cell, Line, Page};

pub enum Content {
    Table(Delimited),
    Pdf(Vec<Page>),
    Text(Page),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("it is empty")]
    Empty,
    #[error("it is a spreadsheet workbook; save it as CSV")]
    Workbook,
    #[error("it is not a CSV, PDF or text file; save it as one of those")]
    OtherKind,
    #[error("it is named as text and holds other data; export it again as CSV")]
    NotText,
    #[error("it is a damaged PDF ({0}); download or export it again")]
    DamagedPdf(String),
    #[error("it is a PDF locked with a password; save a copy without one")]
    Locked,
    #[error(
        "it is a scan or picture with no text layer; add a copy with text, or a CSV row for it"
    )]
    Scan,
}

pub fn read(name: &str, bytes: &[u8]) -> Result<Content, Unreadable> {
    let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default();
    if bytes.is_empty() {
        return Err(Unreadable::Empty);
    }
    if ending == "pdf" || bytes.starts_with(b"%PDF-") {
        return pdf::pages(bytes).map(Content::Pdf);
    }
    match ending.as_str() {
        "csv" | "tsv" | "tab" => Ok(Content::Table(Delimited(text(bytes)?))),
        "txt" | "md" => Ok(Content::Text(Page::of_text(&text(bytes)?))),
        "xlsx" | "xls" | "ods" | "numbers" => Err(Unreadable::Workbook),
        "png" | "jpg" | "jpeg" | "tif" | "tiff" | "heic" | "webp" => Err(Unreadable::Scan),
        _ => Err(Unreadable::OtherKind),
    }
}

/// The text of a file, as a table. Spreadsheets save tables under `.txt` too.
pub fn as_table(bytes: &[u8]) -> Result<Delimited, Unreadable> {
    text(bytes).map(Delimited)
}

fn text(bytes: &[u8]) -> Result<String, Unreadable> {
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
