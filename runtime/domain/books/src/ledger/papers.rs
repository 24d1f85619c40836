//! What the books know of suppliers and customers, for those who handle their mail.

use std::collections::HashSet;

use super::{Ledger, Line, Source};
use crate::invoice::Identifier;

/// An invoice that names a party.
#[derive(Clone, Copy)]
pub struct Paper<'a> {
    pub source: &'a str,
    /// The party's name as the books show it.
    pub party: &'a str,
    /// The party's tax ids, accounts and mail domains, as this paper gives them.
    pub identifiers: &'a [Identifier],
    /// It is in the totals. A copy is not, nor is an invoice from a sender whom nothing confirms.
    pub counts: bool,
}

impl<'a> Paper<'a> {
    fn of(line: &'a Line, counts: bool) -> Option<Self> {
        let party = line.name.as_deref()?;
        Some(Self { source: &line.source, party, identifiers: &line.identifiers, counts })
    }
}

pub(super) fn accounts_outside_mail(files: &[Source]) -> HashSet<Identifier> {
    let files = files.iter().filter(|file| file.reading.envelope.is_none());
    let roles = files.flat_map(|file| &file.reading.invoices).filter_map(|it| it.roles.as_deref());
    let all = roles.flat_map(|it| it.seller.identifiers.iter().chain(&it.buyer.identifiers));
    all.filter(|it| it.is_account()).cloned().collect()
}

impl Ledger {
    pub fn papers(&self) -> impl Iterator<Item = Paper<'_>> {
        let lines = self.lines.iter().enumerate();
        let counted = lines.filter_map(|(index, line)| Paper::of(line, !self.is_waiting(index)));
        counted.chain(self.copies.iter().filter_map(|line| Paper::of(line, false)))
    }

    /// Each party's name, with the keys of all its spellings.
    pub fn spellings(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
        self.parties.ids().map(|id| (&**self.parties.name(id), self.parties.keys(id)))
    }

    /// Whether something other than a mail speaks for a bank account: it is the owner's, it stands on
    /// an invoice that came another way, the owner has accepted it, or they have paid into it.
    pub fn knows_account(&self, iban: &str) -> bool {
        let wanted = Identifier::account(iban);
        let is_wanted = |text: &str| Identifier::account(text) == wanted;
        let is_accepted = |(id, is_yes): (&String, &bool)| {
            *is_yes && id.starts_with("account:") && id.rsplit(':').next().is_some_and(is_wanted)
        };
        let accounts = &self.accounts.all;
        let rows = accounts.iter().flat_map(|account| &account.rows).map(|row| &row.transaction);
        let paid = rows.filter(|row| row.amount.is_sign_negative());
        self.accounts_on_own_papers.contains(&wanted)
            || self.owner.answers.iter().any(is_accepted)
            || accounts.iter().filter_map(|account| account.number.as_deref()).any(is_wanted)
            || paid.filter_map(|row| row.account.as_deref()).any(is_wanted)
    }
}
