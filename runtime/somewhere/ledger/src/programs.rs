//! The instructions that publish a program, make its resources and change them.

use std::collections::BTreeMap;

use ngari_somewhere::programs::{
    Call, Descriptor, MOST_EVALUATED, MOST_IN_ALL, PLAN_SECONDS, PROGRAMS_OF_ONE, Plan,
    RESOURCES_OF_ONE, Resource, Update,
};
use ngari_somewhere::rules::Predicate;
use ngari_somewhere::{
    Code, Contract, Id, Objects, Refusal, Registry, registry_id, require, to_value,
};
use serde::Serialize;
use serde_json::Value;

use crate::draft::Draft;

/// What a state predicate reads.
#[derive(Serialize)]
struct Context<'a> {
    actor: Id,
    program: Id,
    method: &'a str,
    args: &'a Value,
    before: Vec<View>,
    after: Vec<View>,
    funding: u64,
    withdrawal: u64,
    at: u64,
}

#[derive(Serialize)]
struct View {
    id: Id,
    #[serde(flatten)]
    resource: Resource,
}

pub(crate) fn obey(
    name: &str,
    predicate: &Predicate,
    input: &Value,
    output: Option<&Value>,
) -> Result<(), Refusal> {
    let rejected = |flaw| Code::RejectedByRule.because(format!("{name} rejects it: {flaw}"));
    predicate.accepts(input, output).map_err(rejected)
}

impl Context<'_> {
    /// `left` is how many instructions the transaction may still evaluate.
    fn obey(&self, predicate: Option<&Predicate>, left: &mut usize) -> Result<(), Refusal> {
        let method = format!("{:.40}", self.method);
        let missing =
            || Code::NotFound.because(format!("the program has no rule for \"{method}\""));
        let predicate = predicate.ok_or_else(missing)?;
        require(predicate.0.len() <= *left, "a plan evaluates at most 1,024 instructions")?;
        *left -= predicate.0.len();
        obey(&method, predicate, &to_value(self), None)
    }
}

/// Counts one more, for an identity and for the network.
fn count(own: &mut u64, most: u64, all: &mut u64, what: &str) -> Result<(), Refusal> {
    (*own, *all) = (*own + 1, *all + 1);
    Code::LimitReached.unless(*own <= most, &format!("an identity has at most {most} {what}"))?;
    Code::LimitReached.unless(*all <= MOST_IN_ALL, &format!("the network has 4,096 {what}"))
}

impl<O: Objects> Draft<'_, O> {
    pub(crate) fn descriptor(&self, program: Id) -> Result<Descriptor, Refusal> {
        self.take::<Contract>(program, "contract").map(|it| it.descriptor)
    }

    fn pay_fee(&mut self, fee: u64, beside: u64) -> Result<(), Refusal> {
        self.debit(fee + beside).map(|()| self.collect_fee(fee))
    }

    /// Returns the context for a call of `method`, with no arguments and no resources yet. `flow`
    /// is the funding, then the withdrawal.
    fn context<'a>(&self, program: Id, method: &'a str, flow: (u64, u64)) -> Context<'a> {
        let (actor, at, (funding, withdrawal)) = (self.on.actor, self.on.at, flow);
        let (args, before, after) = (&Value::Null, Vec::new(), Vec::new());
        Context { actor, program, method, args, before, after, funding, withdrawal, at }
    }

    fn views(&self, ids: &[Id]) -> Result<Vec<View>, Refusal> {
        ids.iter().map(|&id| Ok(View { id, resource: self.take(id, "resource")? })).collect()
    }

    pub(crate) fn publish(&mut self, descriptor: &Descriptor) -> Result<(), Refusal> {
        let id = descriptor.id();
        Code::StateConflict
            .unless(self.find(id).is_none(), &format!("that program is published, as {id}"))?;
        let mut registry: Registry = self.take_or_default(registry_id());
        count(&mut self.identity.programs, PROGRAMS_OF_ONE, &mut registry.programs, "programs")?;
        self.put(registry_id(), registry);
        self.put(id, Contract { descriptor: descriptor.clone(), publisher: self.on.actor });
        self.pay_fee(descriptor.fee(), 0)
    }

    pub(crate) fn create(&mut self, resource: &Resource) -> Result<(), Refusal> {
        let (id, descriptor) = (self.on.created, self.descriptor(resource.program)?);
        let mut registry: Registry = self.take_or_default(registry_id());
        count(
            &mut self.identity.resources,
            RESOURCES_OF_ONE,
            &mut registry.resources,
            "resources",
        )?;
        self.put(registry_id(), registry);
        self.put(id, resource.clone());
        let context = self.context(resource.program, "initialize", (resource.amount, 0));
        Context { after: self.views(&[id])?, ..context }
            .obey(descriptor.initialize.as_ref(), &mut { MOST_EVALUATED })?;
        self.pay_fee(resource.fee(), resource.amount)
    }

    pub(crate) fn invoke(&mut self, plan: &Plan) -> Result<(), Refusal> {
        let (flow, mut left) = ((plan.funding, plan.withdrawal), MOST_EVALUATED);
        Code::Expired.unless(self.on.at < plan.expires, "the plan has expired")?;
        require(plan.expires - self.on.at <= PLAN_SECONDS, "a plan expires within 300 seconds")?;
        self.pay_fee(Plan::FEE, plan.funding)?;

        let mut at_the_start = BTreeMap::new();
        for Call { program, method, input: args, resources, updates } in &plan.calls {
            let (descriptor, before) = (self.descriptor(*program)?, self.views(resources)?);
            for (&id, Update { amount, data }) in updates {
                let old: Resource = self.take(id, "resource")?;
                let flaw = "a call updates only its own program's resources";
                Code::NotAuthorized.unless(old.program == *program, flaw)?;
                at_the_start.entry(id).or_insert(old);
                self.put(id, Resource { program: *program, amount: *amount, data: data.clone() });
            }
            let after = self.views(resources)?;
            Context { args, before, after, ..self.context(*program, method, flow) }
                .obey(descriptor.method(method), &mut left)?;
        }

        let (mut came, mut went) = flow;
        for (id, resource) in at_the_start {
            let (program, after) = (resource.program, self.views(&[id])?);
            (came, went) = (came + resource.amount, went + after[0].resource.amount);
            let before = vec![View { id, resource }];
            Context { before, after, ..self.context(program, "finalize", flow) }
                .obey(self.descriptor(program)?.finalize.as_ref(), &mut left)?;
        }
        require(came == went, "the amounts do not rise by the funding less the withdrawal")?;
        self.credit(self.on.actor, plan.withdrawal);
        Ok(())
    }
}
