//! Checks a chain one line at a time, wherever the lines come from.

use serde::{Deserialize, Serialize};

use crate::log::Head;
use crate::{Hash, Record};

#[derive(Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub ok: bool,
    /// How many records were checked.
    pub records: u64,
    /// The hash of the last of them.
    pub head: Hash,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broken: Option<Break>,
}

/// The first place where the chain does not hold.
#[derive(Debug, Serialize, Deserialize)]
pub struct Break {
    pub seq: u64,
    pub reason: String,
}

#[derive(Default)]
pub(crate) struct Chain(Head);

impl Chain {
    pub(crate) fn extend(&mut self, line: &str) -> Result<(), Verdict> {
        let Head { size, hash } = self.0;
        let record: Record =
            serde_json::from_str(line).map_err(|_| self.broken(size, "it is not a record"))?;
        if record.seq != size {
            return Err(self.broken(size, "it is missing"));
        }
        if record.prev != hash {
            let reason = "its hash is not the one that the next record holds";
            return Err(self.broken(size.saturating_sub(1), reason));
        }
        self.0 = Head { size: size + 1, hash: Hash::of_record(line) };
        Ok(())
    }

    pub(crate) fn end_at(self, head: Head) -> Verdict {
        if self.0.size < head.size {
            self.broken(self.0.size, "it is missing")
        } else if self.0 != head {
            self.broken(
                self.0.size.saturating_sub(1),
                "its hash is not the one that the log ends in",
            )
        } else {
            Verdict { ok: true, records: head.size, head: head.hash, broken: None }
        }
    }

    fn broken(&self, seq: u64, reason: &str) -> Verdict {
        let broken = Some(Break { seq, reason: reason.into() });
        Verdict { ok: false, records: self.0.size, head: self.0.hash, broken }
    }
}
