//! Some records with their proofs, which disclose no other record. No I/O.

use serde::{Deserialize, Serialize};

use crate::export::OTHER_KEY;
use crate::record::{FORMAT, salted};
use crate::{Break, Checkpoint, Hash, Lineage, PublicKey, Record, Verdict, merkle};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    /// The format. It comes first, which tells a receipt from an export.
    pub(crate) receipt: u32,
    pub checkpoint: Checkpoint,
    pub(crate) keys: Lineage,
    pub records: Vec<Proven>,
    /// Shows that `checkpoint` extends an earlier one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) consistency: Option<Consistency>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disclosures: Vec<Disclosure>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proven {
    pub(crate) line: String,
    pub(crate) proof: Vec<Hash>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Consistency {
    pub(crate) size: u64,
    pub(crate) proof: Vec<Hash>,
}

/// Bytes that the owner says a record's redacted value stands for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Content {
    pub sha256: Hash,
    /// The bytes themselves, unless they are a file that is handed over apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Disclosure {
    pub seq: u64,
    pub field: String,
    pub(crate) salt: Hash,
    #[serde(flatten)]
    pub content: Content,
}

impl Disclosure {
    fn opens(&self, record: &Record) -> bool {
        let Content { sha256, text } = &self.content;
        let wanted = (self.field.clone(), salted(self.salt, *sha256));
        record.seq == self.seq
            && record.redacted().any(|found| found == wanted)
            && text.as_ref().is_none_or(|text| Hash::of(text) == *sha256)
    }
}

impl Receipt {
    /// The key that has signed it, if it verifies.
    pub fn signer(&self) -> PublicKey {
        self.keys.current_key()
    }

    pub fn verify(&self, key: PublicKey, held: Option<&Checkpoint>) -> Verdict {
        match self.check_signatures(key, held).and_then(|()| self.check_records()) {
            Ok(records) => Verdict {
                ok: true,
                node_id: Some(self.keys.node_id()),
                records: records.len() as u64,
                head: self.records.last().map(|it| Hash::of_record(&it.line)).unwrap_or_default(),
                signed: self.checkpoint.size,
                held: held.map(|held| held.size),
                rotations: self.keys.rotations.iter().map(|rotation| rotation.seq).collect(),
                restored: self.checkpoint.origin.contains('/'),
                receipt: Some(records),
                disclosures: self.disclosures.clone(),
                ..Verdict::default()
            },
            Err(broken) => Verdict { broken: Some(broken), ..Verdict::default() },
        }
    }

    fn check_signatures(&self, key: PublicKey, held: Option<&Checkpoint>) -> Result<(), Break> {
        let require = |holds: bool, reason: &str| holds.then_some(()).ok_or(Break::at(0, reason));
        require(self.receipt == FORMAT, "the receipt has a format that this ngari cannot read")?;
        let mut keys = Lineage { first_key: self.keys.first_key, rotations: Vec::new() };
        for rotation in &self.keys.rotations {
            // The last key must be the signer, or anyone could pass for a known key's forerunner.
            if rotation.seq >= self.checkpoint.size || !keys.follow(rotation.clone()) {
                return Err(Break::at(rotation.seq, "its change of key is not signed"));
            }
        }
        require(keys.has(key), OTHER_KEY)?;
        require(self.checkpoint.is_signed_by(&keys), "its checkpoint is not signed by the node")?;
        let Some(held) = held else { return Ok(()) };
        require(held.is_signed_by(&keys), "the checkpoint that you gave is not this node's")?;
        let proof = match &self.consistency {
            Some(consistency) if consistency.size == held.size => &consistency.proof[..],
            None if held.size == self.checkpoint.size => &[],
            _ => {
                return require(false, "the receipt was not made for the checkpoint that you gave");
            }
        };
        let extends = merkle::extends(self.checkpoint.tree(), held.tree(), proof);
        require(extends, "the log does not extend the checkpoint that you gave")
    }

    fn check_records(&self) -> Result<Vec<Record>, Break> {
        let mut records: Vec<Record> = Vec::new();
        for Proven { line, proof } in &self.records {
            let next = records.last().map_or(0, |last| last.seq + 1);
            let record: Record =
                serde_json::from_str(line).map_err(|_| Break::at(next, "it is not a record"))?;
            if !merkle::includes(self.checkpoint.tree(), (record.seq, Hash::of_record(line)), proof)
            {
                return Err(Break::at(
                    record.seq,
                    "it is not in the log that the checkpoint signs",
                ));
            }
            if record.seq < next {
                return Err(Break::at(record.seq, "it is repeated or out of order"));
            }
            records.push(record);
        }
        if records.is_empty() {
            return Err(Break::at(0, "the receipt holds no record"));
        }
        match self.disclosures.iter().find(|it| !records.iter().any(|record| it.opens(record))) {
            Some(wrong) => Err(Break::at(wrong.seq, "what is disclosed for it does not match")),
            None => Ok(records),
        }
    }
}
