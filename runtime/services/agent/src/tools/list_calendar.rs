//! `list_calendar`: the events of a period, from the vault's `.ics` files and from the account.

use jiff::civil::{Date, DateTime};
use ngari_books::Period;
use ngari_calendar::{Event, Listing};
use ngari_channel::Descriptor;
use ngari_error::{Fault, OrFault};
use ngari_jobs_api::ParseJob;
use ngari_rendering::{Block, Column, Document, Table, counted};
use serde::Serialize;

use super::{
    ForOthers, Handler, Kind, Offered, Output, Planned, Tool, ToolContext, arguments, periods,
};
use crate::capitalised;
use crate::grants::GrantScope;
use crate::library::vault_path;

const MAX_ROWS: usize = 300;

pub(crate) const TOOL: Tool = Tool {
    name: "list_calendar",
    title: "Read the calendar",
    about: "shows the appointments, meetings and events of a period",
    describe_access,
    offered: Offered::Always,
    examples: include_str!("examples/list_calendar.txt"),
    parameters: PARAMETERS,
    handler: Handler::Read(|context, call, scope| Box::pin(run(context, call.typed(), scope))),
};

arguments! {
    /// Such as "tomorrow" or "next week"; or give from and to
    period: Option<String> = Kind::Upcoming, Planned::InOrder;
    /// A date such as 2026-03-04, itself included
    from: Option<String> = Kind::Date, Planned::Never;
    /// A date such as 2026-03-04, itself included
    to: Option<String> = Kind::Date, Planned::Never;
}

fn describe_access(scope: &GrantScope) -> String {
    match (scope.place(), scope.calendar_account) {
        (Some(place), true) => {
            format!("shows your calendar account, and the calendar files in {place}")
        }
        (Some(place), false) => format!("shows only the calendar files in {place}"),
        (None, true) => "shows your calendar account".into(),
        (None, false) => {
            "finds nothing, since the grant has neither a folder nor the account".into()
        }
    }
}

#[derive(Serialize)]
struct Answer {
    from: Date,
    to: Date,
    events: Vec<Event>,
    left_out: Vec<String>,
    warning: Option<String>,
}

async fn run(
    context: &ToolContext,
    arguments: Arguments,
    scope: &GrantScope,
) -> Result<Output, Fault> {
    let Arguments { period, from, to } = arguments;
    let zone = context.preferences.zone().await?;
    let mut addresses = context.preferences.own_addresses().await?;
    let period @ Period { from, to } =
        periods::of(periods::Given { period, from, to }, &zone, Period::ahead, None)?;
    let mut answer = Answer { from, to, events: Vec::new(), left_out: Vec::new(), warning: None };
    let mut inputs = Vec::new();
    let mut fault = None;
    let account = if scope.calendar_account { context.accounts.calendar().await } else { Ok(None) };
    match account {
        Ok(None) => {}
        Ok(Some(account)) => {
            answer.left_out = account.shortcomings(&zone);
            answer.warning = incomplete(&answer.left_out);
            addresses.extend(account.addresses);
            inputs.push(("the account".into(), Some(account.ics)));
        }
        Err(error) => fault = Some(Fault::from(error)),
    }
    let catalog = context.library.scan().await?;
    inputs.extend(
        catalog
            .paths()
            .filter(|it| scope.files.opens(it) && it.to_lowercase().ends_with(".ics"))
            .map(|it| (it.clone(), None)),
    );
    drop(catalog);
    let (calendars, mut versions) = (inputs.len(), Vec::new());
    for (name, input) in inputs {
        let open = || {
            Ok::<_, Fault>(Descriptor(
                context.library.open(&vault_path(&name)?).cannot("open it")?.into(),
            ))
        };
        let zone = zone.iana_name().unwrap_or("UTC").into();
        let job = ParseJob::ListEvents { from, to, zone, addresses: addresses.clone() };
        let listing = match input.map_or_else(open, Ok) {
            Ok(input) => context.jobs.parse::<Listing>(job, input).await?,
            Err(fault) => Err(fault.message),
        };
        let listing = listing.unwrap_or_else(Listing::unreadable);
        versions.extend(listing.versions);
        answer.left_out.extend(listing.left_out.iter().map(|cause| format!("{name}: {cause}")));
    }
    answer.events = ngari_calendar::current(&versions);
    match fault {
        Some(fault) if answer.events.is_empty() => return Err(fault),
        Some(fault) => answer.warning = Some(capitalised(fault.to_string())),
        None => {}
    }

    let mut document = Document { blocks: vec![Block::Heading(format!("Calendar {period}"))] };
    document.push(match (calendars, answer.events.len()) {
        (0, _) if *scope != GrantScope::OWNER => {
            Block::Paragraph("The grant reaches no calendar.".into())
        }
        (0, _) => Block::Paragraph(
            "There is no calendar yet. Add an .ics file, or set calendar.url.".into(),
        ),
        (_, 0) if !answer.left_out.is_empty() => {
            Block::Paragraph("No event was found in what could be read.".into())
        }
        (_, 0) => Block::Paragraph("No event was found.".into()),
        _ => {
            let columns = ["Day", "Time", "Event", "Where"].map(Column::text).into();
            Block::Table(Table {
                columns,
                rows: answer.events.iter().take(MAX_ROWS).map(row).collect(),
            })
        }
    });
    if let Some(more @ 1..) = answer.events.len().checked_sub(MAX_ROWS) {
        document.push(Block::Paragraph(format!("{more} more are not listed here.")));
    }
    let mut for_others = ForOthers::of(document.clone()).empty_if(answer.events.is_empty());
    if !answer.left_out.is_empty() {
        let count = counted(answer.left_out.len(), "item");
        for_others.notes.push(format!("{count} of the calendar could not be read."));
        document.push(Block::Heading("Left out".into()));
        document.push(Block::List(answer.left_out.iter().take(50).cloned().collect()));
    }
    let status = format!(
        "Read {}: {} found.",
        counted(calendars, "calendar"),
        counted(answer.events.len(), "event")
    );
    let output =
        Output::new(&answer, document, status)?.mailed_as(for_others).warning_of(answer.warning);
    Ok(Output { outside: vec!["the calendar".into()], ..output })
}

/// The warning for an account of which only a part could be read.
fn incomplete(shortcomings: &[String]) -> Option<String> {
    let (first, others) = shortcomings.split_first()?;
    let more = if others.is_empty() {
        String::new()
    } else {
        format!("; {} more under \"Left out\"", others.len())
    };
    Some(format!("The calendar account could be read only in part ({first}{more})."))
}

fn row(event: &Event) -> Vec<String> {
    let [start, end] =
        [&event.start, &event.end].map(|it| it.parse::<DateTime>().unwrap_or_default());
    let time = match (event.start.contains('T'), end.date().yesterday().unwrap_or_default()) {
        (false, last) if last > start.date() => format!("all day, until {last}"),
        (false, _) => "all day".into(),
        _ if start == end => start.strftime("%H:%M").to_string(),
        _ => {
            let form = if start.date() == end.date() { "%H:%M" } else { "%Y-%m-%d %H:%M" };
            format!("{} to {}", start.strftime("%H:%M"), end.strftime(form))
        }
    };
    vec![
        start.strftime("%a %Y-%m-%d").to_string(),
        time,
        if event.declined {
            format!("(declined) {}", event.summary)
        } else {
            event.summary.clone()
        },
        event.location.clone().unwrap_or_default(),
    ]
}
