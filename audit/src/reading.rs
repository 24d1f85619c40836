//! Reading the stored log: pages, its check, exports and receipts. Appends go on meanwhile.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use redb::{ReadOnlyTable, ReadTransaction, ReadableDatabase, ReadableTable};
use serde::{Deserialize, Serialize};

use crate::chain::{Chain, Examined};
use crate::export::Trailer;
use crate::receipt::{Consistency, Proven};
use crate::record::{FORMAT, salt, salted};
use crate::run::Run;
use crate::storage::{Head, META, RECORDS, TREE, get};
use crate::{
    Break, Checkpoint, Content, Disclosure, Error, Filter, Hash, Log, Receipt, Record, Verdict,
    merkle, walk,
};

/// Keeps a receipt within what a verifier reads.
const MOST_IN_A_RECEIPT: u64 = 500;

/// Records, oldest first.
#[derive(Debug, Serialize, Deserialize)]
pub struct Page {
    pub records: Vec<Record>,
    /// How many records the whole log holds.
    pub total: u64,
}

/// The log as it was at one moment.
pub(crate) struct View {
    transaction: ReadTransaction,
    pub(crate) records: ReadOnlyTable<u64, &'static str>,
    meta: ReadOnlyTable<&'static str, &'static [u8]>,
    /// What follows `records`. No checkpoint signs it yet.
    pub(crate) tail: Run,
    checkpoint: Checkpoint,
}

impl Log {
    pub(crate) fn view<T>(&self, read: impl FnOnce(View) -> Result<T, Error>) -> Result<T, Error> {
        self.storage.with(|open| {
            // In this order, so that records which move meanwhile are seen twice, and not missed.
            let (tail, transaction) = (open.tail.records(), open.db.begin_read()?);
            let (records, meta) = (transaction.open_table(RECORDS)?, transaction.open_table(META)?);
            let (stored, checkpoint): (Head, _) = (get(&meta, "head")?, get(&meta, "checkpoint")?);
            let tail = if stored.tree.size > tail.start() { Run::after(stored) } else { tail };
            read(View { transaction, records, meta, tail, checkpoint })
        })
    }

    /// At most `count` records from `from` on, or the newest ones when `from` is not given.
    pub fn page(&self, filter: &Filter, from: Option<u64>, count: u64) -> Result<Page, Error> {
        self.view(|view| {
            Ok(Page { records: view.find(filter, from, count)?, total: view.tail.head.tree.size })
        })
    }

    /// Walks the whole log in constant memory.
    pub fn verify(&self, held: Option<&Checkpoint>) -> Result<Verdict, Error> {
        self.view(|view| {
            let mut chain = Chain::against(held);
            let outcome = view.walk(&mut chain)?;
            Ok(chain.verdict(outcome))
        })
    }

    /// Writes the records that the last checkpoint signs, and then that checkpoint.
    pub fn export(&self, mut out: impl Write) -> Result<Checkpoint, Error> {
        let output = |written: io::Result<()>| written.map_err(|e| Error::Output(Arc::new(e)));
        self.view(|View { records, checkpoint, .. }| {
            for row in records.range(..checkpoint.size)? {
                output(writeln!(out, "{}", row?.1.value()))?;
            }
            let trailer = Trailer { checkpoint };
            let line = serde_json::to_string(&trailer).map_err(Error::damaged)?;
            output(writeln!(out, "{line}").and_then(|()| out.flush()))?;
            Ok(trailer.checkpoint)
        })
    }

    /// `id` is an approval's, a turn's, or a record's number. The proofs lead to the last checkpoint.
    pub fn receipt(
        &self,
        id: &str,
        held: Option<&Checkpoint>,
        disclose: &[Content],
    ) -> Result<Receipt, Error> {
        self.view(|view| {
            let (action, size) = (view.action(id)?, view.checkpoint.size);
            let proven = |&seq| {
                Ok(Proven {
                    line: view.line(seq)?,
                    proof: view.hashes(merkle::inclusion(seq, size))?,
                })
            };
            let mut disclosures = Vec::new();
            for content in disclose {
                disclosures.extend(view.disclose(action.values(), content)?);
            }
            let receipt = Receipt {
                receipt: FORMAT,
                keys: get(&view.meta, "keys")?,
                records: action.keys().map(proven).collect::<Result<_, Error>>()?,
                consistency: held.map(|held| view.consistency(held)).transpose()?,
                disclosures,
                checkpoint: view.checkpoint.clone(),
            };
            match receipt.verify(receipt.keys.first_key, None).ok {
                true => Ok(receipt),
                false => Err(Error::damaged("its records are not those that it has signed")),
            }
        })
    }
}

impl View {
    pub(crate) fn line(&self, seq: u64) -> Result<String, Error> {
        let line = match seq.checked_sub(self.tail.start()) {
            Some(place) => self.tail.lines.get(place as usize).map(|(line, _)| line.to_string()),
            None => self.records.get(seq)?.map(|line| line.value().to_owned()),
        };
        line.ok_or_else(|| Error::Damaged(format!("record {seq} is missing")))
    }

