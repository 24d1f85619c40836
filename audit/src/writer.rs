//! A thread that appends, so that callers who arrive together share one sync.

use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{io, iter, thread};

use crate::{Entry, Error, Log};

const LINGER: Duration = Duration::from_micros(500);

struct Waiting {
    source: &'static str,
    entry: Entry,
    done: Box<dyn FnOnce(Result<(), Error>) + Send>,
}

/// Dropping it waits for the entries that it still holds.
pub struct Writer {
    running: Option<(mpsc::Sender<Waiting>, thread::JoinHandle<()>)>,
    /// How many of those who shared the last sync have not come back. The last one wakes the thread.
    awaited: Arc<AtomicIsize>,
}

fn write(log: &Log, arrivals: &mpsc::Receiver<Waiting>, awaited: &AtomicIsize) {
    while let Ok(first) = arrivals.recv() {
        // The others are likely on their way. One who is alone never waits.
        let until = Instant::now() + LINGER;
        while awaited.load(Relaxed) > 0
            && let Some(left) = until.checked_duration_since(Instant::now())
        {
            thread::park_timeout(left);
        }
        let (entries, callers): (Vec<_>, Vec<_>) = iter::once(first)
            .chain(arrivals.try_iter())
            .map(|waiting| ((waiting.source, waiting.entry), waiting.done))
            .unzip();
        let outcome = log.append(&entries);
        awaited.store(callers.len() as isize, Relaxed);
        callers.into_iter().for_each(|done| done(outcome.clone()));
    }
}

impl Writer {
    pub fn start(log: Arc<Log>) -> io::Result<Self> {
        let (queue, arrivals) = mpsc::channel();
        let awaited = Arc::<AtomicIsize>::default();
        let shared = awaited.clone();
        let thread = thread::Builder::new().name("audit".into());
        let thread = thread.spawn(move || write(&log, &arrivals, &shared))?;
        Ok(Self { running: Some((queue, thread)), awaited })
    }

    pub fn is_alive(&self) -> bool {
        self.running.as_ref().is_some_and(|(_, thread)| !thread.is_finished())
    }

    /// Calls `done` once the entry is synced, or cannot be. If the thread has died, `done` is
    /// dropped uncalled.
    pub fn append(
        &self,
        source: &'static str,
        entry: Entry,
        done: impl FnOnce(Result<(), Error>) + Send + 'static,
    ) {
        if let Some((queue, writer)) = &self.running {
            let is_last = self.awaited.fetch_sub(1, Relaxed) == 1;
            let _ = queue.send(Waiting { source, entry, done: Box::new(done) });
            if is_last {
                writer.thread().unpark();
            }
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.running.take() {
            drop(queue);
            let _ = thread.join();
        }
    }
}
