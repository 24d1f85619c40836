//! A signed size and root of the log, as c2sp.org/tlog-checkpoint and signed-note lay it out.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ed25519_dalek::{Signer, SigningKey};
use serde::{Deserialize, Serialize};

use crate::{Hash, Lineage, PublicKey};

const ED25519: u8 = 1;
/// Room for the 16 signatures of 5 kB that a verifier must accept.
const LONGEST_NOTE: usize = 128 << 10;

/// Well formed. Whether it is signed is for [`Checkpoint::is_signed_by`] to say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Checkpoint {
    pub origin: String,
    pub size: u64,
    pub root: Hash,
    text: String,
    /// Each key's name, with its id and its signature.
    signatures: Vec<(String, Vec<u8>)>,
}

fn key_id(name: &str, key: PublicKey) -> Vec<u8> {
    Hash::of([name.as_bytes(), &[b'\n', ED25519], &key.0].concat()).0[..4].into()
}

impl Checkpoint {
    pub(crate) fn sign(
        origin: String,
        (size, root): (u64, Hash),
        name: String,
        key: &SigningKey,
    ) -> Self {
        let text = format!("{origin}\n{size}\n{}\n", BASE64.encode(root.0));
        let signature = [key_id(&name, PublicKey::of(key)), key.sign(text.as_bytes()).to_vec()];
        Self { origin, size, root, text, signatures: vec![(name, signature.concat())] }
    }

    pub fn parse(note: &str) -> Result<Self, &'static str> {
        if note.len() > LONGEST_NOTE || note.contains(|c| c < ' ' && c != '\n') {
            return Err("it is not a signed note");
        }
        let (text, signatures) = note.rsplit_once("\n\n").ok_or("it has no signature")?;
        let lines: Vec<&str> = text.split('\n').collect();
        let ([origin, size, root, ..], false) = (&lines[..], lines.contains(&"")) else {
            return Err("it does not start with an origin, a size and a root");
        };
        let size = size.parse().ok().filter(|number: &u64| number.to_string() == *size);
        let root = BASE64.decode(root).ok().and_then(|bytes| bytes.try_into().ok());
        let signature = |line: &str| {
            let (name, signature) = line.strip_prefix("— ")?.split_once(' ')?;
            Some((name.to_owned(), BASE64.decode(signature).ok()?))
        };
        let signatures =
            signatures.strip_suffix('\n').and_then(|all| all.split('\n').map(signature).collect());
        Ok(Self {
            origin: origin.to_string(),
            size: size.ok_or("its second line is not a size")?,
            root: Hash(root.ok_or("its third line is not a hash")?),
            text: format!("{text}\n"),
            signatures: signatures.ok_or("a signature line is malformed")?,
        })
    }

    /// By the key that the node had at this size. Other signatures, such as a witness's, are ignored.
    pub(crate) fn is_signed_by(&self, lineage: &Lineage) -> bool {
        let (name, key) = (lineage.node_id(), lineage.key_at(self.size));
        let id = key_id(&name, key);
        let named = self.signatures.iter().filter(|(signer, _)| *signer == name);
        let mut own = named.filter_map(|(_, bytes)| bytes.strip_prefix(&id[..])).peekable();
        // A signature line's name is not signed, so only the origin says whose log this is.
        self.origin.split('/').next() == Some(&name)
            && own.peek().is_some()
            && own.all(|signature| key.signed(&self.text, signature))
    }

    pub(crate) fn tree(&self) -> (u64, Hash) {
        (self.size, self.root)
    }

    /// The current key in the form that other readers of signed notes take.
    pub fn verifier_key(lineage: &Lineage) -> String {
        let (name, key) = (lineage.node_id(), lineage.current_key());
        let material = BASE64.encode([&[ED25519][..], &key.0].concat());
        format!("{name}+{}+{material}", hex::encode(key_id(&name, key)))
    }

    /// The mail header that carries a checkpoint.
    pub const HEADER: &str = "Ngari-Checkpoint";

    /// Base64 in words, between which a mailer may fold the line.
    pub fn to_header(&self) -> String {
        let note = self.to_string();
        note.as_bytes().chunks(42).map(|part| BASE64.encode(part)).collect::<Vec<_>>().join(" ")
    }

    pub fn from_header(value: &str) -> Result<Self, &'static str> {
        let bytes = BASE64.decode(value.split_whitespace().collect::<String>()).ok();
        Self::parse(&bytes.and_then(|it| String::from_utf8(it).ok()).ok_or("it is not base64")?)
    }
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.text)?;
        let mut signatures = self.signatures.iter();
        signatures.try_for_each(|(name, bytes)| writeln!(f, "— {name} {}", BASE64.encode(bytes)))
    }
}

impl TryFrom<String> for Checkpoint {
    type Error = &'static str;

    fn try_from(note: String) -> Result<Self, Self::Error> {
        Self::parse(&note)
    }
}

impl From<Checkpoint> for String {
    fn from(checkpoint: Checkpoint) -> Self {
        checkpoint.to_string()
    }
}
