//! The books' suppliers and customers, each with the domains and accounts that are known to be theirs.

use std::collections::{BTreeSet, HashMap};

use ngari_books::invoice::Identifier;
use ngari_books::names::{name_words, party_key};
use ngari_books::{Ledger, Paper};

use crate::Mail;
use crate::domains::{is_called_after, own_domain_of};
use crate::words::Name;

#[derive(Default)]
pub(crate) struct Party {
    pub(crate) name: String,
    /// The mail domains on its invoices that did not come in a mail.
    pub(crate) domains_on_paper: BTreeSet<String>,
    accounts_on_paper: BTreeSet<String>,
    /// The first mail with an invoice of its that counts. A forger comes later than the party does.
    first_mail: Option<Mail>,
    /// The same, of those invoices that give an account, with these accounts.
    first_accounts: Option<(jiff::Timestamp, BTreeSet<String>)>,
}

impl Party {
    /// The domain of its first mail counts only if no paper gives one.
    pub(crate) fn domains(&self) -> impl Iterator<Item = String> {
        let mailed = self.first_sender().and_then(own_domain_of);
        let mailed = mailed.filter(|domain| is_called_after(domain, &Name::of(&self.name)));
        self.domains_on_paper.iter().cloned().chain(mailed)
    }

    /// The sender of its first mail, unless a paper gives a domain to go by.
    pub(crate) fn first_sender(&self) -> Option<&str> {
        self.first_mail.as_ref().filter(|_| self.domains_on_paper.is_empty())?.sender()
    }

    /// In capitals.
    pub(crate) fn accounts(&self) -> &BTreeSet<String> {
        match &self.first_accounts {
            Some((_, accounts)) if self.accounts_on_paper.is_empty() => accounts,
            _ => &self.accounts_on_paper,
        }
    }

    fn learn(&mut self, paper: &Paper, mail: Option<&Mail>) {
        let mut accounts = BTreeSet::from_iter(paper.domestic_accounts.iter().cloned());
        for identifier in paper.identifiers {
            match identifier {
                Identifier::Account(account) => _ = accounts.insert(account.to_uppercase()),
                Identifier::MailDomain(domain) if mail.is_none() => {
                    self.domains_on_paper.insert(domain.clone());
                }
                Identifier::MailDomain(_) | Identifier::TaxId(_) => {}
            }
        }
        let Some(mail) = mail else { return self.accounts_on_paper.append(&mut accounts) };
        if self.first_mail.as_ref().is_none_or(|first| mail.arrived < first.arrived) {
            self.first_mail = Some(mail.clone());
        }
        let is_first = self.first_accounts.as_ref().is_none_or(|(first, _)| mail.arrived < *first);
        if is_first && !accounts.is_empty() {
            self.first_accounts = Some((mail.arrived, accounts));
        }
    }
}

pub(crate) struct Parties {
    pub(crate) all: Vec<Party>,
    /// For each spelling's key, an index into `all`.
    by_key: HashMap<String, usize>,
}

impl Parties {
    /// A party is known only by an invoice that counts, so a stranger cannot make one.
    pub(crate) fn of(ledger: &Ledger, mails: &[Mail]) -> Self {
        let by_path: HashMap<&str, &Mail> = mails.iter().map(|mail| (&*mail.path, mail)).collect();
        let (mut all, mut by_name) = (Vec::<Party>::new(), HashMap::new());
        for paper in ledger.papers().filter(|paper| paper.counts) {
            let index = *by_name.entry(paper.party).or_insert_with(|| {
                all.push(Party { name: paper.party.into(), ..Party::default() });
                all.len() - 1
            });
            let mail = by_path.get(paper.source).copied().filter(|mail| mail.is_received());
            all[index].learn(&paper, mail);
        }
        let mut by_key = HashMap::new();
        for (name, keys) in ledger.spellings() {
            if let Some(index) = by_name.get(name) {
                by_key.extend(keys.map(|key| (key.to_owned(), *index)));
            }
        }
        Self { all, by_key }
    }

    /// The party of which `name` is a spelling.
    pub(crate) fn called(&self, name: &str) -> Option<&Party> {
        self.by_key.get(&party_key(name)).map(|index| &self.all[*index])
    }

    /// The parties whose whole names stand in `text`.
    pub(crate) fn mentioned_in(&self, text: &str) -> impl Iterator<Item = &Party> + use<'_> {
        const MOST_WORDS: usize = 8;
        /// A shorter name is too likely to be an ordinary word or an abbreviation.
        const SHORTEST_KEY: usize = 4;
        let words: Vec<String> = name_words(text).collect();
        let mut found = BTreeSet::new();
        for start in 0..words.len() {
            let mut key = String::new();
            for word in words[start..].iter().take(MOST_WORDS) {
                key.push_str(word);
                found.extend(self.by_key.get(&key).copied().filter(|_| key.len() >= SHORTEST_KEY));
            }
        }
        found.into_iter().map(|index| &self.all[index])
    }
}
