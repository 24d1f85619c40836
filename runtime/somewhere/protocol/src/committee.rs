//! The four validators, what three of them have signed, and how one gives way to another.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    Certificate, Flaw, Id, Instruction, Key, MEMBERSHIP, Network, Signature, canonical, require,
};

pub const QUORUM: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Committee {
    pub epoch: u64,
    pub validators: [Key; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vote {
    pub validator: Key,
    pub signature: Signature,
}

/// The data of `replace_validator`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handover {
    pub epoch: u64,
    pub validators: [Key; 4],
    pub expires: u64,
    pub approvals: Vec<Vote>,
    /// The incoming validator's signature, by which it accepts the handover.
    pub acceptance: Signature,
}

impl Vote {
    pub fn is_for(&self, body: &impl Serialize) -> bool {
        self.validator.signed(canonical(body), &self.signature)
    }
}

impl Handover {
    /// No client follows more.
    pub const MOST: u64 = 16;

    /// What the old members sign, or with `accept`, the new one.
    pub fn terms(network: Id, next: Committee, expires: u64, accept: bool) -> Value {
        let Committee { epoch, validators } = next;
        let mut terms = json!({
            "version": MEMBERSHIP, "network": network, "epoch": epoch, "validators": validators,
            "expires": expires,
        });
        if accept {
            terms["accept"] = true.into();
        }
        terms
    }
}

impl Committee {
    pub(crate) fn is_distinct(&self) -> bool {
        BTreeSet::from(self.validators).len() == self.validators.len()
    }

    /// Checks that a quorum of distinct members has signed `body`. A single invalid vote fails the
    /// check, however many valid ones there are.
    pub fn require_quorum(&self, votes: &[Vote], body: &impl Serialize) -> Result<(), Flaw> {
        let (text, mut voters) = (canonical(body), BTreeSet::new());
        for Vote { validator, signature } in votes {
            require(self.validators.contains(validator), "a vote is not a member's")?;
            require(voters.insert(validator), "a validator has voted twice")?;
            require(validator.signed(&text, signature), "a vote's signature is wrong")?;
        }
        require(voters.len() >= QUORUM, "fewer than three validators have signed")
    }

    pub fn after(&self, network: Id, handover: &Handover, at: u64) -> Result<Self, Flaw> {
        let Handover { epoch, validators, expires, approvals, acceptance } = handover;
        let next = Self { epoch: *epoch, validators: *validators };
        require(next.epoch == self.epoch + 1, "the handover is not for the next epoch")?;
        require(next.epoch <= Handover::MOST, "a network has at most 16 handovers")?;
        require(next.is_distinct(), "the four validators are not distinct")?;
        require(at <= *expires, "the handover has expired")?;
        let changed =
            Vec::from_iter(validators.iter().zip(&self.validators).filter(|it| it.0 != it.1));
        let [(incoming, _)] = changed[..] else {
            return Err(Flaw::of("a handover changes exactly one slot"));
        };
        self.require_quorum(approvals, &Handover::terms(network, next, *expires, false))?;
        let accepted = canonical(&Handover::terms(network, next, *expires, true));
        require(incoming.signed(accepted, acceptance), "the new validator has not accepted")?;
        Ok(next)
    }
}

impl Network {
    /// The committee after `membership`, all of which must lie below the height `below`.
    pub fn committee(&self, membership: &[Certificate], below: u64) -> Result<Committee, Flaw> {
        let (mut committee, mut height) = (self.first_committee(), 0);
        for certificate in membership {
            let proposal = &certificate.proposal;
            let is_in_order = height < proposal.height && proposal.height < below;
            require(is_in_order, "a handover's height is out of order")?;
            certificate.verify(self, &committee)?;
            let Instruction::ReplaceValidator(handover) = proposal.transaction.instruction()?
            else {
                return Err(Flaw::of("the membership holds what is no handover"));
            };
            (committee, height) =
                (committee.after(self.id, &handover, proposal.at)?, proposal.height);
        }
        Ok(committee)
    }
}
