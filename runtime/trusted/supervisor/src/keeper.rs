//! Keeps one service running: starts it, checks its health, and starts it again.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ngari_audit_entry::Value;
use ngari_channel::ChannelError;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_service::{ServiceName, control};
use ngari_supervisor_api::on_demand;
use tokio::process::Child;
use tokio::sync::{RwLockReadGuard, oneshot, watch};
use tokio::time::{sleep, timeout};

use crate::child::LastWords;
use crate::restart::BackOff;
use crate::table::Row;
use crate::{Supervisor, SupervisorError, child, wiring};

const BETWEEN_CHECKS: Duration = Duration::from_secs(2);
/// How long a service gets to exit by itself once its control channel has closed.
const GRACE: Duration = Duration::from_secs(1);

pub(crate) struct Slot {
    pub(crate) row: &'static Row,
    pub(crate) is_wanted: watch::Sender<bool>,
    state: Mutex<SlotState>,
}

#[derive(Clone, Default)]
pub(crate) struct SlotState {
    pub(crate) running: Option<Running>,
    pub(crate) restarts: u32,
    /// Why it keeps exiting, if it does.
    pub(crate) failure: Option<Fault>,
}

#[derive(Clone)]
pub(crate) struct Running {
    pub(crate) pid: Option<u32>,
    pub(crate) control: control::Client,
    /// Whether the service has been handed all of its sockets.
    pub(crate) wired: bool,
}

impl Slot {
    pub(crate) fn new(row: &'static Row) -> Self {
        Self { row, is_wanted: watch::Sender::new(false), state: Mutex::default() }
    }

    /// Returns once the service runs, or keeps failing.
    pub(crate) async fn start(&self) -> Result<(), Fault> {
        self.is_wanted.send_replace(true);
        while !self.has_started_or_failed() {
            sleep(Duration::from_millis(1)).await;
        }
        self.state().failure.clone().map_or(Ok(()), Err)
    }

    pub(crate) fn has_started_or_failed(&self) -> bool {
        let state = self.state();
        state.failure.is_some() || state.running.as_ref().is_some_and(|running| running.wired)
    }

    pub(crate) fn keeps_failing(&self) -> bool {
        let state = self.state();
        state.failure.is_some() && !state.running.as_ref().is_some_and(|running| running.wired)
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, SlotState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Supervisor {
    pub(crate) fn slot(&self, name: ServiceName) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.row.name == name)
    }

    pub(crate) fn wanted(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| *slot.is_wanted.borrow())
    }
}

impl on_demand::Serve for Supervisor {
    async fn start_participant(&self) -> Result<(), Fault> {
        if let Some(slot) = self.slot(ServiceName::Participant) {
            // If it fails, the call to it that follows says so.
            let _ = slot.start().await;
        }
        Ok(())
    }
}

enum End {
    Stopped,
    Exited { how: String, last_words: Option<LastWords> },
}

/// Runs until the sender of `stop` is dropped.
pub(crate) async fn keep(
    supervisor: Arc<Supervisor>,
    index: usize,
    mut stop: oneshot::Receiver<()>,
) {
    let slot = &supervisor.slots[index];
    let name = slot.row.name.as_str();
    let (mut back_off, mut is_wanted) = (BackOff::default(), slot.is_wanted.subscribe());
    tokio::select! {
        _ = is_wanted.wait_for(|it| *it) => {}
        _ = &mut stop => return,
    }
    loop {
        let began = Instant::now();
        let (how, last_words) = match run_once(&supervisor, slot, &mut stop).await {
            Ok(End::Stopped) => return,
            Ok(End::Exited { how, last_words }) => (how, last_words),
            Err(error) => (format!("could not be started: {error}"), None),
        };
        let delay = back_off.on_exit(began.elapsed());
        tracing::warn!(service = name, "{name} ended ({how}), and starts again in {delay:?}");
        slot.state().restarts += 1;
        slot.state().failure = back_off.is_failing().then(|| failure(name, &how, last_words));

        // Apart from the restart, which a slow disk must not hold up.
        let entry =
            AuditEvent::ServiceExited.entry().with("service", Value::public(name)).detail(how);
        let supervisor = supervisor.clone();
        tokio::spawn(async move { supervisor.notary.note(entry).await });
        tokio::select! {
            () = sleep(delay) => {}
            _ = &mut stop => return,
        }
    }
}

