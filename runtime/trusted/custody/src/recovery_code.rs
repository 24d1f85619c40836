//! The recovery code. A new one counts only once it is confirmed, and the old one holds until then.

use std::sync::{MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_keys::{KeyError, RecoveryCode};

use crate::Custody;
use crate::error::CustodyError;

/// How long a new code can be confirmed. One that was left on a screen is of no use after that.
const TIME_TO_CONFIRM: Duration = Duration::from_hours(1);

/// A code that has been shown and not yet confirmed. It is kept in memory only.
pub(crate) struct UnconfirmedCode {
    public_half: String,
    shown_at: Instant,
}

fn public_half(code: &RecoveryCode) -> String {
    code.identity().to_public().to_string()
}

impl UnconfirmedCode {
    fn is_confirmed_by(&self, code: &RecoveryCode, now: Instant) -> bool {
        now < self.shown_at + TIME_TO_CONFIRM && self.public_half == public_half(code)
    }
}

impl Custody {
    fn unconfirmed_code(&self) -> MutexGuard<'_, Option<UnconfirmedCode>> {
        self.unconfirmed_code.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// It takes the place of any other that is not confirmed.
    pub fn new_recovery_code(&self, replace: bool) -> Result<RecoveryCode, Fault> {
        if self.identity()?.has_recovery_code && !replace {
            return Err(CustodyError::HasRecoveryCode.into());
        }
        let code = RecoveryCode::generate().cannot("draw a code")?;
        // The keys are saved unchanged, so that a TPM which refuses does so before anyone writes
        // the code down.
        self.change_keys(|_| self.record(AuditEvent::RecoveryCodeShown.entry()))?;
        let unconfirmed =
            UnconfirmedCode { public_half: public_half(&code), shown_at: Instant::now() };
        *self.unconfirmed_code() = Some(unconfirmed);
        Ok(code)
    }

    /// From now on it opens the keys and new backups, and the old one does not.
    pub fn confirm_recovery_code(&self, code: &RecoveryCode) -> Result<(), Fault> {
        let mut unconfirmed = self.unconfirmed_code();
        if !unconfirmed.as_ref().is_some_and(|it| it.is_confirmed_by(code, Instant::now())) {
            return Err(CustodyError::NoCodeToConfirm.into());
        }
        self.change_keys(|keys| {
            keys.recovery = Some(code.identity().to_public());
            self.record(AuditEvent::RecoveryCodeMade.entry())
        })?;
        *unconfirmed = None;
        Ok(())
    }

    /// Gives a function that brings back the present code, or the lack of one.
    pub fn undo_of_new_code(
        &self,
    ) -> Result<impl FnOnce(&Self) -> Result<(), Fault> + use<>, Fault> {
        let present = self.with_keys(|keys| Ok(keys.recovery.clone()))?;
        Ok(move |custody: &Self| {
            custody.change_keys(|keys| {
                keys.recovery = present;
                custody.record(AuditEvent::RecoveryCodeMade.entry().status("withdrawn"))
            })
        })
    }

    pub fn check_recovery_code(&self, typed: &str) -> Result<(), Fault> {
        let given = public_half(&RecoveryCode::parse(typed)?);
        let own = self.with_keys(|keys| Ok(keys.recovery.as_ref().map(ToString::to_string)))?;
        (own == Some(given)).then_some(()).ok_or(KeyError::WrongRecoveryCode.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_code_can_be_confirmed_for_an_hour_and_no_longer() {
        let (code, shown_at) = (RecoveryCode::generate().unwrap(), Instant::now());
        let unconfirmed = UnconfirmedCode { public_half: public_half(&code), shown_at };
        assert!(unconfirmed.is_confirmed_by(&code, shown_at + Duration::from_secs(3599)));
        assert!(!unconfirmed.is_confirmed_by(&code, shown_at + Duration::from_secs(3600)));
    }
}
