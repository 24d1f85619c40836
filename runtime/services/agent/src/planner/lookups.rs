//! The owner need not know whether a fact lies in a document or in a memory.
//!
//! Only a lookup that is shown to the owner gets a second one. A mail holds one or the other.

use ngari_agent_api::listings::Trust;
use ngari_error::Fault;

use super::Planner;
use super::cues::{RECALL, SEARCH};
use super::plan::{Plan, PlannedCall};
use crate::tools::memory_search::EVERY_MEMORY;

/// The cosine from which a memory is taken to be about a query.
const NEAR: f32 = 0.5;
/// The cosine from which it is taken to be the very thing that is asked for.
const SAME: f32 = 0.6;

fn written(tool: &str, query: &str) -> String {
    format!("{tool}({})", serde_json::Value::from(query))
}

impl Planner {
    /// The model writes a call on each line.
    pub(super) async fn add_memory_or_document_search(
        &self,
        plan: Plan,
        request: &str,
    ) -> Result<Plan, Fault> {
        let is_unanswered = plan.calls.is_empty() && request.trim_end().ends_with('?');
        if is_unanswered && self.has_single_close_memory(request).await? {
            return Ok(Plan::parse(&written(RECALL, request)).unwrap_or(plan));
        }
        let (mut lines, mut last) = (Vec::new(), Vec::new());
        for line in plan.text.lines() {
            let call = Plan::parse(line).ok().and_then(|mut it| it.calls.pop());
            if let Some(call) = &call
                && let [(_, query)] = call.texts()[..]
            {
                match call.tool.name {
                    SEARCH if self.remembers(query).await? => lines.push(written(RECALL, query)),
                    // It comes last, since it taints the conversation.
                    RECALL if self.recalls_nothing(query).await? => {
                        last.push(written(SEARCH, query));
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
                    line = line.replace(&written(SEARCH, query), &written(RECALL, query));
                }
            }
            lines.push(line);
        }
        Ok(Plan::parse(&[lines, last].concat().join("\n")).unwrap_or(plan))
    }

    async fn remembers(&self, query: &str) -> Result<bool, Fault> {
        let best = self.memories.find_memories(query, 1).await?.pop();
        let Some(memory) = best.filter(|it| it.trust == Trust::Trusted) else { return Ok(false) };
        Ok(self.nearness(query, &memory.text).await.is_none_or(|it| it >= NEAR))
    }

    /// Recalling it would give that memory and no other.
    async fn has_single_close_memory(&self, query: &str) -> Result<bool, Fault> {
        Ok(match &self.memories.find_memories(query, 2).await?[..] {
            [only] if only.trust == Trust::Trusted => {
                self.nearness(query, &only.text).await.is_some_and(|it| it >= SAME)
            }
            _ => false,
        })
    }

    /// Nothing, without an embedder.
    async fn nearness(&self, one: &str, other: &str) -> Option<f32> {
        let (_, vectors) = self.embedder.embed(vec![one.into(), other.into()]).await?;
        Some(vectors.first()?.cosine(vectors.last()?))
    }

    async fn recalls_nothing(&self, query: &str) -> Result<bool, Fault> {
        Ok(query != EVERY_MEMORY && self.memories.find_memories(query, 1).await?.is_empty())
    }
}
