//! `ngari audit`.

use ngari_audit::{Page, Record, Shown, Verdict};
use ngari_channel::Fault;
use ngari_report::{Block, Column, Document, Table, counted};
use ngari_supervisor::read_log_of_stopped_node;

use crate::arguments::Audit;
use crate::client::Client;
use crate::outcome::Outcome;

pub(super) async fn run(client: &Client, command: Audit) -> Result<Outcome, Fault> {
    match command {
        Audit::Show { from, count } => {
            let page = read(client, from, count).await?;
            let extent = format!("{} of {} shown.", page.records.len(), page.total);
            Ok(Outcome::new(&page, format!("{}\n\n{extent}", describe(&page.records))))
        }
        Audit::Verify => {
            let verdict = verify(client).await?;
            let error = verdict.broken.as_ref().map(|broken| {
                Fault::new(
                    format!("the audit log is broken at record {}: {}", broken.seq, broken.reason),
                    "Keep a copy of the state folder, and compare the log with a backup.",
                )
            });
            let text = if verdict.ok { intact(&verdict) } else { String::new() };
            Ok(Outcome::new(verdict, text).with_error(error))
        }
    }
}

pub(super) async fn verify(client: &Client) -> Result<Verdict, Fault> {
    match client.is_running() {
        true => client.get("/audit/verify").await,
        false => read_log_of_stopped_node(&client.state, |log| log.verify()),
    }
}

pub(super) fn intact(verdict: &Verdict) -> String {
    let records = counted(verdict.records as usize, "record");
    format!("The chain holds over all {records}. It ends in {}.", verdict.head)
}

pub(super) async fn read(client: &Client, from: Option<u64>, count: u64) -> Result<Page, Fault> {
    if !client.is_running() {
        return read_log_of_stopped_node(&client.state, |log| log.page(from, count));
    }
    let mut whole: Page = client.get("/audit?count=0").await?;
    let mut next = from.unwrap_or(whole.total.saturating_sub(count));
    let end = next.saturating_add(count).min(whole.total);
    while next < end {
        let count = (end - next).min(ngari_messages::log_reader::PAGE);
        let page: Page = client.get(&format!("/audit?from={next}&count={count}")).await?;
        whole.records.extend(page.records);
        next += count;
    }
    Ok(whole)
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
        Shown::Text(text) if text.contains('\n') => format!("{name}=…"),
        Shown::Text(text) => format!("{name}={text:?}"),
        Shown::Redacted { .. } => format!("{name}=(redacted)"),
    });
    let named = [
        ("by", &entry.identity),
        ("verdict", &entry.verdict),
        ("status", &entry.status),
        ("approval", &entry.approval),
    ];
    let named =
        named.iter().filter_map(|(name, value)| Some(format!("{name}={}", value.as_ref()?)));
    let words = entry.tool.clone().into_iter().chain(arguments).chain(named);
    words.chain(entry.detail.clone()).collect::<Vec<_>>().join(" ")
}
