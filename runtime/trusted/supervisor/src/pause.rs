//! Holds still every service that can write, so that a backup sees all stores at one moment.

use std::time::{Duration, Instant};

use ngari_error::Fault;
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid};
use nix::unistd::Pid;
use tokio::sync::OwnedRwLockWriteGuard;

use crate::Supervisor;

const PATIENCE: Duration = Duration::from_secs(10);

/// The services go on when it is dropped.
pub(crate) struct Pause {
    stopped: Vec<Pid>,
    /// Meanwhile no service is started, and none is checked on.
    _keepers_wait: OwnedRwLockWriteGuard<()>,
}

pub(crate) async fn begin(supervisor: &Supervisor) -> Result<Pause, Fault> {
    let _keepers_wait = supervisor.awake.clone().write_owned().await;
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
            return Err(Fault::new(
                "a service is stuck in a write",
                "Check the disk, then try again.",
            ));
        }
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    Ok(pause)
}

impl Pause {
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
