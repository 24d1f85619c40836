//! The ledger as one transaction has changed it so far. A refusal drops it whole.

use std::collections::{BTreeMap, BTreeSet};

use ngari_somewhere::{
    Balance, Code, Fees, Id, Identity, Instruction, Network, Object, Objects, Occasion, Refusal,
    Stored, balance_id, fees_id,
};

pub(crate) struct Draft<'a, O> {
    pub(crate) network: &'a Network,
    pub(crate) on: Occasion,
    /// The actor's, with its sequence number raised.
    pub(crate) identity: Identity,
    before: &'a O,
    changed: BTreeMap<Id, Object>,
}

/// What a transaction does.
pub struct Effect {
    pub changed: BTreeMap<Id, Object>,
    /// The identities that may read the transaction's receipt.
    pub readers: BTreeSet<Id>,
}

/// Runs an instruction whose authority and dependencies have been checked, or are not in question.
/// A participant runs it too, on what it has proved, before it signs.
pub fn rehearse(
    network: &Network,
    objects: &impl Objects,
    mut identity: Identity,
    (instruction, on): (&Instruction, Occasion),
) -> Result<Effect, Refusal> {
    identity.sequence += 1;
    let mut draft = Draft { network, on, identity, before: objects, changed: BTreeMap::new() };
    let mut readers: Option<BTreeSet<Id>> = None;
    for part in instruction.parts() {
        draft.perform(part)?;
        let its = draft.readers(part);
        readers = Some(readers.map_or_else(|| its.clone(), |earlier| &earlier & &its));
    }
    draft.changed.insert(on.actor, draft.identity.into());
    let readers = readers.into_iter().flatten().chain([on.actor]).collect();
    Ok(Effect { changed: draft.changed, readers })
}

impl<O: Objects> Objects for Draft<'_, O> {
    fn find(&self, id: Id) -> Option<&Object> {
        self.changed.get(&id).or_else(|| self.before.find(id))
    }
}

/// No sum here can overflow: all credits together are what the faucet has issued.
impl<O: Objects> Draft<'_, O> {
    /// `what` follows the words "there is no such".
    pub(crate) fn take<T: Stored>(&self, id: Id, what: &str) -> Result<T, Refusal> {
        let missing = || Code::NotFound.because(format!("there is no such {what}"));
        self.get(id).cloned().ok_or_else(missing)
    }

    pub(crate) fn take_or_default<T: Stored + Default>(&self, id: Id) -> T {
        self.get(id).cloned().unwrap_or_default()
    }

    pub(crate) fn put(&mut self, id: Id, object: impl Into<Object>) {
        self.changed.insert(id, object.into());
    }

    fn balance(&self, owner: Id) -> u64 {
        self.get::<Balance>(balance_id(owner)).map_or(0, |it| it.amount)
    }

    pub(crate) fn credit(&mut self, owner: Id, amount: u64) {
        self.put(balance_id(owner), Balance { owner, amount: self.balance(owner) + amount });
    }

    /// Takes `amount` from the actor's balance, or refuses if that is too low. No other identity's
    /// balance can be debited.
    pub(crate) fn debit(&mut self, amount: u64) -> Result<(), Refusal> {
        let (owner, balance) = (self.on.actor, self.balance(self.on.actor));
        let too_low = || {
            Code::InsufficientFunds
                .because(format!("the balance is {balance}, and {amount} is needed"))
        };
        let amount = balance.checked_sub(amount).ok_or_else(too_low)?;
        self.put(balance_id(owner), Balance { owner, amount });
        Ok(())
    }

    pub(crate) fn collect_fee(&mut self, fee: u64) {
        let Fees { amount } = self.take_or_default(fees_id());
        self.put(fees_id(), Fees { amount: amount + fee });
    }

    fn readers(&self, instruction: &Instruction) -> BTreeSet<Id> {
        let about = match instruction {
            Instruction::Transfer(it) => balance_id(it.to),
            Instruction::Close { grant_id } => *grant_id,
            other => other.operation_id().unwrap_or(self.on.created),
        };
        self.find(about).and_then(Object::readers).into_iter().flatten().collect()
    }

    fn perform(&mut self, instruction: &Instruction) -> Result<(), Refusal> {
        use Instruction::*;
        match instruction {
            Register {} => self.debit(0),
            ClaimTestFunds {} => self.claim(),
            Transfer(transfer) => self.transfer(*transfer),
            ReplaceValidator(handover) => self.hand_over(handover),
            RotateKey(rotation) => self.rotate(rotation),
            RevokeSessions {} => {
                self.identity.epoch += 1;
                Ok(())
            }
            ClaimHandle { handle } => self.claim_handle(handle),
            UpdateProfile(profile) => {
                self.identity.profile =
                    Some(profile.clone()).filter(|it| *it != Default::default());
                Ok(())
            }

            PublishContract { descriptor } => self.publish(descriptor),
            CreateProgramResource(resource) => self.create(resource),
            Invoke(plan) => self.invoke(plan),

            Grant(budget) => self.grant(budget),
            Intent(task) => self.open(task, None, None),
            RaceIntent { task, max_attempt_total } => {
                self.open(task, Some(*max_attempt_total), None)
            }
            Subcontract { task, parent_operation } => {
                self.open(task, None, Some(*parent_operation))
            }
            Award { operation_id, .. } => self.award(*operation_id, instruction.bids(), false),
            RaceAward { operation_id, contenders } => self.award(*operation_id, contenders, true),
            Settle { operation_id, output } => self.settle(*operation_id, output),
            Cancel { operation_id } => self.cancel(*operation_id),
            Refund { operation_id } => self.refund(*operation_id),
            Close { grant_id } => self.close(*grant_id),
            PublishSupplier { contract } => self.declare(*contract),
            Batch { .. } => Err(Code::InvalidRequest.because("batches do not nest")),
        }
    }
}
