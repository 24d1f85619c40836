//! How much an outsider may still ask for.

use std::time::{Duration, Instant};

/// A day's allowance, in minutes at the full rate. It bounds what an outsider adds to the log.
const MINUTES_A_DAY: f64 = 40.0;

struct Bucket {
    size: f64,
    /// Seconds in which it fills.
    period: f64,
    level: f64,
}

pub struct Allowance {
    buckets: [Bucket; 2],
    filled_at: Instant,
}

impl Allowance {
    pub fn new(per_minute: u32, now: Instant) -> Self {
        let sizes =
            [(f64::from(per_minute), 60.0), (f64::from(per_minute) * MINUTES_A_DAY, 86_400.0)];
        let buckets = sizes.map(|(size, period)| Bucket { size, period, level: size });
        Self { buckets, filled_at: now }
    }

    /// The error is how long to wait.
    pub fn ask(&mut self, now: Instant, take: bool) -> Result<(), Duration> {
        let passed = now.duration_since(std::mem::replace(&mut self.filled_at, now)).as_secs_f64();
        let mut wait = 0.0_f64;
        for Bucket { size, period, level } in &mut self.buckets {
            *level = size.min(*level + passed * *size / *period);
            wait = wait.max((1.0 - *level) * *period / *size);
        }
        if wait > 0.0 {
            return Err(Duration::from_secs_f64(wait));
        }
        self.buckets.iter_mut().filter(|_| take).for_each(|bucket| bucket.level -= 1.0);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minute_and_a_day_each_have_their_limit() {
        let start = Instant::now();
        let (mut allowance, at) = (Allowance::new(2, start), |it| start + Duration::from_secs(it));
        let answers = [false, true, true, true].map(|take| allowance.ask(at(0), take));
        assert_eq!(answers, [Ok(()), Ok(()), Ok(()), Err(Duration::from_secs(30))]);
        assert_eq!(allowance.ask(at(30), true), Ok(()));

        let in_a_day = (31..86_400).filter(|second| allowance.ask(at(*second), true).is_ok());
        assert!((150..=160).contains(&in_a_day.count()));
    }
}
