//! The PIN and the passkeys: keeping them, and checking a proof against an action's digest.

pub(crate) mod command_pin;

use std::sync::Arc;

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use jiff::Timestamp;
use ngari_approval_api::actions::Enrolment;
use ngari_approval_api::console_requests::{Enrolled, Proof};
use ngari_approval_api::errors::PinError;
use ngari_audit::{Hash, Value};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_formats::passkey::Assertion;
use ngari_notary_api::recovery;
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use crate::errors::ProofError;
use crate::pin;
use crate::proofs::command_pin::PinMemory;
use crate::records::Recorder;
use crate::ticket::{ApprovalMethod, Ticket};
use crate::volatile::VolatileTable;
use crate::wording::SET_PIN;

const CREDENTIALS: Table<OwnerCredentials> = Table::new("approvers");
const OWNER: &str = "owner";
const MOST_PASSKEYS: usize = 20;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct OwnerCredentials {
    /// An Argon2 hash, as a PHC string.
    pub(crate) pin: Option<String>,
    pub(crate) guesses: pin::Guesses,
    /// Each with its authenticator's last count.
    pub(crate) passkeys: Vec<(Enrolled, u32)>,
    /// The last restore before they were enrolled.
    epoch: Option<Hash>,
    /// The store holds a PIN that a restore has made void.
    #[serde(skip)]
    has_void_pin: bool,
}

/// Argon2 is slow on purpose, so this blocks for a while.
pub(crate) fn verify_pin(typed: &str, hash: &str) -> Result<(), Fault> {
    let verdict = Argon2::default().verify_password(typed.trim().as_bytes(), hash);
    verdict.map_err(|_| PinError::Wrong.into())
}

impl OwnerCredentials {
    /// Loads the PIN and passkeys, ignoring those restored from a backup, which the owner may have
    /// removed since.
    pub(crate) fn load(store: &Store, epoch: Option<Hash>) -> Result<Self, Fault> {
        let stored = store.get(&CREDENTIALS, OWNER)?.unwrap_or_default();
        if stored.epoch == epoch {
            return Ok(stored);
        }
        Ok(Self { epoch, has_void_pin: stored.pin.is_some(), ..Self::default() })
    }

    /// Whether the store holds a PIN, even one that a restore has made void.
    pub(crate) fn holds_any_pin(store: &Store) -> Result<bool, Fault> {
        Ok(store.get(&CREDENTIALS, OWNER)?.is_some_and(|it| it.pin.is_some()))
    }

    /// Stores the guess as a wrong one, and gives the hash to check it against.
    pub(crate) fn begin_guess(&mut self, store: &Store) -> Result<String, Fault> {
        let hash = self.pin.clone().ok_or(PinError::NotSet)?;
        self.guesses.begin(Timestamp::now())?;
        store.put(&CREDENTIALS, OWNER, self)?;
        Ok(hash)
    }

    pub(crate) fn guess_was_right(&mut self, store: &Store) -> Result<(), Fault> {
        self.guesses.was_right();
        store.put(&CREDENTIALS, OWNER, self)
    }

    fn check_passkey(&mut self, assertion: &Assertion, digest: Hash) -> Result<(), Fault> {
        let found = self.passkeys.iter_mut().find(|(it, _)| it.passkey.id == assertion.id);
        let (enrolled, last) = found.ok_or(ProofError::PasskeyNotEnrolled)?;
        let count = enrolled
            .passkey
            .check(assertion, &digest.0)
            .map_err(|flaw| ProofError::PasskeyRefused { cause: flaw.to_string() })?;
        if count <= *last && *last > 0 {
            return Err(ProofError::PasskeyCopied.into());
        }
        (enrolled.last_used, *last) = (Some(Timestamp::now()), count);
        Ok(())
    }
}

/// What a proof is given for.
#[derive(Clone, Copy)]
pub(crate) enum ProofSubject<'a> {
    One(&'a Ticket),
    /// Several mails, by the digest over their digests.
    Several(Hash),
}

impl<'a> ProofSubject<'a> {
    pub(crate) fn digest(self) -> Hash {
        match self {
            Self::One(ticket) => ticket.digest,
            Self::Several(digest) => digest,
        }
    }

    fn ticket(self) -> Option<&'a Ticket> {
        match self {
            Self::One(ticket) => Some(ticket),
            Self::Several(_) => None,
        }
    }
}

/// Keeps the PIN and the passkeys, and checks proofs. It can decide no approval.
pub(crate) struct Proofs {
    store: Arc<Store>,
    epoch: Option<Hash>,
    recovery: recovery::Client,
    volatile: Arc<VolatileTable>,
    recorder: Arc<Recorder>,

    pin_memory: PinMemory,
    /// Held while a proof is checked or a way of approving changes, so that guesses made at once
    /// are counted one by one.
    proving: Mutex<()>,
}

impl Proofs {
    pub(crate) fn new(
        store: Arc<Store>,
        epoch: Option<Hash>,
        recovery: recovery::Client,
        volatile: Arc<VolatileTable>,
        recorder: Arc<Recorder>,
    ) -> Self {
        Self {
            store,
            epoch,
            recovery,
            volatile,
            recorder,
            pin_memory: PinMemory::default(),
            proving: Mutex::default(),
        }
    }

