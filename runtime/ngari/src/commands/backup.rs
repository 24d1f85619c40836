//! `ngari backup` and `ngari restore`.

use std::fs::{File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use ngari_backup_api::{Client as Helper, Opened, RestoredNode, Source};
use ngari_channel::{CallError, Descriptor};
use ngari_custody::RestoreTarget;
use ngari_error::{Fault, OrFault};
use ngari_notary_control::KeyPlace;
use ngari_service::StateFolder;
use ngari_supervisor::BackupHelper;
use ngari_terminal::outcome::{Outcome, remark};
use ngari_tpm::Reach;
use serde_json::json;

use super::{keys, node};
use crate::arguments::Keeping;
use crate::client::Client;
use crate::files::{Kind, Output};
use crate::node_errors::NodeCommandError;
use crate::pin::with_pin;

pub(super) async fn create(client: &Client, file: &Path) -> Result<Outcome, Fault> {
    let out = Output::at(file, Kind::Backup, &client.state)?;
    let custody = client.custody()?;
    let back_up = async |pin| {
        Ok::<_, Fault>(node::unless_interrupted(custody.back_up(out.descriptor()?, pin)).await??)
    };
    let made = with_pin(back_up).await?;
    out.keep("")?;
    let mut lines = vec![format!(
        "Wrote {} files and {} audit records to {}. Only the recovery code opens it.",
        made.files,
        made.records,
        file.display()
    )];
    let skipped = made.skipped.iter().map(|name| ngari_rendering::one_line(name));
    lines.extend(skipped.map(|name| format!("Left out, as it is a link or a device: {name}")));
    lines.extend(made.unlogged.iter().map(|it| format!("The log has no record of it: {it}")));
    Ok(Outcome::new(&made, lines.join("\n")))
}

fn source(path: &Path) -> Result<Source, Fault> {
    let recovery_code = keys::read_code()?.show().to_string();
    let name = path.display().to_string();
    let file = File::open(path).cannot(format!("read {name}"))?;
    Ok(Source { file: Descriptor(file.into()), name, recovery_code })
}

/// Has a confined helper unpack into `draft`. Once this returns, the helper writes no more. `stop`
/// ends the helper and not this process, so that the caller can remove the unpacked keys.
async fn with_helper<T>(
    draft: &StateFolder,
    stop: impl Future<Output = ()>,
    work: impl AsyncFnOnce(&Helper) -> Result<T, CallError>,
) -> Result<T, Fault> {
    let (process, channel) = BackupHelper::start_to_unpack(draft)?;
    let helper = Helper::default();
    helper.attach(channel.0).cannot("reach the backup helper")?;
    let outcome = tokio::select! {
        () = stop => Err(NodeCommandError::OpeningInterrupted.into()),
        done = work(&helper) => done.map_err(Fault::from),
    };
    process.end().await;
    outcome
}

async fn open_in_a_temporary_folder(file: &Path) -> Result<Opened, Fault> {
    let (source, stop) = (source(file)?, node::stop_signal()?);
    let mut builder = tempfile::Builder::new();
    let scratch = builder.prefix(".ngari-").permissions(Permissions::from_mode(0o700)).tempdir();
    let scratch = scratch.cannot(format!("write to {}", std::env::temp_dir().display()))?;
    let draft = StateFolder(scratch.path().into());
    with_helper(&draft, stop, async |helper| helper.verify(source).await).await
}

pub(super) async fn verify(file: PathBuf) -> Outcome {
    let opened = match open_in_a_temporary_folder(&file).await {
        Ok(opened) => opened,
        Err(fault) => return Outcome::new(json!({ "ok": false }), "").with_error(Some(fault)),
    };
    let Opened { node_id, time, records, files, flaws } = &opened;
    let fields = json!({
        "ok": flaws.is_empty(), "node_id": node_id, "time": time, "records": records, "files": files,
    });
    let text = format!("It opens. {}", describe(&opened));
    Outcome::new(fields, text).with_error(flaws.first().cloned())
}

pub(super) async fn restore(
    state: StateFolder,
    file: PathBuf,
    keeping: Keeping,
) -> Result<Outcome, Fault> {
    remark(
        "A restore removes the PIN and all passkeys, and makes grants, peers, shares and waiting \
         approvals void. Keep the recovery code at hand: it sets a new PIN afterwards.",
    );
    let (source, stop) = (source(&file)?, node::stop_signal()?);
    let target = RestoreTarget::prepare(&state)?;
    let place = KeyPlace::from(keeping);
    let reach = match &place {
        KeyPlace::AsBefore => Reach::Any,
        KeyPlace::Tpm(tpm) => Reach::Only(tpm.device.clone()),
        KeyPlace::File => Reach::None,
    };
    let tpm = ngari_tpm::channel(reach).cannot("reach the TPM")?;
    let restore = async |helper: &Helper| helper.restore(source, place, tpm, false).await;
    let RestoredNode { opened, identity, epoch, has_had_pin: pin_lost } =
        with_helper(&target.draft(), stop, restore).await?;
    target.put_in_place()?;

    let next_step = match pin_lost {
        true => {
            "The PIN and all passkeys are removed, and nothing is approved until there is a new PIN. \
             Once the node runs, set one with `ngari owner pin`, which asks for the recovery code."
        }
        false => "The backup had no PIN. Once the node runs, set one with `ngari owner pin`.",
    };
    let mut text = format!(
        "{}\n\n{} What happened after that is lost, and approvals that were waiting then are void. \
         If you have since changed the key, the recovery code, a password or a setting, the old one \
         is back: change it again.\n\nNever run the old node again. Start this one with `ngari run`.\n\n{next_step}",
        keys::describe(&identity),
        describe(&opened),
    );
    text.extend(opened.flaws.iter().map(|fault| format!("\n\nWarning: {fault}")));
    let fields = json!({
        "node_id": identity.node_id, "sealed": identity.sealed, "time": opened.time,
        "files": opened.files, "epoch": epoch, "pin_lost": pin_lost, "next_step": next_step,
        "flaws": opened.flaws,
    });
    Ok(Outcome::new(fields, text))
}

fn describe(Opened { node_id, time, records, files, .. }: &Opened) -> String {
    let time = time.strftime("%Y-%m-%d %H:%M UTC");
    format!("The backup holds {node_id} as of {time}: {files} files and {records} audit records.")
}
