//! The worked examples that a request resembles, and the tools that they use.
//!
//! A small model copies a pattern well and picks a tool badly. So it is shown those examples, and
//! the grammar offers those tools. That is an aid and no guard: the gate judges whatever is called.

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

/// Each costs the time to read about 35 tokens.
const SHOWN: usize = 2;
/// How far behind the likeliest tool another may be.
const MARGIN: f32 = 0.13;
/// Below it, a text is like nothing known, as in another language.
const FAINT: f32 = 0.25;
/// From it on, a clause is taken to ask for a step.
const CLEAR: f32 = 0.35;
/// "Remember that …" is decided by its opening, whatever it goes on about.
const OPENING_WORDS: usize = 4;
const MOST_CLAUSES: usize = 6;
/// An embedder may still be downloading.
const BETWEEN_LOOKS: Duration = Duration::from_secs(30);

pub(super) struct Shortlist {
    pub(super) tools: Vec<&'static Tool>,
    /// The nearest is last.
    pub(super) examples: Vec<Example>,
}

/// A part of a request is its embedding and the tool, if any, that its wording explicitly asks for.
type Part = (Vector, Option<&'static str>);
type Meanings = Vec<(Example, Vector)>;

/// The examples' meanings, with the digest of the embedder that made them.
#[derive(Default)]
pub(crate) struct ExampleEmbeddings(Mutex<(String, Meanings)>);

impl Planner {
    /// Every tool and no example, where there is no embedder or nothing is near.
    pub(super) async fn shortlist(&self, request: &str) -> Shortlist {
        let found = async {
            let parts = parts(request);
            let named: Vec<_> = parts.iter().map(|it| cues::named(it)).collect();
            let (embedder, meanings) = self.embedder.embed(parts).await?;
            let parts: Vec<_> = meanings.into_iter().zip(named).collect();
            Shortlist::among(
                &self.example_embeddings(&embedder).await?.1,
                &parts,
                &cues::barred(request),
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
            tokio::time::sleep(BETWEEN_LOOKS).await;
            if let Some((embedder, _)) = self.embedder.embed(Vec::new()).await
                && self.example_embeddings(&embedder).await.is_some()
            {
                return;
            }
        }
    }

    /// The first call for an embedder takes seconds.
    pub(crate) async fn example_embeddings(
        &self,
        embedder: &str,
    ) -> Option<MutexGuard<'_, (String, Meanings)>> {
        let mut known = self.example_embeddings.0.lock().await;
        if known.0 != embedder {
            let (embedder, vectors) =
                self.embedder.embed(examples().map(|it| it.0.into()).collect()).await?;
            *known = (embedder, examples().zip(vectors).collect());
        }
        Some(known)
    }
}

/// The whole request, its opening, then the clauses that may each ask for a step.
fn parts(request: &str) -> Vec<String> {
    let opening = request.split_whitespace().take(OPENING_WORDS).collect::<Vec<_>>().join(" ");
    let mut clauses = vec![request];
    for between in ["\n", ". ", "? ", "! ", "; ", ", ", " and ", " then ", " with "] {
        clauses = clauses.iter().flat_map(|clause| clause.split(between)).collect();
    }
    let others = clauses.into_iter().filter(|it| !it.trim().is_empty() && *it != request);
    [request, &opening].into_iter().chain(others.take(MOST_CLAUSES)).map(String::from).collect()
}

impl Shortlist {
    /// The tools near the best for the whole request, and the best for each other part.
    fn among(known: &Meanings, parts: &[Part], barred: &[&str]) -> Option<Self> {
        let whole = ranked(known, &parts.first()?.0);
        let is_named = parts.iter().any(|it| it.1.is_some());
        // Likeness goes by what a request is about, and not by whether it is to be sent.
        let rivals = tools_offered(Offered::Always).map(|it| it.name).chain([REPLY]);
        let rivals = rivals.filter(|it| *it != SEND && !barred.contains(it));
        // Anything can be looked up.
        let (mut names, mut steps) = (vec![SEARCH], BTreeSet::new());
        names.extend([SEND].into_iter().filter(|it| !barred.contains(it)));
        for (at, (meaning, named)) in parts.iter().enumerate() {
            let ranked = ranked(known, meaning);
            let scores: Vec<_> = rivals.clone().map(|it| (it, likeness(&ranked, it))).collect();
            let &(first, best) = scores.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
            if at == 0 && best < FAINT && !is_named {
                return None;
            }
            let least = FAINT.max(if at == 0 { best - MARGIN } else { best });
            names.extend(scores.iter().filter(|it| it.1 >= least).map(|it| it.0).chain(*named));
            steps.extend(named.or((at > 1 && best >= CLEAR && first != REPLY).then_some(first)));
        }
        // A single clause that names its tool needs no other.
        if let [(_, Some(named)), _] = parts
            && *named != SEND
        {
            names.retain(|it| it == named || *it == SEND);
        }
        let mut examples: Vec<_> = whole.iter().map(|it| it.0).collect();
        examples.retain(|it| !barred.iter().any(|name| it.1.contains(name)));
        // Where the clauses ask for several tools, an example with them all comes first.
        if is_named || steps.len() > 1 {
            examples.sort_by_key(|it| steps.iter().filter(|name| !it.1.contains(*name)).count());
        }
        let examples = examples.into_iter().take(SHOWN).rev().collect();
        let tools =
            tools_offered(Offered::Always).filter(|tool| names.contains(&tool.name)).collect();
        Some(Self { tools, examples })
    }
}

fn ranked(known: &Meanings, text: &Vector) -> Vec<(Example, f32)> {
    let mut ranked: Vec<_> = known.iter().map(|it| (it.0, it.1.cosine(text))).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

/// The mean of the two nearest that use it, since one can be near by a single word.
fn likeness(ranked: &[(Example, f32)], name: &str) -> f32 {
    let using = ranked.iter().filter(|((_, plan), _)| plan.contains(name));
    using.take(2).map(|it| it.1).sum::<f32>() / 2.0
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
        assert_eq!(parts(&"a, ".repeat(1000)).len(), 2 + MOST_CLAUSES);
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
