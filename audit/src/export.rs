//! Checks an export, or a receipt, with nothing but a public key.

use std::io::{self, BufRead, Read};

use serde::{Deserialize, Serialize};

use crate::chain::{Chain, Examined};
use crate::{Break, Checkpoint, PublicKey, Receipt, Verdict};

/// Far above the longest record, and enough for the largest receipt.
const LONGEST_LINE: u64 = 4 << 20;

/// An export's last line.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trailer {
    pub(crate) checkpoint: Checkpoint,
}

pub(crate) const OTHER_KEY: &str = "the key that you gave is not one of this log's keys";

/// `key` is any that the node has had. Memory does not grow with the file.
pub fn verify_file(
    mut file: impl BufRead,
    key: PublicKey,
    held: Option<&Checkpoint>,
) -> io::Result<Verdict> {
    let mut start = Vec::new();
    file.by_ref().take(64).read_to_end(&mut start)?;
    let start = start.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&start);
    // A program that sorts the fields puts `checkpoint` first.
    let first_field = start.split(|byte| *byte == b'"').nth(1);
    let is_receipt = matches!(first_field, Some(b"receipt" | b"checkpoint"));
    let file = start.chain(file);
    if is_receipt {
        return match serde_json::from_reader::<_, Receipt>(file.take(LONGEST_LINE)) {
            Ok(receipt) => Ok(receipt.verify(key, held)),
            Err(error) if error.is_io() => Err(error.into()),
            Err(error) => {
                let broken = Break::at(0, "the receipt is malformed, cut short or over 4 MiB");
                let broken = Some(Break { line: Some(error.line() as u64), ..broken });
                Ok(Verdict { broken, ..Verdict::default() })
            }
        };
    }

    let (mut chain, mut lines) = (Chain::against(held), Lines::default());
    let mut outcome = lines.feed(file, &mut chain)?;
    if outcome.is_ok() && !chain.lineage.as_ref().is_some_and(|lineage| lineage.has(key)) {
        outcome = Err(Break::at(0, OTHER_KEY.to_owned() + &chain.restored()));
    }
    let mut verdict = chain.verdict(outcome);
    if let Some(broken) = &mut verdict.broken {
        broken.line = Some(broken.seq + 1);
    }
    Ok(verdict)
}

#[derive(Default)]
struct Lines {
    bytes: Vec<u8>,
    signed_off: bool,
}

impl Lines {
    fn feed(&mut self, mut file: impl BufRead, chain: &mut Chain) -> io::Result<Result<(), Break>> {
        loop {
            self.bytes.clear();
            if file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut self.bytes)? == 0 {
                break;
            }
            if let Err(broken) = self.take(chain) {
                return Ok(Err(broken));
            }
        }
        let reason = match chain.tree.size {
            _ if self.signed_off => return Ok(Ok(())),
            0 => "the file is empty",
            _ => "the file is cut short: it ends without a checkpoint",
        };
        Ok(chain.whole().and(Err(Break::at(chain.tree.size, reason))))
    }

    fn take(&mut self, chain: &mut Chain) -> Result<(), Break> {
        let here = |reason| Break::at(chain.tree.size, reason);
        if self.bytes.len() as u64 == LONGEST_LINE {
            return Err(here("its line is longer than 4 MiB"));
        }
        // No record ends in white space, and a file that has been mailed may have gained some.
        let line = str::from_utf8(self.bytes.trim_ascii_end());
        match line.map_err(|_| here("it is not UTF-8 text"))? {
            "" if self.signed_off => Ok(()),
            "" => Err(here("its line is empty")),
            _ if self.signed_off => Err(here("something follows the final checkpoint")),
            line if line.starts_with(r#"{"checkpoint":"#) => {
                let trailer = serde_json::from_str::<Trailer>(line);
                let trailer =
                    trailer.map_err(|_| here("the final checkpoint is cut or malformed"))?;
                self.signed_off = true;
                chain.sign_off(&trailer.checkpoint)
            }
            line => chain.extend(Examined::of(line)),
        }
    }
}
