//! Random writes of every kind, on four ledgers that take turns to propose.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use ngari_ledger::{Checked, Entry, Ledger};
use ngari_somewhere::authority::Rotation;
use ngari_somewhere::market::{Budget, Grant, Operation, Status, Task};
use ngari_somewhere::programs::{Call, Plan, Resource, Update};
use ngari_somewhere::{Id, Identity, Instruction, Object, Objects, Secret, Stored, Transfer, hash};
use serde_json::json;

use crate::{NOW, bid, founded, program, publish, secret, signed_at};

struct World {
    random: Rng,
    at: u64,
    ledgers: [Ledger; 4],
    keys: BTreeMap<Id, Secret>,
    stored: BTreeMap<Id, Entry>,
}

impl World {
    fn all<T: Stored>(&self) -> impl Iterator<Item = (Id, T)> {
        self.stored.iter().filter_map(|(id, it)| Some((*id, T::within(&it.object)?.clone())))
    }

    /// Nearly always one that fits.
    fn pick<T: Stored>(&mut self, fits: impl Fn(&T) -> bool) -> Option<(Id, T)> {
        let takes_any = self.random.u8(..10) == 0;
        let some = Vec::from_iter(self.all::<T>().filter(|it| takes_any || fits(&it.1)));
        self.random.choice(some)
    }

    fn anyone(&mut self) -> Id {
        *self.random.choice(self.keys.keys()).unwrap()
    }

    fn task(&mut self, agent: Option<Id>) -> Option<(Id, Task)> {
        let at = self.at;
        let fits =
            |it: &Grant| !it.has_ended(at) && agent.is_none_or(|agent| agent == it.budget.agent);
        let (grant_id, Grant { budget, .. }) = self.pick(fits)?;
        let (max_total, deadline) = (self.random.u64(10..45), at + self.random.u64(..60));
        let input = self.random.u8(..).into();
        Some((
            budget.agent,
            Task { grant_id, contract: budget.contract, input, max_total, deadline },
        ))
    }

    fn ending(&mut self) -> Option<(Id, Instruction)> {
        let at = self.at;
        Some(match self.random.u8(..9) {
            0 => {
                let (operation_id, it) = self.pick(|it: &Operation| it.status == Status::Open)?;
                (it.requester, Instruction::Cancel { operation_id })
            }
            1 | 2 => {
                let due = |it: &Operation| it.is_active() && it.task.deadline <= at;
                (self.anyone(), Instruction::Refund { operation_id: self.pick(due)?.0 })
            }
            3 => {
                let (grant_id, it) = self.pick(|it: &Grant| !it.closed)?;
                (it.owner, Instruction::Close { grant_id })
            }
            4 => {
                let amount = self.random.choice([0, 1, 50, 900, 20_000])?;
                (self.anyone(), Instruction::Transfer(Transfer { to: self.anyone(), amount }))
            }
            _ => {
                let is_live = |it: &Operation| !it.contenders.is_empty() && at < it.task.deadline;
                let (operation_id, it) = self.pick(is_live)?;
                let output = if self.random.u8(..8) == 0 { json!("wrong") } else { it.task.input };
                (
                    self.random.choice(it.contenders)?.supplier,
                    Instruction::Settle { operation_id, output },
                )
            }
        })
    }

    fn award(&mut self) -> Option<(Id, Instruction)> {
        let at = self.at;
        let (operation_id, it) =
            self.pick(|it: &Operation| it.status == Status::Open && at < it.task.deadline)?;
        let count = if it.is_a_race() { self.random.usize(1..4) } else { 1 };
        let contenders = Vec::from_iter((0..count).map(|_| {
            let (supplier, fee) = (self.anyone(), self.random.u64(..3) * u64::from(it.is_a_race()));
            let (price, issued) = (self.random.u64(1..20), at - self.random.u64(..33));
            bid(&self.ledgers[0], &self.keys[&supplier], (price, fee), issued)
        }));
        Some(match it.is_a_race() {
            true => (it.requester, Instruction::RaceAward { operation_id, contenders }),
            false => (
                it.requester,
                Instruction::Award { operation_id, bid: contenders[0].clone().into() },
            ),
        })
    }

    fn plan(&mut self) -> Option<Instruction> {
        let (mut calls, mut rises) = (Vec::new(), BTreeMap::new());
        for _ in 0..self.random.u8(1..4) {
            let (id, old) = self.pick(|_: &Resource| true)?;
            let (amount, data) =
                (self.random.u64(..30), json!(self.random.choice(["a", "b", "c", "d", "locked"])));
            rises.insert(id, amount as i64 - old.amount as i64);
            let updates = [(id, Update { amount, data })].into();
            calls.push(Call {
                program: old.program,
                method: "set".into(),
                input: json!(0),
                resources: vec![id],
                updates,
            });
        }
        let rise = rises.values().sum::<i64>() + i64::from(self.random.u8(..6) == 0);
        let (funding, withdrawal) = (rise.max(0) as u64, (-rise).max(0) as u64);
        Some(Instruction::Invoke(Plan { calls, funding, withdrawal, expires: self.at + 1 }))
    }

