//! All that one job takes from a file: its text, its passages, and its invoices and prices.

mod figures;
mod glimpse;
mod passages;

use base64::prelude::{BASE64_STANDARD, Engine};
pub use figures::{Figures, Text};
pub use glimpse::{Glimpse, glimpse};
use ngari_books::{Hints, Reading};
use ngari_documents::{Content, Unreadable};
pub use ngari_documents::{MOST_SCANS, Recognised, is_picture};
use ngari_wire::handoff::{self, Letter};
pub use passages::Passage;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Extract {
    /// Why nothing at all could be read.
    pub unreadable: Option<String>,
    pub figures: Figures,
    /// What `figures` came from. Nothing, if that is too long to keep.
    pub text: Option<Text>,
    pub passages: Vec<Passage>,
    /// The pages that OCR may be able to read, from 1.
    pub scans: Vec<u32>,
    /// A mail's, each with its name, in base64. Each needs a job of its own.
    pub attachments: Vec<(String, String)>,
    /// It is a mail with a handoff's subject.
    pub is_handoff: bool,
}

impl Extract {
    pub fn unreadable(cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self {
            figures: Figures { reading: Reading::unreadable(&cause), prices: Vec::new() },
            text: Some(Text::Unreadable(cause.clone())),
            unreadable: Some(cause),
            ..Self::default()
        }
    }

    /// About how many bytes of memory it takes to answer questions on it: its text, and 1 KiB for
    /// each invoice, omission and price. The limits on a file and on the vault are in this measure.
    pub fn weight(&self) -> u64 {
        let Figures { reading, prices } = &self.figures;
        let rows = reading.invoices.len() + reading.left_out.len() + prices.len();
        let text: usize = self.passages.iter().map(|passage| passage.text.len()).sum();
        (rows * 1024 + text) as u64
    }

    /// Nothing but the reason, if it weighs more than `room`.
    pub fn within(self, room: u64) -> Self {
        if self.weight() <= room {
            return self;
        }
        Self::unreadable(
            "it has more rows or text than one file or one mail may have; split it, and add the \
             parts as files",
        )
    }
}

/// Parses a file, so it belongs in a confined job.
pub fn extract(name: &str, bytes: &[u8], recognised: &Recognised, hints: &Hints) -> Extract {
    let mut content = match ngari_documents::read(name, bytes, recognised) {
        Ok(content) => content,
        Err(cause) => return Extract::unreadable(cause),
    };
    let mut extract = Extract {
        figures: Figures::of(name, &content, hints),
        passages: passages::of(&content),
        ..Extract::default()
    };
    let reading = &extract.figures.reading;
    match &mut content {
        Content::Pages { pages, .. } => {
            extract.scans =
                (1..).zip(&*pages).filter(|it| it.1.is_unread()).map(|it| it.0).collect();
            let is_blind = extract.scans.len() == pages.len() && reading.invoices.is_empty();
            extract.unreadable = is_blind.then(|| Unreadable::Scan.to_string());
        }
        Content::Mail(mail) => {
            extract.is_handoff = handoff::is_subject(&mail.subject);
            let files = std::mem::take(&mut mail.attachments).into_iter();
            let read = files.filter(|(name, bytes)| is_worth_reading(name, bytes));
            extract.attachments =
                read.map(|(name, bytes)| (name, BASE64_STANDARD.encode(bytes))).collect();
        }
        Content::Xml(_) if extract.passages.is_empty() => {
            extract.unreadable = reading.unreadable.clone();
        }
        Content::Tables(_) | Content::Text(_) | Content::Xml(_) | Content::Calendar(_) => {}
    }
    extract.text = Text::of(name, &content);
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
