//! `ngari backup` and `ngari restore`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ngari_custody::{Custody, Opened, Source};
use ngari_error::{Fault, OrFault};
use ngari_service::StateFolder;
use serde_json::json;

use super::{keys, node};
use crate::arguments::Keeping;
use crate::client::Client;
use crate::files::{Kind, Output};
use crate::outcome::{Outcome, remark};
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

/// Ctrl-C does not end the process, which would leave unpacked keys behind.
async fn opening<T: Send + 'static>(
    file: PathBuf,
    work: impl FnOnce(&Source) -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    let (code, interrupted) = (keys::read_code()?, Arc::new(AtomicBool::new(false)));
    let (stop, flag) = (node::stop_signal()?, interrupted.clone());
    tokio::spawn(async move {
        stop.await;
        flag.store(true, Ordering::Relaxed);
    });
    let work = move || work(&Source { file: &file, code: &code, interrupted: &interrupted });
    tokio::task::spawn_blocking(work).await.cannot("open the backup")?
}

pub(super) async fn verify(file: PathBuf) -> Outcome {
    let opened = match opening(file, ngari_custody::verify_backup).await {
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
    let folder = state.clone();
    let restore = move |source: &Source| ngari_custody::restore(source, keeping.into(), &folder);
    let (opened, identity, epoch) = opening(file, restore).await?;
    let pin_lost = Custody::take(&state).and_then(|it| it.has_had_pin()).unwrap_or(true);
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
