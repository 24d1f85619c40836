//! Verified reads of the ledger, and writes: each is saved before it is sent, and signed only once.

use ngari_audit::{Entry, Value};
use ngari_channel::Fault;
use ngari_messages::network::{now, random_id};
use ngari_messages::somewhere::{Credits, Fate, Kind, Line, credits};
use ngari_somewhere::{
    Balance, Certificate, Checkpoint, Code, Evidence, Flaw, Id, Identity, Instruction, Nonce,
    Reading, Receipt, Snapshot, Transaction, balance_id, canonical, require,
};
use ngari_store::Table;

use crate::Member;
use crate::gateway::Trouble;
use crate::outbox::{Bytes, Released, Unsettled, new_line};

const CHECKPOINT: Table<Checkpoint> = Table::new("checkpoint");
/// The highest height that a checkpoint or a receipt has shown, and its head.
const HEAD: Table<(u64, Id)> = Table::new("head");

/// The height and digest of each handover that has verified.
const HANDOVERS: Table<Vec<(u64, Id)>> = Table::new("handovers");

impl Member<'_> {
    pub(crate) fn reading(&self, objects: Vec<Id>) -> Result<Reading, Fault> {
        let (min_height, min_head) =
            self.node.store.get(&HEAD, "")?.unwrap_or((0, self.network.id));
        Ok(Reading { objects, revisions: Vec::new(), at: now(), min_height, min_head })
    }

    fn reached(&self, height: u64, head: Id) -> Result<(), Fault> {
        let is_higher = self.node.store.get(&HEAD, "")?.is_none_or(|known| height > known.0);
        if is_higher { self.node.store.put(&HEAD, "", &(height, head)) } else { Ok(()) }
    }

    /// Keys that have been replaced do not count again by a list that leaves their handover out.
    fn remember(&self, membership: &[Certificate], below: u64) -> Result<(), Trouble> {
        let shown =
            Vec::from_iter(membership.iter().map(|it| (it.proposal.height, it.proposal.id())));
        let known = self.node.store.get(&HANDOVERS, "")?.unwrap_or_default();
        let due = &known[..known.partition_point(|it| it.0 < below)];
        require(shown.starts_with(due), "it leaves out a handover that was verified")?;
        if shown.len() > known.len() {
            self.node.store.put(&HANDOVERS, "", &shown)?;
        }
        Ok(())
    }

    /// Of a live answer that has verified. It must follow the one that is kept, and takes its place.
    pub(crate) fn keep(
        &self,
        Evidence { checkpoint, membership, .. }: &Evidence,
    ) -> Result<(), Trouble> {
        self.remember(membership, checkpoint.height.saturating_add(1))?;
        let known = self.node.store.get(&CHECKPOINT, "")?;
        known.iter().try_for_each(|known| checkpoint.must_follow(known))?;
        if known.is_none_or(|known| checkpoint.height > known.height) {
            self.node.store.put(&CHECKPOINT, "", checkpoint)?;
        }
        Ok(self.reached(checkpoint.height, checkpoint.head)?)
    }

    pub(crate) async fn read(
        &self,
        mut objects: Vec<Id>,
        mut revisions: Vec<Id>,
    ) -> Result<Snapshot, Trouble> {
        objects.sort();
        revisions.sort();
        let reading = Reading { revisions, ..self.reading(objects)? };
        let request = reading.signed(&self.network, self.secret, random_id()?.nonce());
        let evidence: Evidence = self.gateway.post("/v1/ledger/proof", &request).await?;
        let snapshot = evidence.verify(&self.network, &request, Some(now()))?;
        self.keep(&evidence).map(|()| snapshot)
    }

    /// Its own objects whole, and of the others the revisions.
    async fn read_for(
        &self,
        dependencies: impl IntoIterator<Item = Id>,
    ) -> Result<Snapshot, Trouble> {
        let own = vec![self.actor, balance_id(self.actor)];
        let others = dependencies.into_iter().filter(|id| !own.contains(id)).collect();
        self.read(own, others).await
    }

    fn credits_in(&self, snapshot: &Snapshot) -> Result<Credits, Flaw> {
        let balance = snapshot.object::<Balance>(balance_id(self.actor))?;
        Ok(Credits {
            identity: self.actor,
            amount: balance.map_or(0, |it| it.amount),
            has_claimed: snapshot
                .object::<Identity>(self.actor)?
                .is_some_and(|it| it.test_funds_claimed),
            height: snapshot.height(),
        })
    }

    pub(crate) async fn balance(&self) -> Result<Credits, Trouble> {
        Ok(self.credits_in(&self.read_for([]).await?)?)
    }

    /// It signs only what would be committed on the state that it has just verified.
    async fn sign(&self, instruction: &Instruction) -> Result<Transaction, Trouble> {
        let dependencies = instruction.dependencies(self.actor);
        let snapshot = self.read_for(dependencies.clone()).await?;
        let (own, expected) = (self.credits_in(&snapshot)?, snapshot.expected(dependencies)?);
        let (flaw, next_step): (String, _) = match instruction {
            Instruction::ClaimTestFunds {} if own.has_claimed => {
                ("this node has claimed its test credits".into(), "There is one claim for each.")
            }
            Instruction::Transfer(it)
                if expected[&it.to].is_none() || expected[&balance_id(it.to)].is_none() =>
            {
                ("no such identity is registered".into(), "Check it with its owner.")
            }
            Instruction::Transfer(it) if it.to == self.actor => {
                ("that identity is this node's own".into(), "Give another.")
            }
            Instruction::Transfer(it) if it.amount > own.amount => {
                (format!("the balance is {}", credits(own.amount)), "Transfer less.")
            }
            _ => {
                let sequence = snapshot.object::<Identity>(self.actor)?.map_or(0, |it| it.sequence);
                return Ok(self.network.write(self.secret, instruction, sequence + 1, expected));
            }
        };
        Err(Fault::new(flaw, next_step).into())
    }

    /// An error means that nothing was signed.
    pub(crate) async fn write(
        &self,
        instruction: Instruction,
        released: Option<Released>,
    ) -> Result<Line, Fault> {
        if self.settle_all().await?.iter().any(|it| it.kind != Kind::Sent) {
            let next_step = "`ngari somewhere history` shows it. Ask again once it is settled.";
            return Err(Fault::new("the outcome of an earlier write is not known yet", next_step));
        }
        let transaction = self.sign(&instruction).await?;
        let line = match instruction {
            Instruction::Transfer(it) => Line {
                peer: Some(it.to),
                amount: Some(it.amount),
                ..new_line(transaction.id(), Kind::Transfer)
            },
            Instruction::ClaimTestFunds {} => Line {
                amount: Some(self.network.genesis.faucet.amount),
                ..new_line(transaction.id(), Kind::Claim)
            },
            _ => new_line(transaction.id(), Kind::Register),
        };
        self.dispatch(line, Bytes::Write(transaction), released).await
    }

    /// A gateway's refusal settles nothing, since it could still pass the write on. Only a receipt
    /// does, or a proof that the write can never be committed.
    pub(crate) async fn settle_write(
        &self,
        open: &Unsettled,
        transaction: &Transaction,
    ) -> Result<Line, Trouble> {
        let trouble = match self.gateway.post("/v1/ledger/submit", transaction).await {
            Ok(receipt) => match self.committed(open, receipt).await {
                Err(trouble @ Trouble::False(_)) => trouble,
                settled => return settled,
            },
            Err(trouble) => trouble,
        };
        let snapshot = self.read_for(transaction.expected.keys().copied()).await?;
        let sequence = snapshot.object::<Identity>(self.actor)?.map_or(0, |it| it.sequence);
        let ended =
            |state, cause: &str| Line { state, cause: Some(cause.into()), ..open.line.clone() };
        if Nonce::of_sequence(sequence) >= transaction.nonce {
            let request =
                self.network.ask_for_receipt(self.secret, open.line.id, random_id()?.nonce());
            match self.gateway.post("/v1/ledger/receipt", &request).await {
                Err(Trouble::Refused(refusal)) if refusal.error == Code::NotFound => Ok(ended(
                    Fate::Unknown,
                    "its sequence number is used, and the gateway has no receipt of it",
                )),
                answer => self.committed(open, answer?).await,
            }
        } else if snapshot.expected(transaction.expected.keys().copied())? != transaction.expected {
            Ok(ended(Fate::Failed, "another write came first, so it can never be committed"))
        } else {
            Err(trouble)
        }
    }

    /// The record has all that the validators signed, so it can be checked with no amount shown.
    async fn committed(&self, open: &Unsettled, receipt: Receipt) -> Result<Line, Trouble> {
        let proposal = receipt.verify(&self.network, open.line.id)?;
        self.remember(&receipt.membership, proposal.height)?;
        let entry = open
            .entry("ledger_receipt")
            .with("network", Value::public(proposal.network))
            .with("height", Value::public(proposal.height))
            .with("view", Value::public(receipt.certificate.view))
            .with("parent", Value::public(proposal.parent))
            .with("value", Value::public(proposal.id()))
            .with("votes", Value::public(canonical(&receipt.certificate.votes)));
        let entry = Entry { result: Some(Value::private(canonical(&receipt))), ..entry };
        self.node.log.append(entry).await.map_err(Fault::from)?;
        self.reached(proposal.height, proposal.id())?;
        Ok(Line { state: Fate::Done, cause: None, receipt: Some(receipt), ..open.line.clone() })
    }
}
