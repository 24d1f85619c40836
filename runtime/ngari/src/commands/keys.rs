//! `ngari key`.

use ngari_channel::Fault;
use ngari_custody::RecoveryCode;
use ngari_messages::custody::Identity;
use serde_json::json;

use super::{settings, status};
use crate::arguments::Key;
use crate::client::Client;
use crate::files::{Kind, Output};
use crate::outcome::{Outcome, labelled};

pub(super) async fn run(client: &Client, command: Key) -> Result<Outcome, Fault> {
    let (identity, remark) = match command {
        Key::Show { out } => {
            let identity = client.custody()?.identity().await?;
            if let Some(path) = out {
                Output::at(&path, Kind::PublicKey, &client.state)?.keep(&identity.public_key)?;
            }
            let pem = identity.public_key.clone();
            (identity, pem)
        }
        Key::RecoveryCode { replace } => {
            let code = client.custody()?.new_recovery_code(replace).await?;
            let text = format!(
                "Your recovery code is\n\n    {code}\n\nWrite it down and keep it away from the box. \
                 It is not shown again. Whoever has it and a backup has everything that the node holds."
            );
            return Ok(Outcome::new(json!({ "recovery_code": code }), text));
        }
        Key::Seal(sealing) => {
            let node = client.custody()?;
            let tpm = sealing.tpm().ok_or_else(|| Fault::new("no TPM is named", "Give --tpm."))?;
            let was_sealed = node.identity().await?.sealed;
            node.seal(tpm.device, tpm.pcrs).await?;
            let remark = "The disk may still hold traces of a key that was in a file. \
                          `ngari key rotate` makes one that never was.";
            (node.identity().await?, if was_sealed { "" } else { remark }.into())
        }
        Key::Rotate => {
            let node = client.custody()?;
            node.rotate().await?;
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
