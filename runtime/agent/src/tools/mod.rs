//! The table of tools. The gate, the planner's prompt and grammar, and the log's redaction all
//! derive from it.

mod call;
mod invoice_summary;
mod send_email;

use ngari_channel::{CallError, Fault};
use ngari_gate::{Class, Permit, Referral};
use ngari_messages::Approval;
use ngari_messages::proposals::Origin;
use ngari_report::Document;

pub(crate) use call::{Argument, Call};

use crate::Agent;

pub(crate) const TOOLS: &[&Tool] = &[&invoice_summary::TOOL, &send_email::TOOL];

pub(crate) struct Tool {
    pub(crate) name: &'static str,
    pub(crate) class: Class,
    /// What the model is told.
    pub(crate) about: &'static str,
    pub(crate) parameters: &'static [Parameter],
}

pub(crate) struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) planned: Planned,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// `me`, or an address. A plan may use only one that the request holds.
    Recipient,
    Period,
    Date,
    Text,
    /// Text and the results of other calls, which code renders.
    Content,
}

/// How a plan gives a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Planned {
    InOrder,
    /// As `name="…"`, or not at all.
    Optional,
    Never,
}

/// What a tool that ran gave.
#[derive(Clone)]
pub(crate) struct Output {
    /// For programs. Its shape is the tool's own.
    pub(crate) result: serde_json::Value,
    /// For people.
    pub(crate) document: Document,
    /// The step's status line.
    pub(crate) summary: String,
}

pub(crate) fn named(name: &str) -> Option<&'static Tool> {
    TOOLS.iter().copied().find(|tool| tool.name == name)
}

impl Tool {
    /// Only a tool that reads has a result at once, which another call can use.
    pub(crate) fn gives_content(&self) -> bool {
        self.class == Class::Read
    }

    pub(crate) fn planned(&self, how: Planned) -> impl Iterator<Item = &'static Parameter> {
        self.parameters.iter().filter(move |parameter| parameter.planned == how)
    }
}

impl Agent {
    pub(crate) async fn run(&self, permit: Permit<Call>) -> Result<Output, Fault> {
        let call = permit.into_call();
        match call.tool.name {
            invoice_summary::NAME => invoice_summary::run(self, &call).await,
            other => Err(Fault::new(
                format!("{other} never runs without approval"),
                "Report this fault.",
            )),
        }
    }

    pub(crate) async fn propose(
        &self,
        origin: Origin,
        referral: Referral<Call>,
    ) -> Result<Approval, CallError> {
        let call = referral.into_call();
        match call.tool.name {
            send_email::NAME => self.approvals.propose_mail(origin, send_email::draft(&call)).await,
            other => Err(CallError::Refused(Fault::new(
                format!("{other} cannot be approved"),
                "Report this fault.",
            ))),
        }
    }
}
