//! `ngari backup` and `ngari restore`.

use std::path::Path;

use ngari_channel::Fault;
use ngari_custody::Opened;
use ngari_messages::StateFolder;
use serde_json::json;

use super::keys;
use crate::arguments::Keeping;
use crate::client::Client;
use crate::files::Output;
use crate::outcome::Outcome;

pub(super) async fn create(client: &Client, file: &Path) -> Result<Outcome, Fault> {
    let out = Output::at(file, &client.state)?;
    let made = client.custody()?.back_up(out.descriptor()?).await?;
    out.keep("")?;
    let mut lines = vec![format!(
        "Wrote {} files and {} audit records to {}. Only the recovery code opens it.",
        made.files,
        made.records,
        file.display()
    )];
    let skipped = made.skipped.iter().map(|name| ngari_report::one_line(name));
    lines.extend(skipped.map(|name| format!("Left out, as it is a link or a device: {name}")));
    Ok(Outcome::new(&made, lines.join("\n")))
}

pub(super) fn verify(file: &Path) -> Result<Outcome, Fault> {
    let opened = ngari_custody::verify_backup(file, &keys::read_code()?)?;
    let Opened { node_id, time, records, files, broken_log } = &opened;
    let fields = json!({
        "ok": broken_log.is_none(), "node_id": node_id, "time": time, "records": records, "files": files,
    });
    Ok(Outcome::new(fields, format!("It opens. {}", describe(&opened)))
        .with_error(opened.broken_log))
}

pub(super) fn restore(
    state: &StateFolder,
    file: &Path,
    keeping: Keeping,
) -> Result<Outcome, Fault> {
    let (opened, identity, epoch) =
        ngari_custody::restore(file, &keys::read_code()?, keeping.into(), state)?;
    let mut text = format!(
        "{}\n\n{} What happened after that is lost, and approvals that were waiting then are void. \
         Never run the old node again. Start this one with `ngari run`.",
        keys::describe(&identity),
        describe(&opened),
    );
    text.extend(opened.broken_log.iter().map(|fault| format!("\n\nWarning: {fault}")));
    let fields = json!({
        "node_id": identity.node_id, "sealed": identity.sealed, "time": opened.time,
        "files": opened.files, "epoch": epoch, "audit_ok": opened.broken_log.is_none(),
    });
    Ok(Outcome::new(fields, text))
}

fn describe(Opened { node_id, time, records, files, .. }: &Opened) -> String {
    let time = time.strftime("%Y-%m-%d %H:%M UTC");
    format!("The backup holds {node_id} as of {time}: {files} files and {records} audit records.")
}
