//! What was read from one file, and when that must be done again.

use std::sync::Arc;

use ngari_books::{Hints, Price, READER_VERSION, Reading};
use ngari_correspondence::{Card, Message};
use ngari_readings::{Extract, Figures};
use ngari_sales::ListedItem;
use ngari_vault::Stamp;
use serde::{Deserialize, Serialize};

/// The weight limit of all files together. Weight estimates the memory that a file's contents take:
/// see [`Extract::weight`].
pub(super) const VAULT_WEIGHT: u64 = 600 << 20;

pub(super) const SET_ASIDE: &str = "the node stopped twice while reading it, so it was set aside; \
    split it, or add it again for another try";
const NO_ROOM: &str = "the vault holds more than the node can keep in memory, and this is among \
    its largest files; remove or split some, and it is read again";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(super) stamp: Stamp,
    pub(super) digest: String,
    pub(super) version: u32,
    /// The file has scanned pages, and no OCR was installed when it was read.
    pub(super) awaits_ocr: bool,
    /// Why nothing at all was read.
    pub(super) unreadable: Option<String>,
    /// The attachments and pages that were not read, each with its place and its cause.
    pub(super) unreadable_parts: Vec<(String, String)>,
    pub(super) withheld: Option<Withheld>,
    pub(super) passages: usize,
    /// The weight of the file's contents, even while they are withheld.
    pub(super) weight: u64,
    pub(crate) is_handoff: bool,
    /// The settings under which `reading` and `prices` were derived.
    pub(super) hints: Hints,
    pub(super) reading: Reading,
    pub(crate) prices: Vec<Price>,
    #[serde(default)]
    pub(crate) items: Vec<ListedItem>,
    /// Set if the file is a mail.
    #[serde(default)]
    pub(super) message: Option<Arc<Message>>,
    #[serde(default)]
    pub(super) cards: Vec<Card>,
}

/// Why a file is left unread, although the parser may be able to read it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Withheld {
    /// The agent has crashed twice while reading it.
    SetAside,
    /// The vault would be over its weight limit.
    NoRoom,
}

/// Identifies the version of a file that a record describes.
pub(super) struct Version {
    pub(super) stamp: Stamp,
    pub(super) digest: String,
}

impl Record {
    /// Takes the figures, the mail's headers and the cards out of `extract`.
    pub(super) fn new(
        Version { stamp, digest }: Version,
        extract: &mut Extract,
        hints: &Hints,
    ) -> Self {
        let weight = extract.weight();
        let Figures { reading, prices, items } = std::mem::take(&mut extract.figures);
        let accounts = std::mem::take(&mut extract.accounts);
        Self {
            stamp,
            digest,
            version: READER_VERSION,
            awaits_ocr: false,
            unreadable: extract.unreadable.clone(),
            unreadable_parts: Vec::new(),
            withheld: None,
            passages: extract.passages.len(),
            weight,
            is_handoff: extract.is_handoff,
            hints: hints.clone(),
            reading,
            prices,
            items,
            message: extract
                .message
                .take()
                .map(|message| Arc::new(Message { accounts, ..message })),
            cards: std::mem::take(&mut extract.cards),
        }
    }

    /// A record of the same file that holds no contents, only the reason why it is not read.
    pub(super) fn withheld(&self, why: Withheld) -> Self {
        let cause = match why {
            Withheld::SetAside => SET_ASIDE,
            Withheld::NoRoom => NO_ROOM,
        };
        let version = Version { stamp: self.stamp, digest: self.digest.clone() };
        let empty = Self::new(version, &mut Extract::unreadable(cause), &self.hints);
        Self { withheld: Some(why), weight: self.weight, ..empty }
    }

    pub(super) fn with_figures(&self, figures: Figures, hints: &Hints) -> Self {
        let Figures { reading, prices, items } = figures;
        Self { hints: hints.clone(), reading, prices, items, ..self.clone() }
    }

    /// What the file now adds to the vault's weight.
    pub(super) fn load(&self) -> u64 {
        if self.withheld.is_some() { 0 } else { self.weight }
    }
}
