//! `ngari somewhere market list`: the node's jobs, grants and offers, in words.

use ngari_error::Fault;
use ngari_rendering::one_line;
use ngari_somewhere::market::{Grant, Operation};
use ngari_somewhere::{Id, canonical};
use ngari_somewhere_api::Asked;
use ngari_somewhere_api::market::{Held, Holdings, Offer, Work, WorkOutcome};
use ngari_somewhere_api::network::now;
use ngari_terminal::outcome::Outcome;
use serde_json::json;

use crate::CommandLine;
use crate::ledger_time;
use crate::requests::ask;

fn job(
    own: Option<Id>,
    Held { id, capability, object: it, work, refund, .. }: &Held<Operation>,
) -> String {
    let role = match own {
        _ if own == Some(it.requester) => "bought".into(),
        _ if own == Some(it.owner) => format!("bought with your grant by {:.12}", it.requester),
        _ => format!("for {:.12}", it.requester),
    };
    let mut lines = vec![
        format!("Job {id}"),
        format!(
            "{capability}, {role}, {}, deadline {}",
            it.status.as_str(),
            ledger_time(it.task.deadline)
        ),
        format!("Input: {:.200}", canonical(&it.task.input)),
    ];
    let is_late = now() >= it.task.deadline;
    lines.extend(
        match (
            it.winner.and_then(|winner| it.contender(winner)),
            if is_late { refund } else { work },
        ) {
            (Some(won), _) => Some(format!(
                "Output: {:.200}\n  {:.12} was paid {}",
                canonical(&it.output),
                won.supplier,
                won.price
            )),
            _ if !it.is_active() => None,
            (_, Some(WorkOutcome::ApprovalId(id))) => {
                Some(format!("See `ngari approvals show {id}`."))
            }
            (_, Some(WorkOutcome::Failure(cause))) => {
                Some(format!("Nothing was proposed: {}", one_line(cause)))
            }
            (_, None) => is_late
                .then(|| "It is too late. A refund frees the credits and the supplier.".into()),
        },
    );
    lines.join("\n  ")
}

fn grant(own: Option<Id>, Held { id, capability, object: it, .. }: &Held<Grant>) -> String {
    let whose = match (own == Some(it.owner), own == Some(it.budget.agent)) {
        (true, true) => "your own".into(),
        (true, false) => format!("yours, for {:.12} to spend", it.budget.agent),
        (false, _) => format!("from {:.12}", it.owner),
    };
    let end = match it.closed {
        true => "closed".into(),
        false if it.has_ended(now()) => "expired, and to be closed".into(),
        false => format!("until {}", ledger_time(it.budget.expires)),
    };
    format!(
        "Grant {id}\n  {capability}, {whose}, {} of {} left, {end}",
        it.available, it.budget.total
    )
}

fn offer(Offer { contract, work }: &Offer) -> String {
    match work {
        Work::Skill { skill, .. } => format!("Offer for {contract}\n  The skill {skill}"),
        Work::Program { name, .. } => {
            format!("Offer for {contract}\n  The program {}", one_line(name))
        }
    }
}

pub(crate) async fn list(cli: &impl CommandLine) -> Result<Outcome, Fault> {
    let Holdings { identity, operations, grants, hindrance } = ask(cli, Asked::Holdings).await?;
    let offers: Vec<Offer> = cli.get("/somewhere/offers").await?;
    let (jobs, funds) = (
        operations.iter().map(|it| job(identity, it)),
        grants.iter().map(|it| grant(identity, it)),
    );
    let all = Vec::from_iter(jobs.chain(funds).chain(offers.iter().map(offer)));
    let text =
        if all.is_empty() { "There is no job, grant or offer.".into() } else { all.join("\n\n") };
    let fields = json!({ "jobs": operations, "grants": grants, "offers": offers });
    Ok(Outcome::new(fields, text).with_error(hindrance))
}
