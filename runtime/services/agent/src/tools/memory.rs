//! `memory_save` and `memory_search`.

use ngari_agent_api::listings::{Memory, Trust};
use ngari_error::Fault;
use ngari_gate::Class;
use ngari_rendering::{Block, Document};
use serde::Serialize;

use super::{Call, Kind, Output, Parameter, Planned, Tool};
use crate::Agent;
use crate::actions::NewMemory;
use crate::grants::GrantScope;

pub(super) const SAVE: &str = "memory_save";
pub(super) const SEARCH: &str = "memory_search";
/// The query that finds the latest.
pub(crate) const EVERY_MEMORY: &str = "everything";
const LONGEST: usize = 8000;
const MOST: usize = 10;

pub(super) const SAVING: Tool = Tool {
    name: SAVE,
    class: Class::DurableWrite,
    about: "keeps a fact that the user asks you to remember or note",
    parameters: &[Parameter { name: "text", kind: Kind::Content, planned: Planned::InOrder }],
};

pub(super) const SEARCHING: Tool = Tool {
    name: SEARCH,
    class: Class::Read,
    about: "recalls what the user told you to remember",
    parameters: &[Parameter { name: "query", kind: Kind::Text, planned: Planned::InOrder }],
};

#[derive(Serialize)]
struct Answer<'a> {
    memories: &'a [Memory],
}

pub(super) fn new_memory(call: &Call, origin: String) -> Result<NewMemory, Fault> {
    let text = call.content("text").to_text().trim().to_owned();
    match text.chars().count() {
        0 => Err(Fault::new("there is nothing to remember", "Say what it is.")),
        1..=LONGEST => Ok(NewMemory { text, origin }),
        _ => Err(Fault::new(
            format!("a memory has at most {LONGEST} characters"),
            "Add it as a document.",
        )),
    }
}

/// The gate lets it run only in a clean conversation.
pub(super) async fn save(agent: &Agent, call: &Call) -> Result<Output, Fault> {
    let memory = agent.keep_memory(new_memory(call, "owner".into())?, Trust::Trusted).await?;
    let document = Document::paragraph(format!("Remembered: {}", memory.text));
    Output::new(&memory, document, format!("Saved the memory {}.", memory.id))
}

pub(super) async fn search(
    agent: &Agent,
    call: &Call,
    reach: &GrantScope,
) -> Result<Output, Fault> {
    if !reach.memories {
        let text = "The grant does not include the memories.";
        return Output::new(&Answer { memories: &[] }, Document::paragraph(text), text.into());
    }
    let memories = match call.text("query").unwrap_or_default().trim() {
        "" | EVERY_MEMORY => agent.all_memories()?.into_iter().rev().take(5 * MOST).collect(),
        query => agent.find_memories(query, MOST).await?,
    };
    let line = |it: &Memory| format!("{} ({}, from {})", it.text, it.trust.as_str(), it.origin);
    let block = match memories.is_empty() {
        true => Block::Paragraph("Nothing was found among the memories.".into()),
        false => Block::List(memories.iter().map(line).collect()),
    };
    let status = format!("Searched the memories: {} found.", memories.len());
    let output =
        Output::new(&Answer { memories: &memories }, Document { blocks: vec![block] }, status)?;
    let untrusted = memories.into_iter().filter(|it| it.trust == Trust::Untrusted);
    Ok(Output { outside: untrusted.map(|it| it.origin).collect(), ..output })
}
