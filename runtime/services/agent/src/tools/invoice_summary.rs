//! `invoice_summary`: the invoices of a period, from every file in the vault.

use ngari_agent_api::console_calls::Source;
use ngari_books::{Grouping, Period, Query, Summary};
use ngari_error::{Fault, OrFault};
use ngari_rendering::{File, counted};
use ngari_service::run_blocking;
use serde::Serialize;

use super::{Handler, Kind, Offered, Output, Planned, Tool, ToolContext, arguments, periods};
use crate::coverage::{CatchUp, Coverage};
use crate::grants::FileScope;
use crate::library::Need;

const MAX_SOURCES: usize = 100;

pub(crate) const TOOL: Tool = Tool {
    name: "invoice_summary",
    title: "Total the invoices",
    about: "shows the invoices of a period and their totals",
    describe_access: |scope| match scope.place() {
        Some(place) => format!("shows the invoices and names the files of {place}"),
        None => "finds nothing, since the grant names no folder".into(),
    },
    offered: Offered::Always,
    examples: include_str!("examples/invoice_summary.txt"),
    parameters: PARAMETERS,
    handler: Handler::Read(|context, call, scope| {
        Box::pin(run(context, call.typed(), &scope.files))
    }),
};

arguments! {
    /// Such as "last week" or "March 2026"; or give from and to
    period: Option<String> = Kind::Period, Planned::InOrder;
    /// A date such as 2026-03-04, itself included
    from: Option<String> = Kind::Date, Planned::Never;
    /// A date such as 2026-03-04, itself included
    to: Option<String> = Kind::Date, Planned::Never;
    /// A part of the name
    supplier: Option<String> = Kind::Name, Planned::Optional;
    /// When they fall due, such as "next week" or "overdue"
    due: Option<String> = Kind::Upcoming, Planned::Optional;
    /// How the totals are grouped
    by: Option<String> = Kind::Choice(&["supplier", "month", "due date"]), Planned::Optional;
    /// Also gives the invoices as a file of this kind
    export: Option<String> = Kind::Choice(&["csv", "xlsx"]), Planned::Optional;
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    #[serde(flatten)]
    coverage: &'a Coverage,
    #[serde(skip_serializing_if = "Option::is_none")]
    export: &'a Option<File>,
}

async fn run(
    context: &ToolContext,
    arguments: Arguments,
    file_scope: &FileScope,
) -> Result<Output, Fault> {
    let Arguments { period, from, to, supplier: party, due, by, export } = arguments;
    let zone = context.preferences.zone().await?;
    let due = due.map(|name| periods::named(&name, &zone, Period::ahead)).transpose()?;
    let by = by.map(|by| match by.as_str() {
        "supplier" => Grouping::Supplier,
        "month" => Grouping::Month,
        _ => Grouping::DueDate,
    });
    let usual = (due.is_some() || party.is_some() || by.is_some()).then_some(Period::ALL_TIME);
    let period = periods::of(periods::Given { period, from, to }, &zone, Period::named, usual)?;
    let mail = context.freshness.catch_up(&CatchUp::new(file_scope, Need::Figures)).await?;
    let books = context.library.books_in(file_scope, &zone).await?;
    let coverage = Coverage::new(&mail, books.unread, &zone)
        .and(context.freshness.warning_for_figures(file_scope));
    run_blocking(move || {
        let mut summary = books.ledger.summary(Query { period, party, due, by });
        let count = summary.received.count + summary.issued.count;
        if count == 0 {
            mail.require_connection()?;
        }
        summary.notes.extend(mail.gap_from(period.from));
        let export = export.map(|kind| {
            let bytes = if kind == "csv" { summary.to_csv() } else { summary.to_xlsx() };
            Ok::<_, Fault>(File::new(&format!("invoices.{kind}"), &bytes.cannot("export them")?))
        });
        let export = export.transpose()?;
        let status = format!(
            "Read {} in the vault: {} counted, {} left out.",
            counted(summary.files, "file"),
            counted(count, "invoice"),
            summary.left_out.len(),
        );
        let answer = Answer { summary: &summary, coverage: &coverage, export: &export };
        let output = Output::new(&answer, summary.to_document(), status)?.covering(coverage);
        let counted = summary.received.invoices.iter().chain(&summary.issued.invoices);
        let places = counted.map(|it| (&it.source, &it.place));
        let places = places.chain(summary.left_out.iter().map(|it| (&it.source, &it.place)));
        let sources = places
            .take(MAX_SOURCES)
            .map(|(path, place)| Source { path: path.clone(), place: place.clone() });
        Ok(Output {
            file: export,
            sources: sources.collect(),
            outside: vec!["invoices".into()],
            ..output
        })
    })
    .await?
}
