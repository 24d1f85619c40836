//! The instructions about identities, their credits and the committee.

use ngari_somewhere::authority::Rotation;
use ngari_somewhere::profiles::{Handle, handle_id};
use ngari_somewhere::{
    Code, Committee, Faucet, Handover, Identity, LARGEST, Objects, Refusal, Transfer, committee_id,
    faucet_id, require,
};

use crate::draft::Draft;

impl<O: Objects> Draft<'_, O> {
    pub(crate) fn claim(&mut self) -> Result<(), Refusal> {
        let is_the_first = !std::mem::replace(&mut self.identity.test_funds_claimed, true);
        Code::AlreadyClaimed.unless(is_the_first, "it has claimed its test credits")?;
        let amount = self.network.genesis.faucet.amount;
        let issued = self.take_or_default::<Faucet>(faucet_id()).issued + amount;
        Code::InsufficientFunds.unless(issued <= LARGEST, "the faucet is empty")?;
        self.put(faucet_id(), Faucet { issued });
        self.credit(self.on.actor, amount);
        Ok(())
    }

    pub(crate) fn transfer(&mut self, Transfer { to, amount }: Transfer) -> Result<(), Refusal> {
        self.take::<Identity>(to, "identity")?;
        self.debit(amount).map(|()| self.credit(to, amount))
    }

    pub(crate) fn hand_over(&mut self, handover: &Handover) -> Result<(), Refusal> {
        let committee: Committee = self.take(committee_id(), "committee")?;
        self.put(committee_id(), committee.after(self.network.id, handover, self.on.at)?);
        Ok(())
    }

    pub(crate) fn rotate(&mut self, rotation: &Rotation) -> Result<(), Refusal> {
        require(rotation.key != self.identity.key, "the new key is the present one")?;
        rotation.verify(self.network.id, self.on.actor, self.identity.sequence)?;
        self.identity.key = rotation.key;
        self.identity.epoch += 1;
        Ok(())
    }

    pub(crate) fn claim_handle(&mut self, handle: &str) -> Result<(), Refusal> {
        let has_none = self.identity.handle.replace(handle.into()).is_none();
        Code::StateConflict.unless(has_none, "an identity has one handle, for good")?;
        Code::StateConflict
            .unless(self.find(handle_id(handle)).is_none(), "that handle is taken")?;
        self.put(handle_id(handle), Handle { handle: handle.into(), owner: self.on.actor });
        Ok(())
    }
}
