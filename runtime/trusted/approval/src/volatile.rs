//! What waits beside an approval and must not reach the disk. A restart forgets it.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ngari_approval_api::console_requests::Login;
use ngari_error::{Fault, OrFault};

use crate::errors::ProofError;

const CODE_TRIES: u8 = 5;

#[derive(Default)]
pub(crate) struct Volatile {
    /// Passwords and tokens, in the order in which the action needs them.
    pub(crate) secrets: Vec<String>,
    /// The browser that asked.
    pub(crate) login: Option<Login>,
    pub(crate) code: Option<Code>,
    /// The button may not approve this action: its code moves it to the front of the display, where
    /// a press meant for another action could approve it.
    pub(crate) is_not_for_the_button: bool,
}

/// A one-time code. Knowing it proves that one can see the box's display or terminal.
pub(crate) struct Code {
    digits: String,
    tries: u8,
}

impl Code {
    pub(crate) fn draw() -> Result<Self, Fault> {
        let number = getrandom::u64().cannot("draw a code")? % 100_000_000;
        Ok(Self { digits: format!("{number:08}"), tries: CODE_TRIES })
    }

    pub(crate) fn shown(&self) -> String {
        format!("{} {}", &self.digits[..4], &self.digits[4..])
    }
}

/// The in-memory part of each pending approval, by its id.
#[derive(Default)]
pub(crate) struct VolatileTable(Mutex<HashMap<String, Volatile>>);

impl VolatileTable {
    fn all(&self) -> MutexGuard<'_, HashMap<String, Volatile>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn put(&self, id: &str, volatile: Volatile) {
        self.all().insert(id.into(), volatile);
    }

    pub(crate) fn take(&self, id: &str) -> Volatile {
        self.all().remove(id).unwrap_or_default()
    }

    pub(crate) fn code(&self, id: &str) -> Option<String> {
        self.all().get(id)?.code.as_ref().map(Code::shown)
    }

    pub(crate) fn is_not_for_the_button(&self, id: &str) -> bool {
        self.all().get(id).is_some_and(|volatile| volatile.is_not_for_the_button)
    }

    /// A code is forgotten with its last wrong try.
    pub(crate) fn try_code(&self, id: &str, typed: &str) -> Result<(), Fault> {
        let mut all = self.all();
        let Some(Volatile { code: slot @ Some(_), .. }) = all.get_mut(id) else {
            return Err(ProofError::NoCode.into());
        };
        let typed: String = typed.chars().filter(char::is_ascii_digit).collect();
        if slot.as_ref().is_some_and(|code| code.digits == typed) {
            return Ok(());
        }
        slot.take_if(|code| {
            code.tries -= 1;
            code.tries == 0
        });
        let error = if slot.is_some() { ProofError::WrongCode } else { ProofError::LastWrongCode };
        Err(error.into())
    }
}
