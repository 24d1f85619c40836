//! Random ids and secrets.

use ngari_error::{Fault, OrFault};

/// A fresh id for a turn or an approval: short enough to type, too long to meet twice.
pub fn new_id() -> Result<String, Fault> {
    random_hex(6)
}

pub fn random_hex(bytes: usize) -> Result<String, Fault> {
    let mut bytes = vec![0; bytes];
    getrandom::fill(&mut bytes).cannot("draw random bytes")?;
    Ok(hex::encode(bytes))
}
