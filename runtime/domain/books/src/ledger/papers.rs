//! What the books know of suppliers and customers, for those who handle their mail.

use std::collections::{HashMap, HashSet};

use super::{Ledger, Line, Source};
use crate::Direction;
use crate::invoice::{Identifier, Roles, is_same_account};

/// An invoice that names a party.
#[derive(Clone, Copy)]
pub struct Paper<'a> {
    pub source: &'a str,
    /// The party's name as the books show it.
    pub party: &'a str,
    /// The party's tax ids, accounts and mail domains, as this paper gives them.
    pub identifiers: &'a [Identifier],
    /// The accounts on a supplier's invoice that are no IBANs.
    pub domestic_accounts: &'a [String],
    /// It is in the totals. A copy is not, nor is an invoice from a sender whom nothing confirms.
    pub counts: bool,
}

fn roles_in<'a>(file: &'a Source) -> impl Iterator<Item = &'a Roles> {
    file.reading.invoices.iter().filter_map(|invoice| invoice.roles.as_deref())
}

pub(super) fn accounts_outside_mail(files: &[Source]) -> HashSet<String> {
    let mut accounts = HashSet::new();
    for roles in files.iter().filter(|file| file.reading.envelope.is_none()).flat_map(roles_in) {
        for identifier in roles.seller.identifiers.iter().chain(&roles.buyer.identifiers) {
            if let Identifier::Account(account) = identifier {
                accounts.insert(account.clone());
            }
        }
        accounts.extend(roles.domestic_accounts.iter().cloned());
    }
    accounts
}

pub(super) fn domestic_accounts(files: &[Source]) -> HashMap<String, Vec<String>> {
    let of_file = |file: &Source| {
        let accounts = Vec::from_iter(roles_in(file).flat_map(|it| it.domestic_accounts.clone()));
        (!accounts.is_empty()).then(|| (file.path.to_string(), accounts))
    };
    files.iter().filter_map(of_file).collect()
}

impl Ledger {
    fn paper<'a>(&'a self, line: &'a Line, counts: bool) -> Option<Paper<'a>> {
        let domestic = self.domestic_accounts.get(&*line.source);
        let domestic = domestic.filter(|_| line.direction == Direction::Received);
        Some(Paper {
            source: &line.source,
            party: line.name.as_deref()?,
            identifiers: &line.identifiers,
            domestic_accounts: domestic.map_or(&[], Vec::as_slice),
            counts,
        })
    }

    pub fn papers(&self) -> impl Iterator<Item = Paper<'_>> {
        let lines = self.lines.iter().enumerate();
        let counted = lines.filter_map(|(index, line)| self.paper(line, !self.is_waiting(index)));
        counted.chain(self.copies.iter().filter_map(|line| self.paper(line, false)))
    }

    /// Each party's name, with the keys of all its spellings.
    pub fn spellings(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
        self.parties.ids().map(|id| (&**self.parties.name(id), self.parties.keys(id)))
    }

    /// Whether something other than a mail speaks for a bank account: it is the owner's, it stands on
    /// an invoice that came another way, the owner has accepted it, or they have paid into it.
    pub fn knows_account(&self, wanted: &str) -> bool {
        let is_wanted = |text: &str| is_same_account(text, wanted);
        let is_accepted = |(id, is_yes): (&String, &bool)| {
            *is_yes && id.starts_with("account:") && id.rsplit(':').next().is_some_and(is_wanted)
        };
        let accounts = &self.accounts.all;
        let rows = accounts.iter().flat_map(|account| &account.rows).map(|row| &row.transaction);
        let paid = rows.filter(|row| row.amount.is_sign_negative());
        self.accounts_on_own_papers.iter().any(|account| is_wanted(account))
            || self.owner.answers.iter().any(is_accepted)
            || accounts.iter().filter_map(|account| account.number.as_deref()).any(is_wanted)
            || paid.filter_map(|row| row.account.as_deref()).any(is_wanted)
    }
}
