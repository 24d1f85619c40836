//! How every conversation with the model starts: the tools, then worked examples as chat turns.

use ngari_inference_api::model::{Message, Speaker};

use super::plan::REPLY;
use crate::tools::{Offered, Planned, tools_offered};

/// Paragraphs of a request and its plan. After a change to any of them, run `ngari eval --part
/// tune` and the `wordings` benchmark.
const EXAMPLES: &str = include_str!("examples/preamble.txt");
/// Examples that belong to no single tool. Like a tool's own, they are shown only for a request
/// that resembles them.
const OTHERS: [&str; 2] =
    [include_str!("examples/replies.txt"), include_str!("examples/several_steps.txt")];

/// A request and its plan.
pub(super) type Example = (&'static str, &'static str);

/// The start of every prompt. It never varies, so `inference` computes its state once and caches
/// it.
pub fn preamble() -> Vec<Message> {
    let mut system =
        String::from("Turn the user's request into a plan that uses these functions.\n");
    for tool in tools_offered(Offered::Always) {
        let names: Vec<_> =
            tool.planned(Planned::InOrder).map(|parameter| parameter.name).collect();
        system += &format!("{}({}) {}.\n", tool.name, names.join(", "), tool.about);
    }
    system += &format!("{REPLY}(text) answers when no other function fits.");

    let mut messages = vec![Message { speaker: Speaker::System, text: system }];
    messages.extend(paragraphs(EXAMPLES).flat_map(exchange));
    messages
}

pub(super) fn exchange((request, plan): (&str, &str)) -> [Message; 2] {
    [(Speaker::User, request), (Speaker::Assistant, plan)]
        .map(|(speaker, text)| Message { speaker, text: text.into() })
}

pub(super) fn examples() -> impl Iterator<Item = Example> {
    let of_tools = tools_offered(Offered::Always).map(|tool| tool.examples);
    [EXAMPLES].into_iter().chain(of_tools).chain(OTHERS).flat_map(paragraphs)
}

/// Whether a request is among the examples. The evaluation must not use such a request, because the
/// model may be shown its answer.
pub fn is_an_example(request: &str) -> bool {
    examples().any(|it| it.0.to_lowercase().contains(&request.to_lowercase()))
}

pub(super) fn paragraphs(file: &'static str) -> impl Iterator<Item = Example> {
    file.split("\n\n").filter_map(|example| example.trim().split_once('\n'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::literals::RequestLiterals;
    use crate::planner::{Plan, cues};

    #[test]
    fn every_example_is_a_plan_that_the_runtime_would_accept() {
        let of_tools = tools_offered(Offered::Always).map(|tool| tool.examples);
        let all = Vec::from_iter(of_tools.chain([EXAMPLES]).chain(OTHERS)).join("\n");
        assert_eq!(examples().count(), all.split("\n\n").count());
        for (request, plan) in examples() {
            let admitted =
                Plan::parse(plan).and_then(|plan| RequestLiterals::of(request).validate_plan(plan));
            assert_eq!(admitted.err(), None, "{request}");
            assert!(
                !cues::withheld_tools(request).iter().any(|tool| plan.contains(tool)),
                "{request}"
            );
            assert!(cues::named(request).is_none_or(|tool| plan.contains(tool)), "{request}");
        }
    }
}
