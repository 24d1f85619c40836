//! Balances, what may be read of them, and handovers.

use ngari_ledger::Ledger;
use ngari_somewhere::{
    Certificate, Code, Committee, Envelope, Handover, Id, Instruction, Nonce, Phase, Reading,
    Transfer, balance_id, faucet_id, hash, vote_body,
};

use crate::{NOW, actor, commit, pay, secret, signed, started, write};

pub(crate) fn read(
    ledger: &Ledger,
    by: u8,
    objects: &[Id],
    revisions: &[Id],
) -> Result<[Vec<serde_json::Value>; 2], Code> {
    let reading = Reading {
        revisions: revisions.into(),
        ..Reading::of(ledger.network(), objects.into(), NOW)
    };
    let request = reading.signed(ledger.network(), &secret(by), Nonce([0; 16]));
    let [whole, revisions] = ledger.prove(&request, &reading, NOW).map_err(|it| it.error)?;
    let roots = [(whole, ledger.tip().objects_root), (revisions, ledger.tip().revisions_root)];
    Ok(roots.map(|(proofs, root)| {
        proofs.into_iter().map(|it| it.verify(root).map(|()| it.value).unwrap()).collect()
    }))
}

#[test]
fn a_write_that_breaks_a_rule_is_refused_with_its_cause() {
    let mut ledger = started();
    let (good, before) = (signed(&ledger, 10, &pay(&ledger, 11, 10_000)), ledger.tip());
    let other = actor(&ledger, 11);
    let changed = |change: &dyn Fn(&mut Envelope)| {
        let mut envelope = good.body.clone();
        change(&mut envelope);
        secret(10).sign(envelope)
    };
    for (transaction, code) in [
        (signed(&ledger, 10, &Instruction::Register {}), Code::StateConflict),
        (signed(&ledger, 10, &Instruction::ClaimTestFunds {}), Code::AlreadyClaimed),
        (signed(&ledger, 12, &Instruction::ClaimTestFunds {}), Code::NotAuthorized),
        (signed(&ledger, 10, &pay(&ledger, 11, 10_001)), Code::InsufficientFunds),
        (signed(&ledger, 10, &pay(&ledger, 11, 0)), Code::InvalidRequest),
        (signed(&ledger, 10, &pay(&ledger, 12, 1)), Code::NotFound),
        (
            signed(&ledger, 10, &Instruction::Transfer(Transfer { to: faucet_id(), amount: 1 })),
            Code::NotFound,
        ),
        (changed(&|it| it.nonce = Nonce::of_sequence(4)), Code::StateConflict),
        (changed(&|it| _ = it.expected.insert(other, Some(1))), Code::StateConflict),
        (changed(&|it| _ = it.expected.remove(&other)), Code::InvalidRequest),
        (changed(&|it| _ = it.expected.insert(hash(&1), None)), Code::InvalidRequest),
        (changed(&|it| it.network = hash(&1)), Code::InvalidRequest),
        (changed(&|it| it.data["more"] = 1.into()), Code::InvalidRequest),
        (
            secret(11).sign(Envelope { signer: secret(11).key(), ..good.body.clone() }),
            Code::NotAuthorized,
        ),
        (secret(11).sign(good.body.clone()), Code::InvalidRequest),
    ] {
        assert_eq!(
            commit(&mut ledger, transaction.clone()).unwrap_err().error,
            code,
            "{transaction:?}"
        );
    }
    assert_eq!(ledger.tip(), before);
    let untouched = ledger.revision(other);
    commit(&mut ledger, good.clone()).unwrap();
    assert_eq!(ledger.revision(other), untouched);
    assert_eq!(commit(&mut ledger, good).unwrap_err().error, Code::StateConflict);
}

