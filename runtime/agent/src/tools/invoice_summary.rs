//! `invoice_summary`: the invoices of a period, from every file in the vault.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use ngari_books::{Period, PeriodError, Summary};
use ngari_channel::{Fault, OrFault};
use ngari_gate::Class;
use ngari_report::counted;

use super::{Call, Kind, Output, Parameter, Planned, Tool};
use crate::{Agent, aside};

pub(super) const NAME: &str = "invoice_summary";

pub(super) const TOOL: Tool = Tool {
    name: NAME,
    class: Class::Read,
    about: "shows the invoices of a period and their totals",
    parameters: &[
        Parameter { name: "period", kind: Kind::Period, planned: Planned::InOrder },
        Parameter { name: "from", kind: Kind::Date, planned: Planned::Never },
        Parameter { name: "to", kind: Kind::Date, planned: Planned::Never },
    ],
};

pub(super) async fn run(agent: &Agent, call: &Call) -> Result<Output, Fault> {
    let preferences = agent.approvals.preferences().await?;
    let zone = TimeZone::get(&preferences.timezone).map_err(|_| {
        Fault::new(
            format!("the time zone {} is unknown", preferences.timezone),
            "Run `ngari config set owner.timezone ZONE`.",
        )
    })?;
    let period = period(call, &zone)?;
    let files = agent.readings(&preferences.invoices).await?;
    aside(move || {
        let summary = Summary::of(&files, period, &zone);
        Ok(Output {
            result: serde_json::to_value(&summary).cannot("write the summary")?,
            document: summary.to_document(),
            summary: format!(
                "Read {} in the vault: {} counted, {} left out.",
                counted(summary.files, "file"),
                counted(summary.received.count + summary.issued.count, "invoice"),
                summary.left_out.len(),
            ),
        })
    })
    .await?
}

fn period(call: &Call, zone: &TimeZone) -> Result<Period, Fault> {
    let examples =
        format!("Give \"period\" as {}; or give \"from\" and \"to\" as dates.", Period::EXAMPLES);
    let period = match (call.text("period"), call.text("from"), call.text("to")) {
        (Some(name), None, None) => Period::named(name, zone.to_datetime(Timestamp::now()).date()),
        (Some(_), _, _) => return Err(Fault::new("both a period and dates were given", examples)),
        (None, None, None) => return Err(Fault::new("no period was given", examples)),
        (None, from, to) => Period::between(from, to),
    };
    period.map_err(|error| match error {
        PeriodError::ClockUnset(_) => {
            Fault::new(error, "Set the machine's clock, or give the dates.")
        }
        _ => Fault::new(error, examples),
    })
}
