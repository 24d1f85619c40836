//! `ngari owner`: the password and the PIN.

use std::io::{self, IsTerminal};

use ngari_approval_api::console_requests::Proof;
use ngari_approval_api::owner::{self, Caller};
use ngari_approval_api::pin::{ChangeProof, PinState};
use ngari_approvals::{Approval, ApprovalState};
use ngari_error::Fault;
use ngari_terminal::outcome::{Outcome, remark};
use serde_json::json;

use super::settings::secret;
use crate::arguments::{NewPin, Owner};
use crate::client::Client;
use crate::command_errors::InputError;
use crate::pin::with_pin;

pub(super) async fn run(client: &Client, command: Owner) -> Result<Outcome, Fault> {
    client.status().await?;
    match command {
        Owner::Password => {
            client.post::<()>("/owner/password", new_secret("password")?).await?;
            Ok(Outcome::new(json!({ "ok": true }), "The password is set."))
        }
        Owner::Pin(options) => set_pin(client, options).await,
    }
}

/// A terminal does not show it, so there it is typed twice.
fn new_secret(what: &str) -> Result<String, Fault> {
    let typed = secret(what, &format!("New {what}: "))?;
    if io::stdin().is_terminal() && secret(what, "Once more: ")? != typed {
        return Err(InputError::SecretsDiffer { what: what.into() }.into());
    }
    Ok(typed)
}

async fn set_pin(client: &Client, options: NewPin) -> Result<Outcome, Fault> {
    let node = client.owner()?;
    let is_lost = node.pin_state().await? == PinState::Lost;
    let new_pin = new_secret("PIN")?;
    client.post::<()>("/owner/pin/vet", new_pin.clone()).await?;

    let waiting = if options.at_the_box {
        node.set_pin(Caller::COMMAND, new_pin, ChangeProof::Approval).await?
    } else if options.forgotten || is_lost {
        node.set_pin(Caller::COMMAND, new_pin, ChangeProof::RecoveryCode(recovery_code()?)).await?
    } else {
        with_pin(async |pin| {
            node.set_pin(Caller::Command { pin }, new_pin.clone(), ChangeProof::Pin).await
        })
        .await?
    };
    match waiting {
        Some(approval) if approval.has_code => confirm_presence(&node, approval).await?,
        Some(Approval { id, .. }) => {
            let text = format!("The new PIN waits for the button, as approval {id}.");
            return Ok(Outcome::new(json!({ "ok": true, "approval_id": id }), text));
        }
        None => {}
    }
    let text = "The PIN is set. A command that approves, or changes what lasts, now needs it.";
    Ok(Outcome::new(json!({ "ok": true }), text))
}

fn recovery_code() -> Result<String, Fault> {
    secret("recovery code", "Recovery code: ").map_err(|_| InputError::NoRecoveryCode.into())
}

/// If that fails, the request is withdrawn.
async fn confirm_presence(node: &owner::Client, asked: Approval) -> Result<(), Fault> {
    remark(
        "The box shows a code, on its display and in the terminal where the node runs. A node with \
         no terminal writes it to approval/code.txt in its state folder.",
    );
    let confirm = async {
        let code = Proof::Code(secret("code", "Code: ")?);
        let approval =
            node.approve(Caller::COMMAND, asked.id.clone(), None, Some(code)).await?.approval;
        match approval.state {
            ApprovalState::Done => Ok(()),
            _ => Err(approval.error.unwrap_or(InputError::PinNotSet.into())),
        }
    };
    let outcome = confirm.await;
    if outcome.is_err() {
        let _ = node.deny(Caller::COMMAND, asked.id).await;
    }
    outcome
}
