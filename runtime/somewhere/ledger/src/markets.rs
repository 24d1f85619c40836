//! The instructions of work for hire. Each credit is in one place: a balance, a grant or an operation.

use ngari_somewhere::market::{
    Bid, Budget, Contender, DEEPEST, FEE, GRANT_SECONDS, Grant, MOST_ACTIVE, OPERATION_SECONDS,
    Operation, Performance, Slot, Status, Task,
};
use ngari_somewhere::{Code, Id, Identity, Objects, Refusal, performance_id, require, slot_id};
use serde_json::Value;

use crate::draft::Draft;
use crate::programs::obey;

fn require_status(operation: &Operation, holds: bool) -> Result<(), Refusal> {
    Code::StateConflict.unless(holds, &format!("the operation is {}", operation.status.as_str()))
}

impl<O: Objects> Draft<'_, O> {
    fn require_actor(&self, among: &[Id], otherwise: &str) -> Result<(), Refusal> {
        Code::NotAuthorized.unless(among.contains(&self.on.actor), otherwise)
    }

    fn require_ahead(&self, what: &str, time: u64, most: u64) -> Result<(), Refusal> {
        Code::Expired.unless(self.on.at < time, &format!("{what} has passed"))?;
        Ok(require(time - self.on.at <= most, &format!("{what} is over {most} seconds ahead"))?)
    }

    fn require_in_time(&self, operation: &Operation) -> Result<(), Refusal> {
        Code::Expired.unless(self.on.at < operation.task.deadline, "the deadline has passed")
    }

    fn live_grant(&self, id: Id) -> Result<Grant, Refusal> {
        let grant: Grant = self.take(id, "grant")?;
        self.require_actor(&[grant.budget.agent], "only the grant's agent may use it")?;
        Code::StateConflict.unless(!grant.closed, "the grant is closed")?;
        Code::Expired.unless(!grant.has_ended(self.on.at), "the grant has expired").map(|()| grant)
    }

    pub(crate) fn grant(&mut self, budget: &Budget) -> Result<(), Refusal> {
        self.take::<Identity>(budget.agent, "identity")?;
        self.descriptor(budget.contract)?;
        self.require_ahead("the grant's end", budget.expires, GRANT_SECONDS)?;
        let (owner, available, budget) = (self.on.actor, budget.total, budget.clone());
        self.put(self.on.created, Grant { budget, owner, available, active: 0, closed: false });
        self.debit(available)
    }

    pub(crate) fn close(&mut self, id: Id) -> Result<(), Refusal> {
        let grant: Grant = self.take(id, "grant")?;
        self.require_actor(&[grant.owner], "only the grant's owner may close it")?;
        Code::StateConflict.unless(!grant.closed, "the grant is closed")?;
        self.credit(grant.owner, grant.available);
        self.put(id, Grant { available: 0, closed: true, ..grant });
        Ok(())
    }

    pub(crate) fn declare(&mut self, contract: Id) -> Result<(), Refusal> {
        self.descriptor(contract)?;
        let (supplier, id) = (self.on.actor, performance_id(self.on.actor, contract));
        if self.find(id).is_none() {
            let (awarded, settled, lost, timed_out) = Default::default();
            self.put(id, Performance { supplier, contract, awarded, settled, lost, timed_out });
        }
        Ok(())
    }

    /// The depth of a subcontract of `parent`.
    fn below(&self, parent: Id, task: &Task) -> Result<u64, Refusal> {
        let parent: Operation = self.take(parent, "operation")?;
        let is_its_supplier = parent.contender(self.on.actor).is_some();
        Code::NotAuthorized
            .unless(is_its_supplier, "only a supplier of the parent may subcontract")?;
        require_status(&parent, parent.status == Status::Reserved)?;
        require(parent.depth < DEEPEST, "subcontracts are at most 4 deep")?;
        require(task.deadline <= parent.task.deadline, "the deadline is after the parent's")?;
        require(task.grant_id != parent.task.grant_id, "a subcontract needs a grant of its own")?;
        Ok(parent.depth + 1)
    }

    pub(crate) fn open(
        &mut self,
        task: &Task,
        max_attempt_total: Option<u64>,
        parent_operation: Option<Id>,
    ) -> Result<(), Refusal> {
        let depth = parent_operation.map_or(Ok(0), |parent| self.below(parent, task))?;
        let mut grant = self.live_grant(task.grant_id)?;
        require(task.contract == grant.budget.contract, "the grant is for another contract")?;
        require(
            task.max_total <= grant.budget.per_task,
            "max_total is above the grant's per_task",
        )?;
        self.require_ahead("the deadline", task.deadline, OPERATION_SECONDS)?;
        require(task.deadline <= grant.budget.expires, "the deadline is after the grant's end")?;
        Code::LimitReached
            .unless(grant.active < MOST_ACTIVE, "the grant has 16 active operations")?;
        let too_low = format!("the grant has {} left", grant.available);
        Code::InsufficientFunds.unless(task.max_total <= grant.available, &too_low)?;
        obey("validate", &self.descriptor(task.contract)?.validate, &task.input, None)?;

        (grant.available, grant.active) = (grant.available - task.max_total, grant.active + 1);
        let operation = Operation {
            task: task.clone(),
            owner: grant.owner,
            requester: self.on.actor,
            max_attempt_total,
            parent_operation,
            depth,
            status: Status::Open,
            reserved: task.max_total,
            contenders: Vec::new(),
            winner: None,
            output: Value::Null,
        };
        self.put(self.on.created, operation);
        self.put(task.grant_id, grant);
        Ok(())
    }

    pub(crate) fn award(&mut self, id: Id, bids: &[Bid], is_a_race: bool) -> Result<(), Refusal> {
        let mut operation: Operation = self.take(id, "operation")?;
        self.require_actor(&[operation.requester], "only the requester may award it")?;
        require_status(&operation, operation.status == Status::Open)?;
        require(operation.is_a_race() == is_a_race, "race_award is for a race, and only for one")?;
        self.require_in_time(&operation)?;
        let mut grant = self.live_grant(operation.task.grant_id)?;
        let (attempts, liability) = Bid::liability(bids);
        let allowed = operation.max_attempt_total.unwrap_or(0);
        require(attempts <= allowed, "the attempt fees are above max_attempt_total")?;
        let flaw = format!("it can cost {}, which is above max_total", attempts + liability);
        require(attempts + liability <= operation.reserved, &flaw)?;

        for bid in bids {
            let contender = self.engage(&operation, bid)?;
            operation.contenders.push(contender);
        }
        grant.available += operation.reserved - attempts - liability;
        self.put(operation.task.grant_id, grant);
        self.put(id, Operation { status: Status::Reserved, reserved: liability, ..operation });
        Ok(())
    }

    fn engage(&mut self, operation: &Operation, bid: &Bid) -> Result<Contender, Refusal> {
        let (supplier, contract, terms) = (bid.supplier, operation.task.contract, bid.quote.terms);
        require(terms.contract == contract, "the quote is for another contract")?;
        bid.quote.check(self.network, self.on.at)?;
        bid.quote.claim().uphold(self.get(supplier), self.on.at)?;
        let active = self.get::<Slot>(slot_id(supplier, contract)).map_or(0, |it| it.active);
        Code::LimitReached.unless(active < terms.capacity, "the supplier is at its capacity")?;
        self.put(slot_id(supplier, contract), Slot { supplier, contract, active: active + 1 });
        if terms.attempt_fee > 0 {
            self.credit(supplier, terms.attempt_fee);
        }
        let counted = ![operation.owner, operation.requester].contains(&supplier)
            && self.record(supplier, contract, |record| &mut record.awarded);
        Ok(Contender { supplier, price: terms.price, attempt_fee: terms.attempt_fee, counted })
    }

    /// Whether the supplier has a record.
    fn record(
        &mut self,
        supplier: Id,
        contract: Id,
        count: fn(&mut Performance) -> &mut u64,
    ) -> bool {
        let id = performance_id(supplier, contract);
        let Some(mut record) = self.get::<Performance>(id).copied() else { return false };
        *count(&mut record) += 1;
        self.put(id, record);
        true
    }

    pub(crate) fn settle(&mut self, id: Id, output: &Value) -> Result<(), Refusal> {
        let (operation, winner): (Operation, _) = (self.take(id, "operation")?, self.on.actor);
        let stranger = || Code::NotAuthorized.because("only an awarded supplier may settle it");
        let price = operation.contender(winner).ok_or_else(stranger)?.price;
        require_status(&operation, operation.status == Status::Reserved)?;
        self.require_in_time(&operation)?;
        let verify = self.descriptor(operation.task.contract)?.verify;
        obey("verify", &verify, &operation.task.input, Some(output))?;
        self.credit(winner, price);
        self.collect_fee(FEE);
        let (reserved, output) = (operation.reserved - price - FEE, output.clone());
        self.end(
            id,
            Operation { reserved, winner: Some(winner), output, ..operation },
            Status::Settled,
        )
    }

    pub(crate) fn cancel(&mut self, id: Id) -> Result<(), Refusal> {
        let operation: Operation = self.take(id, "operation")?;
        let flaw = "only its owner or requester may cancel it";
        self.require_actor(&[operation.owner, operation.requester], flaw)?;
        require_status(&operation, operation.status == Status::Open)?;
        self.end(id, operation, Status::Cancelled)
    }

    pub(crate) fn refund(&mut self, id: Id) -> Result<(), Refusal> {
        let operation: Operation = self.take(id, "operation")?;
        require_status(&operation, operation.is_active())?;
        let is_due = self.on.at >= operation.task.deadline;
        Code::StateConflict.unless(is_due, "the deadline has not passed")?;
        self.end(id, operation, Status::Refunded)
    }

    /// Frees its suppliers, and gives back what it still holds.
    fn end(&mut self, id: Id, operation: Operation, status: Status) -> Result<(), Refusal> {
        let Task { grant_id, contract, .. } = operation.task;
        for &Contender { supplier, counted, .. } in &operation.contenders {
            let slot: Slot = self.take(slot_id(supplier, contract), "slot")?;
            self.put(slot_id(supplier, contract), Slot { active: slot.active - 1, ..slot });
            match operation.winner {
                _ if !counted => false,
                Some(it) if it == supplier => self.record(supplier, contract, |it| &mut it.settled),
                Some(_) => self.record(supplier, contract, |it| &mut it.lost),
                None => self.record(supplier, contract, |it| &mut it.timed_out),
            };
        }
        // A supplier cannot read the grant, so it rehearses without.
        if let Some(mut grant) = self.get::<Grant>(grant_id).cloned() {
            match grant.has_ended(self.on.at) {
                true if operation.reserved > 0 => self.credit(grant.owner, operation.reserved),
                _ => grant.available += operation.reserved,
            }
            self.put(grant_id, Grant { active: grant.active - 1, ..grant });
        }
        self.put(id, Operation { status, reserved: 0, ..operation });
        Ok(())
    }
}
