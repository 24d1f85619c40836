//! The table of tools. The gate, the planner's prompt and grammar, and the log's redaction all
//! derive from it.

mod call;
mod invoice_summary;
mod list_calendar;
mod market_quote;
mod memory;
pub(crate) mod periods;
mod rag_search;
mod run_code;
mod send_email;
pub(crate) mod somewhere;

use ngari_agent_api::console_calls::Source;
use ngari_approvals::{Approval, Origin};
use ngari_channel::CallError;
use ngari_error::{Fault, OrFault};
use ngari_gate::{Class, Permit, Referral};
use ngari_rendering::{Block, Document, File};
use ngari_somewhere_api::orders::CONNECT_OWNER;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

pub(crate) use call::{Argument, Call};
pub(crate) use memory::EVERY_MEMORY;

use crate::Agent;
use crate::coverage::Coverage;
use crate::grants::{FileScope, GrantScope};

/// Those that the model is always told of.
pub(crate) const TOOLS: &[&Tool] = &[
    &invoice_summary::TOOL,
    &rag_search::TOOL,
    &list_calendar::TOOL,
    &market_quote::TOOL,
    &memory::SAVING,
    &memory::SEARCHING,
    &run_code::TOOL,
    &send_email::TOOL,
];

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
    /// Of a Somewhere network. This and the next must stand in the request too.
    Identity,
    Amount,
    Period,
    /// A period that lies ahead, unless it says otherwise.
    Upcoming,
    Date,
    /// A plan takes its words from the request.
    Name,
    Choice(&'static [&'static str]),
    Text,
    /// It may hold figures of its own, since it is shown with what it prints.
    Code,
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
    pub(crate) result: Box<RawValue>,
    /// For people.
    pub(crate) document: Document,
    /// The step's status line.
    pub(crate) summary: String,
    /// For a mail to carry.
    pub(crate) file: Option<File>,
    /// Where text in it came from that the owner did not type. Any taints the conversation.
    pub(crate) outside: Vec<String>,
    /// The places in the vault that it names.
    pub(crate) sources: Vec<Source>,
    /// It tells of a failure, such as a traceback, so no later step may build on it.
    pub(crate) is_failure: bool,
}

impl Output {
    fn new(result: &impl Serialize, document: Document, summary: String) -> Result<Self, Fault> {
        let result = to_raw_value(result).cannot("write the result")?;
        let (file, outside, sources) = Default::default();
        Ok(Self { result, document, summary, file, outside, sources, is_failure: false })
    }

    /// It stands first, also in a mail.
    fn warning_of(mut self, warning: Option<String>) -> Self {
        self.document.blocks.splice(..0, warning.map(Block::Paragraph));
        self
    }

    /// With what the answer may lack, or else how fresh its mail is.
    fn covering(mut self, coverage: Coverage) -> Self {
        self.document.blocks.extend(coverage.freshness.map(Block::Paragraph));
        self.warning_of(coverage.warning)
    }
}

pub(crate) fn every_tool() -> impl Iterator<Item = &'static Tool> {
    TOOLS.iter().chain(somewhere::TOOLS).copied().chain([somewhere::LINKING])
}

pub(crate) fn named(name: &str) -> Option<&'static Tool> {
    every_tool().find(|tool| tool.name == name)
}

impl Tool {
    /// Only these have a result at once, which another call can use.
    pub(crate) fn gives_content(&self) -> bool {
        matches!(self.class, Class::Read | Class::ExecuteCode)
    }

    pub(crate) fn planned(&self, how: Planned) -> impl Iterator<Item = &'static Parameter> {
        self.parameters.iter().filter(move |parameter| parameter.planned == how)
    }
}

impl Agent {
    pub(crate) async fn run(
        &self,
        permit: Permit<Call>,
        reach: &GrantScope,
    ) -> Result<Output, Fault> {
        let (call, file_scope) = (permit.into_call(), &reach.files);
        match call.tool.name {
            invoice_summary::NAME => invoice_summary::run(self, &call, file_scope).await,
            rag_search::NAME => rag_search::run(self, &call, file_scope).await,
            list_calendar::NAME => list_calendar::run(self, &call, reach).await,
            market_quote::NAME => market_quote::run(self, &call, file_scope).await,
            memory::SAVE => memory::save(self, &call).await,
            memory::SEARCH => memory::search(self, &call, reach).await,
            somewhere::BALANCE => somewhere::balance(self).await,
            somewhere::INBOX => somewhere::inbox(self).await,
            run_code::NAME => run_code::run(self, &call).await,
            other => Err(Fault::new(
                format!("{other} never runs without approval"),
                "Report this fault.",
            )),
        }
    }

    pub(crate) async fn propose(
        &self,
        origin: Origin,
        sources: String,
        referral: Referral<Call>,
        file_scope: &FileScope,
    ) -> Result<Approval, CallError> {
        let call = referral.into_call();
        match call.tool.name {
            send_email::NAME => {
                let draft =
                    send_email::draft(self, &call, file_scope).map_err(CallError::Refused)?;
                self.approvals.propose_mail(origin, draft).await
            }
            somewhere::SEND | somewhere::TRANSFER | CONNECT_OWNER => {
                let ledger_action = somewhere::ledger_action(&call).map_err(CallError::Refused)?;
                self.approvals.propose_ledger_action(origin, ledger_action).await
            }
            memory::SAVE => {
                let memory = memory::new_memory(&call, sources).map_err(CallError::Refused)?;
                self.propose_action(origin, memory).await
            }
            other => Err(CallError::Refused(Fault::new(
                format!("{other} cannot be approved"),
                "Report this fault.",
            ))),
        }
    }
}
