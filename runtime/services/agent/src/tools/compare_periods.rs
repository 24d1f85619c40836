//! `compare_periods`: one period's sales and purchases against another's.

use ngari_books::{Period, Query};
use ngari_error::Fault;

use super::books::{about_a_period, shows};
use super::periods::Given;
use super::{Handler, Kind, Offered, Output, Planned, Tool, ToolContext, arguments};
use crate::grants::FileScope;

pub(crate) const TOOL: Tool = Tool {
    name: "compare_periods",
    title: "Compare two periods",
    about: "shows how a period's sales and purchases differ from those of another",
    describe_access: |scope| shows("the totals of the invoices", scope),
    offered: Offered::Never,
    examples: "",
    parameters: PARAMETERS,
    handler: Handler::Read(|context, call, scope| {
        Box::pin(run(context, call.typed(), &scope.files))
    }),
};

arguments! {
    /// The period to compare it with, such as "last year" or "2026-01-01 to 2026-03-31"
    against: String = Kind::Period, Planned::InOrder;
    /// Such as "last quarter" or "March 2026"; or give from and to
    period: Option<String> = Kind::Period, Planned::InOrder;
    /// A date such as 2026-03-04, itself included
    from: Option<String> = Kind::Date, Planned::Never;
    /// A date such as 2026-03-04, itself included
    to: Option<String> = Kind::Date, Planned::Never;
    /// A part of a supplier's or a customer's name
    party: Option<String> = Kind::Name, Planned::Optional;
}

async fn run(
    context: &ToolContext,
    arguments: Arguments,
    file_scope: &FileScope,
) -> Result<Output, Fault> {
    let Arguments { against, period, from, to, party } = arguments;
    let against =
        super::periods::named(&against, &context.preferences.zone().await?, Period::named)?;
    about_a_period(context, file_scope, Given { period, from, to }, None, move |books, period| {
        let query = Query { party, ..Query::of(period, books.today) };
        books.output(books.ledger.comparison(query, against), period.from.min(against.from), None)
    })
    .await
}
