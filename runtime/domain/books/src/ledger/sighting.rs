//! An invoice where it was found, while the ledger is being built.

use std::borrow::Cow;

use jiff::civil::Date;

use super::{PartyId, Source, located};
use crate::invoice::Identifier;
use crate::names::{are_alike, number_key};
use crate::{Direction, Invoice};

#[derive(Clone)]
pub(super) struct Sighting<'a> {
    pub(super) file: Source<'a>,
    pub(super) invoice: &'a Invoice,
    /// The copies that may fill in what it lacks, such as a ledger's row with its status.
    pub(super) copies: Vec<&'a Invoice>,
    pub(super) day: Date,
    pub(super) direction: Direction,
    /// Nothing on the paper shows its direction outright.
    pub(super) is_direction_assumed: bool,
    /// The other side's name as it is written here, and its key.
    pub(super) name: Option<&'a str>,
    pub(super) name_key: String,
    pub(super) identifiers: Cow<'a, [Identifier]>,
    pub(super) party: Option<PartyId>,
    /// It was fetched from a sender whom the owner has not confirmed.
    pub(super) is_unconfirmed: bool,
}

impl<'a> Sighting<'a> {
    /// The invoice and its copies.
    pub(super) fn versions(&self) -> impl Iterator<Item = &'a Invoice> {
        std::iter::once(self.invoice).chain(self.copies.iter().copied())
    }

    pub(super) fn number_key(&self) -> String {
        number_key(self.invoice.number.as_deref().unwrap_or_default())
    }

    /// Whether the parties are one, if both are named.
    pub(super) fn has_party_of(&self, other: &Self) -> Option<bool> {
        let is_same = self.party? == other.party?;
        let (own, others) = (&self.name_key, &other.name_key);
        let holds = |name: &str, part: &str| part.len() > 5 && name.contains(part);
        // Within a file, a name is written one way.
        let is_shortened = self.file.path != other.file.path
            && (are_alike(own, others) || holds(own, others) || holds(others, own));
        Some(is_same || is_shortened)
    }

    /// What a question's id calls this version of the invoice, whichever file holds it.
    pub(super) fn key(&self) -> String {
        format!("{}:{}:{}:{}", self.name_key, self.number_key(), self.day, self.invoice.total)
    }

    pub(super) fn location(&self) -> String {
        located(self.file.path, &self.invoice.place)
    }

    /// Such as "invoice F-1041 of Fenwick Flour (1200.00 GBP, 2026-03-16)".
    pub(super) fn description(&self) -> String {
        let Invoice { number, total, currency, .. } = self.invoice;
        let noun = match self.invoice.kind {
            _ if total.is_sign_negative() => "credit note",
            crate::invoice::InvoiceKind::Receipt => "receipt",
            _ => "invoice",
        };
        let named = number.as_ref().map_or(format!("the {noun}"), |it| format!("{noun} {it}"));
        let word = if self.direction == Direction::Issued { "to" } else { "from" };
        let party = self.name.map(|name| format!(" {word} {name}")).unwrap_or_default();
        format!("{named}{party} ({total} {currency}, {})", self.day)
    }
}
