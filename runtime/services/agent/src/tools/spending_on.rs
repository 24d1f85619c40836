//! `spending_on`: what was spent on a kind of thing, by the invoices' own lines.

use ngari_books::Period;
use ngari_error::Fault;

use super::books::{about_a_period, shows};
use super::periods::Given;
use super::{Handler, Kind, Offered, Output, Planned, Tool, ToolContext, arguments};
use crate::grants::FileScope;

pub(crate) const TOOL: Tool = Tool {
    name: "spending_on",
    title: "Add up the spending on something",
    about: "shows what was spent on a kind of thing, going by the lines of the invoices",
    describe_access: |scope| shows("the lines of the invoices", scope),
    offered: Offered::Never,
    examples: "",
    parameters: PARAMETERS,
    handler: Handler::Read(|context, call, scope| {
        Box::pin(run(context, call.typed(), &scope.files))
    }),
};

arguments! {
    /// Words that the lines have, such as "flour". Commas part alternatives
    about: String = Kind::Text, Planned::InOrder;
    /// Such as "last quarter" or "March 2026"; or give from and to
    period: Option<String> = Kind::Period, Planned::InOrder;
    /// A date such as 2026-03-04, itself included
    from: Option<String> = Kind::Date, Planned::Never;
    /// A date such as 2026-03-04, itself included
    to: Option<String> = Kind::Date, Planned::Never;
}

async fn run(
    context: &ToolContext,
    arguments: Arguments,
    file_scope: &FileScope,
) -> Result<Output, Fault> {
    let Arguments { about, period, from, to } = arguments;
    about_a_period(
        context,
        file_scope,
        Given { period, from, to },
        Some(Period::ALL_TIME),
        move |books, period| books.output(books.ledger.spending(&about, period), period.from, None),
    )
    .await
}
