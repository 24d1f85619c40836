//! Turns a contact's edges into presses. No I/O.

use std::time::Duration;

/// A level that does not last this long is a bounce or a glitch.
const SETTLED: Duration = Duration::from_millis(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Press {
    pub(crate) began: Duration,
    pub(crate) length: Duration,
}

#[derive(Debug, Default)]
pub(crate) struct Button {
    /// The last edge, while it may still be a bounce.
    unsettled: Option<(bool, Duration)>,
    /// The first edge since the contact was last at rest.
    stirred: Option<Duration>,
    down_since: Option<Duration>,
    /// It was found down, or an edge was lost, so nobody knows when this press began.
    spoilt: bool,
    finished: Option<Press>,
}

impl Button {
    pub(crate) fn found(down: bool, now: Duration) -> Self {
        Self { down_since: down.then_some(now), spoilt: down, ..Self::default() }
    }

    pub(crate) fn edge(&mut self, down: bool, at: Duration) {
        self.settle(at);
        let level = self.unsettled.map_or(self.down_since.is_some(), |(level, _)| level);
        self.spoilt |= level == down;
        self.stirred.get_or_insert(at);
        self.unsettled = Some((down, at));
    }

    fn settle(&mut self, now: Duration) {
        let Some((down, at)) = self.unsettled.take_if(|(_, at)| now >= *at + SETTLED) else {
            return;
        };
        let stirred = self.stirred.take();
        if down {
            self.down_since = self.down_since.or(stirred);
            return;
        }
        let spoilt = std::mem::take(&mut self.spoilt);
        if let Some(began) = self.down_since.take().filter(|_| !spoilt) {
            self.finished = Some(Press { began, length: at.saturating_sub(began) });
        }
    }

    /// All edges up to `now` must have been given.
    pub(crate) fn take_press(&mut self, now: Duration) -> Option<Press> {
        self.settle(now);
        self.finished.take()
    }

    pub(crate) fn held_for(&self, now: Duration) -> Duration {
        let until = self.unsettled.filter(|(down, _)| !down).map_or(now, |(_, released)| released);
        self.down_since.map_or(Duration::ZERO, |since| until.saturating_sub(since))
    }
}
