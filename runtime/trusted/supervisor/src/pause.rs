//! Holds still every service that can write, so that a backup sees all stores at one moment.

use std::io;
use std::time::{Duration, Instant};

use ngari_channel::Descriptor;
use ngari_error::Fault;
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid};
use nix::unistd::Pid;
use tokio::io::AsyncReadExt;
use tokio::sync::OwnedRwLockWriteGuard;

use crate::{Supervisor, SupervisorError};

const PATIENCE: Duration = Duration::from_secs(10);

/// The services go on when it is dropped.
pub(crate) struct Pause {
    stopped: Vec<Pid>,
    /// Meanwhile none of them is started or checked on.
    _keepers_wait: OwnedRwLockWriteGuard<()>,
}

pub(crate) async fn begin(supervisor: &Supervisor) -> Result<Pause, Fault> {
    let _keepers_wait = supervisor.pause_lock.clone().write_owned().await;
    let writers = supervisor.slots.iter().filter(|slot| slot.row.has_a_store());
    let pids = writers.filter_map(|slot| slot.state().running.as_ref()?.pid);
    let pause =
        Pause { stopped: pids.map(|pid| Pid::from_raw(pid as i32)).collect(), _keepers_wait };
    pause.signal(Signal::SIGSTOP);

    // The kernel reports a stop once every thread has finished its write and stands still.
    let flags =
        WaitPidFlag::WSTOPPED | WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
    let began = Instant::now();
    while pause.stopped.iter().any(|pid| waitid(Id::Pid(*pid), flags) == Ok(WaitStatus::StillAlive))
    {
        if began.elapsed() > PATIENCE {
            return Err(SupervisorError::StuckInAWrite.into());
        }
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    Ok(pause)
}

impl Pause {
    /// Makes it last until the descriptor is closed, which also happens if its holder crashes.
    pub(crate) fn until_closed(self) -> io::Result<Descriptor> {
        let (ours, theirs) = Descriptor::pair()?;
        let mut ours = ngari_channel::adopt(ours.0)?;
        tokio::spawn(async move {
            let _ = ours.read_u8().await;
            drop(self);
        });
        Ok(theirs)
    }

    fn signal(&self, signal: Signal) {
        for pid in &self.stopped {
            // One that has exited writes nothing either.
            let _ = kill(*pid, signal);
        }
    }
}

impl Drop for Pause {
    fn drop(&mut self) {
        self.signal(Signal::SIGCONT);
    }
}