fn failure(service: &str, how: &str, last_words: Option<LastWords>) -> Fault {
    let service = service.to_owned();
    Fault::from(match last_words {
        Some(LastWords { fault: Some(cause), .. }) => {
            SupervisorError::KeepsFailing { service, cause }
        }
        Some(LastWords { text, .. }) => {
            SupervisorError::KeepsExiting { service, how: text.trim_end_matches('.').into() }
        }
        None => SupervisorError::KeepsExiting { service, how: how.into() },
    })
}

/// Waits for a pause to end, and holds off the next. A service that no pause stops, such as the notary
/// that has asked for it, is started and checked meanwhile too.
async fn unless_paused<'a>(
    supervisor: &'a Supervisor,
    slot: &Slot,
) -> Option<RwLockReadGuard<'a, ()>> {
    match slot.row.has_a_store() {
        true => Some(supervisor.pause_lock.read().await),
        false => None,
    }
}

async fn run_once(
    supervisor: &Arc<Supervisor>,
    slot: &Slot,
    stop: &mut oneshot::Receiver<()>,
) -> io::Result<End> {
    let not_paused = unless_paused(supervisor, slot).await;
    let (mut child, control) = spawn(supervisor, slot.row)?;
    let name = slot.row.name.as_str();
    let said =
        child::relay(child.stderr.take(), move |line| tracing::warn!(service = name, "{line}"));
    let said = tokio::spawn(said);
    slot.state().running =
        Some(Running { pid: child.id(), control: control.clone(), wired: false });
    drop(not_paused);

    let mut stopping = false;
    let mut complaint = None;
    tokio::select! {
        biased;
        fault = watch(supervisor, slot, &control) => complaint = Some(fault),
        _ = child.wait() => {}
        _ = stop => stopping = true,
    }
    if stopping && let Err(error) = control.drain().await {
        tracing::warn!("{name} did not finish its work: {error}");
    }
    slot.state().running = None;
    drop(control);

    let how = match timeout(GRACE, child.wait()).await {
        Ok(status) => status?.to_string(),
        Err(_) => {
            child.start_kill()?;
            let _ = timeout(GRACE, child.wait()).await;
            format!("killed: {}", complaint.as_ref().map_or("it did not exit", |it| &it.message))
        }
    };
    let last_words = timeout(GRACE, said).await.ok().and_then(Result::ok).flatten();
    // A service that refuses what the supervisor asks has given its reason as the answer.
    let refusal = complaint
        .filter(|fault| !fault.is_any::<ChannelError>() && !fault.is_any::<SupervisorError>());
    let last_words = refusal.map(LastWords::from).or(last_words);
    Ok(if stopping { End::Stopped } else { End::Exited { how, last_words } })
}

fn spawn(supervisor: &Supervisor, row: &Row) -> io::Result<(Child, control::Client)> {
    let (ours, theirs) = UnixStream::pair()?;
    let control = control::Client::default();
    control.attach(ours.into())?;
    let (name, policy) = (row.name.as_str(), row.policy(&supervisor.setup)?);
    let setup = supervisor.setup_for_a_service();
    let mut command = child::command(&supervisor.executables, name, policy, setup)?;
    command.envs(row.variables.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    // A confined child cannot read its cgroup's quota of processors.
    command.env("RAYON_NUM_THREADS", std::thread::available_parallelism()?.to_string());
    if row.name == ServiceName::Agent {
        // Left to itself, glibc raises this threshold, and each thread then keeps the large buffers
        // of the answers that it has written.
        command.env("MALLOC_MMAP_THRESHOLD_", (4 << 20).to_string());
    }
    let child = command.stdin(OwnedFd::from(theirs)).spawn()?;
    supervisor.admit(name, &child)?;
    Ok((child, control))
}

/// Wires the service, then checks on it until it fails a check.
async fn watch(supervisor: &Arc<Supervisor>, slot: &Slot, control: &control::Client) -> Fault {
    if let Err(fault) = wiring::connect(supervisor, slot.row, control).await {
        return fault;
    }
    if slot.row.name == ServiceName::Notary && supervisor.notary.started().is_some() {
        // A restore that the last notary was conducting will never be finished.
        supervisor.restore.discard().await;
        if let Err(fault) = supervisor.notary.resume().await {
            return fault;
        }
    }
    if let Some(running) = &mut slot.state().running {
        running.wired = true;
    }
    loop {
        sleep(BETWEEN_CHECKS).await;
        let _not_paused = unless_paused(supervisor, slot).await;
        if control.health().await.is_err() {
            return SupervisorError::MissedHealthCheck.into();
        }
    }
}
