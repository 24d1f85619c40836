//! Exactly the objects that a write's `expected` must name.

use std::collections::BTreeSet;

use crate::market::{Grant, Operation};
use crate::profiles::handle_id;
use crate::{
    Code, Id, Instruction, Objects, Refusal, balance_id, committee_id, faucet_id, fees_id,
    performance_id, registry_id, slot_id,
};

/// What an instruction's meaning depends on, beside the ledger.
#[derive(Clone, Copy, Debug)]
pub struct Occasion {
    pub actor: Id,
    /// The id of the grant, operation or resource that it makes, if it makes one.
    pub created: Id,
    pub at: u64,
}

#[derive(Default)]
pub struct Dependencies {
    pub all: BTreeSet<Id>,
    /// Those of which the actor can get only the revision.
    pub hidden: BTreeSet<Id>,
}

struct Gathering<'a, O> {
    objects: &'a O,
    on: Occasion,
    found: Dependencies,
    /// The grants that an earlier instruction of the batch has closed.
    closed: Vec<Id>,
}

impl Instruction {
    /// `objects` must hold each operation that it names, and to cancel or refund one, its grant.
    pub fn dependencies(
        &self,
        on: Occasion,
        objects: &impl Objects,
    ) -> Result<Dependencies, Refusal> {
        let mut gathering =
            Gathering { objects, on, found: Dependencies::default(), closed: Vec::new() };
        gathering.add([on.actor]);
        self.parts().iter().try_for_each(|part| gathering.take(part))?;
        Ok(gathering.found)
    }
}

impl<O: Objects> Gathering<'_, O> {
    fn add(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.found.all.extend(ids);
    }

    fn add_private(&mut self, id: Id, readers: &[Id]) {
        self.found.all.insert(id);
        self.found.hidden.extend((!readers.contains(&self.on.actor)).then_some(id));
    }

    fn add_account(&mut self, owner: Id) {
        self.add([owner]);
        self.add_private(balance_id(owner), &[owner]);
    }

    fn take(&mut self, instruction: &Instruction) -> Result<(), Refusal> {
        use Instruction::*;
        let Occasion { actor, created, .. } = self.on;
        let own = balance_id(actor);
        match instruction {
            Register {} => self.add([own]),
            ClaimTestFunds {} => self.add([own, faucet_id()]),
            Transfer(it) => [actor, it.to].into_iter().for_each(|it| self.add_account(it)),
            ReplaceValidator(_) => self.add([committee_id()]),
            PublishContract { descriptor } => {
                self.add([own, fees_id(), registry_id(), descriptor.id()]);
            }
            CreateProgramResource(it) => {
                self.add([own, fees_id(), registry_id(), it.program, created]);
            }
            Invoke(plan) => {
                self.add([own, fees_id()]);
                self.add(plan.calls.iter().map(|call| call.program).chain(plan.resources()));
            }
            Grant(budget) => self.add([budget.agent, budget.contract, own, created]),
            Intent(task) | RaceIntent { task, .. } => {
                self.add([task.grant_id, task.contract, created]);
            }
            Subcontract { task, parent_operation } => {
                self.add([task.grant_id, task.contract, created, *parent_operation]);
            }
            Close { grant_id } => {
                self.add([*grant_id, own]);
                self.closed.push(*grant_id);
            }
            PublishSupplier { contract } => self.add([*contract, performance_id(actor, *contract)]),
            ClaimHandle { handle } => self.add([handle_id(handle)]),
            Award { operation_id: id, .. }
            | RaceAward { operation_id: id, .. }
            | Settle { operation_id: id, .. }
            | Cancel { operation_id: id }
            | Refund { operation_id: id } => self.take_work(instruction, *id)?,
            RotateKey(_) | RevokeSessions {} | UpdateProfile(_) | Batch { .. } => {}
        }
        Ok(())
    }

    fn take_work(&mut self, instruction: &Instruction, id: Id) -> Result<(), Refusal> {
        let missing = || Code::NotFound.because("there is no such operation");
        let operation: &Operation = self.objects.get(id).ok_or_else(missing)?;
        let (grant_id, contract) = (operation.task.grant_id, operation.task.contract);
        self.add([id]);
        self.add_private(grant_id, &[operation.owner, operation.requester]);

        let grant = self.objects.get::<Grant>(grant_id);
        let has_ended =
            self.closed.contains(&grant_id) || grant.is_some_and(|it| it.has_ended(self.on.at));
        let mut suppliers = Vec::from_iter(operation.contenders.iter().map(|it| it.supplier));
        let may_pay_the_owner = match instruction {
            Instruction::Settle { .. } => {
                self.add([contract, fees_id(), balance_id(self.on.actor)]);
                operation.is_a_race()
            }
            Instruction::Cancel { .. } => has_ended,
            Instruction::Refund { .. } => has_ended || operation.is_a_race(),
            award => {
                suppliers = award.bids().iter().map(|bid| bid.supplier).collect();
                self.add(suppliers.iter().copied().chain([contract]));
                if let Instruction::RaceAward { .. } = award {
                    suppliers.iter().for_each(|supplier| self.add_account(*supplier));
                }
                false
            }
        };
        if may_pay_the_owner {
            self.add_account(operation.owner);
        }
        if !matches!(instruction, Instruction::Cancel { .. }) {
            let records = |it| [slot_id(it, contract), performance_id(it, contract)];
            self.add(suppliers.into_iter().flat_map(records));
        }
        Ok(())
    }
}
