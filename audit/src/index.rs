//! Finds records by time, tool, identity, verdict or id without reading the others.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use jiff::Timestamp;
use redb::{ReadTransaction, ReadableTable, TableDefinition, WriteTransaction};
use serde::{Deserialize, Serialize};

use crate::storage::BLOCK;
use crate::{Error, Record};

/// For a term and a complete block, one bit for each of its records that has the term.
pub(crate) const TABLE: TableDefinition<(&str, u64), u128> = TableDefinition::new("index");

/// Selects records. A record must meet every condition that is set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Filter {
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    pub since: Option<Timestamp>,
    /// Only records from strictly before this time match.
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    pub before: Option<Timestamp>,
    pub tool: Option<String>,
    pub identity: Option<String>,
    pub verdict: Option<String>,
    pub turn: Option<String>,
    pub approval: Option<String>,
}

/// What is indexed of a record.
#[derive(Deserialize)]
struct Indexed {
    time: Timestamp,
    tool: Option<String>,
    identity: Option<String>,
    verdict: Option<String>,
    turn: Option<String>,
    approval: Option<String>,
}

fn terms(values: [&Option<String>; 5]) -> impl Iterator<Item = String> {
    let named = ["tool", "identity", "verdict", "turn", "approval"].into_iter().zip(values);
    named.filter_map(|(name, value)| Some(format!("{name}={}", value.as_ref()?)))
}

/// Each record has its own hour, so a clock that steps back hides none.
fn hour(time: Timestamp) -> String {
    format!("hour={:08}", time.as_second().max(0) / 3600)
}

impl Filter {
    fn terms(&self) -> impl Iterator<Item = String> {
        terms([&self.tool, &self.identity, &self.verdict, &self.turn, &self.approval])
    }

    pub(crate) fn admits(&self, Record { time, entry: e, .. }: &Record) -> bool {
        let has: Vec<_> = terms([&e.tool, &e.identity, &e.verdict, &e.turn, &e.approval]).collect();
        self.since.is_none_or(|since| *time >= since)
            && self.before.is_none_or(|before| *time < before)
            && self.terms().all(|term| has.contains(&term))
    }

    /// The records that it may admit, in order, out of the first `size`.
    pub(crate) fn candidates(
        &self,
        transaction: &ReadTransaction,
        size: u64,
    ) -> Result<impl DoubleEndedIterator<Item = u64> + use<>, Error> {
        let mut wanted: Vec<RangeInclusive<String>> =
            self.terms().map(|term| term.clone()..=term).collect();
        if self.since.or(self.before).is_some() {
            let first = hour(self.since.unwrap_or(Timestamp::MIN));
            wanted.push(first.clone()..=hour(self.before.unwrap_or(Timestamp::MAX)).max(first));
        }
        let table = transaction.open_table(TABLE)?;
        let mut blocks = vec![u128::MAX; (size / BLOCK) as usize];
        for terms in wanted {
            let mut found = vec![0; blocks.len()];
            for row in table.range((&**terms.start(), 0)..=(&**terms.end(), u64::MAX))? {
                let (key, bits) = row?;
                if let Some(block) = found.get_mut(key.value().1 as usize) {
                    *block |= bits.value();
                }
            }
            blocks.iter_mut().zip(found).for_each(|(block, found)| *block &= found);
        }
        let indexed = blocks.into_iter().enumerate().filter(|(_, bits)| *bits != 0);
        let indexed = indexed.flat_map(|(block, bits)| {
            let set = (0..BLOCK).filter(move |bit| bits >> bit & 1 == 1);
            set.map(move |bit| block as u64 * BLOCK + bit)
        });
        Ok(indexed.chain(size / BLOCK * BLOCK..size))
    }
}

pub(crate) fn add_block(
    transaction: &WriteTransaction,
    records: &impl ReadableTable<u64, &'static str>,
    block: u64,
) -> Result<(), Error> {
    let mut bits = BTreeMap::<String, u128>::new();
    for row in records.range(block * BLOCK..(block + 1) * BLOCK)? {
        let (seq, line) = row?;
        // A damaged row is for `verify` to name. It must not stop the log.
        let Ok(r) = serde_json::from_str::<Indexed>(line.value()) else { continue };
        let named = terms([&r.tool, &r.identity, &r.verdict, &r.turn, &r.approval]);
        for term in named.chain([hour(r.time)]) {
            *bits.entry(term).or_default() |= 1 << (seq.value() % BLOCK);
        }
    }
    let mut table = transaction.open_table(TABLE)?;
    for (term, bits) in bits {
        table.insert((&*term, block), bits)?;
    }
    Ok(())
}
