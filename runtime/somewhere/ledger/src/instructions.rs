//! What each instruction requires, and what it changes.

use std::collections::BTreeMap;

use ngari_somewhere::{
    Balance, Code, Id, Identity, Instruction, LARGEST, Nonce, Refusal, Transfer, balance_id,
    committee_id, faucet_id,
};

use crate::{Checked, Ledger, Object};

/// The ledger, as one transaction has changed it so far.
struct Draft<'a> {
    ledger: &'a Ledger,
    changed: BTreeMap<Id, Object>,
}

impl Draft<'_> {
    fn get(&self, id: Id) -> Option<&Object> {
        self.changed.get(&id).or_else(|| self.ledger.object(id))
    }

    fn balance(&self, owner: Id) -> u64 {
        match self.get(balance_id(owner)) {
            Some(Object::Balance(balance)) => balance.amount,
            _ => 0,
        }
    }

    /// No balance can pass what the faucet has issued, which is at most `LARGEST`.
    fn set_balance(&mut self, owner: Id, amount: u64) {
        self.changed.insert(balance_id(owner), Object::Balance(Balance { owner, amount }));
    }

    fn claim(&mut self, actor: Id, identity: &mut Identity) -> Result<(), Refusal> {
        Code::AlreadyClaimed
            .unless(!identity.test_funds_claimed, "it has claimed its test credits")?;
        let amount = self.ledger.network.genesis.faucet.amount;
        let issued = match self.get(faucet_id()) {
            Some(Object::Faucet { issued }) => issued + amount,
            _ => amount,
        };
        Code::InsufficientFunds.unless(issued <= LARGEST, "the faucet is empty")?;
        identity.test_funds_claimed = true;
        self.changed.insert(faucet_id(), Object::Faucet { issued });
        self.set_balance(actor, self.balance(actor) + amount);
        Ok(())
    }

    fn transfer(&mut self, actor: Id, Transfer { to, amount }: Transfer) -> Result<(), Refusal> {
        Code::NotFound
            .unless(self.ledger.identity(to).is_some(), "the recipient is not registered")?;
        let left = self.balance(actor).checked_sub(amount);
        let left = left.ok_or_else(|| Code::InsufficientFunds.because("the balance is too low"))?;
        self.set_balance(actor, left);
        self.set_balance(to, self.balance(to) + amount);
        Ok(())
    }
}

impl Ledger {
    /// The objects as the transaction would leave them.
    pub(crate) fn changes(
        &self,
        checked: &Checked,
        at: u64,
    ) -> Result<BTreeMap<Id, Object>, Refusal> {
        let (envelope, actor) = (&checked.transaction, checked.transaction.actor);
        let mut identity = match checked.instruction {
            Instruction::Register {} => {
                let is_its_own = self.network.identity_of(envelope.signer) == actor;
                Code::NotAuthorized.unless(is_its_own, "the actor is not the signer's identity")?;
                Code::StateConflict.unless(self.object(actor).is_none(), "it is registered")?;
                Identity { key: envelope.signer, sequence: 0, test_funds_claimed: false }
            }
            _ => self.authority(envelope)?.clone(),
        };
        Code::StateConflict
            .unless(self.is_current(checked), "a dependency has another revision")?;
        identity.sequence += 1;
        let is_next = envelope.nonce == Nonce::of_sequence(identity.sequence);
        Code::StateConflict.unless(is_next, "the nonce is not the next sequence number")?;

        let mut draft = Draft { ledger: self, changed: BTreeMap::new() };
        match &checked.instruction {
            Instruction::Register {} => draft.set_balance(actor, 0),
            Instruction::ClaimTestFunds {} => draft.claim(actor, &mut identity)?,
            Instruction::Transfer(transfer) => draft.transfer(actor, *transfer)?,
            Instruction::ReplaceValidator(handover) => {
                let next = self.committee().after(self.network.id, handover, at)?;
                draft.changed.insert(committee_id(), Object::Committee(next));
            }
        }
        draft.changed.insert(actor, Object::Identity(identity));
        Ok(draft.changed)
    }
}
