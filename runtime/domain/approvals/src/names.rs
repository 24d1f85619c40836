//! The names of grants, peers and passkeys.

use ngari_error::Fault;

use crate::NameError;

/// Checks the name of a grant, a peer or a passkey. The log shows such names to everyone.
pub fn checked_name(text: &str) -> Result<String, Fault> {
    const LONGEST: usize = 60;
    let name = ngari_rendering::one_line(text);
    match name.chars().count() {
        1..=LONGEST if !name.contains(char::REPLACEMENT_CHARACTER) => Ok(name),
        _ => Err(NameError::Invalid { limit: LONGEST }.into()),
    }
}
