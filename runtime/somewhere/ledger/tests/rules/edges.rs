//! Limits of time and number, each at its last value and at the next.

use ngari_ledger::{Checked, Ledger};
use ngari_somewhere::authority::{Scope, WORKER, Warrant};
use ngari_somewhere::market::{Budget, Task};
use ngari_somewhere::programs::{Call, Plan, Resource};
use ngari_somewhere::{Code, Id, Instruction, Registry, Secret, registry_id};
use serde_json::json;

use crate::{NOW, actor, bid, program, publish, secret, signed_at, started, write};

fn verdict(ledger: &Ledger, by: &Secret, instruction: &Instruction, at: u64) -> Result<(), Code> {
    let checked = Checked::new(ledger.network(), signed_at(ledger, by, instruction, at));
    ledger.admits(&checked.map_err(|_| Code::InvalidRequest)?, at).map_err(|it| it.error)
}

fn budget(ledger: &Ledger, expires: u64) -> Instruction {
    let (agent, contract) = (actor(ledger, 10), program(0).id());
    Instruction::Grant(Budget { agent, total: 1000, per_task: 10, expires, contract })
}

fn task(grant_id: Id, deadline: u64) -> Task {
    Task { grant_id, contract: program(0).id(), input: json!(1), max_total: 10, deadline }
}

/// 10 has a grant of its own.
fn market() -> (Ledger, Id) {
    let mut ledger = started();
    write(&mut ledger, 10, publish(0)).unwrap();
    let grant = budget(&ledger, NOW + 86_400);
    let grant = write(&mut ledger, 10, grant).unwrap();
    (ledger, grant)
}

fn award(ledger: &Ledger, operation_id: Id, by: u8, issued: u64) -> Instruction {
    Instruction::Award { operation_id, bid: bid(ledger, &secret(by), (5, 0), issued).into() }
}

#[test]
fn each_time_holds_to_its_last_second() {
    let (mut ledger, grant) = market();
    let resource = Resource { program: program(0).id(), amount: 0, data: json!(0) };
    let resources =
        vec![write(&mut ledger, 10, Instruction::CreateProgramResource(resource)).unwrap()];
    let call = Call {
        program: program(0).id(),
        method: "set".into(),
        input: json!(0),
        resources,
        updates: [].into(),
    };
    let plan = |expires| {
        Instruction::Invoke(Plan { calls: vec![call.clone()], funding: 0, withdrawal: 0, expires })
    };
    let [open, awarded] = [(); 2]
        .map(|()| write(&mut ledger, 10, Instruction::Intent(task(grant, NOW + 100))).unwrap());
    let first = award(&ledger, awarded, 11, NOW);
    write(&mut ledger, 10, first).unwrap();

    let settle = Instruction::Settle { operation_id: awarded, output: json!(1) };
    let refund = Instruction::Refund { operation_id: awarded };
    for (by, instruction, [allowed, refused], code) in [
        (10, budget(&ledger, NOW + 86_401), [1, 0], Code::InvalidRequest),
        (10, budget(&ledger, NOW + 9), [8, 9], Code::Expired),
        (10, Instruction::Intent(task(grant, NOW + 601)), [1, 0], Code::InvalidRequest),
        (10, Instruction::Intent(task(grant, NOW + 86_400)), [86_399, 86_400], Code::Expired),
        (10, plan(NOW + 301), [1, 0], Code::InvalidRequest),
        (10, plan(NOW + 9), [8, 9], Code::Expired),
        (10, award(&ledger, open, 11, NOW), [29, 30], Code::Expired),
        (10, award(&ledger, open, 11, NOW + 6), [1, 0], Code::InvalidRequest),
        (10, award(&ledger, open, 11, NOW + 90), [99, 100], Code::Expired),
        (11, settle, [99, 100], Code::Expired),
        (11, refund, [100, 99], Code::StateConflict),
    ] {
        let verdicts =
            [allowed, refused].map(|it| verdict(&ledger, &secret(by), &instruction, NOW + it));
        assert_eq!(verdicts, [Ok(()), Err(code)], "{instruction:?}");
    }
}

