//! All that one job takes from a file: invoices, passages and prices.

mod glimpse;
mod passages;

use base64::prelude::{BASE64_STANDARD, Engine};
pub use glimpse::{Glimpse, glimpse};
use ngari_books::{Hints, Price, Reading};
use ngari_documents::{Content, Unreadable};
pub use ngari_documents::{MOST_SCANS, Recognised, is_picture};
use ngari_wire::handoff::{self, Letter};
pub use passages::Passage;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Extract {
    /// Why nothing at all could be read.
    pub unreadable: Option<String>,
    pub reading: Reading,
    pub passages: Vec<Passage>,
    pub prices: Vec<Price>,
    /// The pages that OCR may be able to read, from 1.
    pub scans: Vec<u32>,
    /// A mail's, each with its name, in base64. Each needs a job of its own.
    pub attachments: Vec<(String, String)>,
    /// It is a mail with a handoff's subject.
    pub is_handoff: bool,
}

impl Extract {
    pub fn unreadable(cause: impl ToString) -> Self {
        let unreadable = Some(cause.to_string());
        Self { unreadable, reading: Reading::unreadable(cause), ..Self::default() }
    }
}

/// Parses a file, so it belongs in a confined job.
pub fn extract(name: &str, bytes: &[u8], recognised: &Recognised, hints: &Hints) -> Extract {
    let content = match ngari_documents::read(name, bytes, recognised) {
        Ok(content) => content,
        Err(cause) => return Extract::unreadable(cause),
    };
    let mut extract = Extract {
        reading: ngari_books::invoices_in(name, &content, hints),
        passages: passages::of(&content),
        ..Extract::default()
    };
    match content {
        Content::Tables(tables) => {
            extract.prices =
                tables.iter().flat_map(|(_, it)| ngari_books::prices(it, hints)).collect();
        }
        Content::Pages { pages, .. } => {
            extract.scans =
                (1..).zip(&pages).filter(|it| it.1.is_unread()).map(|it| it.0).collect();
            let is_blind =
                extract.scans.len() == pages.len() && extract.reading.invoices.is_empty();
            extract.unreadable = is_blind.then(|| Unreadable::Scan.to_string());
        }
        Content::Mail(mail) => {
            extract.is_handoff = handoff::is_subject(&mail.subject);
            let files = mail.attachments.into_iter();
            let read = files.filter(|(name, bytes)| is_worth_reading(name, bytes));
            extract.attachments =
                read.map(|(name, bytes)| (name, BASE64_STANDARD.encode(bytes))).collect();
        }
        Content::Xml(_) if extract.passages.is_empty() => {
            extract.unreadable = extract.reading.unreadable.clone();
        }
        Content::Text(_) | Content::Xml(_) | Content::Calendar(_) => {}
    }
    extract
}

/// It parses a mail, so on a node it belongs in a job too.
pub fn letter(bytes: &[u8]) -> Result<Letter, String> {
    if bytes.len() > handoff::MAIL_BYTES {
        return Err(format!("it is larger than {} MiB", handoff::MAIL_BYTES >> 20));
    }
    let (subject, bodies) = ngari_documents::letter(bytes).map_err(|cause| match cause {
        Unreadable::Empty => cause.to_string(),
        _ => "it is not a mail in the form of an .eml file".into(),
    })?;
    Ok(Letter { subject, bodies })
}

/// Signatures, address cards and reports of delivery hold no invoice.
fn is_worth_reading(name: &str, bytes: &[u8]) -> bool {
    let endings = [".p7s", ".asc", ".sig", "signature", ".vcf", "vcard", "status", "headers"];
    !bytes.is_empty() && !endings.iter().any(|ending| name.to_lowercase().ends_with(ending))
}
