//! Offers the model Somewhere's tools, but only for a request that speaks of that network.

use std::sync::LazyLock;

use regex::Regex;

use super::literals::RequestLiterals;
use super::prompt::Example;
use crate::tools::{Kind, Offered, Tool, tools_offered};

static CUE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\bcredits\b|\b(on|over|via|my|our) somewhere\b|\bsomewhere (balance|inbox|messages?)\b")
        .expect("a fixed pattern")
});

pub(super) fn examples() -> impl Iterator<Item = Example> {
    tools_offered(Offered::ForSomewhere).flat_map(|tool| super::prompt::paragraphs(tool.examples))
}

/// The Somewhere tools for which the request contains every value that they need.
pub(super) fn tools(request: &str, literals: &RequestLiterals) -> Vec<&'static Tool> {
    let (has_a_peer, has_an_amount) =
        (literals.identities().next().is_some(), literals.amounts().next().is_some());
    let can_be_given = |kind| match kind {
        Kind::Identity => has_a_peer,
        Kind::Amount => has_an_amount,
        _ => true,
    };
    let is_meant =
        CUE.is_match(request) || RequestLiterals::of(request).identities().next().is_some();
    let all = tools_offered(Offered::ForSomewhere).filter(|_| is_meant);
    all.filter(|tool| tool.parameters.iter().all(|it| can_be_given(it.kind))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::Plan;

    #[test]
    fn a_plan_takes_its_peer_and_its_amount_from_the_request() {
        for (request, plan) in examples() {
            assert!(
                RequestLiterals::of(request).validate_plan(Plan::parse(plan).unwrap()).is_ok(),
                "{request}"
            );
            assert!(
                tools(request, &RequestLiterals::of(request))
                    .iter()
                    .any(|it| plan.contains(it.name))
            );
        }
        let (peer, other) = ("ab77".repeat(16), "cd".repeat(32));
        let request = format!("Pay {peer} 25 credits");
        let flaw = |to: &str, amount| {
            let plan = Plan::parse(&format!(r#"somewhere_transfer("{to}", "{amount}")"#)).unwrap();
            RequestLiterals::of(&request).validate_plan(plan).err()
        };
        assert_eq!(flaw(&peer, "25"), None);
        assert_eq!(flaw(&peer, "77"), Some("it made up an amount"));
        assert_eq!(flaw(&other, "25"), Some("it chose a peer that the request does not name"));
    }

    #[test]
    fn an_everyday_request_is_offered_none() {
        for request in ["The lease is somewhere in my files", "List last month's credit notes"] {
            assert!(tools(request, &RequestLiterals::of(request)).is_empty(), "{request}");
        }
    }
}
