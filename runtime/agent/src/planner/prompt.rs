//! How every conversation with the model starts: the tools, then worked examples as chat turns.

use ngari_messages::model::{Message, Speaker};

use super::plan::REPLY;
use crate::tools::{Planned, TOOLS};

/// Paragraphs of a request and its plan. The model leans towards mailing, so most invoice
/// requests here ask for no mail, and some differ from a neighbour in nothing else. After a
/// change, run the `wordings` benchmark.
const EXAMPLES: &str = include_str!("examples.txt");

/// It never varies, so the model reads it once and the result is kept.
pub fn preamble() -> Vec<Message> {
    let mut system =
        String::from("Turn the user's request into a plan that uses these functions.\n");
    for tool in TOOLS {
        let names: Vec<_> =
            tool.planned(Planned::InOrder).map(|parameter| parameter.name).collect();
        system += &format!("{}({}) {}.\n", tool.name, names.join(", "), tool.about);
    }
    system += &format!("{REPLY}(text) answers when no other function fits.");

    let mut messages = vec![Message { speaker: Speaker::System, text: system }];
    for (request, plan) in examples() {
        messages.push(Message { speaker: Speaker::User, text: request.into() });
        messages.push(Message { speaker: Speaker::Assistant, text: plan.into() });
    }
    messages
}

fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    EXAMPLES.split("\n\n").filter_map(|example| example.trim().split_once('\n'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::Plan;
    use crate::planner::scope::Scope;

    #[test]
    fn every_example_is_a_plan_that_the_runtime_would_accept() {
        assert_eq!(examples().count(), EXAMPLES.split("\n\n").count());
        for (request, plan) in examples() {
            let admitted = Plan::parse(plan).and_then(|plan| Scope::of(request).admit(plan));
            assert_eq!(admitted.err(), None, "{request}");
        }
    }
}
