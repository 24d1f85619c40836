//! What a PIN may be, and how often it may be guessed. No I/O.

use jiff::{SignedDuration, Timestamp};
use ngari_approval_api::errors::PinError;
use serde::{Deserialize, Serialize};

/// The number of wrong guesses that cost no wait. Each correct PIN removes only this many from the
/// count, so that the owner's daily use gives a guesser few extra tries.
const FREE: u32 = 3;
const LOCKED_AT: u32 = 10;
const FIRST_WAIT: SignedDuration = SignedDuration::from_secs(30);

/// Returns the PIN without white space around it, unless it is malformed or easy to guess.
pub(crate) fn check_strength(typed: &str) -> Result<&str, PinError> {
    let pin = typed.trim();
    if !(6..=20).contains(&pin.len()) || !pin.bytes().all(|it| it.is_ascii_digit()) {
        return Err(PinError::Malformed);
    }
    let digits = pin.as_bytes();
    let counts_by =
        |step: u8| digits.windows(2).all(|it| (it[0] - b'0' + step) % 10 == it[1] - b'0');
    let repeats_after = |length: usize| digits[length..] == digits[..digits.len() - length];
    match [1, 9].into_iter().any(counts_by) || (1..=3).any(repeats_after) {
        true => Err(PinError::Guessable),
        false => Ok(pin),
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Guesses {
    pub(crate) wrong: u32,
    last: Timestamp,
}

impl Guesses {
    pub(crate) fn is_locked(&self) -> bool {
        self.wrong >= LOCKED_AT
    }

    /// Counts a guess as wrong until it is known to be right, so that a crash gives none for free.
    pub(crate) fn begin(&mut self, now: Timestamp) -> Result<(), PinError> {
        if self.is_locked() {
            return Err(PinError::Locked { tries: LOCKED_AT });
        }
        let wait = self
            .wrong
            .checked_sub(FREE)
            .map_or(SignedDuration::ZERO, |more| FIRST_WAIT * (1 << more));
        // The absolute value, so that a clock that was set back does not lengthen the wait.
        let left = wait - now.duration_since(self.last).abs();
        if left.is_positive() {
            return Err(PinError::TooSoon { wait_seconds: left.as_secs() + 1 });
        }
        (self.wrong, self.last) = (self.wrong + 1, now);
        Ok(())
    }

    pub(crate) fn was_right(&mut self) {
        (self.wrong, self.last) = (self.wrong.saturating_sub(1 + FREE), Timestamp::UNIX_EPOCH);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_and_repeats_are_refused() {
        for pin in [
            "12345",
            "abcdef",
            "000000",
            "123456",
            "890123",
            "654321",
            "121212",
            "123123",
            "４８１５１６",
        ] {
            assert!(check_strength(pin).is_err(), "{pin}");
        }
        assert_eq!(check_strength(" 481516\n").unwrap(), "481516");
    }

    #[test]
    fn a_tireless_guesser_gets_ten_tries_in_all_and_needs_an_hour_for_them() {
        let (mut guesses, start) = (Guesses::default(), Timestamp::now());
        let at = |second: &i64| start + SignedDuration::from_secs(*second);
        let tries = Vec::from_iter((0..100_000).filter(|it| guesses.begin(at(it)).is_ok()));
        assert_eq!(tries, [0, 1, 2, 32, 92, 212, 452, 932, 1892, 3812]);
    }

    #[test]
    fn a_right_pin_makes_up_for_three_wrong_ones_and_costs_no_wait() {
        let mut guesses = Guesses { wrong: 8, last: Timestamp::UNIX_EPOCH };
        guesses.begin(Timestamp::now()).unwrap();
        guesses.was_right();
        assert_eq!(guesses.wrong, 5);
        assert!(guesses.begin(Timestamp::now()).is_ok());
    }
}