#[test]
fn a_worker_acts_within_its_scope_its_hour_and_its_epoch() {
    let (mut ledger, grant) = market();
    let worker = |ledger: &Ledger, scope, seconds| {
        secret(20).under(secret(10).sign(Warrant {
            version: WORKER.into(),
            network: ledger.network().id,
            actor: actor(ledger, 10),
            root: secret(10).key(),
            key: secret(20).key(),
            epoch: 0,
            issued_at: NOW,
            expires: NOW + seconds,
            scopes: vec![scope],
        }))
    };
    let intent = |ledger: &Ledger, scope, seconds, later| {
        let instruction = Instruction::Intent(task(grant, NOW + later + 1));
        verdict(ledger, &worker(ledger, scope, seconds), &instruction, NOW + later)
    };
    assert_eq!(intent(&ledger, Scope::Request, 3600, 3599), Ok(()));
    assert_eq!(intent(&ledger, Scope::Request, 3600, 3600), Err(Code::NotAuthorized));
    assert_eq!(intent(&ledger, Scope::Request, 3601, 0), Err(Code::InvalidRequest));
    assert_eq!(intent(&ledger, Scope::Supply, 3600, 0), Err(Code::NotAuthorized));
    let spend = budget(&ledger, NOW + 9);
    assert_eq!(
        verdict(&ledger, &worker(&ledger, Scope::Request, 9), &spend, NOW),
        Err(Code::NotAuthorized)
    );
    write(&mut ledger, 10, Instruction::RevokeSessions {}).unwrap();
    assert_eq!(intent(&ledger, Scope::Request, 3600, 0), Err(Code::NotAuthorized));
}

#[test]
fn subcontracts_go_four_deep_and_no_further() {
    let (mut ledger, _) = market();
    let mut parent = None;
    for depth in 0..=5 {
        // Only the grant's agent can open a job, so 10 supplies itself, under a new grant each time.
        let grant = budget(&ledger, NOW + 9);
        let task = task(write(&mut ledger, 10, grant).unwrap(), NOW + 9);
        let opened = write(
            &mut ledger,
            10,
            match parent {
                Some(parent_operation) => Instruction::Subcontract { task, parent_operation },
                None => Instruction::Intent(task),
            },
        );
        assert_eq!(opened.is_ok(), depth <= 4, "{depth}");
        let Ok(id) = opened else { break };
        let mut terms = bid(&ledger, &secret(10), (5, 0), NOW).quote.terms;
        terms.capacity = 16;
        let quote = terms.signed(ledger.network(), &secret(10), NOW, 9);
        let bid = ngari_somewhere::market::Bid { supplier: quote.supplier, quote }.into();
        write(&mut ledger, 10, Instruction::Award { operation_id: id, bid }).unwrap();
        parent = Some(id);
    }
}

#[test]
fn the_network_takes_its_4096th_program_and_resource_and_no_more() {
    struct Nearly(Ledger, ngari_somewhere::Object);
    impl ngari_somewhere::Objects for Nearly {
        fn find(&self, id: Id) -> Option<&ngari_somewhere::Object> {
            if id == registry_id() { Some(&self.1) } else { self.0.find(id) }
        }
    }
    let resource = Resource { program: program(0).id(), amount: 0, data: json!(0) };
    for instruction in [publish(1), Instruction::CreateProgramResource(resource)] {
        let verdicts = [4095, 4096].map(|count| {
            let nearly = Nearly(market().0, Registry { programs: count, resources: count }.into());
            let on = signed_at(&nearly.0, &secret(10), &instruction, NOW).occasion(NOW);
            let identity = ngari_somewhere::Identity::of(secret(10).key());
            ngari_ledger::rehearse(nearly.0.network(), &nearly, identity, (&instruction, on))
                .map(drop)
                .map_err(|it| it.error)
        });
        assert_eq!(verdicts, [Ok(()), Err(Code::LimitReached)]);
    }
}
