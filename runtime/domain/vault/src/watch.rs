//! Hears of changes to the vault's folders, so that a question need not look at every file.

use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

/// Linux says nothing of a change through another hard link, or by another machine.
pub(crate) const TRUSTED_FOR: Duration = Duration::from_secs(60);
pub(crate) const CHANGES: WatchFlags = WatchFlags::MODIFY
    .union(WatchFlags::ATTRIB)
    .union(WatchFlags::CLOSE_WRITE)
    .union(WatchFlags::CREATE)
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MOVE);

pub(crate) struct Watch {
    queue: Option<OwnedFd>,
    /// Since when all is known to be as it was walked.
    quiet: Mutex<Option<Instant>>,
}

impl Watch {
    pub(crate) fn new() -> Self {
        let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok();
        Self { queue, quiet: Mutex::new(None) }
    }

    fn set(&self, quiet: Option<Instant>) {
        self.quiet.lock().iter_mut().for_each(|it| **it = quiet);
    }

    /// A walk starts.
    pub(crate) fn begin(&self, root: &Path) {
        self.has_heard();
        self.set(Some(Instant::now()));
        self.add(root);
    }

    pub(crate) fn add(&self, folder: &Path) {
        if self
            .queue
            .as_ref()
            .is_none_or(|queue| inotify::add_watch(queue, folder, CHANGES).is_err())
        {
            self.set(None);
        }
    }

    pub(crate) fn has_heard(&self) -> bool {
        while self
            .queue
            .as_ref()
            .is_some_and(|queue| rustix::io::read(queue, &mut [0; 8192]).is_ok())
        {
            self.set(None);
        }
        !self
            .quiet
            .lock()
            .is_ok_and(|quiet| quiet.is_some_and(|since| since.elapsed() < TRUSTED_FOR))
    }
}
