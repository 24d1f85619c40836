//! Finds the party and the invoices that a bank row names.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::Bound;

use super::{Line, Parties, PartyId};
use crate::invoice::Identifier;
use crate::names::{digits_key, name_words, number_key};
use crate::statement::Transaction;

/// A bank cuts long names short. The start of a name stands for it from this many letters on.
const SHORTEST_CUT_NAME: usize = 10;
/// A shorter name is too likely to be some other word.
const SHORTEST_NAME: usize = 3;
/// The words of a row that are looked at.
const MOST_WORDS: usize = 200;
/// Of the invoices that share a number, this many before a row are looked at, and a tenth as many after it.
const MOST_WITH_ONE_NUMBER: usize = 100;

pub(super) struct References {
    /// The parties of invoices that count, and those that only a stranger's mail names. A stranger
    /// could otherwise call itself by the bank's own words, and so hide the real name in a row.
    names: BTreeMap<String, PartyId>,
    unconfirmed_names: BTreeMap<String, PartyId>,
    confirmed: HashSet<PartyId>,
    /// `None` if several parties are paid into the account, as with a factor.
    accounts: HashMap<Identifier, Option<PartyId>>,
    numbers: NumberIndex,
}

/// The lines that have each number. It keeps only the numbers' hashes, in a tenth of the memory that
/// a map of strings takes. Their key is random, so nobody can make two numbers collide.
struct NumberIndex {
    hasher: RandomState,
    /// Sorted. Each belongs to the line at the same position in `lines`.
    hashes: Vec<u64>,
    lines: Vec<usize>,
}

impl NumberIndex {
    /// Each number is entered whole, and by its digits alone.
    fn of(lines: &[Line]) -> Self {
        let hasher = RandomState::new();
        let mut entries = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let keys = line.numbers().flat_map(|number| [number_key(number), digits_key(number)]);
            entries.extend(keys.map(|key| (hasher.hash_one(key.as_str()), index)));
        }
        entries.sort_unstable();
        entries.dedup();
        let (hashes, lines) = entries.into_iter().unzip();
        Self { hasher, hashes, lines }
    }

    /// In the order of their dates.
    fn lines_with(&self, key: &str) -> &[usize] {
        let hash = self.hasher.hash_one(key);
        let start = self.hashes.partition_point(|other| *other < hash);
        let end = self.hashes.partition_point(|other| *other <= hash);
        &self.lines[start..end]
    }
}

/// An invoice whose number a row holds.
pub(super) struct Reference {
    pub(super) line: usize,
    pub(super) strength: Strength,
}

/// How unlikely it is that the number stands there by chance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// One or two digits, or a year.
    Faint,
    /// A few digits, which are enough beside the party's name.
    Short,
    Distinctive,
}

impl References {
    pub(super) fn of(lines: &[Line], parties: &Parties) -> Self {
        let confirmed =
            lines.iter().filter(|line| !line.is_unconfirmed()).filter_map(|line| line.party);
        let mut references = Self {
            names: BTreeMap::new(),
            unconfirmed_names: BTreeMap::new(),
            confirmed: confirmed.collect(),
            accounts: HashMap::new(),
            numbers: NumberIndex::of(lines),
        };
        for party in parties.ids() {
            let names = if references.is_confirmed(party) {
                &mut references.names
            } else {
                &mut references.unconfirmed_names
            };
            names.extend(parties.keys(party).map(|key| (key.into(), party)));
            for account in parties.identifiers(party).iter().filter(|it| it.is_account()) {
                references
                    .accounts
                    .entry(account.clone())
                    .and_modify(|it| *it = None)
                    .or_insert(Some(party));
            }
        }
        references
    }

    pub(super) fn party(&self, row: &Transaction) -> Option<PartyId> {
        let by_account =
            row.account.as_deref().and_then(|it| *self.accounts.get(&Identifier::account(it))?);
        let by_name = |names| {
            row.party
                .as_deref()
                .and_then(|it| Self::named_in(it, names))
                .or_else(|| Self::named_in(&row.text, names))
        };
        by_account.or_else(|| by_name(&self.names)).or_else(|| by_name(&self.unconfirmed_names))
    }

    pub(super) fn is_confirmed(&self, party: PartyId) -> bool {
        self.confirmed.contains(&party)
    }

