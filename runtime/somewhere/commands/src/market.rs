//! `ngari somewhere market`.

use ngari_error::{Fault, OrFault};
use ngari_somewhere::market::{Bid, Budget, Grant, Operation, Task, Terms};
use ngari_somewhere::{Contract, Id, Instruction, canonical};
use ngari_somewhere_api::Asked;
use ngari_somewhere_api::market::{Compared, Holdings, Offer, Work};
use ngari_somewhere_api::network::now;
use ngari_somewhere_api::orders::Order;
use ngari_terminal::outcome::{Outcome, table};
use serde_json::json;

use crate::CommandLine;
use crate::arguments::Market;
use crate::errors::{InputError, OrderError};
use crate::files::{json_argument, read_text};
use crate::holdings;
use crate::requests::{ask, own, propose, proved, write};

pub(crate) async fn run(cli: &impl CommandLine, command: Market) -> Result<Outcome, Fault> {
    let held = async |start: String| named(cli, &start).await;
    let instruction = match command {
        Market::List => return holdings::list(cli).await,
        Market::Quotes { contract } => {
            return ask(cli, Asked::Quotes(contract)).await.map(compared);
        }
        Market::Offer { contract, program, skill, grant } => {
            let work = match program {
                Some(path) => {
                    let name = path.file_name().unwrap_or_default().to_string_lossy().into();
                    Work::Program { name, source: read_text(cli, &path)? }
                }
                None => Work::Skill {
                    skill: skill.unwrap_or_default(),
                    grant: grant.unwrap_or_default(),
                },
            };
            return offer(cli, Offer { contract, work }).await;
        }
        Market::Withdraw { contract } => {
            cli.post::<()>("/somewhere/offers/withdraw", canonical(&contract)).await?;
            return Ok(Outcome::new(json!({ "withdrawn": contract }), "The offer is withdrawn."));
        }
        Market::Redo { job } => {
            ask::<()>(cli, Asked::Redo(held(job.clone()).await?)).await?;
            return Ok(Outcome::new(json!({ "job": job }), "The node looks at that job anew."));
        }
        Market::Quote { contract, price, capacity, takes, attempt_fee, seconds } => {
            proved::<Contract>(cli, contract, "contract").await?;
            let estimated_latency_ms = takes.saturating_mul(1000);
            let terms = Terms { contract, price, capacity, estimated_latency_ms, attempt_fee };
            return propose(cli, Order::Quote { terms, seconds }).await;
        }
        Market::Grant { contract, total, per_job, agent, seconds: expires } => {
            let (agent, per_task) = (agent.unwrap_or(own(cli).await?.1), per_job.unwrap_or(total));
            Instruction::Grant(Budget { agent, total, per_task, expires, contract })
        }
        Market::Open { grant, input, most, within: deadline, race, parent } => {
            let grant_id = held(grant).await?;
            let (input, Grant { budget, available, .. }) =
                (json_argument(cli, "the input", &input)?, proved(cli, grant_id, "grant").await?);
            let max_total = most.unwrap_or(budget.per_task.min(available).max(1));
            let task = Task { grant_id, contract: budget.contract, input, max_total, deadline };
            match (race, parent) {
                (Some(max_attempt_total), _) => Instruction::RaceIntent { task, max_attempt_total },
                (_, Some(parent)) => {
                    Instruction::Subcontract { task, parent_operation: held(parent).await? }
                }
                _ => Instruction::Intent(task),
            }
        }
        Market::Award { job, suppliers } => award(cli, held(job).await?, suppliers).await?,
        Market::Cancel { job } => Instruction::Cancel { operation_id: held(job).await? },
        Market::Refund { job } => Instruction::Refund { operation_id: held(job).await? },
        Market::Close { grant } => Instruction::Close { grant_id: held(grant).await? },
        Market::Declare { contract } => Instruction::PublishSupplier { contract },
        Market::Settle { job, output } => Instruction::Settle {
            operation_id: held(job).await?,
            output: json_argument(cli, "the output", &output)?,
        },
    };
    write(cli, instruction).await
}

