//! Chooses the examples that resemble a request, and the tools to offer for it.
//!
//! A small model copies a pattern well and picks a tool badly. It is therefore shown those
//! examples, and the grammar offers only those tools. This improves accuracy and is not a security
//! check: the gate judges every call.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use ngari_search::Vector;
use tokio::sync::{Mutex, MutexGuard};

use super::Planner;
use super::cues::{self, SEARCH, SEND};
use super::plan::REPLY;
use super::prompt::{Example, examples};
use crate::tools::{Offered, Tool, tools_offered};

/// How many examples the model is shown. Each adds about 35 tokens to the prompt.
const SHOWN_EXAMPLES: usize = 2;
/// A tool is offered if its score is within this of the best tool's.
const MARGIN: f32 = 0.13;
/// Below this score a text resembles no example, as when it is in another language.
const MIN_SCORE: f32 = 0.25;
/// From this score on, a clause counts as asking for a step of its own.
const STEP_SCORE: f32 = 0.35;
/// The opening words are scored separately, because they decide a request such as "Remember that
/// …", whatever its topic.
const OPENING_WORDS: usize = 4;
const MAX_CLAUSES: usize = 6;
/// How often to look for an embedder, which may still be downloading.
const EMBEDDER_POLL_INTERVAL: Duration = Duration::from_secs(30);

pub(super) struct Shortlist {
    pub(super) tools: Vec<&'static Tool>,
    /// The most similar example is last.
    pub(super) examples: Vec<Example>,
}

/// A part of a request is its embedding and the tool, if any, that its wording explicitly asks for.
type Part = (Vector, Option<&'static str>);
type EmbeddedExamples = Vec<(Example, Vector)>;

/// The examples' vectors, with the digest of the embedder that made them.
#[derive(Default)]
pub(crate) struct ExampleEmbeddings(Mutex<(String, EmbeddedExamples)>);

impl Planner {
    /// If there is no embedder or no similar example, the list has every tool and no example.
    pub(super) async fn shortlist(&self, request: &str) -> Shortlist {
        let found = async {
            let parts = parts(request);
            let named: Vec<_> = parts.iter().map(|it| cues::named(it)).collect();
            let (embedder, meanings) = self.embedder.embed(parts).await?;
            let parts: Vec<_> = meanings.into_iter().zip(named).collect();
            Shortlist::among(
                &self.example_embeddings(&embedder).await?.1,
                &parts,
                &cues::withheld_tools(request),
            )
        };
        found.await.unwrap_or_else(|| Shortlist {
            tools: tools_offered(Offered::Always).collect(),
            examples: Vec::new(),
        })
    }

    /// Embeds the examples once there is an embedder, so that no request waits for that.
    pub(crate) async fn prepare_examples(self: Arc<Self>) {
        loop {
            tokio::time::sleep(EMBEDDER_POLL_INTERVAL).await;
            if let Some((embedder, _)) = self.embedder.embed(Vec::new()).await
                && self.example_embeddings(&embedder).await.is_some()
            {
                return;
            }
        }
    }

    /// The first call for a given embedder embeds all examples, which takes seconds.
    pub(crate) async fn example_embeddings(
        &self,
        embedder: &str,
    ) -> Option<MutexGuard<'_, (String, EmbeddedExamples)>> {
        let mut known = self.example_embeddings.0.lock().await;
        if known.0 != embedder {
            let (embedder, vectors) = self
                .embedder
                .embed(examples().map(|(request, _)| request.into()).collect())
                .await?;
            *known = (embedder, examples().zip(vectors).collect());
        }
        Some(known)
    }
}

/// The texts to score: the whole request, its opening, and then each of its clauses.
fn parts(request: &str) -> Vec<String> {
    let opening = request.split_whitespace().take(OPENING_WORDS).collect::<Vec<_>>().join(" ");
    let mut clauses = vec![request];
    for between in ["\n", ". ", "? ", "! ", "; ", ", ", " and ", " then ", " with "] {
        clauses = clauses.iter().flat_map(|clause| clause.split(between)).collect();
    }
    let others = clauses.into_iter().filter(|it| !it.trim().is_empty() && *it != request);
    [request, &opening].into_iter().chain(others.take(MAX_CLAUSES)).map(String::from).collect()
}

