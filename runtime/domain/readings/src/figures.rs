//! A file's invoices and prices, and the text from which they can be read again.
//!
//! Figures depend on the owner's settings, and text does not. So text is kept, and a new setting
//! needs no parser and no OCR.

use ngari_books::{Price, Reading};
use ngari_sales::ListedItem;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Default, Serialize, Deserialize)]
pub struct Figures {
    pub reading: Reading,
    pub prices: Vec<Price>,
    /// What the owner sells, if the file is a price list of theirs.
    pub items: Vec<ListedItem>,
}

#[derive(Serialize, Deserialize)]
pub enum Text {
    /// The file could not be read. The string gives the cause.
    Unreadable(String),
    Read {
        name: String,
        /// A `Content`, which only a job takes apart.
        content: Box<RawValue>,
        /// Each with the place by which a person is told of it.
        attachments: Vec<(String, Text)>,
    },
}

impl Figures {
    /// Takes in a mail's attachments, each with its place. Their prices do not count.
    pub fn attach(&mut self, attachments: Vec<(String, Self)>) {
        let mut attached = Reading::default();
        for (place, figures) in attachments {
            attached.take_in(Some(&place), figures.reading);
        }
        // Beside an attached invoice, a mail's own words only announce it.
        if !attached.is_empty() {
            self.reading = Reading { envelope: self.reading.envelope.take(), ..attached };
        }
    }
}

impl Text {
    /// The most bytes of text that are stored for a file with all its attachments. A file with more
    /// is parsed again when a setting changes.
    pub const MOST_BYTES: usize = 8 << 20;

    pub fn bytes(&self) -> usize {
        match self {
            Self::Unreadable(cause) => cause.len(),
            Self::Read { content, attachments, .. } => {
                content.get().len()
                    + attachments.iter().map(|(_, text)| text.bytes()).sum::<usize>()
            }
        }
    }

    /// Nothing, if the attachment's text was too long to keep, or the two together are.
    pub fn with_attachment(mut self, place: String, text: Option<Self>) -> Option<Self> {
        if let Self::Read { attachments, .. } = &mut self {
            attachments.push((place, text?));
        }
        (self.bytes() <= Self::MOST_BYTES).then_some(self)
    }
}
