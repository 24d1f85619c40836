//! The two ways into the owner's API. This file decides who may call, and what each must prove.
//!
//! The door is the socket on which a call arrives. A call also names its caller, but that is
//! believed only if such a caller uses this door. So `intake` cannot pass for a command, and a
//! command cannot pass for a browser that the owner has confirmed.

use std::sync::Arc;

use ngari_approval_api::console_requests::{Login, Proof};
use ngari_approval_api::errors::{OwnerError, PinError};
use ngari_approval_api::owner::Caller;
use ngari_approval_api::pin::PinState;
use ngari_approvals::Origin;
use ngari_audit::Hash;
use ngari_error::Fault;

use super::OwnerParts;
use crate::errors::{DoorError, PanelError};
use crate::proofs::ProofSubject;
use crate::settings::Settings;
use crate::ticket::{ApprovalMethod, Decider};
use crate::volatile::Volatile;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Door {
    /// The socket that only the owner's Unix account can open.
    CommandLine,
    /// The channel from `intake`.
    Console,
}

impl Door {
    fn of(caller: &Caller) -> Self {
        match caller {
            Caller::Command { .. } => Self::CommandLine,
            Caller::Browser(_) => Self::Console,
        }
    }
}

/// Its fields are private, so an operation reaches the parts only by saying who may call it.
pub(crate) struct OwnerApi {
    door: Door,
    parts: Arc<OwnerParts>,
}

impl OwnerApi {
    pub(crate) fn new(door: Door, parts: Arc<OwnerParts>) -> Self {
        Self { door, parts }
    }

    pub(super) fn for_both_doors(&self) -> &OwnerParts {
        &self.parts
    }

    pub(super) fn only_for(&self, door: Door) -> Result<&OwnerParts, DoorError> {
        if self.door == door { Ok(&self.parts) } else { Err(DoorError::WrongDoor) }
    }

    pub(super) fn for_caller(&self, caller: &Caller) -> Result<&OwnerParts, DoorError> {
        self.only_for(Door::of(caller))
    }
}

/// Who asks for something, once any PIN that it needs has been checked.
#[derive(Clone, Copy)]
pub(crate) enum Asker {
    Command,
    Browser(Login),
}

impl Asker {
    /// For a request that only ever becomes an approval, and so needs no PIN.
    pub(super) fn unproven(caller: &Caller) -> Self {
        match caller {
            Caller::Command { .. } => Self::Command,
            Caller::Browser(login) => Self::Browser(*login),
        }
    }

    pub(crate) fn is_command(self) -> bool {
        matches!(self, Self::Command)
    }

    /// A command that has shown the PIN makes a change at once, unless `approval.button_only` is on.
    /// A browser's change always waits for an approval, which takes a proof.
    pub(crate) fn needs_no_approval(self, settings: &Settings) -> Result<bool, Fault> {
        Ok(self.is_command() && !settings.is_button_only()?)
    }

    pub(crate) fn origin(self) -> Result<Origin, Fault> {
        match self {
            Self::Command => Origin::of_request_by("owner".into()),
            Self::Browser(login) => login.origin(),
        }
    }

    /// What waits in memory beside the approval. Secrets do, since the queue is on the disk.
    pub(crate) fn volatile(self, secrets: Vec<String>) -> Volatile {
        let login = match self {
            Self::Command => None,
            Self::Browser(login) => Some(login),
        };
        Volatile { secrets, login, ..Volatile::default() }
    }

    /// This asker as a decider who has shown no proof. That is enough to deny.
    pub(super) fn without_proof(self) -> Decider {
        match self {
            Self::Command => Decider::Owner(ApprovalMethod::Account),
            Self::Browser(login) => Decider::Browser(login),
        }
    }
}

impl OwnerParts {
    /// For a change that a command makes at once, and so needs the PIN for.
    pub(super) async fn admit_change(&self, caller: Caller) -> Result<Asker, Fault> {
        let asker = Asker::unproven(&caller);
        if let Caller::Command { pin } = caller {
            self.proofs.check_command_pin(pin).await?;
        }
        Ok(asker)
    }

    /// For a mail that the asker has had a hand in. A login that has given no proof may not be the
    /// owner's, so its text counts as outside text.
    pub(super) fn origin_of_text(&self, asker: Asker) -> Result<Origin, Fault> {
        let tainted = match asker {
            Asker::Command => false,
            Asker::Browser(login) => !self.permits.is_confirmed(login)?,
        };
        Ok(Origin { tainted, ..asker.origin()? })
    }

    /// For pointing the button at an approval.
    pub(super) async fn admit_selection(&self, caller: Caller) -> Result<(), Fault> {
        match caller {
            Caller::Command { pin } => self.proofs.check_command_pin(pin).await.map(drop),
            Caller::Browser(login) if !self.permits.is_confirmed(login)? => {
                Err(OwnerError::Unconfirmed.into())
            }
            // With no display, a login could point the button at another action than the owner means.
            Caller::Browser(_) if !self.panel.has_display() => Err(PanelError::NoDisplay.into()),
            Caller::Browser(_) => Ok(()),
        }
    }

    /// Checks what the caller shows for an approval. A browser must name the digest that it has
    /// shown, and give a proof. A command gives the PIN, or the code that the box shows.
    pub(super) async fn check_proof(
        &self,
        caller: Caller,
        subject: ProofSubject<'_>,
        digest: Option<Hash>,
        proof: Option<Proof>,
    ) -> Result<Decider, Fault> {
        let method = match (caller, proof) {
            (Caller::Command { pin }, None) => self.proofs.check_command_pin(pin).await?,
            (Caller::Command { .. }, Some(code @ Proof::Code(_))) => {
                self.proofs.check_proof_of("owner", subject, code).await?
            }
            (Caller::Command { .. }, Some(_)) => return Err(DoorError::WrongDoor.into()),
            (Caller::Browser(login), Some(proof)) if digest == Some(subject.digest()) => {
                if matches!(proof, Proof::Pin(_))
                    && self.proofs.current_pin_state().await? == PinState::Lost
                {
                    return Err(PinError::Lost.into());
                }
                let method = self.proofs.check_proof_of(&login.identity(), subject, proof).await?;
                self.permits.confirm_login(login)?;
                method
            }
            (Caller::Browser(login), _) => return Ok(Decider::Browser(login)),
        };
        Ok(match subject {
            ProofSubject::One(_) => Decider::Owner(method),
            ProofSubject::Several(digest) => Decider::OwnerOfSeveral(method, digest),
        })
    }
}