impl Shortlist {
    /// Offers the tools that score near the best for the whole request, and the best tool for each
    /// other part.
    fn among(known: &EmbeddedExamples, parts: &[Part], withheld_tools: &[&str]) -> Option<Self> {
        let whole = ranked(known, &parts.first()?.0);
        let is_named = parts.iter().any(|(_, named)| named.is_some());
        // `send_email` is not scored, because similarity reflects a request's topic and not whether
        // it asks to send.
        let candidates = tools_offered(Offered::Always).map(|it| it.name).chain([REPLY]);
        let candidates = candidates.filter(|it| *it != SEND && !withheld_tools.contains(it));
        // The search is always offered, since any request may be answered by a document.
        let (mut names, mut steps) = (vec![SEARCH], BTreeSet::new());
        names.extend([SEND].into_iter().filter(|it| !withheld_tools.contains(it)));
        for (at, (meaning, named)) in parts.iter().enumerate() {
            let ranked = ranked(known, meaning);
            let scores: Vec<_> =
                candidates.clone().map(|it| (it, tool_score(&ranked, it))).collect();
            let &(first, best) = scores.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
            if at == 0 && best < MIN_SCORE && !is_named {
                return None;
            }
            let least = MIN_SCORE.max(if at == 0 { best - MARGIN } else { best });
            names.extend(
                scores
                    .iter()
                    .filter(|(_, score)| *score >= least)
                    .map(|(name, _)| *name)
                    .chain(*named),
            );
            steps.extend(
                named.or((at > 1 && best >= STEP_SCORE && first != REPLY).then_some(first)),
            );
        }
        // A request of one clause that explicitly asks for a tool is offered only that tool, and
        // mail.
        if let [(_, Some(named)), _] = parts
            && *named != SEND
        {
            names.retain(|it| it == named || *it == SEND);
        }
        let mut examples: Vec<_> = whole.iter().map(|(example, _)| *example).collect();
        examples.retain(|(_, plan)| !withheld_tools.iter().any(|name| plan.contains(name)));
        // Where the clauses ask for several tools, an example with them all comes first.
        if is_named || steps.len() > 1 {
            examples
                .sort_by_key(|(_, plan)| steps.iter().filter(|name| !plan.contains(*name)).count());
        }
        let examples = examples.into_iter().take(SHOWN_EXAMPLES).rev().collect();
        let tools =
            tools_offered(Offered::Always).filter(|tool| names.contains(&tool.name)).collect();
        Some(Self { tools, examples })
    }
}

fn ranked(known: &EmbeddedExamples, text: &Vector) -> Vec<(Example, f32)> {
    let mut ranked: Vec<_> =
        known.iter().map(|(example, vector)| (*example, vector.cosine(text))).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

/// A tool's score: the mean similarity of the two nearest examples that use it. A single example
/// can be near because of one word.
fn tool_score(ranked: &[(Example, f32)], name: &str) -> f32 {
    let using = ranked.iter().filter(|((_, plan), _)| plan.contains(name));
    using.take(2).map(|(_, similarity)| similarity).sum::<f32>() / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tool_has_examples_by_which_it_can_be_shortlisted() {
        for tool in tools_offered(Offered::Always) {
            assert!(examples().filter(|it| it.1.contains(tool.name)).count() >= 2, "{}", tool.name);
        }
    }

    #[test]
    fn a_request_is_judged_whole_and_by_its_opening_and_clauses() {
        let request = "Note that rent is 1,200.50 and show today";
        assert_eq!(
            parts(request),
            [request, "Note that rent is", "Note that rent is 1,200.50", "show today"]
        );
        assert_eq!(parts(&"a, ".repeat(1000)).len(), 2 + MAX_CLAUSES);
    }

    #[test]
    fn close_rivals_and_the_tools_of_clauses_stay_and_a_strange_request_rules_out_none() {
        let known = [
            (("a", "list_calendar"), [1., 0., 0., 0.]),
            (("b", "list_calendar"), [0.99, 0.14, 0., 0.]),
            (("c", "send_email list_calendar"), [0.99, 0., 0., 0.14]),
            (("d", "market_quote"), [0., 1., 0., 0.]),
            (("e", "market_quote"), [0., 1., 0., 0.]),
            (("f", "run_code"), [0., 0., 1., 0.]),
            (("g", "run_code"), [0., 0., 1., 0.]),
            (("h", "list_calendar run_code"), [0.5, 0., 0.5, -0.7]),
        ];
        let known = known.iter().map(|it| (it.0, Vector::of(&it.1))).collect();
        let naming = |named, parts: &[[f32; 4]], may_send| {
            let parts: Vec<_> = parts.iter().map(|it| (Vector::of(it), named)).collect();
            let list = Shortlist::among(&known, &parts, if may_send { &[] } else { &[SEND] })?;
            let names = list.tools.iter().map(|it| it.name).filter(|it| *it != SEARCH);
            Some(Vec::from_iter(list.examples.iter().map(|it| it.0).chain(names)).join(" "))
        };
        let of = |parts: &[[f32; 4]], may_send| naming(None, parts, may_send);
        let plain = [0.9, 0., 0., 0.43];
        assert_eq!(of(&[plain], false).unwrap(), "b a list_calendar");
        assert_eq!(of(&[plain], true).unwrap(), "a c list_calendar send_email");
        assert_eq!(of(&[[0.72, 0.69, 0., 0.]], false).unwrap(), "a b list_calendar market_quote");
        assert_eq!(
            of(&[plain, [0., 0.67, 0.74, 0.]], false).unwrap(),
            "b a list_calendar run_code"
        );
        let two_steps = [plain, plain, plain, [0., 0., 1., 0.]];
        assert_eq!(of(&two_steps, false).unwrap(), "a h list_calendar run_code");
        assert_eq!(of(&[[0., 0., 0.1, 0.99]], false), None);
        let named = naming(Some("market_quote"), &[plain], false);
        assert_eq!(named.unwrap(), "e d list_calendar market_quote");
    }
}
