//! `invoice_summary`: the invoices of a period, from every file in the vault.

use ngari_agent_api::console_calls::Source;
use ngari_books::{Grouping, Period, Query, Summary};
use ngari_error::{Fault, OrFault};
use ngari_gate::Class;
use ngari_rendering::{File, counted};
use serde::Serialize;

use super::{Call, Kind, Output, Parameter, Planned, Tool, periods};
use crate::coverage::{Coverage, Question};
use crate::grants::FileScope;
use crate::library::Need;
use crate::{Agent, aside};

pub(super) const NAME: &str = "invoice_summary";
const MOST_SOURCES: usize = 100;

pub(super) const TOOL: Tool = Tool {
    name: NAME,
    class: Class::Read,
    about: "shows the invoices of a period and their totals",
    parameters: &[
        Parameter { name: "period", kind: Kind::Period, planned: Planned::InOrder },
        Parameter { name: "from", kind: Kind::Date, planned: Planned::Never },
        Parameter { name: "to", kind: Kind::Date, planned: Planned::Never },
        Parameter { name: "supplier", kind: Kind::Name, planned: Planned::Optional },
        Parameter { name: "due", kind: Kind::Upcoming, planned: Planned::Optional },
        Parameter {
            name: "by",
            kind: Kind::Choice(&["supplier", "month", "due date"]),
            planned: Planned::Optional,
        },
        Parameter {
            name: "export",
            kind: Kind::Choice(&["csv", "xlsx"]),
            planned: Planned::Optional,
        },
    ],
};

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    #[serde(flatten)]
    coverage: &'a Coverage,
    #[serde(skip_serializing_if = "Option::is_none")]
    export: &'a Option<File>,
}

pub(super) async fn run(
    agent: &Agent,
    call: &Call,
    file_scope: &FileScope,
) -> Result<Output, Fault> {
    let (zone, _) = agent.preferences().await?;
    let due =
        call.text("due").map(|name| periods::named(name, &zone, Period::ahead)).transpose()?;
    let party = call.text("supplier").map(String::from);
    let by = call.text("by").map(|by| match by {
        "supplier" => Grouping::Supplier,
        "month" => Grouping::Month,
        _ => Grouping::DueDate,
    });
    let usual = (due.is_some() || party.is_some() || by.is_some()).then_some(Period::ALL_TIME);
    let period = periods::of(call, &zone, Period::named, usual)?;
    let mail = agent.catch_up(&Question::new(file_scope, Need::Figures)).await?;
    let books = agent.books_in(file_scope, &zone).await?;
    let coverage =
        Coverage::new(&mail, books.unread, &zone).and(agent.warning_for_figures(file_scope));
    let export = call.text("export").map(String::from);
    aside(move || {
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
            .take(MOST_SOURCES)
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
