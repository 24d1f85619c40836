//! `ngari somewhere program`.

use std::path::Path;

use ngari_error::Fault;
use ngari_rendering::one_line;
use ngari_somewhere::programs::{Call, Descriptor, Plan, Resource, Update};
use ngari_somewhere::views::Listed;
use ngari_somewhere::{Id, Instruction, canonical, exactly, parse};
use ngari_somewhere_api::orders::shown;
use ngari_somewhere_api::{Asked, credits};
use ngari_terminal::outcome::{Outcome, labelled, table};
use serde_json::{Value, json};

use crate::CommandLine;
use crate::arguments::Program;
use crate::errors::{InputError, OrderError};
use crate::files::{invalid, json_argument, read_text};
use crate::requests::{ask, object, proved, write};
use crate::simulation;

/// From its signing. It is sent at once, so this is only room for clocks and retries.
pub(crate) const PLAN_SECONDS: u64 = 120;

fn read(cli: &impl CommandLine, file: &Path) -> Result<Descriptor, Fault> {
    let descriptor = parse::<Descriptor>(read_text(cli, file)?.as_bytes());
    descriptor.and_then(|it| it.check().map(|()| it)).map_err(invalid(file.display()))
}

/// `flow` is the funding and the withdrawal.
pub(crate) fn call_of(
    (id, resource): (Id, Resource),
    (method, input): (String, Value),
    data: Option<Value>,
    flow: (u64, u64),
) -> Result<Call, Fault> {
    let amount = resource
        .amount
        .saturating_add(flow.0)
        .checked_sub(flow.1)
        .ok_or(OrderError::Overdrawn { held: resource.amount })?;
    let updates = [(id, Update { amount, data: data.unwrap_or(resource.data) })].into();
    Ok(Call { program: resource.program, method, input, resources: vec![id], updates })
}

pub(crate) async fn run(cli: &impl CommandLine, command: Program) -> Result<Outcome, Fault> {
    match command {
        Program::Check { file } => read(cli, &file).map(|descriptor| checked(&descriptor)),
        Program::Simulate { file, trial } => simulation::run(cli, read(cli, &file)?, trial),
        Program::Publish { file } => {
            write(cli, Instruction::PublishContract { descriptor: read(cli, &file)?.into() }).await
        }
        Program::Create { program, data, amount } => {
            let resource =
                Resource { program, amount, data: json_argument(cli, "the data", &data)? };
            write(cli, Instruction::CreateProgramResource(resource)).await
        }
        Program::Invoke { resource, method, data, input, calls, funding, withdrawal } => {
            let calls = match resource.zip(method) {
                Some((id, method)) => {
                    let data = data.map(|it| json_argument(cli, "the data", &it)).transpose()?;
                    let asked = (method, json_argument(cli, "the input", &input)?);
                    let resource = (id, proved(cli, id, "resource").await?);
                    vec![call_of(resource, asked, data, (funding, withdrawal))?]
                }
                None => {
                    exactly(&json_argument(cli, "the list of calls", &calls.unwrap_or_default())?)
                        .map_err(invalid("the list of calls"))?
                }
            };
            let plan = Plan { calls, funding, withdrawal, expires: PLAN_SECONDS };
            write(cli, Instruction::Invoke(plan)).await
        }
        Program::Show { id } => {
            let object = object(cli, id).await?.ok_or(InputError::NoSuchObject)?;
            Ok(Outcome::new(json!({ "id": id, "object": object }), shown(&object)))
        }
        Program::List => {
            let all: Vec<Listed> = ask(cli, Asked::Contracts).await?;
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
