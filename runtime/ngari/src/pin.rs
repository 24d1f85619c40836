//! The PIN that a command shows. Only the node decides whether it needs one.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;

use ngari_approval_api::errors::PinError;
use ngari_approval_api::pin::VARIABLE;
use ngari_error::{Fault, OrFault};

/// What was typed at the terminal, so that one command asks only once.
static TYPED: OnceLock<String> = OnceLock::new();

/// The one that was typed, or else the one in the environment.
pub(crate) fn at_hand() -> Option<String> {
    let given = || std::env::var_os(VARIABLE).map(|it| it.to_string_lossy().into_owned());
    let pin = TYPED.get().cloned().or_else(given)?;
    // Escaped, a PIN with odd characters still fits in a header, and is still wrong.
    Some(pin.trim().escape_default().to_string()).filter(|pin| !pin.is_empty())
}

/// Standard input may be carrying something else, such as a new password.
pub(crate) fn can_ask() -> bool {
    io::stdin().is_terminal() || io::stderr().is_terminal()
}

/// Makes the call with the PIN that is at hand. If the node answers that it needs the PIN, this
/// asks for it at the terminal, and makes the call once more.
pub(crate) async fn with_pin<T, E: Into<Fault>>(
    mut call: impl AsyncFnMut(Option<String>) -> Result<T, E>,
) -> Result<T, Fault> {
    match call(at_hand()).await.map_err(Into::into) {
        Err(fault) if fault.is(PinError::Needed) && ask()? => {
            call(at_hand()).await.map_err(Into::into)
        }
        outcome => outcome,
    }
}

/// Whether it has been typed just now.
pub(crate) fn ask() -> Result<bool, Fault> {
    if TYPED.get().is_some() || !can_ask() {
        return Ok(false);
    }
    let typed = rpassword::prompt_password("PIN: ").cannot("read the PIN")?;
    Ok(!typed.trim().is_empty() && TYPED.set(typed).is_ok())
}
