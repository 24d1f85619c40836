//! `memory_save`: keeps a fact for later conversations.

use ngari_agent_api::listings::Trust;
use ngari_approvals::Approval;
use ngari_channel::CallError;
use ngari_error::Fault;
use ngari_rendering::{Document, one_line, printable};

use super::{
    Handler, Kind, Offered, Output, Planned, Proposer, Tool, WAITS_FOR_APPROVAL, arguments,
};
use crate::Agent;
use crate::actions::NewMemory;
use crate::errors::MemoryError;

const MOST_CHARACTERS: usize = 8000;

pub(crate) const TOOL: Tool = Tool {
    name: "memory_save",
    title: "Save a memory",
    about: "keeps a fact that the user asks you to remember or note",
    describe_access: |_| WAITS_FOR_APPROVAL.into(),
    offered: Offered::Always,
    examples: include_str!("examples/memory_save.txt"),
    parameters: PARAMETERS,
    handler: Handler::DurableWrite {
        run: |agent, call, _| Box::pin(run(agent, call.typed())),
        propose: |agent, call, by| Box::pin(propose(agent, call.typed(), by)),
    },
};

arguments! {
    /// Plain text
    text: Document = Kind::Content, Planned::InOrder;
}

fn checked_text(arguments: &Arguments) -> Result<String, Fault> {
    let text = arguments.text.to_text().trim().to_owned();
    match text.chars().count() {
        0 => Err(MemoryError::Blank.into()),
        1..=MOST_CHARACTERS => Ok(text),
        _ => Err(MemoryError::TooLong { limit: MOST_CHARACTERS }.into()),
    }
}

async fn run(agent: &Agent, arguments: Arguments) -> Result<Output, Fault> {
    let memory = NewMemory { text: checked_text(&arguments)?, origin: "owner".into() };
    let memory = agent.memories.keep_memory(memory, Trust::Trusted).await?;
    let document = Document::paragraph(format!("Remembered: {}", memory.text));
    Output::new(&memory, document, format!("Saved the memory {}.", memory.id))
}

/// What is saved is just what the person was shown.
async fn propose(agent: &Agent, arguments: Arguments, by: Proposer) -> Result<Approval, CallError> {
    let text = printable(&checked_text(&arguments).map_err(CallError::Refused)?);
    agent.propose_action(by.origin, NewMemory { text, origin: one_line(&by.sources) }).await
}
