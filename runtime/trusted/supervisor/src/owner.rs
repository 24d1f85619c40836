//! Answers the owner's commands on the log, the keys and backups, with or without a running node.

use std::fs::File;
use std::io::BufWriter;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;

use jiff::SignedDuration;
use ngari_approval_api::owner;
use ngari_approval_api::pin::PinHistory;
use ngari_audit::{Checkpoint, Content, Filter, Log, Page, Receipt, Verdict};
use ngari_channel::{Answer, Descriptor};
use ngari_custody::{Custody, RecoveryCode, TpmChoice};
use ngari_custody_api::owner_commands::{self, BackedUp, Exported, Identity, Tls};
use ngari_error::{Fault, OrFault};
use ngari_formats::handoff::Sealed;
use ngari_service::certificates::Certified;
use ngari_service::{LocalSocket, StateFolder};

use crate::log::aside;
use crate::{Supervisor, appliance, pause};

pub(crate) struct CustodyServer {
    pub(crate) custody: Arc<Custody>,
    pub(crate) node: Presence,
}

/// Checks a PIN against `approval`'s store. It may block.
pub type StoredPinCheck = fn(&StateFolder, PinHistory, Option<&str>) -> Result<(), Fault>;

pub(crate) enum Presence {
    Running(Arc<Supervisor>),
    Stopped { state: StateFolder, check_pin: StoredPinCheck },
}

impl CustodyServer {
    pub(crate) fn of(supervisor: Arc<Supervisor>) -> Self {
        Self { custody: supervisor.log.custody.clone(), node: Presence::Running(supervisor) }
    }

    pub(crate) fn running(&self) -> Option<&Arc<Supervisor>> {
        match &self.node {
            Presence::Running(supervisor) => Some(supervisor),
            Presence::Stopped { .. } => None,
        }
    }

    /// `approval` keeps the PIN and counts the guesses. It is not asked if the node has never had
    /// one, so that such a node can be backed up while that service fails.
    async fn require_pin(&self, pin: Option<String>) -> Answer<()> {
        let has_had_pin = aside(&self.custody, Custody::has_had_pin).await?;
        match &self.node {
            Presence::Running(_) if !has_had_pin => Ok(()),
            Presence::Running(supervisor) => {
                let approval = owner::Client::default();
                let connect = |path: &Path| approval.attach(UnixStream::connect(path)?.into());
                let state = &supervisor.setup.state;
                state.with_socket(LocalSocket::Approvals, connect).cannot("check the PIN")?;
                Ok(approval.require_pin(pin).await?)
            }
            Presence::Stopped { state, check_pin } => {
                let (state, check_pin) = (state.clone(), *check_pin);
                let check = move |custody: &Custody| {
                    let epoch = custody.read(Log::standing)?.epochs.pop().map(|it| it.hash);
                    check_pin(&state, PinHistory { has_had_pin, epoch }, pin.as_deref())
                };
                aside(&self.custody, check).await
            }
        }
    }

    pub(crate) async fn show_new_recovery_code(&self, replace: bool) -> Answer<String> {
        let make = move |it: &Custody| Ok(it.new_recovery_code(replace)?.show().to_string());
        aside(&self.custody, make).await
    }

    pub(crate) async fn write_backup(&self, out: Descriptor) -> Answer<BackedUp> {
        let pause = match self.running() {
            Some(supervisor) => Some(pause::begin(supervisor).await?),
            None => None,
        };
        aside(&self.custody, |it| it.back_up(out.0.into(), pause)).await
    }
}

/// Takes custody in this process, and keeps a node from starting until the client is dropped.
pub fn custody_of_stopped_node(
    state: &StateFolder,
    check_pin: StoredPinCheck,
) -> Result<owner_commands::Client, Fault> {
    let node = Presence::Stopped { state: state.clone(), check_pin };
    let desk = Arc::new(CustodyServer { custody: Arc::new(Custody::take(state)?), node });
    let client = owner_commands::Client::default();
    let connect = |(near, far): (UnixStream, UnixStream)| {
        owner_commands::serve(far.into(), desk)?;
        client.attach(near.into())
    };
    UnixStream::pair().and_then(connect).cannot("make a channel")?;
    Ok(client)
}

