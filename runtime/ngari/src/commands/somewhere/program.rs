//! `ngari somewhere program`.

use std::path::Path;

use ngari_error::Fault;
use ngari_rendering::one_line;
use ngari_somewhere::programs::{Call, Descriptor, Plan, Resource, Update};
use ngari_somewhere::views::Listed;
use ngari_somewhere::{Id, Instruction, canonical, exactly, parse};
use ngari_somewhere_api::orders::shown;
use ngari_somewhere_api::{Asked, credits};
use serde_json::{Value, json};

use super::{ask, flawed, object, proved, simulation, text_of, value, write};
use crate::arguments::Program;
use crate::client::Client;
use crate::outcome::{Outcome, labelled, table};

/// From its signing. It is sent at once, so this is only room for clocks and retries.
pub(super) const PLAN_SECONDS: u64 = 120;

fn read(file: &Path) -> Result<Descriptor, Fault> {
    let descriptor = parse::<Descriptor>(text_of(file)?.as_bytes());
    descriptor.and_then(|it| it.check().map(|()| it)).map_err(flawed(file.display()))
}

/// `flow` is the funding and the withdrawal.
pub(super) fn call_of(
    (id, resource): (Id, Resource),
    (method, input): (String, Value),
    data: Option<Value>,
    flow: (u64, u64),
) -> Result<Call, Fault> {
    let amount = resource.amount.saturating_add(flow.0).checked_sub(flow.1).ok_or_else(|| {
        Fault::new(format!("the resource holds {}", credits(resource.amount)), "Withdraw less.")
    })?;
    let updates = [(id, Update { amount, data: data.unwrap_or(resource.data) })].into();
    Ok(Call { program: resource.program, method, input, resources: vec![id], updates })
}

pub(super) async fn run(client: &Client, command: Program) -> Result<Outcome, Fault> {
    match command {
        Program::Check { file } => read(&file).map(|descriptor| checked(&descriptor)),
        Program::Simulate { file, trial } => simulation::run(read(&file)?, trial),
        Program::Publish { file } => {
            write(client, Instruction::PublishContract { descriptor: read(&file)?.into() }).await
        }
        Program::Create { program, data, amount } => {
            let resource = Resource { program, amount, data: value("the data", &data)? };
            write(client, Instruction::CreateProgramResource(resource)).await
        }
        Program::Invoke { resource, method, data, input, calls, funding, withdrawal } => {
            let calls = match resource.zip(method) {
                Some((id, method)) => {
                    let data = data.map(|it| value("the data", &it)).transpose()?;
                    let asked = (method, value("the input", &input)?);
                    let resource = (id, proved(client, id, "resource").await?);
                    vec![call_of(resource, asked, data, (funding, withdrawal))?]
                }
                None => exactly(&value("the list of calls", &calls.unwrap_or_default())?)
                    .map_err(flawed("the list of calls"))?,
            };
            let plan = Plan { calls, funding, withdrawal, expires: PLAN_SECONDS };
            write(client, Instruction::Invoke(plan)).await
        }
        Program::Show { id } => {
            let absent = || Fault::new("the ledger has no such object", "Check what you gave.");
            let object = object(client, id).await?.ok_or_else(absent)?;
            Ok(Outcome::new(json!({ "id": id, "object": object }), shown(&object)))
        }
        Program::List => {
            let all: Vec<Listed> = ask(client, Asked::Contracts).await?;
            let row = |it: &Listed| {
                let words =
                    [&it.capability, &it.acceptance].map(|it| format!("{:.70}", one_line(it)));
                [it.id.to_string()].into_iter().chain(words).collect()
            };
            let titles = ["Program", "Capability", "It says"];
            let text = table(&titles, all.iter().map(row).collect(), "None is published.");
            Ok(Outcome::new(json!({ "programs": all }), text))
        }
    }
}

fn checked(descriptor: &Descriptor) -> Outcome {
    let (id, bytes, fee) = (descriptor.id(), canonical(descriptor).len(), descriptor.fee());
    let methods = Vec::from_iter(descriptor.methods.iter().flatten().map(|it| it.0.as_str()));
    let text = labelled(&[
        ("Program", &id.to_string()),
        ("Capability", &descriptor.capability),
        ("Methods", &if methods.is_empty() { "none".into() } else { methods.join(", ") }),
        ("Publishing", &format!("{}, for {bytes} bytes", credits(fee))),
    ]);
    let capability = &descriptor.capability;
    let fields = json!({ "id": id, "capability": capability, "methods": methods, "bytes": bytes, "fee": fee });
    Outcome::new(fields, text)
}
