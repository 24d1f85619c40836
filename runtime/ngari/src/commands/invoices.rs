//! `ngari invoices`.

use std::time::{Duration, Instant};

use ngari_agent_api::requests::ToolOutcome;
use ngari_books::{Correction, Direction, Question, Questions, Reply, located};
use ngari_error::{Fault, OrFault};
use ngari_rendering::{File, counted, one_line};
use ngari_terminal::outcome::Outcome;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::arguments::{Choice, Correct, Invoices};
use crate::client::{Client, route};
use crate::command_errors::{ClientError, PathArgumentError};
use crate::files::{Kind, Output};

const EXPORT_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
struct Exported {
    count: usize,
    issued: Counted,
    waiting: Counted,
    left_out: Vec<IgnoredAny>,
    warning: Option<String>,
    still_reading: bool,
    export: File,
}

#[derive(Deserialize)]
struct Counted {
    count: usize,
}

pub(super) async fn run(client: &Client, command: Invoices) -> Result<Outcome, Fault> {
    let (file, period, supplier, due) = match command {
        Invoices::Correct(given) => return correct(client, given).await,
        Invoices::Questions => return questions(client).await,
        Invoices::Answer { id, answer } => return reply(client, id, answer).await,
        Invoices::Export { file, period, supplier, due } => (file, period, supplier, due),
    };
    let kind = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if !["csv", "xlsx"].contains(&&*kind) {
        return Err(PathArgumentError::UnknownExportFormat { path: file }.into());
    }
    let output_kind = if kind == "xlsx" { Kind::InvoiceWorkbook } else { Kind::Invoices };
    let output = Output::at(&file, output_kind, &client.state)?;
    let arguments = json!({ "period": period, "supplier": supplier, "due": due, "export": kind });
    let exported = once_all_is_read(client, arguments.to_string()).await?;
    output.keep(exported.export.bytes())?;
    let (count, left_out) = (exported.count + exported.issued.count, exported.left_out.len());
    let mut text = format!("Wrote {} to {}.", counted(count, "invoice"), file.display());
    if left_out > 0 {
        text += &format!(
            " {} could not be counted: `ngari tool invoice_summary` says why.",
            counted(left_out, "item")
        );
    }
    if exported.waiting.count > 0 {
        let waiting = counted(exported.waiting.count, "invoice");
        text += &format!(
            " Not included: {waiting} whose sender is not confirmed. See `ngari invoices questions`."
        );
    }
    text.extend(exported.warning.iter().map(|warning| format!("\n{warning}")));
    Ok(Outcome::new(
        json!({ "count": count, "left_out": left_out, "warning": exported.warning }),
        text,
    ))
}

/// An export leaves the node without its warning, so it waits longer than a question does.
async fn once_all_is_read(client: &Client, arguments: String) -> Result<Exported, Fault> {
    let deadline = Instant::now() + EXPORT_PATIENCE;
    loop {
        let done: ToolOutcome =
            client.post("/tool?name=invoice_summary", arguments.clone()).await?;
        let result = done.result.ok_or_else(|| {
            done.error.unwrap_or(ClientError::NoToolResult { text: done.text }.into())
        })?;
        let exported: Exported = serde_json::from_str(result.get()).cannot("read the export")?;
        if !exported.still_reading || Instant::now() >= deadline {
            return Ok(exported);
        }
        tokio::time::sleep(Duration::from_secs(2)).await;
    }
}

async fn correct(client: &Client, given: Correct) -> Result<Outcome, Fault> {
    let Correct { path, at, date, due, total, currency, supplier, customer, number, ignore, undo } =
        given;
    let direction = customer
        .as_ref()
        .map(|_| Direction::Issued)
        .or(supplier.as_ref().map(|_| Direction::Received));
    let party = supplier.or(customer);
    let correction = Correction {
        place: at,
        ignore,
        date,
        due,
        total,
        currency,
        party,
        number,
        direction,
        is_credit: None,
    };
    let route = route("/invoices/correct", &[("path", &path), ("undo", &undo.to_string())]);
    client
        .post::<()>(&route, serde_json::to_vec(&correction).cannot("write the correction")?)
        .await?;
    Ok(Outcome::new(
        json!({ "ok": true }),
        match (undo, ignore) {
            (true, _) => "It counts as it was read.",
            (_, true) => "It is no longer counted.",
            _ => "It is corrected.",
        },
    ))
}

async fn questions(client: &Client) -> Result<Outcome, Fault> {
    let questions: Questions = client.get("/invoices/questions").await?;
    let open =
        questions.open.iter().map(|Question { id, text, yes, no, source, place, .. }| {
            let lines = [
                text.clone(),
                format!("See {}", located(source, place)),
                format!("yes: {yes}. no: {no}."),
                format!("Id: {id}"),
            ];
            lines.map(|line| one_line(&line)).join("\n  ")
        });
    let tables = questions.tables.iter().map(|table| {
        one_line(&format!(
            "Which column of {} is which? Say so in the console, under Books.",
            located(&table.source, &table.place)
        ))
    });
    let mut paragraphs: Vec<String> = open.chain(tables).collect();
    if paragraphs.is_empty() {
        paragraphs.push("No question is open.".into());
    }
    paragraphs.extend(
        questions.answered.iter().map(|it| {
            one_line(&format!("Answered \"{}\": {} Id: {}", it.answer, it.question, it.id))
        }),
    );
    Ok(Outcome::new(json!(questions), paragraphs.join("\n\n")))
}

async fn reply(client: &Client, id: String, choice: Choice) -> Result<Outcome, Fault> {
    let (reply, text) = match choice {
        Choice::Undo => (Reply::Undo { id }, "The answer is taken back."),
        _ => (
            Reply::Answer { id, is_yes: matches!(choice, Choice::Yes) },
            "The books follow your answer.",
        ),
    };
    client
        .post::<()>("/invoices/answer", serde_json::to_vec(&reply).cannot("write the answer")?)
        .await?;
    Ok(Outcome::new(json!({ "ok": true }), text))
}
