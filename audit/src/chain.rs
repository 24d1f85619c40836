//! Checks a log one line at a time, wherever the lines come from. No I/O.

use std::borrow::Cow;

use serde::Deserialize;

use crate::lineage::{CREATED, RESTORED, ROTATED};
use crate::merkle::Frontier;
use crate::record::FORMAT;
use crate::{Break, Checkpoint, Epoch, Hash, Lineage, Record, Rotation, SUPERVISOR, Verdict};

/// What must be read of every record.
#[derive(Deserialize)]
struct Link<'a> {
    v: u32,
    seq: u64,
    prev: Hash,
    #[serde(borrow)]
    source: Cow<'a, str>,
    #[serde(borrow)]
    event: Cow<'a, str>,
}

/// All that can be learnt from a line without the others. That is most of the work.
pub(crate) struct Examined {
    hash: Hash,
    place: Result<Place, &'static str>,
}

struct Place {
    v: u32,
    seq: u64,
    prev: Hash,
    /// The event and the line, if the record must be read for the log's keys.
    keys: Option<(&'static str, String)>,
}

impl Examined {
    pub(crate) fn of(line: &str) -> Self {
        let place = match serde_json::from_str(line) {
            Ok(Link { v, seq, prev, source, event }) => {
                let mut events = [CREATED, ROTATED, RESTORED].into_iter();
                let event = events.find(|name| source == SUPERVISOR && event == *name);
                let keys = event.or((seq == 0).then_some("")).map(|event| (event, line.into()));
                Ok(Place { v, seq, prev, keys })
            }
            Err(error) if error.is_eof() => Err("it is cut short"),
            Err(_) => Err("it is not a record"),
        };
        Self { hash: Hash::of_record(line), place }
    }
}

#[derive(Default)]
pub(crate) struct Chain<'a> {
    pub(crate) tree: Frontier,
    pub(crate) last: Hash,
    pub(crate) lineage: Option<Lineage>,
    epochs: Vec<Epoch>,
    signed: u64,
    /// A checkpoint from outside, which is checked when the chain reaches its size.
    held: Option<&'a Checkpoint>,
    /// The last record does not hold the hash of the one before. The next shows which was changed.
    torn: bool,
}

const CHANGED: &str = "it was changed: its hash is not the one that the next record holds";

impl<'a> Chain<'a> {
    pub(crate) fn against(held: Option<&'a Checkpoint>) -> Self {
        Self { held, ..Self::default() }
    }

    pub(crate) fn extend(&mut self, Examined { hash, place: link }: Examined) -> Result<(), Break> {
        let seq = self.tree.size;
        if self.torn {
            let next_is_whole = link.is_ok_and(|link| link.prev == self.last);
            return Err(Break::at(seq.saturating_sub(1 + u64::from(next_is_whole)), CHANGED));
        }
        let link = link.map_err(|reason| Break::at(seq, reason))?;
        if link.v != FORMAT {
            let reason = format!("it has format {}, and this ngari reads {FORMAT}", link.v);
            return Err(Break::at(seq, reason));
        }
        if link.seq != seq {
            let reason = format!("it is missing or out of order: record {} stands there", link.seq);
            return Err(Break::at(seq, reason));
        }
        self.torn = link.prev != self.last;
        self.last = hash;
        self.tree.push(self.last, |_, _| {});
        if self.torn {
            return Ok(());
        }

        if let Some((event, line)) = link.keys {
            self.follow_keys(event, &line).map_err(|reason| Break::at(seq, reason))?;
        }
        match self.held.filter(|held| held.size == self.tree.size) {
            Some(held) => self.check(held, "the checkpoint that you gave"),
            None => Ok(()),
        }
    }

    fn follow_keys(&mut self, event: &str, line: &str) -> Result<(), &'static str> {
        let record: Record = serde_json::from_str(line).map_err(|_| "it is not a record")?;
        match (event, &mut self.lineage) {
            (CREATED, None) => {
                self.lineage = Some(Lineage::begun_by(&record).ok_or("it names no key")?);
            }
            (ROTATED, Some(lineage)) => {
                if !Rotation::in_record(&record).is_some_and(|rotation| lineage.follow(rotation)) {
                    return Err("it names a new key that the old one did not sign");
                }
            }
            (RESTORED, Some(lineage)) if lineage.signed_epoch(&record) => {
                self.epochs.push(Epoch { seq: record.seq, time: record.time, hash: self.last });
            }
            (RESTORED, Some(_)) => return Err("it claims a restore that the node did not sign"),
            _ => return Err("a log starts with its node's creation, and has only one"),
        }
        Ok(())
    }

    /// The log's own checkpoint, which must sign exactly the records so far.
    pub(crate) fn sign_off(&mut self, own: &Checkpoint) -> Result<(), Break> {
        self.whole()?;
        let size = self.tree.size;
        if own.size != size {
            let reason =
                format!("the log has {size} records, and its checkpoint signs {}", own.size);
            return Err(Break::at(size.min(own.size), reason));
        }
        self.check(own, "the log's own checkpoint")?;
        self.signed = size;
        Ok(())
    }

    fn check(&self, checkpoint: &Checkpoint, called: &str) -> Result<(), Break> {
        let (size, restored) = (checkpoint.size, self.restored());
        let reason = match &self.lineage {
            Some(lineage) if checkpoint.is_signed_by(lineage) => {
                if checkpoint.root == self.tree.root()
                    && checkpoint.origin == lineage.origin(&self.epochs)
                {
                    return Ok(());
                }
                format!("it or an earlier one was changed: {called} signs {size} other records")
            }
            _ => format!("{called} is not signed by this log's key"),
        };
        Err(Break::at(size.saturating_sub(1), reason + &restored))
    }

    pub(crate) fn restored(&self) -> String {
        let aside = |epoch: &Epoch| format!(" (the node was restored at record {})", epoch.seq);
        self.epochs.last().map(aside).unwrap_or_default()
    }

    pub(crate) fn whole(&self) -> Result<(), Break> {
        let reason = "it or the next one was changed: the next does not hold its hash";
        if self.torn { Err(Break::at(self.tree.size.saturating_sub(2), reason)) } else { Ok(()) }
    }

    /// `outcome` is that of feeding it all the lines.
    pub(crate) fn verdict(self, outcome: Result<(), Break>) -> Verdict {
        let size = self.tree.size;
        let cut = self.held.filter(|held| !(1..=size).contains(&held.size)).map(|held| {
            let ours =
                self.lineage.as_ref().is_some_and(|it| held.origin.starts_with(&it.node_id()));
            match ours {
                true => format!(
                    "it is missing: the checkpoint that you gave signs {} records{}",
                    held.size,
                    self.restored()
                ),
                false => "the checkpoint that you gave is another log's".into(),
            }
        });
        let broken = outcome.and(self.whole()).err().or(cut.map(|reason| Break::at(size, reason)));
        Verdict {
            ok: broken.is_none(),
            node_id: self.lineage.as_ref().map(Lineage::node_id),
            records: size,
            head: self.last,
            signed: self.signed,
            held: self.held.filter(|_| broken.is_none()).map(|held| held.size),
            rotations: self.lineage.iter().flat_map(|it| &it.rotations).map(|it| it.seq).collect(),
            restored: !self.epochs.is_empty(),
            epochs: self.epochs,
            broken,
            ..Verdict::default()
        }
    }
}
