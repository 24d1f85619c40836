//! Has the model write one whole plan, before it has seen any result.
//!
//! So no text from a document ever reaches the model, and none can choose a step or a recipient.

mod grammar;
mod plan;
mod prompt;
mod scope;

use ngari_audit::Value;
use ngari_channel::Fault;
use ngari_messages::model::{Message, Question, Speaker};
use ngari_wire::Prompt;

pub(crate) use plan::{Plan, PlannedCall, Term};
pub use prompt::preamble;

use crate::Agent;
use crate::calls::Conversation;

const ATTEMPTS: u32 = 3;

impl Agent {
    pub(crate) async fn plan(
        &self,
        conversation: &Conversation,
        request: &Prompt,
    ) -> Result<Plan, Fault> {
        let request = request.as_str();
        let scope = scope::Scope::of(request);
        let mut flaw = "";
        for attempt in 0..ATTEMPTS {
            let mut messages = preamble();
            messages.push(Message { speaker: Speaker::User, text: request.into() });
            // Room for the calls, and for a mail that the request dictates.
            let max_tokens = 96 + request.len() / 2;
            let question =
                Question { messages, grammar: grammar::lark(&scope), max_tokens, attempt };
            let completion = self.model.complete(question).await?;

            // The grammar is enforced in another process, which is trusted no more than the model.
            let plan = match completion.finished {
                true => Plan::parse(&completion.text).and_then(|plan| scope.admit(plan)),
                false => Err("it ran out of tokens"),
            };
            let mut entry =
                conversation.entry(if plan.is_ok() { "plan_made" } else { "plan_rejected" });
            entry.result = Some(Value::private(&completion.text));
            entry.detail = plan.as_ref().err().map(|flaw| flaw.to_string());
            self.log.append(entry).await?;
            match plan {
                Ok(plan) => return Ok(plan),
                Err(found) => flaw = found,
            }
        }
        Err(Fault::new(
            format!("the model gave no usable plan in {ATTEMPTS} tries ({flaw})"),
            "Say it in other words, or use `ngari tool`.",
        ))
    }
}
