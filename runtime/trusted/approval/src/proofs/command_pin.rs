//! The PIN on the command line. Any program of the owner's can run a command, so once the node has
//! had a PIN, a command must show it for all that the console needs a proof for.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ngari_approval_api::actions::{Action, Enrolment, Permission};
use ngari_approval_api::errors::PinError;
use ngari_approval_api::pin::{PinHistory, PinState};
use ngari_audit::Hash;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_service::{ServiceName, StateFolder};
use ngari_store::{SERVICE_FORMAT, Store};
use tokio::sync::OnceCell;

use crate::proofs::{OwnerCredentials, Proofs, verify_pin};
use crate::ticket::ApprovalMethod;

/// What this process has learnt of the PIN. None of it reaches the disk.
#[derive(Default)]
pub(crate) struct PinMemory {
    /// Whether the log told of a PIN when it was first asked. A later one is in the store.
    is_in_the_log: OnceCell<bool>,
    recent: Mutex<Recent>,
}

/// Each digest covers the stored hash too, so a new PIN outdates it.
#[derive(Default)]
struct Recent {
    /// The last right PIN. It spares each command of a script a slow hash and two writes.
    right: Option<Hash>,
    /// The last wrong PIN of a command that could go on without one.
    wrong: Option<Hash>,
    /// The id of the panel simulator that has shown the PIN.
    simulator: Option<Hash>,
}

impl PinMemory {
    fn recent(&self) -> MutexGuard<'_, Recent> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn hash_with_stored_pin(credentials: &OwnerCredentials, text: &str) -> Option<Hash> {
    Some(Hash::of(format!("{} {text}", credentials.pin.as_deref().unwrap_or_default())))
}

/// Whether it may be approved while the PIN is lost. Each of these takes presence or the recovery code.
pub(crate) fn leads_to_a_new_pin(action: &Action) -> bool {
    matches!(
        action,
        Action::Enrol(Enrolment::Pin { .. })
            | Action::Permit(Permission::Claim | Permission::ResetPassword)
    )
}

/// For a command that holds the lock of a stopped node. It blocks.
pub fn check_pin_of_stopped_node(
    state: &StateFolder,
    log: PinHistory,
    typed: Option<&str>,
) -> Result<(), Fault> {
    let path = state.store(ServiceName::Approval);
    let store =
        if path.exists() { Store::open(&path, SERVICE_FORMAT) } else { Err(PinError::Lost.into()) };
    // A repair may have cut the log, so a PIN that only the store shows counts too.
    let is_in_the_store =
        store.as_ref().is_ok_and(|it| OwnerCredentials::holds_any_pin(it) == Ok(true));
    if !log.has_had_pin && !is_in_the_store {
        return Ok(());
    }
    let store = store?;
    let mut credentials = OwnerCredentials::load(&store, log.epoch)?;
    if credentials.pin.is_none() {
        return Err(PinError::Lost.into());
    }
    let typed = typed.ok_or(PinError::Needed)?;
    verify_pin(typed, &credentials.begin_guess(&store)?)?;
    credentials.guess_was_right(&store)
}

impl Proofs {
    /// `None` while only the log can tell, and it has not been asked.
    fn known_pin_state(&self, credentials: &OwnerCredentials) -> Option<PinState> {
        if credentials.pin.is_some() {
            let is_locked = credentials.guesses.is_locked();
            return Some(if is_locked { PinState::Locked } else { PinState::Set });
        }
        let has_had_pin = credentials.has_void_pin || *self.pin_memory.is_in_the_log.get()?;
        Some(if has_had_pin { PinState::Lost } else { PinState::NotSet })
    }

    async fn is_pin_in_the_log(&self) -> Result<bool, Fault> {
        let ask = || self.recovery.has_had_pin();
        Ok(*self.pin_memory.is_in_the_log.get_or_try_init(ask).await?)
    }

    pub(crate) async fn current_pin_state(&self) -> Result<PinState, Fault> {
        self.pin_state_of(&self.credentials()?).await
    }

