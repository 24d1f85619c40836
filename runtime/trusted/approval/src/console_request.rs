//! Turns what a browser asks for, and a new PIN from the command line, into
//! an action that waits for a person.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Instant;

use ngari_approval_api::actions::{Action, Enrolment, Permission};
use ngari_approval_api::console_requests::{ConsoleRequest, Login};
use ngari_approval_api::pin::{ChangeProof, PinState};
use ngari_approvals::{Approval, Origin, checked_name};
use ngari_error::{Fault, OrFault};
use ngari_somewhere_api::LedgerAction;

use crate::Approvals;
use crate::errors::{ProofError, SettingError};
use crate::execution::by_the_owner;
use crate::settings::as_shown;
use crate::volatile::{Code, Volatile};

const MOST_SETTINGS: usize = 50;

fn write_private(path: &Path, code: &str) -> io::Result<()> {
    let mut file =
        File::options().write(true).create(true).truncate(true).mode(0o600).open(path)?;
    writeln!(file, "{code}")
}

impl Approvals {
    pub(crate) async fn queue_console_request(
        &self,
        login: Login,
        request: ConsoleRequest,
    ) -> Result<Approval, Fault> {
        let mut volatile = Volatile { login: Some(login), ..Volatile::default() };
        let action = self.action_for(request, &mut volatile.secrets).await?;
        self.ask_a_person(login.origin()?, action, volatile).await
    }

    /// Queues the action, with a one-time code if presence at the box may approve it.
    pub(crate) async fn ask_a_person(
        &self,
        origin: Origin,
        action: Action,
        mut volatile: Volatile,
    ) -> Result<Approval, Fault> {
        // Whoever has no way of approving yet, or has lost it, can show that they stand at the box.
        let allowance = match &action {
            Action::Permit(Permission::Claim | Permission::ResetPassword) => {
                Some(&self.codes_for_strangers)
            }
            Action::Enrol(_) => Some(&self.codes_for_logins),
            _ => None,
        };
        if let Some(allowance) = allowance {
            allowance
                .lock()
                .await
                .ask(Instant::now(), true)
                .map_err(|wait| ProofError::TooManyCodes { wait_seconds: wait.as_secs() + 1 })?;
            volatile.code = (!self.settings.is_button_only()?).then(Code::draw).transpose()?;
            volatile.is_not_for_the_button =
                volatile.code.is_some() && matches!(action, Action::Enrol(_));
        }
        if let Action::Permit(Permission::Claim | Permission::ResetPassword) = action {
            self.withdraw(&action).await?;
        }
        let code = volatile.code.as_ref().map(Code::shown);
        let place = if volatile.login.is_some() { "in the browser" } else { "at the command line" };
        let approval = self.enqueue_with(origin, action, volatile).await?;
        if let Some(code) = code {
            let request = format!("{}. If it is yours, type", approval.subject);
            if self.setup.has_terminal || self.proofs.current_pin_state().await? == PinState::NotSet
            {
                tracing::warn!("{request} this code {place}: {code}");
            } else {
                // The code replaces the PIN, and other accounts can often read a journal.
                let path = self.setup.state.presence_code();
                write_private(&path, &code).cannot(format!("write {}", path.display()))?;
                tracing::warn!("{request} the code from {} {place}.", path.display());
            }
        }
        Ok(approval)
    }

    async fn action_for(
        &self,
        request: ConsoleRequest,
        secrets: &mut Vec<String>,
    ) -> Result<Action, Fault> {
        Ok(match request {
            ConsoleRequest::Permit(Permission::ResetPassword) => {
                return Err(ProofError::RecoveryCodeNeeded.into());
            }
            ConsoleRequest::Permit(permission) => Action::Permit(permission),
            ConsoleRequest::Reset { recovery_code } => {
                self.proofs.check_recovery_code("stranger", recovery_code).await?;
                Action::Permit(Permission::ResetPassword)
            }
            ConsoleRequest::Settings(all) if !(1..=MOST_SETTINGS).contains(&all.len()) => {
                return Err(SettingError::WrongCount { limit: MOST_SETTINGS }.into());
            }
            ConsoleRequest::Settings(all) => {
                let mut changes = Vec::new();
                for (key, text) in all {
                    let change = as_shown(&key, text.as_deref())?;
                    secrets.extend(text.filter(|_| change.has_secret));
                    changes.push(change);
                }
                Action::ChangeSettings(changes)
            }
            ConsoleRequest::Peer { peer, token } => {
                let peer = self.admissible(peer, token.as_deref())?;
                secrets.extend(token);
                Action::AddPeer(peer)
            }
            ConsoleRequest::Join(joining) => self.somewhere.joining(joining)?,
            ConsoleRequest::Order(order) => {
                self.somewhere.ledger_action(LedgerAction::Order(order))?
            }
            ConsoleRequest::Pin(typed) => Action::Enrol(self.proofs.new_pin(&typed).await?),
            ConsoleRequest::Passkey { passkey, .. } if !passkey.is_well_formed() => {
                return Err(ProofError::NotAPasskey.into());
            }
            ConsoleRequest::Passkey { name, passkey } => {
                Action::Enrol(Enrolment::Passkey { name: checked_name(&name)?, passkey })
            }
            ConsoleRequest::RemovePasskey(id) => {
                let found = self
                    .proofs
                    .approvers()?
                    .passkeys
                    .into_iter()
                    .find(|(it, _)| it.passkey.id == id);

                Action::Enrol(Enrolment::RemovePasskey {
                    name: found.ok_or(ProofError::NoSuchPasskey)?.0.name,
                    id,
                })
            }
        })
    }

    /// Gives an approval if the change still waits for the box's code or its button.
    pub(crate) async fn change_pin(
        &self,
        new_pin: &str,
        proof: ChangeProof,
    ) -> Result<Option<Approval>, Fault> {
        let enrolment = self.proofs.new_pin(new_pin).await?;
        match proof {
            ChangeProof::Pin(typed) => drop(self.proofs.check_command_pin(typed).await?),
            ChangeProof::RecoveryCode(typed) => {
                self.proofs.check_recovery_code("owner", typed).await?
            }
            ChangeProof::Presence => {
                let action = Action::Enrol(enrolment);
                return self
                    .ask_a_person(by_the_owner()?, action, Volatile::default())
                    .await
                    .map(Some);
            }
        }
        // A simulated button needs the PIN, so a lost PIN cannot wait for the button.
        if self.settings.is_button_only()?
            && self.proofs.current_pin_state().await? != PinState::Lost
        {
            return self.enqueue(by_the_owner()?, Action::Enrol(enrolment)).await.map(Some);
        }
        self.proofs.enrol(enrolment, false).await.map(|_| None)
    }
}
