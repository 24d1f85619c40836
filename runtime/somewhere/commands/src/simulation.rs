//! `ngari somewhere program simulate`: the ledger's own rules, on a ledger that holds one program.

use std::collections::BTreeMap;

use ngari_error::Fault;
use ngari_ledger::rehearse;
use ngari_somewhere::bounds::{VALUE_BYTES, require_bounded};
use ngari_somewhere::programs::{Descriptor, Plan, Resource};
use ngari_somewhere::{
    Balance, Contract, Flaw, Id, Identity, Instruction, Key, LARGEST, Network, Object, Objects,
    Occasion, Refusal, balance_id, hash,
};
use ngari_somewhere_api::network::now;
use ngari_terminal::outcome::Outcome;
use serde_json::{Value, json};

use crate::CommandLine;
use crate::arguments::Trial;
use crate::errors::OrderError;
use crate::files::json_argument;
use crate::program::{PLAN_SECONDS, call_of};

struct Scratch(BTreeMap<Id, Object>);

impl Objects for Scratch {
    fn find(&self, id: Id) -> Option<&Object> {
        self.0.get(&id)
    }
}

fn rejected(cause: impl std::fmt::Display) -> Fault {
    OrderError::SimulationRejected { cause: cause.to_string() }.into()
}

impl Scratch {
    /// The actor has all the credits that there can be.
    fn write(&mut self, actor: Id, instruction: Instruction) -> Result<Id, Refusal> {
        instruction.check()?;
        let network = Network::found([1, 2, 3, 4].map(|it| Key([it; 32])), actor)?;
        self.0.insert(balance_id(actor), Balance { owner: actor, amount: LARGEST }.into());
        let (on, identity) =
            (Occasion { actor, created: hash(&"resource"), at: now() }, Identity::of(Key(actor.0)));
        self.0.extend(rehearse(&network, self, identity, (&instruction, on))?.changed);
        Ok(on.created)
    }
}

fn job(
    descriptor: &Descriptor,
    input: &Value,
    output: Option<&Value>,
) -> Result<Vec<String>, Flaw> {
    let by = |name| move |flaw| Flaw(format!("{name} rejects it: {flaw}"));
    require_bounded("the input", input, VALUE_BYTES)?;
    descriptor.validate.accepts(input, None).map_err(by("validate"))?;
    let Some(output) = output else { return Ok(vec!["validate".into()]) };
    require_bounded("the output", output, VALUE_BYTES)?;
    descriptor.verify.accepts(input, Some(output)).map_err(by("verify"))?;
    Ok(vec!["validate".into(), "verify".into()])
}

pub(crate) fn run(
    cli: &impl CommandLine,
    descriptor: Descriptor,
    trial: Trial,
) -> Result<Outcome, Fault> {
    let read =
        |what, typed: Option<String>| typed.map(|it| json_argument(cli, what, &it)).transpose();
    let input = read("the input", trial.input)?.unwrap_or_default();
    let accepted = match read("the data", trial.data)? {
        None => job(&descriptor, &input, read("the output", trial.output)?.as_ref())
            .map_err(rejected)?,
        Some(data) => {
            let (program, creator) = (descriptor.id(), trial.creator.unwrap_or(Id([0; 32])));
            let mut ledger =
                Scratch([(program, Contract { descriptor, publisher: creator }.into())].into());
            let resource = Resource { program, amount: trial.amount, data };
            let id = ledger
                .write(creator, Instruction::CreateProgramResource(resource.clone()))
                .map_err(rejected)?;
            let mut accepted = vec!["initialize".into()];
            if let Some(method) = trial.method {
                accepted.extend([method.clone(), "finalize".into()]);
                let call = call_of(
                    (id, resource),
                    (method, input),
                    read("the new data", trial.to)?,
                    (0, 0),
                )?;
                let plan = Plan {
                    calls: vec![call],
                    funding: 0,
                    withdrawal: 0,
                    expires: now() + PLAN_SECONDS,
                };
                ledger
                    .write(trial.caller.unwrap_or(creator), Instruction::Invoke(plan))
                    .map_err(rejected)?;
            }
            accepted
        }
    };
    Ok(Outcome::new(
        json!({ "accepted": accepted }),
        format!("Accepted by {}.", accepted.join(", ")),
    ))
}
