//! The `update` service: checks a bundle, has RAUC install it, and confirms the new system.
//!
//! It installs only what `approval` releases. A rollback needs none of this code: see
//! `boot-backend`.

mod attempt;
mod bundle;
mod errors;
mod installing;
mod rauc;
mod trial;
mod verity;

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use attempt::Attempt;
use ngari_approvals::{Delivery, Frozen};
use ngari_audit::Hash;
use ngari_channel::{Answer, Descriptor};
use ngari_error::{Fault, OrFault};
use ngari_notary_api::log;
use ngari_service::control::Condition;
use ngari_service::{Link, Service, ServiceName, Setup};
use ngari_store::{Store, Table};
use ngari_supervisor_api::{power, status};
use ngari_update_api::installs::{self, Bundle, UpdateState, UpdateStatus};
use rauc::Rauc;
use semver::Version;

use crate::errors::UpdateError;

const RAUC_START_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(120);
const ATTEMPTS: Table<Attempt> = Table::new("attempts");
const VERSIONS: Table<Version> = Table::new("versions");
const LAST: &str = "last";
const NEWEST_CONFIRMED: &str = "newest confirmed";

pub struct Updater {
    setup: Setup,
    store: Store,
    rauc: Rauc,
    log: log::Client,
    node: status::Client,
    power: power::Client,
    version: Version,
    /// The kernel's id of this boot.
    boot: String,
    /// Held while a bundle is checked or installed, and through a trial.
    busy: tokio::sync::Mutex<()>,
    /// What is under way, and how far it is.
    progress: Mutex<Option<(UpdateState, u8)>>,
}

impl Updater {
    /// `bus` is a connection to the system's D-Bus.
    pub fn start(setup: Setup, bus: Option<UnixStream>) -> Result<Arc<Self>, Fault> {
        let read = |path: &str| fs::read_to_string(path).cannot(format!("read {path}"));
        let version = read(ngari_service::VERSION_FILE)?.trim().parse();
        let version = version.map_err(io::Error::other).cannot("read the system's version")?;
        let updater = Arc::new(Self {
            store: Store::open_for(ServiceName::Update, &setup, &[])?,
            rauc: Rauc::over(bus),
            log: log::Client::default(),
            node: status::Client::default(),
            power: power::Client::default(),
            boot: read(ngari_service::BOOT_FILE)?,
            busy: tokio::sync::Mutex::default(),
            progress: Mutex::default(),
            version,
            setup,
        });
        tokio::spawn(updater.clone().finish_last_attempt());
        Ok(updater)
    }

    /// An attempt that was restored from a backup is ignored, because it may be another box's.
    fn last_attempt(&self) -> Result<Option<Attempt>, Fault> {
        Ok(self.store.get(&ATTEMPTS, LAST)?.filter(|attempt| attempt.epoch == self.epoch()))
    }

    fn epoch(&self) -> Option<Hash> {
        self.setup.epoch.as_ref().map(|epoch| epoch.hash)
    }

    /// Logs the attempt's stage, and then stores it.
    async fn record(&self, attempt: &Attempt) -> Result<(), Fault> {
        self.log.append(attempt.entry()).await?;
        self.store.put(&ATTEMPTS, LAST, attempt)
    }

    fn floor(&self) -> Result<Version, Fault> {
        let confirmed = self.store.get(&VERSIONS, NEWEST_CONFIRMED)?;
        Ok(confirmed.into_iter().fold(self.version.clone(), Version::max))
    }

    fn report(&self, progress: Option<(UpdateState, u8)>) {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = progress;
    }

    fn is_idle(&self) -> Result<bool, Fault> {
        let is_at_rest = self.progress.lock().unwrap_or_else(PoisonError::into_inner).is_none();
        Ok(is_at_rest && self.last_attempt()?.is_none_or(|attempt| attempt.is_settled()))
    }

    /// Takes the lock for an update, or fails if one is under way. After a boot, the lock is held
    /// until RAUC has started and the last attempt has been examined, so this waits for that.
    async fn lock_if_idle(&self) -> Result<tokio::sync::MutexGuard<'_, ()>, Fault> {
        if self.is_idle()?
            && let Ok(busy) = tokio::time::timeout(RAUC_START_TIMEOUT, self.busy.lock()).await
            && self.is_idle()?
        {
            return Ok(busy);
        }
        Err(UpdateError::Busy.into())
    }
}

impl installs::Serve for Updater {
    async fn stage(&self, bundle: Descriptor) -> Answer<Bundle> {
        let _busy = self.lock_if_idle().await?;
        self.report(Some((UpdateState::Checking, 0)));
        let outcome = self.stage_bundle(bundle.0.into()).await;
        self.report(None);
        outcome
    }

    async fn discard(&self, bundle: Bundle) -> Answer<()> {
        let _busy = self.lock_if_idle().await?;
        fs::remove_file(self.staged(bundle.sha256)).cannot("remove the bundle")
    }

    async fn install(&self, approval: String, digest: Hash, action: Frozen) -> Answer<Delivery> {
        let _busy = self.lock_if_idle().await?;
        self.report(Some((UpdateState::Installing, 0)));
        let outcome = self.install_released(approval, digest, action).await;
        self.report(None);
        outcome
    }

    async fn is_on_trial(&self) -> Answer<bool> {
        Ok(self.last_attempt()?.is_some_and(|it| it.state(&self.boot) == UpdateState::Trial))
    }

    async fn status(&self) -> Answer<UpdateStatus> {
        let (slot, attempt) = (self.rauc.booted_slot().await?, self.last_attempt()?);
        let at_rest = attempt.as_ref().map_or(UpdateState::Idle, |it| it.state(&self.boot));
        let progress = *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let last = attempt.filter(|_| !matches!(progress, Some((UpdateState::Checking, _))));
        Ok(UpdateStatus {
            version: self.version.to_string(),
            floor: self.floor()?.to_string(),
            state: progress.map_or(at_rest, |(state, _)| state),
            percent: progress.map(|(_, percent)| percent),
            target: last.as_ref().map(|attempt| attempt.version.clone()),
            error: last.and_then(Attempt::failure).filter(|_| progress.is_none()),
            slot,
        })
    }
}

impl Service for Updater {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Log => self.log.attach(socket),
            Link::Status => self.node.attach(socket),
            Link::Power => self.power.attach(socket),
            Link::Installs => installs::serve(socket, self).map(drop),
            other => Err(other.unexpected()),
        }
    }

    fn condition(&self) -> Condition {
        self.store.condition()
    }

    fn warnings(&self) -> Vec<String> {
        let failure = self.last_attempt().ok().flatten().and_then(Attempt::failure);
        failure.map(|fault| format!("The last update failed: {fault}")).into_iter().collect()
    }
}
