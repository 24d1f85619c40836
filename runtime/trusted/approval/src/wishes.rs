//! Turns what a browser asks for into an action that waits for a person.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Instant;

use ngari_approval_api::actions::{Action, Deed, Enrolment};
use ngari_approval_api::console_requests::{Login, Wish};
use ngari_approval_api::pin::PinState;
use ngari_approvals::{Approval, Origin, checked_name};
use ngari_error::{Fault, OrFault};
use ngari_somewhere_api::Errand;

use crate::Approvals;
use crate::held::{Code, Held};
use crate::settings::as_shown;

const MOST_SETTINGS: usize = 50;

fn write_private(path: &Path, code: &str) -> io::Result<()> {
    let mut file =
        File::options().write(true).create(true).truncate(true).mode(0o600).open(path)?;
    writeln!(file, "{code}")
}

impl Approvals {
    pub(crate) async fn hear(&self, login: Login, wish: Wish) -> Result<Approval, Fault> {
        let mut held = Held { login: Some(login), ..Held::default() };
        let action = self.action_for(wish, &mut held.secrets).await?;
        self.ask_a_person(login.origin()?, action, held).await
    }

    /// `identity` is that of whoever has typed it.
    pub(crate) async fn check_recovery_code(
        &self,
        identity: &str,
        typed: String,
    ) -> Result<(), Fault> {
        let outcome = self.keeping.check_recovery_code(typed).await.map_err(Fault::from);
        if let Err(fault) = &outcome {
            self.note_refused_proof(identity, None, fault).await?;
        }
        outcome
    }

    /// Queues the action, with a one-time code if presence at the box may approve it.
    pub(crate) async fn ask_a_person(
        &self,
        origin: Origin,
        action: Action,
        mut held: Held,
    ) -> Result<Approval, Fault> {
        // Whoever has no way of approving yet, or has lost it, can show that they stand at the box.
        let allowance = match &action {
            Action::Permit(Deed::Claim | Deed::ResetPassword) => Some(&self.codes_for_strangers),
            Action::Enrol(_) => Some(&self.codes_for_logins),
            _ => None,
        };
        if let Some(allowance) = allowance {
            allowance.lock().await.ask(Instant::now(), true).map_err(|wait| {
                let next_step = format!("Try again in {} s.", wait.as_secs() + 1);
                Fault::new("too many codes have been asked for", next_step)
            })?;
            held.code = (!self.is_button_only()?).then(Code::draw).transpose()?;
            held.is_not_for_the_button = held.code.is_some() && matches!(action, Action::Enrol(_));
        }
        if let Action::Permit(Deed::Claim | Deed::ResetPassword) = action {
            self.withdraw(&action).await?;
        }
        let code = held.code.as_ref().map(Code::shown);
        let place = if held.login.is_some() { "in the browser" } else { "at the command line" };
        let approval = self.enqueue_with(origin, action, held).await?;
        if let Some(code) = code {
            let request = format!("{}. If it is yours, type", approval.subject);
            if self.setup.has_terminal || self.current_pin_state().await? == PinState::NotSet {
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

    async fn action_for(&self, wish: Wish, secrets: &mut Vec<String>) -> Result<Action, Fault> {
        Ok(match wish {
            Wish::Permit(Deed::ResetPassword) => {
                return Err(Fault::new("a reset needs the recovery code", "Give it."));
            }
            Wish::Permit(deed) => Action::Permit(deed),
            Wish::Reset { recovery_code } => {
                self.check_recovery_code("stranger", recovery_code).await?;
                Action::Permit(Deed::ResetPassword)
            }
            Wish::Settings(all) if !(1..=MOST_SETTINGS).contains(&all.len()) => {
                return Err(Fault::new(
                    format!("a request changes 1 to {MOST_SETTINGS} settings"),
                    "Change some.",
                ));
            }
            Wish::Settings(all) => {
                let mut changes = Vec::new();
                for (key, text) in all {
                    let change = as_shown(&key, text.as_deref())?;
                    secrets.extend(text.filter(|_| change.has_secret));
                    changes.push(change);
                }
                Action::ChangeSettings(changes)
            }
            Wish::Peer { peer, token } => {
                let peer = self.admissible(peer, token.as_deref())?;
                secrets.extend(token);
                Action::AddPeer(peer)
            }
            Wish::Join(joining) => self.joining(joining)?,
            Wish::Order(order) => self.errand(Errand::Order(order))?,
            Wish::Pin(typed) => Action::Enrol(self.new_pin(&typed).await?),
            Wish::Passkey { passkey, .. } if !passkey.is_well_formed() => {
                return Err(Fault::new("that is no passkey", "Try another device or browser."));
            }
            Wish::Passkey { name, passkey } => {
                Action::Enrol(Enrolment::Passkey { name: checked_name(&name)?, passkey })
            }
            Wish::RemovePasskey(id) => {
                let found =
                    self.approvers()?.passkeys.into_iter().find(|(it, _)| it.passkey.id == id);
                let unknown = || Fault::new("there is no such passkey", "Load the page again.");
                Action::Enrol(Enrolment::RemovePasskey {
                    name: found.ok_or_else(unknown)?.0.name,
                    id,
                })
            }
        })
    }
}
