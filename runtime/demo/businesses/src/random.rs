//! Seeded choices that come out the same on every platform.

use rust_decimal::Decimal;

pub(crate) struct Random(fastrand::Rng);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// Both ends are included.
    pub(crate) fn between(&mut self, low: i64, high: i64) -> i64 {
        self.0.i64(low..=high)
    }

    pub(crate) fn chance(&mut self, percent: i64) -> bool {
        self.between(1, 100) <= percent
    }

    pub(crate) fn index(&mut self, length: usize) -> usize {
        self.0.u64(..length as u64) as usize
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.index(choices.len())]
    }

    /// Removes a choice, so that it is not made twice.
    pub(crate) fn take<T>(&mut self, choices: &mut Vec<T>) -> T {
        let index = self.index(choices.len());
        choices.swap_remove(index)
    }

    /// Returns an amount with cents, between two whole amounts.
    pub(crate) fn amount(&mut self, low: i64, high: i64) -> Decimal {
        Decimal::new(self.between(low * 100, high * 100), 2)
    }

    /// The first digit is never zero.
    pub(crate) fn digits(&mut self, count: usize) -> String {
        (0..count).map(|place| self.between(i64::from(place == 0), 9).to_string()).collect()
    }
}
