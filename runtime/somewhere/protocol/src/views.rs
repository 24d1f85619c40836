//! Pages of receipts, and of the directories. None of them shows that it is complete.

use serde::{Deserialize, Serialize};

use crate::authority::Need;
use crate::market::{Performance, Quote};
use crate::programs::Descriptor;
use crate::{Flaw, Id, Network, Receipt, Signed, require};

/// The most entries of a history that one request looks at.
pub const SCANNED: usize = 16;
/// The most entries in one page of a directory listing, such as that of contracts or suppliers.
pub const PAGE: usize = 32;

/// The data of the kind `inbox`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(tag = "view", rename_all = "snake_case")]
pub enum View {
    Archive { after: u64, through: Option<u64> },
    Programs { publisher: Id, after: u64 },
    ProgramActivity { program: Id, after: u64 },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipts {
    pub items: Vec<Receipt>,
    pub next: Option<u64>,
    /// This and the next are only in the archive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objects: Option<Vec<Id>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub through: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contracts {
    pub contracts: Vec<Listed>,
    pub next: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    pub id: Id,
    pub capability: String,
    pub acceptance: String,
    pub publisher: Id,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Published {
    pub id: Id,
    pub descriptor: Descriptor,
    pub publisher: Id,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suppliers {
    pub suppliers: Vec<Performance>,
    pub next: Option<Id>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Quotes {
    pub quotes: Vec<Signed<Quote>>,
    pub next: Option<Id>,
    pub certified: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct QuoteTaken {
    pub quote: Id,
    pub certified: bool,
}

/// The first `most` of `all`, and if there are more, the cursor of the last.
pub fn page<T, C>(
    mut all: impl Iterator<Item = T>,
    most: usize,
    cursor: impl Fn(&T) -> C,
) -> (Vec<T>, Option<C>) {
    let items = Vec::from_iter(all.by_ref().take(most));
    let next = all.next().and(items.last()).map(cursor);
    (items, next)
}

impl View {
    pub fn need(self) -> Need {
        if let Self::Archive { .. } = self { Need::Root } else { Need::Account }
    }

    pub fn after(self) -> u64 {
        let (Self::Archive { after, .. }
        | Self::Programs { after, .. }
        | Self::ProgramActivity { after, .. }) = self;
        after
    }
}

impl Receipts {
    /// That each is certified, and that the heights rise from the view's cursor to the next.
    pub fn verify(&self, network: &Network, view: View) -> Result<(), Flaw> {
        let mut height = view.after();
        for receipt in &self.items {
            let proposal =
                receipt.verify(network, receipt.certificate.proposal.transaction.id())?;
            require(proposal.height > height, "the receipts' heights do not rise")?;
            height = proposal.height;
        }
        let goes_on = self.next.is_none_or(|next| next >= height && next > view.after());
        require(goes_on, "the cursor does not move on")
    }
}
