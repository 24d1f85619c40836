//! `ngari audit`.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use ngari_audit::{Checkpoint, Content, Hash, Record, Shown, Verdict};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_notary_api::owner_commands::Exported;
use ngari_rendering::{Block, Column, Document, Table, counted, one_line};
use ngari_terminal::outcome::Outcome;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::node;
use crate::arguments::Audit;
use crate::client::Client;
use crate::files::{self, Kind, Output};
use crate::node_errors::NodeCommandError;

pub(super) async fn run(client: &Client, command: Audit) -> Result<Outcome, Fault> {
    let held = |path: Option<PathBuf>| path.map(|path| files::checkpoint(&path)).transpose();
    match command {
        Audit::Show { from, count, only } => {
            let page = client.custody()?.page(only.into(), from, count).await?;
            let extent = format!("{} of {} shown.", page.records.len(), page.total);
            Ok(Outcome::new(&page, format!("{}\n\n{extent}", describe(&page.records))))
        }
        Audit::Verify { file, key, checkpoint } => Ok(match file.zip(key) {
            Some((file, key)) => {
                judged(verify_file(&file, &key, held(checkpoint)?)?, |place, reason| {
                    NodeCommandError::BrokenExport { place, reason }
                })
            }
            None => judged(verify_stored(client, held(checkpoint)?).await?, |place, reason| {
                NodeCommandError::BrokenLog { place, reason }
            }),
        }),
        Audit::Export { file } => {
            let out = Output::at(&file, Kind::Export, &client.state)?;
            let Exported { records, unsigned } =
                node::unless_interrupted(client.custody()?.export(out.descriptor()?)).await??;
            out.keep("")?;
            let mut text = format!("Wrote {records} records to {}.", file.display());
            text.extend(
                unsigned.iter().map(|why| format!(" Newer ones are left out, unsigned: {why}")),
            );
            Ok(Outcome::new(
                json!({ "file": file, "records": records, "unsigned": unsigned }),
                text,
            ))
        }
        Audit::Checkpoint { out } => {
            let signed = client.custody()?.checkpoint().await?;
            let note = signed.to_string();
            let text = shown_or_written(&note, Kind::Checkpoint, out.as_deref(), client)?;
            let Checkpoint { origin, size, root, .. } = signed;
            Ok(Outcome::new(
                json!({ "checkpoint": note, "origin": origin, "size": size, "root": root }),
                text,
            ))
        }
        Audit::Receipt { id, out, checkpoint, disclose, disclose_file } => {
            let texts = disclose
                .into_iter()
                .map(|it| Ok(Content { sha256: Hash::of(&it), text: Some(it) }));
            let contents = texts.chain(disclose_file.iter().map(|path| content_of(path)));
            let (id, contents) = (id.trim().to_lowercase(), contents.collect::<Result<_, _>>()?);
            let receipt = client.custody()?.receipt(id, held(checkpoint)?, contents).await?;
            let json = serde_json::to_string_pretty(&receipt).cannot("write the receipt")? + "\n";
            Ok(Outcome::new(
                &receipt,
                shown_or_written(&json, Kind::Receipt, out.as_deref(), client)?,
            ))
        }
    }
}

pub(super) fn shown_or_written(
    text: &str,
    kind: Kind,
    out: Option<&Path>,
    client: &Client,
) -> Result<String, Fault> {
    let Some(path) = out else { return Ok(text.trim_end().into()) };
    Output::at(path, kind, &client.state)?.keep(text)?;
    Ok(format!("Wrote {}.", path.display()))
}

fn content_of(path: &Path) -> Result<Content, Fault> {
    let mut digest = Sha256::new();
    let read = File::open(path).and_then(|mut file| io::copy(&mut file, &mut digest));
    read.cannot(format!("read {}", path.display()))?;
    Ok(Content { sha256: Hash(digest.finalize().into()), text: None })
}

/// A file that fails its checksums does not open, but may still show which record was changed.
async fn verify_stored(client: &Client, held: Option<Checkpoint>) -> Result<Verdict, Fault> {
    match client.custody() {
        Ok(custody) => Ok(custody.verify(held).await?),
        Err(fault) => ngari_custody::find_broken_record(&client.state, held.as_ref()).ok_or(fault),
    }
}