    async fn pin_state_of(&self, credentials: &OwnerCredentials) -> Result<PinState, Fault> {
        if let Some(state) = self.known_pin_state(credentials) {
            return Ok(state);
        }
        self.is_pin_in_the_log().await?;
        // A PIN may have been set while the log was asked, so the store is read again.
        Ok(self.known_pin_state(&self.credentials()?).unwrap_or(PinState::Lost))
    }

    pub(crate) fn lost_pin_warning(&self) -> Option<String> {
        let is_lost = self.known_pin_state(&self.credentials().ok()?) == Some(PinState::Lost);
        is_lost.then(|| format!("There is no PIN: {}", PinError::Lost))
    }

    /// At the start. The notary goes by the log alone, so a log that has lost the record of a
    /// PIN which the store still shows is told of it again.
    pub(crate) async fn compare_pin_with_log(self: Arc<Self>) {
        let compare = async {
            let is_in_the_store = OwnerCredentials::holds_any_pin(&self.store)?;
            if !self.is_pin_in_the_log().await? && is_in_the_store {
                self.recorder.append(AuditEvent::PinLost.entry()).await?;
            }
            Ok::<_, Fault>(())
        };
        if let Err(fault) = compare.await {
            tracing::error!("{fault}");
        }
    }

    /// Refuses a command that lacks the PIN, if the node has had one. Returns how it was proven.
    pub(crate) async fn check_command_pin(
        &self,
        typed: Option<String>,
    ) -> Result<ApprovalMethod, Fault> {
        let _proving = self.proving.lock().await;
        self.check_pin_against(self.credentials()?, typed).await
    }

    /// The caller has held `proving` since before it read the credentials.
    async fn check_pin_against(
        &self,
        credentials: OwnerCredentials,
        typed: Option<String>,
    ) -> Result<ApprovalMethod, Fault> {
        match self.pin_state_of(&credentials).await? {
            PinState::NotSet => return Ok(ApprovalMethod::Account),
            PinState::Lost => return Err(PinError::Lost.into()),
            PinState::Set | PinState::Locked => {}
        }
        let typed = typed.ok_or(PinError::Needed)?;
        let digest = hash_with_stored_pin(&credentials, &typed);
        // After a wrong guess, every try goes through the count and its waits.
        if credentials.guesses.wrong == 0 && self.pin_memory.recent().right == digest {
            return Ok(ApprovalMethod::Pin);
        }
        if let Err(fault) = self.guess_pin(credentials, typed).await {
            self.recorder.note_refused_proof("owner", None, &fault).await?;
            return Err(fault);
        }
        self.pin_memory.recent().right = digest;
        Ok(ApprovalMethod::Pin)
    }

    /// For a command that can go on without the PIN. Nobody sees that its PIN is wrong, so the same
    /// wrong one counts only once. Otherwise an outdated script would lock the PIN.
    pub(crate) async fn is_command_proven(&self, typed: Option<String>) -> Result<bool, Fault> {
        let _proving = self.proving.lock().await;
        let credentials = self.credentials()?;
        let digest = hash_with_stored_pin(&credentials, typed.as_deref().unwrap_or_default());
        if self.pin_memory.recent().wrong == digest {
            return Ok(false);
        }
        let outcome = self.check_pin_against(credentials, typed).await;
        if outcome.as_ref().is_err_and(|fault| fault.is(PinError::Wrong)) {
            self.pin_memory.recent().wrong = digest;
        }
        Ok(outcome.is_ok())
    }

    /// A simulator's button approves and its display shows codes, so it needs the PIN. It calls many
    /// times a second, and is checked once for each PIN.
    pub(crate) async fn admit_simulator(&self, id: &str, pin: Option<String>) -> Result<(), Fault> {
        let digest = hash_with_stored_pin(&self.credentials()?, id);
        if self.pin_memory.recent().simulator != digest {
            self.check_command_pin(pin).await?;
            self.pin_memory.recent().simulator = digest;
        }
        Ok(())
    }
}

impl ngari_approval_api::pin_check::Serve for Proofs {
    async fn require_pin(&self, pin: Option<String>) -> Result<(), Fault> {
        self.check_command_pin(pin).await.map(drop)
    }
}