    fn find(&self, filter: &Filter, from: Option<u64>, count: u64) -> Result<Vec<Record>, Error> {
        let stored = filter.candidates(&self.transaction, self.tail.start())?;
        let candidates = stored.chain(self.tail.start()..self.tail.head.tree.size);
        let in_order: Box<dyn Iterator<Item = u64>> = match from {
            Some(from) => Box::new(candidates.skip_while(move |seq| *seq < from)),
            None => Box::new(candidates.rev()),
        };
        let read = |seq| {
            let record = serde_json::from_str(&self.line(seq)?);
            record.map_err(|_| Error::Damaged(format!("record {seq} cannot be read")))
        };
        let admitted =
            in_order.map(read).filter(|it| it.as_ref().map_or(true, |r| filter.admits(r)));
        let mut records: Vec<Record> = admitted.take(count as usize).collect::<Result<_, _>>()?;
        records.sort_by_key(|record| record.seq);
        Ok(records)
    }

    fn walk(&self, chain: &mut Chain) -> Result<Result<(), Break>, Error> {
        let mut follow = |examined| {
            chain.extend(examined)?;
            // A torn link is left for the next record to explain.
            if chain.tree.size == self.checkpoint.size && chain.whole().is_ok() {
                chain.sign_off(&self.checkpoint)?;
            }
            Ok(())
        };
        let mut tail = self.tail.lines.iter().map(|(line, _)| Examined::of(line));
        let followed = walk::each_row(&self.records, &mut follow)?;
        if let Err(broken) = followed.and_then(|()| tail.try_for_each(follow)) {
            return Ok(Err(broken));
        }
        let size = chain.tree.size;
        let end = if size < self.tail.head.tree.size.max(self.checkpoint.size) {
            Err(Break::at(size, "it is missing"))
        } else if (&chain.tree, chain.last) != (&self.tail.head.tree, self.tail.head.last) {
            Err(Break::at(size - 1, "it was changed: its hash is not the one that the log ends in"))
        } else {
            Ok(())
        };
        Ok(chain.whole().and(end))
    }

    /// The signed records of one approval, or of one turn and its approvals.
    fn action(&self, id: &str) -> Result<BTreeMap<u64, Record>, Error> {
        let find = |filter| self.find(&filter, Some(0), MOST_IN_A_RECEIPT + 1);
        let mut records = find(Filter { turn: Some(id.into()), ..Filter::default() })?;
        let approvals = records.iter().filter_map(|record| record.entry.approval.clone());
        for approval in approvals.chain([id.into()]).collect::<BTreeSet<_>>() {
            records.extend(find(Filter { approval: Some(approval), ..Filter::default() })?);
        }
        if let (true, Ok(seq)) = (records.is_empty(), id.parse()) {
            records = self.find(&Filter::default(), Some(seq), 1)?;
        }
        records.retain(|record| record.seq < self.checkpoint.size);
        let records: BTreeMap<_, _> = records.into_iter().map(|it| (it.seq, it)).collect();
        match records.len() as u64 {
            0 => Err(Error::Refused("no approval, turn or record has that id".into())),
            1..=MOST_IN_A_RECEIPT => Ok(records),
            _ => Err(Error::Refused(format!("it has more than {MOST_IN_A_RECEIPT} records"))),
        }
    }

    fn hashes(&self, subtrees: Vec<Range<u64>>) -> Result<Vec<Hash>, Error> {
        let tree = self.transaction.open_table(TREE)?;
        subtrees.into_iter().map(|leaves| self.subtree(&tree, leaves)).collect()
    }

    fn subtree(
        &self,
        tree: &ReadOnlyTable<(u64, u64), [u8; 32]>,
        leaves: Range<u64>,
    ) -> Result<Hash, Error> {
        if leaves.end - leaves.start == 1 {
            return Ok(Hash::of_record(&self.line(leaves.start)?));
        }
        if let Some(stored) = tree.get((leaves.start, leaves.end))? {
            return Ok(Hash(stored.value()));
        }
        let (left, right) = merkle::halves(leaves);
        Ok(merkle::parent(self.subtree(tree, left)?, self.subtree(tree, right)?))
    }

    fn consistency(&self, held: &Checkpoint) -> Result<Consistency, Error> {
        if (1..=self.checkpoint.size).contains(&held.size) {
            let proof = self.hashes(merkle::consistency(held.size, self.checkpoint.size))?;
            if merkle::extends(self.checkpoint.tree(), held.tree(), &proof) {
                return Ok(Consistency { size: held.size, proof });
            }
        }
        Err(Error::Refused("the log does not extend that checkpoint".into()))
    }

    fn disclose<'a>(
        &self,
        records: impl Iterator<Item = &'a Record>,
        content: &Content,
    ) -> Result<Vec<Disclosure>, Error> {
        let (secret, mut found) = (get(&self.meta, "secret")?, Vec::new());
        for record in records {
            for (field, digest) in record.redacted() {
                let salt = salt(&secret, record.nonce, &field);
                if salted(salt, content.sha256) == digest {
                    found.push(Disclosure {
                        seq: record.seq,
                        field,
                        salt,
                        content: content.clone(),
                    });
                }
            }
        }
        let none = || {
            let digest = content.sha256;
            Error::Refused(format!(
                "none of its redacted values stands for those bytes (SHA-256 {digest})"
            ))
        };
        if found.is_empty() { Err(none()) } else { Ok(found) }
    }
}