fn verify_file(path: &Path, key: &Path, held: Option<Checkpoint>) -> Result<Verdict, Fault> {
    let key = files::public_key(key)?;
    let verify = |file| ngari_audit::verify_file(BufReader::new(file), key, held.as_ref());
    File::open(path).and_then(verify).cannot(format!("read {}", path.display()))
}

/// `broken_at` makes the error from the place of a break and its reason.
fn judged(verdict: Verdict, broken_at: fn(String, String) -> NodeCommandError) -> Outcome {
    let error = verdict.broken.as_ref().map(|broken| {
        let line = broken.line.map(|line| format!(" (line {line})")).unwrap_or_default();
        let place = format!("record {}{line}", broken.seq);
        broken_at(place, broken.reason.clone()).into()
    });
    let mut lines = Vec::new();
    if verdict.ok {
        lines.extend(verdict.receipt.as_deref().map(|records| describe(records) + "\n"));
        lines.push(intact(&verdict));
        lines.extend(findings(&verdict));
    }
    Outcome::new(verdict, lines.join("\n")).with_error(error)
}

pub(super) fn intact(verdict: &Verdict) -> String {
    let (node, signed) = (verdict.node_id.as_deref().unwrap_or_default(), verdict.signed);
    let records = counted(verdict.records as usize, "record");
    match verdict.receipt {
        Some(_) => {
            format!("{node} has signed a log of {signed} records that holds the {records} above.")
        }
        None => {
            format!("The chain holds over all {records}, and {node} has signed {signed} of them.")
        }
    }
}

fn findings(verdict: &Verdict) -> Vec<String> {
    let disclosed = verdict.disclosures.iter().map(|it| {
        let content = match &it.content.text {
            Some(text) => format!("{text:?}"),
            None => format!("the file whose SHA-256 is {}", it.content.sha256),
        };
        format!("In record {}, {} is {content}.", it.seq, one_line(&it.field))
    });
    let rotations = verdict.rotations.iter().map(|seq| format!("The key changed at record {seq}."));
    let epochs = verdict.epochs.iter().map(|epoch| {
        format!(
            "The node was restored at record {}, on {}, from a backup or from what a store had kept. \
             What it did between a backup and its restore is not in this log.",
            epoch.seq,
            epoch.time.strftime("%Y-%m-%d %H:%M UTC")
        )
    });
    let restored = (verdict.restored && verdict.epochs.is_empty())
        .then(|| "The node has been restored. An export shows when.".into());
    let held = match verdict.held {
        Some(size) => {
            format!("Its first {size} records are those of the checkpoint that you gave.")
        }
        None => "Only a checkpoint that was kept elsewhere (--checkpoint) shows that the node has \
                 not cut or rewritten its log."
            .into(),
    };
    disclosed.chain(rotations).chain(epochs).chain(restored).chain([held]).collect()
}

pub(super) fn describe(records: &[Record]) -> String {
    let mut columns = vec![Column::figures("#")];
    columns.extend(["Time (UTC)", "Source", "Event", "Details"].map(Column::text));
    let row = |record: &Record| {
        let time = record.time.strftime("%Y-%m-%d %H:%M:%S").to_string();
        let (source, event) = (record.source.clone(), record.entry.event.clone());
        vec![record.seq.to_string(), time, source, event, details(record)]
    };
    let table = Block::Table(Table { columns, rows: records.iter().map(row).collect() });
    Document { blocks: vec![table] }.to_text()
}

/// The digests are left to `--json`.
fn details(Record { entry, .. }: &Record) -> String {
    let arguments = entry.arguments.iter().map(|(name, value)| match value {
        Shown::Text(text) if text.len() >= 64 => format!("{name}=…"),
        Shown::Text(text) => format!("{name}={text:?}"),
        Shown::Redacted { .. } => format!("{name}=(redacted)"),
    });
    let named = [
        ("by", &entry.identity),
        ("verdict", &entry.verdict),
        ("status", &entry.status),
        ("approval", &entry.approval),
        ("turn", &entry.turn.clone().filter(|_| entry.event == AuditEvent::TurnStarted.name())),
    ];
    let named =
        named.iter().filter_map(|(name, value)| Some(format!("{name}={}", value.as_ref()?)));
    let words = entry.tool.clone().into_iter().chain(arguments).chain(named);
    words.chain(entry.detail.clone()).collect::<Vec<_>>().join(" ")
}
