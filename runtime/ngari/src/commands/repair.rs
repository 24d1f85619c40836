//! `ngari repair`.

use ngari_custody::{Finding, Report};
use ngari_error::{Fault, OrFault};
use ngari_service::setbacks::{Cause, VOIDED};
use ngari_terminal::outcome::Outcome;
use serde_json::json;

use crate::client::Client;
use crate::node_errors::NodeCommandError;

const UNTOUCHED: &str = "the documents, the mail and the node's key";
pub(super) const DAMAGED_READINGS: &str = "agent/readings.redb is damaged. The node reads the vault again when it starts, and loses nothing";

pub(super) async fn run(
    client: &Client,
    dry_run: bool,
    tpm: Option<String>,
) -> Result<Outcome, Fault> {
    if client.status().await.is_ok() {
        return Err(NodeCommandError::RepairWhileRunning.into());
    }
    let state = client.state.clone();
    let work = move || match dry_run {
        true => ngari_custody::examine(&state),
        false => ngari_custody::repair(&state, tpm),
    };
    let report = tokio::task::spawn_blocking(work).await.cannot("repair the node")??;

    let whole = report.whole.iter().map(|file| format!("all of {}", file.display()));
    let mut keeps = Vec::from_iter(whole.chain([UNTOUCHED.into()]));
    keeps.extend(by_file(&report, |finding| &finding.keeps));
    let loses = by_file(&report, |finding| &finding.loses);
    let voids = match report.is_a_restore() {
        true => VOIDED.map(String::from).into(),
        false => Vec::new(),
    };
    let text = describe(&report, dry_run, [&keeps, &loses, &voids]);
    let fields = json!({
        "repaired": !dry_run && !report.findings.is_empty(), "findings": report.findings,
        "keeps": keeps, "loses": loses, "voids": voids,
    });
    Ok(Outcome::new(fields, text))
}

fn by_file(report: &Report, items: impl Fn(&Finding) -> &Vec<String>) -> Vec<String> {
    let mut lines = Vec::new();
    for finding in &report.findings {
        let file = finding.file.display();
        lines.extend(items(finding).iter().map(|item| format!("of {file}: {item}")));
    }
    lines
}

pub(super) fn what_is_wrong(finding: &Finding) -> String {
    let state = match finding.cause {
        Cause::Behind => "an older copy",
        cause => cause.as_str(),
    };
    format!("{} is {state}", finding.file.display())
}

fn describe(report: &Report, dry_run: bool, [keeps, loses, voids]: [&[String]; 3]) -> String {
    let mut found = Vec::from_iter(report.findings.iter().map(|it| what_is_wrong(it) + "."));
    found.extend(report.has_damaged_readings.then(|| format!("{DAMAGED_READINGS}.")));
    if report.findings.is_empty() {
        found.push(
            "The log and the stores need no repair: all is kept, and nothing is lost or void."
                .into(),
        );
        return found.join("\n");
    }
    let mut paragraphs = vec![found.join("\n")];
    for (verb, items) in [("keeps", keeps), ("loses", loses), ("voids", voids)] {
        paragraphs.push(match items.is_empty() {
            true => format!("The repair {verb} nothing."),
            false => format!("The repair {verb}:\n  - {}", items.join("\n  - ")),
        });
    }
    let set_aside = report.findings.iter().filter_map(|finding| finding.set_aside.as_ref());
    paragraphs
        .extend(set_aside.map(|file| format!("The damaged file stays as {}.", file.display())));
    if !loses.is_empty() {
        paragraphs.push(
            "A backup may hold what is lost. `ngari restore` makes a node of one, in an empty folder."
                .into(),
        );
    }
    paragraphs.push(match dry_run {
        true => "Nothing has changed. To repair it, leave out --dry-run.".into(),
        false => "It is repaired. Start the node again.".into(),
    });
    paragraphs.join("\n\n")
}