    /// The party with the longest name that the text holds, whole or cut short.
    fn named_in(text: &str, names: &BTreeMap<String, PartyId>) -> Option<PartyId> {
        if names.is_empty() {
            return None;
        }
        let words: Vec<String> = name_words(text).take(MOST_WORDS).collect();
        let mut longest: Option<(usize, PartyId)> = None;
        for start in 0..words.len() {
            let mut run = String::new();
            for word in &words[start..] {
                run.push_str(word);
                let from_here = names.range::<str, _>((Bound::Included(&*run), Bound::Unbounded));
                let mut fitting = from_here.take_while(|(name, _)| name.starts_with(&run));
                let Some((name, party)) = fitting.next() else { break };
                let is_whole = *name == run && run.len() >= SHORTEST_NAME;
                let is_cut = run.len() >= SHORTEST_CUT_NAME
                    && fitting.take(8).all(|(_, other)| other == party);
                if (is_whole || is_cut) && longest.is_none_or(|(length, _)| length < run.len()) {
                    longest = Some((run.len(), *party));
                }
            }
        }
        longest.map(|(_, party)| party)
    }

    /// Sorted by line, with each line once.
    pub(super) fn invoices(&self, row: &Transaction, lines: &[Line]) -> Vec<Reference> {
        let text = &row.text;
        let words = text
            .split(|c: char| c.is_whitespace() || ";+:()#&".contains(c))
            .filter(|it| !it.is_empty());
        let words: Vec<&str> =
            words.take(MOST_WORDS).map(|word| word.trim_end_matches([',', '.'])).collect();
        let mut found = Vec::new();
        for (at, word) in
            words.iter().enumerate().filter(|(_, word)| word.contains(|c: char| c.is_ascii_digit()))
        {
            let mut spellings = vec![word.to_string()];
            // "INV 1041", "F-1041/F-1042" and "RE.1041".
            spellings.extend(words[..at].last().map(|before| format!("{before}{word}")));
            if !is_date_or_amount(word) && word.contains([',', '/', '.']) {
                spellings.extend(word.split([',', '/', '.']).map(String::from));
            }
            let unprefixed = word.trim_start_matches(|c: char| !c.is_ascii_digit());
            spellings.extend(
                (unprefixed != *word && !is_date_or_amount(unprefixed))
                    .then(|| unprefixed.to_owned()),
            );
            for spelling in spellings {
                let key = number_key(&spelling);
                let all = self.numbers.lines_with(&key);
                let next = all.partition_point(|line| lines[*line].date <= row.date);
                for &line in &all[next.saturating_sub(MOST_WITH_ONE_NUMBER)
                    ..all.len().min(next + MOST_WITH_ONE_NUMBER / 10)]
                {
                    let is_as_written = lines[line].numbers().any(|number| number == spelling);
                    if is_as_written || !is_date_or_amount(&spelling) {
                        found.push(Reference { line, strength: strength(&key, row.date.year()) });
                    }
                }
            }
        }
        found.sort_by_key(|it| (it.line, std::cmp::Reverse(it.strength)));
        found.dedup_by_key(|it| it.line);
        found
    }
}

/// Whether the row has a word that is made like the line's number, and is another number.
pub(super) fn quotes_another_number(row: &Transaction, line: &Line) -> bool {
    let shape = |text: &str| crate::words::fold(text).replace(|c: char| c.is_ascii_digit(), "0");
    let Some(number) = line
        .number
        .as_deref()
        .filter(|it| it.contains(char::is_alphabetic) && it.contains(|c: char| c.is_ascii_digit()))
    else {
        return false;
    };
    let own = shape(number);
    row.text.split_whitespace().any(|word| {
        word.contains(|c: char| c.is_ascii_digit())
            && shape(word) == own
            && number_key(word) != number_key(number)
    })
}

fn is_date_or_amount(word: &str) -> bool {
    let parts: Vec<&str> = word.split(['.', ',', '/']).collect();
    parts.len() > 1
        && parts.iter().all(|it| it.bytes().all(|b| b.is_ascii_digit()))
        && parts.iter().any(|it| it.len() == 2)
}

fn strength(key: &str, year: i16) -> Strength {
    let has_letters = key.contains(char::is_alphabetic);
    let is_year = key.parse::<i16>().is_ok_and(|it| it.abs_diff(year) <= 1);
    match key.len() {
        6.. => Strength::Distinctive,
        4.. if has_letters => Strength::Distinctive,
        3.. if !is_year => Strength::Short,
        _ => Strength::Faint,
    }
}
