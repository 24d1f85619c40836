//! A thread that appends, so that callers who arrive together share one sync.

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
pub struct Writer(Option<(mpsc::Sender<Waiting>, thread::JoinHandle<()>)>);

impl Writer {
    pub fn start(log: Arc<Log>) -> io::Result<Self> {
        let (queue, arrivals) = mpsc::channel::<Waiting>();
        let thread = thread::Builder::new().name("audit".into()).spawn(move || {
            let mut company = 0;
            while let Ok(first) = arrivals.recv() {
                // Those who shared the last sync are likely on their way back. One who is alone never waits.
                let until = Instant::now() + LINGER;
                let late =
                    || arrivals.recv_timeout(until.saturating_duration_since(Instant::now())).ok();
                let (entries, callers): (Vec<_>, Vec<_>) = iter::once(first)
                    .chain(iter::from_fn(late).take(company))
                    .chain(arrivals.try_iter())
                    .map(|waiting| ((waiting.source, waiting.entry), waiting.done))
                    .unzip();
                company = entries.len() - 1;
                let outcome = log.append(&entries);
                callers.into_iter().for_each(|done| done(outcome.clone()));
            }
        })?;
        Ok(Self(Some((queue, thread))))
    }

    pub fn is_alive(&self) -> bool {
        self.0.as_ref().is_some_and(|(_, thread)| !thread.is_finished())
    }

    /// Calls `done` once the entry is synced, or cannot be. If the thread has died, `done` is
    /// dropped uncalled.
    pub fn append(
        &self,
        source: &'static str,
        entry: Entry,
        done: impl FnOnce(Result<(), Error>) + Send + 'static,
    ) {
        if let Some((queue, _)) = &self.0 {
            let _ = queue.send(Waiting { source, entry, done: Box::new(done) });
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.0.take() {
            drop(queue);
            let _ = thread.join();
        }
    }
}
