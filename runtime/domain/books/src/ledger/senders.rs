//! Which senders of mail may add to the books.
//!
//! Anyone can mail the owner an invoice. A sender is confirmed by the owner's answer, or by a paper
//! that the owner added. Otherwise an invoice counts only if the owner has paid into the account that
//! it gives, or has paid it by its number. A payment never confirms an address, since a stranger can
//! mail an invoice that fits a payment to someone else.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::accounts::Row;
use super::doubts::Wording;
use super::payments::Payments;
use super::{Line, Parties, Source};
use crate::invoice::Identifier;
use crate::{Answers, Question};
use crate::{Direction, Totals};

/// The id of the question about a sender starts with this, and ends with the address.
pub const SENDER: &str = "sender:";
const NO_SENDER: &str = "(no sender)";

/// The address from which a mail claims to come.
pub(super) fn sender_of(file: &Source) -> String {
    const LONGEST_ADDRESS: usize = 320;
    let address = file.reading.envelope.as_ref().and_then(|it| it.address.as_deref());
    let address = ngari_rendering::one_line(address.unwrap_or(NO_SENDER));
    format!("{address:.LONGEST_ADDRESS$}").to_lowercase()
}

pub(super) struct Senders {
    answers: Answers,
    confirmed: HashSet<String>,
    /// The mail domains that the owner's own files give for a supplier.
    domains: HashSet<Identifier>,
    /// The waiting invoices by the account into which they ask to be paid.
    by_account: HashMap<Identifier, Vec<usize>>,
    /// The invoices that ask for payment into an account that the owner has paid into.
    to_a_known_account: HashSet<usize>,
    /// The invoices in the name of a party that is known to write from another domain.
    from_another_domain: HashSet<usize>,
}

impl Senders {
    pub(super) fn of(files: &[Source], answers: &Answers) -> Self {
        let about_senders = answers
            .iter()
            .filter(|(id, _)| id.starts_with(SENDER) || id.starts_with("statements:"));
        let answers: Answers = about_senders.map(|(id, is_yes)| (id.clone(), *is_yes)).collect();
        let agreed =
            answers.iter().filter(|it| *it.1).filter_map(|(id, _)| id.strip_prefix(SENDER));
        let mut confirmed: HashSet<String> = agreed.map(String::from).collect();
        let mut domains = HashSet::new();
        for file in
            files.iter().filter(|file| !file.is_fetched && !file.reading.invoices.is_empty())
        {
            confirmed.extend(
                file.reading
                    .envelope
                    .as_ref()
                    .filter(|it| it.address.is_some())
                    .map(|_| sender_of(file)),
            );
            let roles = file.reading.invoices.iter().filter_map(|it| it.roles.as_deref());
            let identifiers = roles.flat_map(|roles| &roles.seller.identifiers);
            domains
                .extend(identifiers.filter(|it| matches!(it, Identifier::MailDomain(_))).cloned());
        }
        Self {
            answers,
            confirmed,
            domains,
            by_account: HashMap::new(),
            to_a_known_account: HashSet::new(),
            from_another_domain: HashSet::new(),
        }
    }

    /// The owner has said that nothing from this sender counts.
    pub(super) fn is_refused(&self, file: &Source) -> bool {
        file.is_fetched && self.answers.get(&format!("{SENDER}{}", sender_of(file))) == Some(&false)
    }

    pub(super) fn confirms(&self, file: &Source) -> bool {
        !file.is_fetched || self.is_confirmed(&sender_of(file))
    }

    fn is_confirmed(&self, address: &str) -> bool {
        self.confirmed.contains(address)
            || Identifier::mail_domain(address).is_some_and(|it| self.domains.contains(&it))
    }

    /// A statement marks invoices as paid, so only the owner's answer lets a mailed one count.
    pub(super) fn may_report_payments(&self, file: &Source) -> Option<bool> {
        match file.is_fetched {
            true => self.answers.get(&format!("statements:{}", sender_of(file))).copied(),
            false => Some(true),
        }
    }

    /// Only suppliers' domains stay. The owner's own is on their sales, and a forger would use it first.
    pub(super) fn keep_domains_of(&mut self, parties: &Parties) {
        let of_parties: HashSet<_> = parties.ids().flat_map(|id| parties.identifiers(id)).collect();
        self.domains.retain(|domain| of_parties.contains(domain));
    }

    pub(super) fn note_invoices(&mut self, lines: &[Line], parties: &Parties) {
        for (index, line) in lines.iter().enumerate() {
            if !line.is_unconfirmed() {
                continue;
            }
            let mut known = line.party.into_iter().flat_map(|party| parties.identifiers(party));
            if known.any(|it| matches!(it, Identifier::MailDomain(_))) {
                self.from_another_domain.insert(index);
            } else if line.direction == Direction::Received {
                for account in line.accounts() {
                    self.by_account.entry(account.clone()).or_default().push(index);
                }
            }
        }
    }

    pub(super) fn note_payment(&mut self, row: &Row) {
        if let Some(account) = &row.transaction.account
            && row.transaction.amount.is_sign_negative()
            && let Some(invoices) = self.by_account.remove(&Identifier::account(account))
        {
            self.to_a_known_account.extend(invoices);
        }
    }

    pub(super) fn is_waiting(&self, index: usize, line: &Line, payments: &Payments) -> bool {
        let is_paid =
            || payments.is_paid_by_number(index) && !self.from_another_domain.contains(&index);
        line.is_unconfirmed() && !self.to_a_known_account.contains(&index) && !is_paid()
    }

    /// One for each sender whose invoices wait, beside the latest of them.
    pub(super) fn questions(&self, lines: &[Line], payments: &Payments) -> Vec<Question> {
        let mut waiting = BTreeMap::<&str, Vec<usize>>::new();
        for (index, line) in lines.iter().enumerate() {
            if let Some(sender) =
                line.sender.as_ref().filter(|_| self.is_waiting(index, line, payments))
            {
                waiting.entry(&sender.address).or_default().push(index);
            }
        }
        let question = |(address, invoices): (&str, Vec<usize>)| {
            let latest = &lines[*invoices.last()?];
            let mut totals = Totals::default();
            invoices
                .iter()
                .for_each(|index| totals.add(lines[*index].total, lines[*index].currency));
            let name = latest
                .name
                .as_ref()
                .map(|name| format!(" in the name of {name}"))
                .unwrap_or_default();
            let warning =
                match invoices.iter().any(|index| self.from_another_domain.contains(index)) {
                    true => " Your other papers from this party give a different mail address.",
                    false => "",
                };
            let count = ngari_rendering::counted(invoices.len(), "invoice");
            let wording = Wording {
                id: format!("{SENDER}{address}"),
                text: format!(
                    "{address} mailed {count}{name}, for {totals}.{warning} Do you do business with this sender?"
                ),
                yes: "Count their invoices",
                no: "Ignore this sender",
            };
            Some(wording.beside(&latest.source, latest.place.clone(), latest.date))
        };
        waiting.into_iter().filter_map(question).collect()
    }
}
