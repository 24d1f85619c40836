//! A participant's whole record as sealed JSON lines: how it is written, and how it is verified.

use ring::digest::{Context, SHA256};
use serde::{Deserialize, Serialize};

use crate::mail::{Action, Item, Record};
use crate::portable::{Pins, Portable};
use crate::{
    Flaw, Id, Identity, Key, Network, Objects, Receipt, Seal, Secret, canonical, parse, require,
    to_value,
};

pub const VERSION: &str = "somewhere.participant-archive/1";
/// The most bytes in one line of an archive, including its line feed.
pub const LINE_BYTES: usize = 4 << 20;
pub const ALL_BYTES: usize = 256 << 20;

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Line {
    Header { version: String, network: Id, actor: Id, genesis: Box<Network> },
    Receipt { value: Box<Receipt> },
    Snapshot { value: Box<Portable> },
    Message { value: Box<Item> },
    Continuity { value: Box<Record> },
    Scope { history_through: u64, messages_through: u64, completeness: String },
    Seal { count: u64, digest: Id, signer: Key, signature: Seal },
}

/// The count and digest of the lines so far.
pub struct Tally {
    count: u64,
    bytes: usize,
    digest: Context,
}

/// What an archive has shown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    pub receipts: u64,
    pub snapshots: u64,
    pub messages: u64,
    pub continuity: u64,
    /// The ledger height of the last proof in the archive.
    pub height: u64,
}

pub struct Verifier {
    pins: Pins,
    tally: Tally,
    network: Option<Network>,
    stage: Stage,
    contents: Contents,
    /// The identity's, if the last record was a snapshot.
    key: Option<Key>,
    last_receipt: u64,
    last_message: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Records,
    Scoped,
    Sealed,
}

impl Line {
    pub fn header(network: &Network, actor: Id) -> Self {
        let genesis = network.clone().into();
        Self::Header { version: VERSION.into(), network: network.id, actor, genesis }
    }
}

impl Default for Tally {
    fn default() -> Self {
        Self { count: 0, bytes: 0, digest: Context::new(&SHA256) }
    }
}

impl Tally {
    fn add(&mut self, bytes: &[u8]) -> Result<(), Flaw> {
        (self.count, self.bytes) = (self.count + 1, self.bytes + bytes.len());
        self.digest.update(bytes);
        require(bytes.len() <= LINE_BYTES, "a line has more than 4 MiB")?;
        require(self.bytes <= ALL_BYTES, "the archive has more than 256 MiB")
    }

    fn digest(&self) -> Id {
        Id(self.digest.clone().finish().as_ref().try_into().expect("SHA-256 has 32 bytes"))
    }

    /// What the seal signs.
    fn body(&self, signer: Key) -> impl Serialize + use<> {
        let (count, digest) = (self.count, self.digest());
        serde_json::json!({ "kind": "seal", "count": count, "digest": digest, "signer": signer })
    }

    /// Gives the bytes of the next line.
    pub fn write(&mut self, line: &Line) -> Result<String, Flaw> {
        let text = canonical(line) + "\n";
        self.add(text.as_bytes()).map(|()| text)
    }

    pub fn seal(&self, secret: &Secret) -> Line {
        let (signer, signature) = (secret.key(), secret.sign(self.body(secret.key())).signature);
        Line::Seal { count: self.count, digest: self.digest(), signer, signature }
    }
}

impl Verifier {
    pub fn new(pins: Pins) -> Self {
        let (tally, network, contents, key, last_receipt, last_message) = Default::default();
        Self {
            pins,
            tally,
            network,
            stage: Stage::Records,
            contents,
            key,
            last_receipt,
            last_message,
        }
    }

    /// `bytes` end with their line feed.
    pub fn take(&mut self, bytes: &[u8]) -> Result<(), Flaw> {
        let number = self.tally.count + 1;
        self.judge(bytes).map_err(|flaw| Flaw(format!("line {number}: {flaw}")))
    }

    pub fn finish(self) -> Result<Contents, Flaw> {
        require(self.stage == Stage::Sealed, "the archive has no seal").map(|()| self.contents)
    }

    fn judge(&mut self, bytes: &[u8]) -> Result<(), Flaw> {
        require(self.stage != Stage::Sealed, "it follows the seal")?;
        let sealed = self.key.map(|key| (key, to_value(&self.tally.body(key))));
        self.tally.add(bytes)?;
        let line: Line = parse(bytes)?;
        let is_canonical = bytes.strip_suffix(b"\n") == Some(canonical(&line).as_bytes());
        require(is_canonical, "it is not canonical JSON with one line feed, as it was written")?;
        match (line, self.network.clone(), self.stage) {
            (Line::Header { version, network, actor, genesis }, None, _) => {
                require(version == VERSION, "the archive is of another version")?;
                let is_pinned = [network, genesis.id] == [self.pins.network; 2];
                require(is_pinned, "the archive is of another network")?;
                require(actor == self.pins.actor, "the archive is of another identity")?;
                self.network = Some(*genesis);
            }
            (_, None, _) => return Err(Flaw::of("the archive does not start with a header")),
            (Line::Scope { history_through, messages_through, .. }, _, Stage::Records) => {
                require(self.key.is_some(), "no final proof of the identity comes before it")?;
                let holds_all = self.last_receipt <= history_through
                    && history_through <= self.contents.height
                    && self.last_message <= messages_through;
                require(holds_all, "the scope does not fit the records")?;
                self.stage = Stage::Scoped;
            }
            (Line::Seal { count, digest, signer, signature }, _, Stage::Scoped) => {
                let (key, body) = sealed.ok_or_else(|| Flaw::of("no key has been proved"))?;
                let is_of_these = body["count"] == count && body["digest"] == digest.to_string();
                require(is_of_these, "the seal is not of these lines")?;
                let is_the_roots = signer == key && signature.warrant().is_none();
                require(is_the_roots, "the seal is not by the identity's key")?;
                signature.verify(key, &body).map_err(|flaw| Flaw(format!("the seal's {flaw}")))?;
                self.stage = Stage::Sealed;
            }
            (record, Some(network), Stage::Records) => self.judge_record(record, &network)?,
            _ => return Err(Flaw::of("only the seal follows the scope")),
        }
        Ok(())
    }

    fn judge_record(&mut self, record: Line, network: &Network) -> Result<(), Flaw> {
        let actor = self.pins.actor;
        self.key = None;
        match record {
            Line::Receipt { value } => {
                let proposal =
                    value.verify(network, value.certificate.proposal.transaction.id())?;
                require(proposal.height > self.last_receipt, "the receipts' heights do not rise")?;
                self.last_receipt = proposal.height;
                self.contents.receipts += 1;
            }
            Line::Snapshot { value } => {
                self.key = value.verify(&self.pins)?.get::<Identity>(actor).map(|it| it.key);
                self.contents.height = value.response.checkpoint.height;
                self.pins.retained = Some(value.response.checkpoint);
                self.contents.snapshots += 1;
            }
            Line::Message { value } => {
                value.record.letter(network, actor)?;
                require(value.sequence > self.last_message, "the messages are out of order")?;
                self.last_message = value.sequence;
                self.contents.messages += 1;
            }
            Line::Continuity { value } => {
                let is_one = matches!(value.verify(network, None)?.0, Action::Checkpoint { .. });
                require(is_one && value.message.actor == actor, "it is no checkpoint of its own")?;
                self.contents.continuity += 1;
            }
            _ => return Err(Flaw::of("it is out of its place")),
        }
        Ok(())
    }
}
