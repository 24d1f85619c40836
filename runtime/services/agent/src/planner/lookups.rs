//! Adds a search of the memories to a search of the documents, and the reverse, so that the owner
//! need not know where a fact is kept.
//!
//! Only a search whose result is shown to the owner gets a second one. In a mail, the search of the
//! documents is replaced if one memory clearly answers it.

use ngari_agent_api::listings::Trust;
use ngari_error::Fault;

use super::Planner;
use super::cues::{RECALL, SEARCH};
use super::plan::{Plan, PlannedCall};
use crate::tools::memory_search::EVERY_MEMORY;

/// The lowest cosine similarity at which a memory counts as related to a query.
const RELATED_SIMILARITY: f32 = 0.5;
/// The lowest cosine similarity at which a memory counts as the answer to a query.
const ANSWER_SIMILARITY: f32 = 0.6;

fn call_text(tool: &str, query: &str) -> String {
    format!("{tool}({})", serde_json::Value::from(query))
}

impl Planner {
    /// It edits the plan's text line by line, since the model writes one call on each line.
    pub(super) async fn add_memory_or_document_search(
        &self,
        plan: Plan,
        request: &str,
    ) -> Result<Plan, Fault> {
        let is_unanswered = plan.calls.is_empty() && request.trim_end().ends_with('?');
        if is_unanswered && self.has_single_close_memory(request).await? {
            return Ok(Plan::parse(&call_text(RECALL, request)).unwrap_or(plan));
        }
        let (mut lines, mut last) = (Vec::new(), Vec::new());
        for line in plan.text.lines() {
            let call = Plan::parse(line).ok().and_then(|mut it| it.calls.pop());
            if let Some(call) = &call
                && let [(_, query)] = call.texts()[..]
            {
                match call.tool.name {
                    SEARCH if self.remembers(query).await? => lines.push(call_text(RECALL, query)),
                    // The added search goes last, because it taints the conversation.
                    RECALL if self.recalls_nothing(query).await? => {
                        last.push(call_text(SEARCH, query));
                    }
                    _ => {}
                }
            }
            let mut line = line.to_owned();
            let within: Vec<_> = call.iter().flat_map(PlannedCall::within).collect();
            for inner in within {
                if let (SEARCH, [(_, query)]) = (inner.tool.name, &inner.texts()[..])
                    && self.has_single_close_memory(query).await?
                {
                    line = line.replace(&call_text(SEARCH, query), &call_text(RECALL, query));
                }
            }
            lines.push(line);
        }
        Ok(Plan::parse(&[lines, last].concat().join("\n")).unwrap_or(plan))
    }

    async fn remembers(&self, query: &str) -> Result<bool, Fault> {
        let best = self.memories.find_memories(query, 1).await?.pop();
        let Some(memory) = best.filter(|it| it.trust == Trust::Trusted) else { return Ok(false) };
        Ok(self.similarity(query, &memory.text).await.is_none_or(|it| it >= RELATED_SIMILARITY))
    }

    /// Whether a search of the memories finds exactly one, which is trusted and answers the query.
    async fn has_single_close_memory(&self, query: &str) -> Result<bool, Fault> {
        Ok(match &self.memories.find_memories(query, 2).await?[..] {
            [only] if only.trust == Trust::Trusted => {
                self.similarity(query, &only.text).await.is_some_and(|it| it >= ANSWER_SIMILARITY)
            }
            _ => false,
        })
    }

    /// The cosine similarity of two texts, or `None` if there is no embedder.
    async fn similarity(&self, one: &str, other: &str) -> Option<f32> {
        let (_, vectors) = self.embedder.embed(vec![one.into(), other.into()]).await?;
        Some(vectors.first()?.cosine(vectors.last()?))
    }

    async fn recalls_nothing(&self, query: &str) -> Result<bool, Fault> {
        Ok(query != EVERY_MEMORY && self.memories.find_memories(query, 1).await?.is_empty())
    }
}