    fn next(&mut self) -> Option<(Id, Instruction)> {
        let (by, contract) = (self.anyone(), program(0).id());
        let instruction = match self.random.u8(..50) {
            0 => Instruction::Register {},
            1 => Instruction::ClaimTestFunds {},
            2 => publish(self.random.usize(..3)),
            3 => {
                let (program, amount) =
                    (program(self.random.usize(..3)).id(), self.random.u64(..30));
                Instruction::CreateProgramResource(Resource { program, amount, data: json!(0) })
            }
            4..7 => self.plan()?,
            7 => Instruction::PublishSupplier { contract },
            8..12 => {
                let (agent, expires) = (self.anyone(), self.at + self.random.u64(..200));
                Instruction::Grant(Budget {
                    agent,
                    total: self.random.u64(30..300),
                    per_task: 40,
                    expires,
                    contract,
                })
            }
            12..17 => return self.task(None).map(|(by, task)| (by, Instruction::Intent(task))),
            17..22 => {
                let (by, task) = self.task(None)?;
                return Some((by, Instruction::RaceIntent { task, max_attempt_total: 4 }));
            }
            22..25 => {
                let (parent_operation, parent) =
                    self.pick(|it: &Operation| it.status == Status::Reserved)?;
                let (by, task) = self.task(Some(parent.contenders.first()?.supplier))?;
                return Some((by, Instruction::Subcontract { task, parent_operation }));
            }
            25..34 => return self.award(),
            34..38 => {
                let (by, first) = self.ending()?;
                let more =
                    Vec::from_iter((0..4).filter_map(|_| self.ending()).filter(|it| it.0 == by));
                let instructions =
                    [first].into_iter().chain(more.into_iter().map(|it| it.1)).collect();
                return Some((by, Instruction::Batch { instructions }));
            }
            38 => {
                let sequence = self.ledgers[0].get::<Identity>(by)?.sequence + 1;
                let next = Secret::from_seed(&hash(&(by, sequence)).0);
                Instruction::RotateKey(Rotation::to(
                    &next,
                    self.ledgers[0].network().id,
                    by,
                    sequence,
                ))
            }
            _ => return self.ending(),
        };
        Some((by, instruction))
    }

    /// An amount is unsigned, so one below zero would panic here, or break the sum.
    fn assert_adds_up(&self) {
        let (mut issued, mut held, mut active) = (0, 0, BTreeMap::<Id, i64>::new());
        let mut count = |id, more| *active.entry(id).or_default() += more;
        for (id, entry) in &self.stored {
            match &entry.object {
                Object::Faucet(it) => issued = it.issued,
                Object::Balance(it) => held += it.amount,
                Object::Fees(it) => held += it.amount,
                Object::Resource(it) => held += it.amount,
                Object::Slot(it) => count(*id, it.active as i64),
                Object::Grant(it) => {
                    held += it.available;
                    count(*id, it.active as i64);
                    assert!(!it.closed || it.available == 0);
                }
                Object::Operation(it) if it.is_active() => {
                    held += it.reserved;
                    count(it.task.grant_id, -1);
                    let slots = it
                        .contenders
                        .iter()
                        .map(|one| ngari_somewhere::slot_id(one.supplier, it.task.contract));
                    slots.for_each(|slot| count(slot, -1));
                }
                Object::Operation(it) => assert_eq!(it.reserved, 0),
                _ => {}
            }
        }
        assert_eq!(held, issued);
        assert!(active.values().all(|it| *it == 0));
    }
}

#[test]
fn credits_are_conserved_each_job_ends_once_and_four_validators_reach_one_root() {
    let (ledgers, stored) = ([(); 4].map(|()| founded()), BTreeMap::new());
    let keys =
        (10..16).map(|it| (ledgers[0].network().actor_of(&secret(it)), secret(it))).collect();
    let seed = std::env::var("NGARI_SEED").map_or(7, |it| it.parse().unwrap());
    let mut world = World { random: Rng::with_seed(seed), at: NOW, ledgers, keys, stored };
    let (mut ended, mut kinds, mut refused) = (BTreeSet::new(), BTreeMap::<String, u32>::new(), 0);
    for turn in 0..6000 {
        world.at += u64::from(world.random.bool());
        let Some((mut by, instruction)) = world.next() else { continue };
        if world.random.u8(..12) == 0 {
            by = world.anyone();
        }
        let proposer = &world.ledgers[turn % 4];
        let transaction = signed_at(proposer, &world.keys[&by], &instruction, world.at);
        let checked = Checked::new(proposer.network(), transaction.clone());
        let Ok(step) = checked.map_err(Into::into).and_then(|it| proposer.execute(&it, world.at))
        else {
            refused += 1;
            continue;
        };

        for (id, entry) in &step.changed {
            assert_eq!(
                transaction.expected[id].unwrap_or(0) + 1,
                entry.revision,
                "{instruction:?}"
            );
            if let (Some(Object::Balance(old)), Object::Balance(new)) =
                (proposer.find(*id), &entry.object)
            {
                assert!(new.amount >= old.amount || new.owner == by, "another's balance fell");
            }
        }
        let ends = instruction.parts().iter().filter(|it| it.bids().is_empty());
        assert!(ends.filter_map(Instruction::operation_id).all(|id| ended.insert(id)));
        if let Instruction::RotateKey(_) = instruction {
            let sequence = proposer.get::<Identity>(by).unwrap().sequence + 1;
            world.keys.insert(by, Secret::from_seed(&hash(&(by, sequence)).0).acting_for(by));
        }
        for ledger in &mut world.ledgers {
            ledger.apply(ledger.follow(&step.proposal).unwrap());
            assert_eq!(ledger.tip(), step.tip);
        }
        world.stored.extend(step.changed);
        world.assert_adds_up();
        *kinds.entry(transaction.body.kind).or_default() += 1;
    }
    println!("{kinds:?}, and {refused} refused");
    assert!(kinds.len() == 19 && refused > 500, "{kinds:?}");

    let (network, tip) = (world.ledgers[0].network(), world.ledgers[0].tip());
    let resume = |stored: &BTreeMap<_, _>| {
        Ledger::resume(network.clone(), Vec::from_iter(stored.clone()), tip)
    };
    assert!(resume(&world.stored).is_ok());
    world.stored.pop_first();
    assert!(resume(&world.stored).is_err());
}