/// The id of the one job or grant of this node whose id begins with `start`.
async fn named(cli: &impl CommandLine, start: &str) -> Result<Id, Fault> {
    if let Ok(whole) = start.parse() {
        return Ok(whole);
    }
    let Holdings { operations, grants, .. } = ask(cli, Asked::Holdings).await?;
    let all = operations.iter().map(|it| it.id).chain(grants.iter().map(|it| it.id));
    match Vec::from_iter(all.filter(|id| id.to_string().starts_with(start)))[..] {
        [only] => Ok(only),
        _ => Err(InputError::AmbiguousId.into()),
    }
}

async fn offer(cli: &impl CommandLine, offer: Offer) -> Result<Outcome, Fault> {
    let Contract { descriptor, .. } = proved(cli, offer.contract, "contract").await?;
    cli.post::<()>("/somewhere/offers", serde_json::to_string(&offer).cannot("write it")?).await?;
    let text = format!(
        "The node does the {} jobs that it is awarded, and asks you before each settlement.\n\
         To be found, run `ngari somewhere market quote`.",
        descriptor.capability
    );
    Ok(Outcome::new(json!({ "contract": offer.contract }), text))
}

async fn award(
    cli: &impl CommandLine,
    operation_id: Id,
    suppliers: Vec<Id>,
) -> Result<Instruction, Fault> {
    let operation: Operation = proved(cli, operation_id, "job").await?;
    let quotes: Vec<Compared> = ask(cli, Asked::Quotes(operation.task.contract)).await?;
    let cheapest = |supplier: Option<Id>| {
        let fits = |Compared { quote, active, .. }: &&Compared| {
            let is_wanted =
                supplier.map_or(quote.supplier != operation.requester, |it| it == quote.supplier);
            is_wanted
                && *active < quote.terms.capacity
                && (operation.is_a_race() || quote.terms.attempt_fee == 0)
        };
        let found = quotes.iter().find(fits).map(|it| it.quote.clone());
        found
            .map(|quote| Bid { supplier: quote.supplier, quote })
            .ok_or(OrderError::NoUsableQuote { supplier })
    };
    let mut contenders =
        suppliers.into_iter().map(|it| cheapest(Some(it))).collect::<Result<Vec<_>, _>>()?;
    if contenders.is_empty() {
        contenders.push(cheapest(None)?);
    }
    match (operation.is_a_race(), &contenders[..]) {
        (true, _) => Ok(Instruction::RaceAward { operation_id, contenders }),
        (false, [bid]) => Ok(Instruction::Award { operation_id, bid: bid.clone().into() }),
        _ => Err(OrderError::SeveralSuppliers.into()),
    }
}

fn compared(quotes: Vec<Compared>) -> Outcome {
    let row = |Compared { quote, handle, active, performance }: &Compared| {
        let Terms { price, capacity, estimated_latency_ms, attempt_fee, .. } = quote.terms;
        vec![
            format!(
                "{}{}",
                quote.supplier,
                handle.as_ref().map(|it| format!(" @{it}")).unwrap_or_default()
            ),
            price.to_string(),
            attempt_fee.to_string(),
            format!("{} s", estimated_latency_ms.div_ceil(1000)),
            format!("{active} of {capacity}"),
            performance
                .map_or("no record".into(), |it| format!("{} of {}", it.settled, it.awarded)),
            format!("{} s", quote.expires.saturating_sub(now())),
        ]
    };
    let titles = ["Supplier", "Price", "Attempt", "Takes", "Busy", "Settled", "Holds"];
    let text = table(&titles, quotes.iter().map(row).collect(), "No quote holds just now.");
    Outcome::new(json!({ "quotes": quotes }), text)
}
