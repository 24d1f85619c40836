//! When to start a service again.

use std::time::Duration;

const FIRST_DELAY: Duration = Duration::from_millis(10);
const LONGEST_DELAY: Duration = Duration::from_secs(30);
/// A service that stayed up this long was not failing at its start.
const STEADY: Duration = Duration::from_secs(10);
/// From this many quick exits in a row, `status` calls the service failed.
const FAILING: u32 = 5;

#[derive(Default)]
pub(crate) struct BackOff {
    quick_exits: u32,
}

impl BackOff {
    /// The delay before the next start.
    pub(crate) fn on_exit(&mut self, uptime: Duration) -> Duration {
        if uptime >= STEADY {
            self.quick_exits = 0;
        }
        let delay = FIRST_DELAY.saturating_mul(2u32.saturating_pow(self.quick_exits));
        self.quick_exits = self.quick_exits.saturating_add(1);
        delay.min(LONGEST_DELAY)
    }

    pub(crate) fn is_failing(&self) -> bool {
        self.quick_exits >= FAILING
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delay_doubles_up_to_a_cap_and_a_steady_run_resets_it() {
        let mut back_off = BackOff::default();
        let delays: Vec<_> =
            (0..100).map(|_| back_off.on_exit(Duration::ZERO).as_millis()).collect();
        assert_eq!(delays[..4], [10, 20, 40, 80]);
        assert_eq!(delays[99], 30_000);
        assert!(back_off.is_failing());
        assert_eq!(back_off.on_exit(STEADY), FIRST_DELAY);
        assert!(!back_off.is_failing());
    }
}