#[test]
fn a_balance_is_its_owners_alone_and_its_revision_is_anyones() {
    let ledger = started();
    let (balance, newcomer) = (balance_id(actor(&ledger, 10)), actor(&ledger, 12));
    assert_eq!(read(&ledger, 10, &[balance], &[]).unwrap()[0][0]["amount"], 10_000);
    assert_eq!(read(&ledger, 11, &[balance], &[]), Err(Code::NotAuthorized));
    assert_eq!(
        read(&ledger, 11, &[], &[balance]).unwrap()[1],
        [serde_json::json!({ "revision": 2 })]
    );
    assert!(read(&ledger, 12, &[newcomer], &[]).unwrap()[0][0].is_null());
    assert_eq!(read(&ledger, 12, &[], &[balance]), Err(Code::NotAuthorized));
}

fn handover(
    ledger: &Ledger,
    (epoch, members): (u64, [u8; 4]),
    expires: u64,
    (approvers, acceptor): (&[u8], u8),
) -> Instruction {
    let next = Committee { epoch, validators: members.map(|it| secret(it).key()) };
    let vote =
        |by, accept| secret(by).vote(&Handover::terms(ledger.network().id, next, expires, accept));
    let (approvals, acceptance) =
        (approvers.iter().map(|by| vote(*by, false)).collect(), vote(acceptor, true).signature);
    Instruction::ReplaceValidator(
        Handover { epoch, validators: next.validators, expires, approvals, acceptance }.into(),
    )
}

#[test]
fn a_handover_takes_three_members_the_newcomer_and_one_changed_slot() {
    let mut ledger = started();
    let (next, signers): (_, (&[u8], _)) = ((1, [1, 2, 3, 5]), (&[1, 2, 4], 5));
    for (instruction, cause) in [
        (handover(&ledger, (2, next.1), NOW, signers), "next epoch"),
        (handover(&ledger, (1, [1, 2, 6, 5]), NOW, signers), "exactly one slot"),
        (handover(&ledger, (1, [1, 2, 3, 4]), NOW, signers), "exactly one slot"),
        (handover(&ledger, (1, [1, 2, 3, 1]), NOW, signers), "not distinct"),
        (handover(&ledger, next, NOW - 1, signers), "expired"),
        (handover(&ledger, next, NOW, (&[1, 2], 5)), "fewer than three"),
        (handover(&ledger, next, NOW, (&[1, 2, 2], 5)), "twice"),
        (handover(&ledger, next, NOW, (&[1, 2, 5], 5)), "not a member's"),
        (handover(&ledger, next, NOW, (signers.0, 4)), "not accepted"),
    ] {
        let transaction = signed(&ledger, 10, &instruction);
        assert!(commit(&mut ledger, transaction).unwrap_err().message.contains(cause), "{cause}");
    }
    let instruction = handover(&ledger, next, NOW, signers);
    write(&mut ledger, 10, instruction).unwrap();
    assert_eq!(ledger.committee().validators[3], secret(5).key());
}

#[test]
fn a_client_follows_sixteen_handovers_in_their_order_and_the_ledger_takes_no_more() {
    let (mut ledger, mut membership, mut last) = (started(), Vec::new(), 4);
    for epoch in 1..=17 {
        let new = 100 + epoch as u8;
        let instruction = handover(&ledger, (epoch, [1, 2, 3, new]), NOW, (&[1, 2, last], new));
        let transaction = signed(&ledger, 10, &instruction);
        let Ok(proposal) = commit(&mut ledger, transaction) else { break };
        let body = vote_body(
            proposal.network,
            Phase::Commit,
            (proposal.height, 0),
            proposal.parent,
            Some(proposal.id()),
        );
        membership.push(Certificate {
            votes: [1, 2, last].map(|it| secret(it).vote(&body)).into(),
            proposal,
            view: 0,
        });
        last = new;
    }
    let (network, above) = (ledger.network(), ledger.tip().height + 1);
    assert_eq!(
        (membership.len(), network.committee(&membership, above)),
        (16, Ok(ledger.committee()))
    );
    assert!(network.committee(&membership, above - 1).is_err());
    assert!(network.committee(&membership[1..], above).is_err());
}