impl owner_commands::Serve for CustodyServer {
    async fn page(&self, filter: Filter, from: Option<u64>, count: u64) -> Answer<Page> {
        let count = count.min(owner_commands::PAGE);
        aside(&self.custody, move |it| it.read(|log| log.page(&filter, from, count))).await
    }

    async fn verify(&self, held: Option<Checkpoint>) -> Answer<Verdict> {
        aside(&self.custody, move |it| it.read(|log| log.verify(held.as_ref()))).await
    }

    async fn checkpoint(&self) -> Answer<Checkpoint> {
        aside(&self.custody, Custody::checkpoint).await
    }

    async fn export(&self, out: Descriptor) -> Answer<Exported> {
        // A full disk or a TPM that refuses must not keep the rest of the log from its readers.
        let unsigned = aside(&self.custody, |it| Ok(it.checkpoint().err())).await?;
        let out = BufWriter::new(File::from(out.0));
        let signed = aside(&self.custody, |it| it.read(|log| log.export(out))).await?;
        Ok(Exported { records: signed.size, unsigned })
    }

    async fn receipt(
        &self,
        id: String,
        held: Option<Checkpoint>,
        disclose: Vec<Content>,
    ) -> Answer<Receipt> {
        let signed = self.checkpoint().await;
        let receipt = move |it: &Custody| it.read(|log| log.receipt(&id, held.as_ref(), &disclose));
        // Records that were signed before can be proved although no more can be signed.
        aside(&self.custody, receipt).await.map_err(|fault| signed.err().unwrap_or(fault))
    }

    async fn identity(&self) -> Answer<Identity> {
        aside(&self.custody, Custody::identity).await
    }

    async fn rotate(&self, pin: Option<String>) -> Answer<()> {
        self.require_pin(pin).await?;
        aside(&self.custody, Custody::rotate).await
    }

    async fn seal(&self, device: String, pcrs: Option<String>, pin: Option<String>) -> Answer<()> {
        self.require_pin(pin).await?;
        aside(&self.custody, |it| it.seal(TpmChoice { device, pcrs })).await
    }

    async fn new_recovery_code(&self, replace: bool, pin: Option<String>) -> Answer<String> {
        self.require_pin(pin).await?;
        self.show_new_recovery_code(replace).await
    }

    /// Only whoever was shown the code can type it, so this needs no PIN.
    async fn confirm_recovery_code(&self, code: String) -> Answer<()> {
        let code = RecoveryCode::parse(&code)?;
        let shown = code.show();
        let way_back = aside(&self.custody, Custody::way_back).await?;
        aside(&self.custody, move |it| it.confirm_recovery_code(&code)).await?;
        if self.running().is_some_and(|node| node.setup.appliance)
            && let Err(fault) = appliance::enrol(&shown).await
        {
            // The disk still takes the old code, so that stays the node's code too.
            return aside(&self.custody, way_back).await.and(Err(fault));
        }
        Ok(())
    }

    async fn sign_handoff(
        &self,
        prompt: String,
        to: Option<String>,
        lifetime: SignedDuration,
        pin: Option<String>,
    ) -> Answer<Sealed> {
        self.require_pin(pin).await?;
        aside(&self.custody, move |it| it.sign_handoff(&prompt, to, lifetime)).await
    }

    async fn tls(&self) -> Answer<Tls> {
        aside(&self.custody, Custody::tls).await
    }

    async fn use_certificate(
        &self,
        certified: Option<Certified>,
        pin: Option<String>,
    ) -> Answer<()> {
        self.require_pin(pin).await?;
        aside(&self.custody, |it| it.use_certificate(certified)).await
    }

    async fn back_up(&self, out: Descriptor, pin: Option<String>) -> Answer<BackedUp> {
        self.require_pin(pin).await?;
        self.write_backup(out).await
    }
}
