//! `ngari key`.

use std::io::{self, IsTerminal, Write};

use ngari_custody::RecoveryCode;
use ngari_error::{Fault, OrFault};
use ngari_notary_api::owner_commands::Identity;
use ngari_terminal::outcome::{Outcome, Style, labelled, remark};
use serde_json::json;

use super::{settings, status};
use crate::arguments::Key;
use crate::client::Client;
use crate::files::{Kind, Output};
use crate::node_errors::NodeCommandError;
use crate::pin::with_pin;

pub(super) async fn run(client: &Client, command: Key, style: Style) -> Result<Outcome, Fault> {
    let (identity, remark) = match command {
        Key::Show { out } => {
            let identity = client.custody()?.identity().await?;
            if let Some(path) = out {
                Output::at(&path, Kind::PublicKey, &client.state)?.keep(&identity.public_key)?;
            }
            let pem = identity.public_key.clone();
            (identity, pem)
        }
        Key::RecoveryCode { replace } => return new_recovery_code(client, replace, style).await,
        Key::Seal(sealing) => {
            let node = client.custody()?;
            let tpm = sealing.tpm().ok_or(NodeCommandError::NoTpmNamed)?;
            let was_sealed = node.identity().await?.sealed;
            with_pin(async |pin| node.seal(tpm.device.clone(), tpm.pcrs.clone(), pin).await)
                .await?;
            let remark = "The disk may still hold traces of a key that was in a file. \
                          `ngari key rotate` makes one that never was.";
            (node.identity().await?, if was_sealed { "" } else { remark }.into())
        }
        Key::Rotate => {
            let node = client.custody()?;
            with_pin(async |pin| node.rotate(pin).await).await?;
            let remark = "The key has changed. Whoever holds an earlier public key can still verify the log.";
            (node.identity().await?, remark.into())
        }
        Key::Recover(keeping) => {
            let identity = ngari_custody::recover(&client.state, &read_code()?, keeping.into())?;
            (identity, "The key is recovered. Start the node with `ngari run`.".into())
        }
    };
    Ok(Outcome::new(&identity, format!("{}\n\n{}", describe(&identity), remark.trim_end())))
}

/// A person confirms the code by typing it back. For a program, it is confirmed once it has been
/// written to standard output. Until then the old code holds.
async fn new_recovery_code(client: &Client, replace: bool, style: Style) -> Result<Outcome, Fault> {
    let node = client.custody()?;
    let code = with_pin(async |pin| node.new_recovery_code(replace, pin).await).await?;
    let shown = match style {
        Style::Json => json!({ "recovery_code": code }).to_string(),
        Style::Text => format!(
            "Your recovery code is\n\n    {code}\n\nWrite it down and keep it away from the box. \
             It is not shown again. Whoever has it and a backup has everything that the node holds."
        ),
    };
    writeln!(io::stdout(), "{shown}")
        .cannot("show the new code, which therefore does not count")?;

    let is_typed = style == Style::Text && io::stdin().is_terminal();
    let confirm = async {
        if is_typed {
            until_typed_back(&code)?;
        }
        Ok::<_, Fault>(node.confirm_recovery_code(code.clone()).await?)
    };
    // Standard output has had its one answer, so the rest goes to standard error.
    let outcome = confirm.await;
    match &outcome {
        Ok(()) if is_typed => remark("The new code is confirmed, and counts from now on."),
        Ok(()) if replace => remark("The new code counts from now on, in place of the old one."),
        Ok(()) => {}
        Err(fault) => remark(&format!("ngari: the new code does not count: {fault}")),
    }
    Ok(Outcome::default().failed_if(outcome.is_err()))
}

fn until_typed_back(code: &str) -> Result<(), Fault> {
    remark(
        "\nType it from your copy. Until you have, it does not count, and any earlier code holds.",
    );
    loop {
        let typed = settings::secret("recovery code", "Recovery code: ")
            .map_err(|_| NodeCommandError::CodeNotTypedBack)?;
        if RecoveryCode::parse(&typed).is_ok_and(|typed| *typed.show() == code) {
            return Ok(());
        }
        remark("That is not the code. Correct your copy, or press Enter to give up.");
    }
}

pub(super) fn read_code() -> Result<RecoveryCode, Fault> {
    RecoveryCode::parse(&settings::secret("recovery code", "Recovery code: ")?)
}

pub(super) fn describe(identity: &Identity) -> String {
    let warning = identity.tpm_warning.as_ref().map(|warning| format!("\n\nWarning: {warning}"));
    labelled(&[
        ("Node", &identity.node_id),
        ("Key", &identity.key_storage),
        ("Recovery", status::recovery(identity)),
    ]) + &warning.unwrap_or_default()
}
