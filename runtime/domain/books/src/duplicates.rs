//! Makes sure that an invoice counts once, however many rows and files hold it.

use std::collections::{BTreeMap, HashMap};

use jiff::civil::Date;

use crate::Invoice;
use crate::invoice::party_key;
use crate::words::fold;

/// Past this many different invoices under one number, the column does not hold invoice numbers.
const MOST_UNDER_ONE_NUMBER: usize = 200;

/// An invoice where it was found.
#[derive(Clone, Copy)]
pub(crate) struct Sighting<'a> {
    pub(crate) source: &'a str,
    pub(crate) day: Date,
    pub(crate) invoice: &'a Invoice,
}

#[derive(Default)]
pub(crate) struct Sorted<'a> {
    pub(crate) counted: Vec<Sighting<'a>>,
    /// Further sightings of invoices that are counted or disputed.
    pub(crate) repeated: Vec<Sighting<'a>>,
    /// Each with another that has its number and disagrees with it.
    pub(crate) disputed: Vec<(Sighting<'a>, Sighting<'a>)>,
}

pub(crate) fn sort(sightings: Vec<Sighting<'_>>) -> Sorted<'_> {
    let mut by_number = BTreeMap::<String, Vec<Sighting>>::new();
    let mut unnumbered = Vec::new();
    for &sighting in &sightings {
        match &sighting.invoice.number {
            Some(number) => by_number.entry(digits(number)).or_default().push(sighting),
            None => unnumbered.push(sighting),
        }
    }
    let mut sorted = Sorted::default();
    for group in by_number.into_values() {
        sorted.add_numbered(group);
    }
    sorted.add_unnumbered(unnumbered);
    sorted
}

/// A spreadsheet drops the zeros before a number.
pub(crate) fn number_key(number: &str) -> String {
    fold(number).trim_start_matches('0').to_owned()
}

/// Whatever else two spellings of a number differ in, they share these.
fn digits(number: &str) -> String {
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    if digits.is_empty() { fold(number) } else { digits.trim_start_matches('0').into() }
}

impl<'a> Sorted<'a> {
    fn add_numbered(&mut self, mut group: Vec<Sighting<'a>>) {
        // The sighting that says the most stands for the others.
        group.sort_by_key(|s| {
            (s.invoice.direction.is_none(), s.invoice.party_is_guess, s.invoice.party.is_none())
        });
        let mut distinct: Vec<Sighting> = Vec::new();
        for sighting in group {
            match distinct
                .iter()
                .take(MOST_UNDER_ONE_NUMBER)
                .any(|other| sighting.is_same_as(other))
            {
                true => self.repeated.push(sighting),
                false => distinct.push(sighting),
            }
        }
        for (index, sighting) in distinct.iter().enumerate() {
            let too_many = distinct.len() > MOST_UNDER_ONE_NUMBER;
            let mut others = distinct.iter().enumerate().filter(|(other, _)| *other != index);
            match others.find(|(_, other)| too_many || sighting.disagrees_with(other)) {
                Some((_, other)) => self.disputed.push((*sighting, *other)),
                None => self.counted.push(*sighting),
            }
        }
    }

    /// Two equal rows in one file are two purchases. The same rows in another file are copies.
    fn add_unnumbered(&mut self, unnumbered: Vec<Sighting<'a>>) {
        if unnumbered.is_empty() {
            return;
        }
        let key = |s: &Sighting| {
            (s.day, s.invoice.total, s.invoice.currency, s.invoice.party.as_deref().map(party_key))
        };
        let (mut counted, mut in_file) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
        for sighting in &self.counted {
            *counted.entry(key(sighting)).or_default() += 1;
            *in_file.entry((sighting.source, key(sighting))).or_default() += 1;
        }
        for sighting in unnumbered {
            let here = in_file.entry((sighting.source, key(&sighting))).or_default();
            let anywhere = counted.entry(key(&sighting)).or_default();
            *here += 1;
            if here > anywhere {
                *anywhere += 1;
                self.counted.push(sighting);
            } else {
                self.repeated.push(sighting);
            }
        }
    }
}

impl Sighting<'_> {
    /// Whether the parties are one, if both are named.
    fn same_party(&self, other: &Self) -> Option<bool> {
        let (a, b) =
            (party_key(self.invoice.party.as_ref()?), party_key(other.invoice.party.as_ref()?));
        // Within a file, a name is written one way.
        let shortened = self.source != other.source && (a.starts_with(&b) || b.starts_with(&a));
        Some(a == b || shortened)
    }

    fn numbers(&self, other: &Self) -> [String; 2] {
        [self, other].map(|one| number_key(one.invoice.number.as_deref().unwrap_or_default()))
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let (a, b) = (self.invoice, other.invoice);
        // Whoever copies INV-1001 into a table may write 1001.
        let same_number = |[a, b]: [String; 2]| {
            let is_bare = |key: &str| key.chars().all(|c| c.is_ascii_digit());
            a == b || (self.source != other.source && (is_bare(&a) || is_bare(&b)))
        };
        (self.day, a.total, a.currency) == (other.day, b.total, b.currency)
            && (self.same_party(other) != Some(false) || a.party_is_guess || b.party_is_guess)
            && same_number(self.numbers(other))
    }

    /// Suppliers share numbers, start anew each year, and give a credit note its invoice's number.
    fn disagrees_with(&self, other: &Self) -> bool {
        let (a, b) = (self.invoice, other.invoice);
        let is_one_invoice = match self.same_party(other) {
            Some(true) => self.day.year() == other.day.year(),
            Some(false) => (a.party_is_guess != b.party_is_guess) && self.day == other.day,
            None => self.day == other.day,
        };
        is_one_invoice
            && matches!(self.numbers(other), [a, b] if a == b)
            && a.total.is_sign_negative() == b.total.is_sign_negative()
            && a.direction.zip(b.direction).is_none_or(|(a, b)| a == b)
    }
}