    pub(crate) fn credentials(&self) -> Result<OwnerCredentials, Fault> {
        OwnerCredentials::load(&self.store, self.epoch)
    }

    pub(crate) async fn new_pin(&self, typed: &str) -> Result<Enrolment, Fault> {
        let (pin, _proving) = (pin::check_strength(typed)?.to_owned(), self.proving.lock().await);
        let hash = move || Argon2::default().hash_password(pin.as_bytes()).map(|it| it.to_string());
        let hash = spawn_blocking(hash).await.cannot("hash the PIN")?;

        Ok(Enrolment::Pin {
            hash: hash.map_err(|error| PinError::NotHashed { cause: error.to_string() })?,
        })
    }

    /// With `alone`, all passkeys are removed first. Returns a sentence on what was done.
    pub(crate) async fn enrol(&self, enrolment: Enrolment, alone: bool) -> Result<String, Fault> {
        let _proving = self.proving.lock().await;
        let mut credentials = self.credentials()?;
        for (dropped, _) in Vec::from_iter(credentials.passkeys.extract_if(.., |_| alone)) {
            let entry =
                AuditEvent::PasskeyRemoved.entry().with("passkey", Value::public(dropped.name));
            self.recorder.append(entry.by("owner")).await?;
        }
        let (entry, sentence) = match enrolment {
            Enrolment::Pin { hash } => {
                (credentials.pin, credentials.guesses) = (Some(hash), pin::Guesses::default());
                (AuditEvent::PinSet.entry(), "The new PIN is set.".into())
            }
            Enrolment::Passkey { .. } if credentials.passkeys.len() >= MOST_PASSKEYS => {
                return Err(ProofError::TooManyPasskeys { limit: MOST_PASSKEYS }.into());
            }
            Enrolment::Passkey { name, passkey } => {
                credentials.passkeys.retain(|(it, _)| it.passkey.id != passkey.id);
                let enrolled = Enrolled {
                    name: name.clone(),
                    passkey,
                    added_at: Timestamp::now(),
                    last_used: None,
                };
                credentials.passkeys.push((enrolled, 0));
                let entry = AuditEvent::PasskeyAdded.entry().with("passkey", Value::public(&name));
                (entry, format!("The passkey {name} can approve."))
            }
            Enrolment::RemovePasskey { name, id } => {
                credentials.passkeys.retain(|(it, _)| it.passkey.id != id);
                let entry =
                    AuditEvent::PasskeyRemoved.entry().with("passkey", Value::public(&name));
                (entry, format!("The passkey {name} no longer approves."))
            }
        };
        let store = async || self.store.put(&CREDENTIALS, OWNER, &credentials);
        self.recorder.logged(entry.by("owner"), store).await.map(|()| sentence)
    }

    /// The caller holds `proving`.
    async fn guess_pin(
        &self,
        mut credentials: OwnerCredentials,
        typed: String,
    ) -> Result<(), Fault> {
        let hash = credentials.begin_guess(&self.store)?;
        spawn_blocking(move || verify_pin(&typed, &hash)).await.cannot("check the PIN")??;
        credentials.guess_was_right(&self.store)
    }

    /// A proof that is refused is logged under `identity`.
    pub(crate) async fn check_proof_of(
        &self,
        identity: &str,
        subject: ProofSubject<'_>,
        proof: Proof,
    ) -> Result<ApprovalMethod, Fault> {
        let outcome = self.check_proof(subject, proof).await;
        if let Err(fault) = &outcome {
            let approval = subject.ticket().map(|ticket| ticket.id.as_str());
            self.recorder.note_refused_proof(identity, approval, fault).await?;
        }
        outcome
    }

    async fn check_proof(
        &self,
        subject: ProofSubject<'_>,
        proof: Proof,
    ) -> Result<ApprovalMethod, Fault> {
        let _proving = self.proving.lock().await;
        match proof {
            Proof::Code(typed) => {
                let ticket = subject.ticket().ok_or(ProofError::NoCode)?;
                self.volatile.try_code(&ticket.id, &typed).map(|()| ApprovalMethod::Code)
            }
            Proof::Pin(typed) => {
                self.guess_pin(self.credentials()?, typed).await.map(|()| ApprovalMethod::Pin)
            }
            Proof::Passkey(assertion) => {
                let mut credentials = self.credentials()?;
                credentials.check_passkey(&assertion, subject.digest())?;
                self.store.put(&CREDENTIALS, OWNER, &credentials).map(|()| ApprovalMethod::Passkey)
            }
            Proof::RecoveryCode(typed)
                if subject.ticket().is_some_and(|it| it.tool() == SET_PIN) =>
            {
                self.recovery.check_recovery_code(typed).await?;
                Ok(ApprovalMethod::RecoveryCode)
            }
            Proof::RecoveryCode(_) => Err(ProofError::RecoveryCodeMisused.into()),
        }
    }

    /// `identity` is that of whoever has typed it.
    pub(crate) async fn check_recovery_code(
        &self,
        identity: &str,
        typed: String,
    ) -> Result<(), Fault> {
        let outcome = self.recovery.check_recovery_code(typed).await.map_err(Fault::from);
        if let Err(fault) = &outcome {
            self.recorder.note_refused_proof(identity, None, fault).await?;
        }
        outcome
    }
}
