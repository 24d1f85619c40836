//! Writes. Each is rehearsed on proved state, signed only once, and saved before it is sent.

use ngari_audit::{Entry, Value};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_ledger::rehearse;
use ngari_somewhere::market::Operation;
use ngari_somewhere::{
    Code, Envelope, Expected, Id, Identity, Instruction, Nonce, Objects, Receipt, Refusal, SKEW,
    Transaction, balance_id, canonical,
};
use ngari_somewhere_api::network::{now, random_id};
use ngari_somewhere_api::orders::{ShownObjects, deed};
use ngari_somewhere_api::{Kind, Line, Settlement};

use crate::errors::WriteError;
use crate::gateway::Trouble;
use crate::outbox::{Bytes, Released, Unsettled, new_line};
use crate::{LINES, Member};

/// An operation shows its grant, and a grant whether its owner is paid.
const ROUNDS: usize = 3;

/// The program, resource, grant or operation that a write makes or changes.
pub(crate) fn object_of(instruction: &Instruction, envelope: &Envelope) -> Option<Id> {
    use Instruction::*;
    match instruction {
        PublishContract { descriptor } => Some(descriptor.id()),
        CreateProgramResource(_)
        | Grant(_)
        | Intent(_)
        | RaceIntent { .. }
        | Subcontract { .. } => Some(envelope.created()),
        Close { grant_id } => Some(*grant_id),
        other => other.operation_id(),
    }
}

pub(crate) fn refused(refusal: Refusal) -> Fault {
    WriteError::Invalid { cause: ngari_http_client::said(refusal) }.into()
}

impl Member<'_> {
    /// The write as it would be committed at that time, or why the ledger would refuse it.
    pub(crate) async fn prepare(
        &self,
        instruction: &Instruction,
        upon: &ShownObjects,
        at: u64,
    ) -> Result<Result<Envelope, Refusal>, Trouble> {
        let mut snapshot = self.read(instruction.operation_id()).await?;
        for _ in 0..ROUNDS {
            let identity =
                snapshot.get(self.actor).cloned().unwrap_or(Identity::of(self.secret.key()));
            let draft = self.network.draft(&self.secret, instruction, identity.sequence + 1);
            let on = draft.occasion(at);
            let needed = match instruction.dependencies(on, &snapshot) {
                Ok(needed) => needed,
                Err(refusal) => return Ok(Err(refusal)),
            };
            if let Ok(expected) = snapshot.expected(needed.all.iter().copied()) {
                let effect = rehearse(&self.network, &snapshot, identity, (instruction, on));
                let is_as_shown = upon.iter().all(|(id, shown)| snapshot.find(*id) == Some(shown));
                let changed = Code::StateConflict
                    .unless(is_as_shown, "what it would change has changed since it was shown");
                return Ok(effect.and(changed).map(|()| Envelope { expected, ..draft }));
            }
            snapshot = self.read_with(needed.all, needed.hidden).await?;
        }
        Ok(Err(Code::StateConflict.because("what it depends on keeps changing")))
    }

    /// Of one of this node's own writes.
    pub(crate) fn line_of(&self, instruction: &Instruction, envelope: &Envelope) -> Line {
        let line = |kind| new_line(envelope.id(), kind);
        match instruction {
            Instruction::Register {} => line(Kind::Register),
            Instruction::ClaimTestFunds {} => {
                Line { amount: Some(self.network.genesis.faucet.amount), ..line(Kind::Claim) }
            }
            Instruction::Transfer(it) => {
                Line { peer: Some(it.to), amount: Some(it.amount), ..line(Kind::Transfer) }
            }
            other => Line {
                text: Some(deed(other)),
                object: object_of(other, envelope),
                ..line(Kind::Order)
            },
        }
    }

    pub(crate) async fn require_settled(&self) -> Result<(), Fault> {
        match self.settle_all().await? {
            true => Ok(()),
            false => Err(WriteError::EarlierUnsettled.into()),
        }
    }

    pub(crate) async fn write(
        &self,
        instruction: Instruction,
        released: Option<Released>,
    ) -> Result<Line, Fault> {
        self.write_upon(instruction, &ShownObjects::new(), released).await
    }

    /// An error means that nothing was signed.
    pub(crate) async fn write_upon(
        &self,
        instruction: Instruction,
        upon: &ShownObjects,
        released: Option<Released>,
    ) -> Result<Line, Fault> {
        self.require_settled().await?;
        let mut envelope = self.prepare(&instruction, upon, now()).await?.map_err(refused)?;
        if self.node.is_in_the_outbox(envelope.id())? {
            envelope.expected.extend(self.second_guess(&instruction).await?);
        }
        if self.node.is_in_the_outbox(envelope.id())? {
            return Err(WriteError::AlreadySending.into());
        }
        let line = self.line_of(&instruction, &envelope);
        self.dispatch(line, Bytes::Write(self.secret.sign(envelope)), released).await
    }

    /// A refund depends on the owner's account if the grant has ended, which a supplier cannot see.
    async fn second_guess(&self, instruction: &Instruction) -> Result<Expected, Trouble> {
        let &Instruction::Refund { operation_id } = instruction else { return Ok(Expected::new()) };
        let snapshot = self.read([operation_id]).await?;
        let owner = snapshot.get::<Operation>(operation_id).map(|it| it.owner);
        let account = Vec::from_iter(owner.into_iter().flat_map(|it| [it, balance_id(it)]));
        Ok(self.read_with([], account.clone()).await?.expected(account)?)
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
        // Before the proof below, which then shows that it was not committed in time either.
        let is_too_late = self.is_too_late(open, transaction).await?;
        let dependencies = || transaction.expected.keys().copied();
        let snapshot = self.read_with([], dependencies()).await?;
        let sequence = snapshot.get::<Identity>(self.actor).map_or(0, |it| it.sequence);
        let ended =
            |state, cause: &str| Line { state, cause: Some(cause.into()), ..open.line.clone() };
        let is_used = Nonce::of_sequence(sequence) >= transaction.nonce;
        if is_used && self.is_superseded(transaction)? {
            Ok(ended(Settlement::Failed, "a later write has taken its place"))
        } else if is_used {
            let request =
                self.network.ask_for_receipt(&self.secret, open.line.id, random_id()?.nonce());
            match self.gateway.post("/v1/ledger/receipt", &request).await {
                Err(Trouble::Refused(refusal)) if refusal.error == Code::NotFound => Ok(ended(
                    Settlement::Unknown,
                    "its sequence number is used, and the gateway has no receipt of it",
                )),
                answer => self.committed(open, answer?).await,
            }
        } else if snapshot.expected(dependencies())? != transaction.expected {
            Ok(ended(Settlement::Failed, "another write came first, so it can never be committed"))
        } else if is_too_late {
            Ok(ended(Settlement::Failed, "its time has run out, so it can never be committed"))
        } else {
            Err(trouble)
        }
    }

    fn is_superseded(&self, write: &Transaction) -> Result<bool, Fault> {
        let receipts = self.node.store.all(&LINES)?.into_iter().filter_map(|it| it.1.receipt);
        let mut committed = receipts.map(|it| it.certificate.proposal.transaction);
        Ok(committed
            .any(|it| (it.actor, it.nonce) == (write.actor, write.nonce) && it.body != write.body))
    }

    /// The validators have just signed this node's time, and a height's time is near theirs.
    async fn is_too_late(
        &self,
        open: &Unsettled,
        transaction: &Transaction,
    ) -> Result<bool, Trouble> {
        let earliest = now() - 2 * SKEW;
        if earliest <= open.line.at.as_second().unsigned_abs() {
            return Ok(false);
        }
        Ok(
            match self.prepare(&transaction.instruction()?, &ShownObjects::new(), earliest).await? {
                // Its grant has expired.
                Ok(anew) => anew.expected.len() > transaction.expected.len(),
                Err(refusal) => refusal.error == Code::Expired,
            },
        )
    }

    async fn committed(&self, open: &Unsettled, receipt: Receipt) -> Result<Line, Trouble> {
        let proposal = receipt.verify(&self.network, open.line.id)?;
        self.record(open.entry(AuditEvent::LedgerReceipt), &receipt).await?;
        if let Instruction::RotateKey(rotation) = proposal.transaction.instruction()? {
            self.node.take_up(rotation.key).await?;
        }
        Ok(Line {
            state: Settlement::Done,
            cause: None,
            receipt: Some(receipt),
            ..open.line.clone()
        })
    }

    /// Of a receipt that has verified. The entry has all that the validators signed, so it can be
    /// checked with no amount shown.
    pub(crate) async fn record(&self, entry: Entry, receipt: &Receipt) -> Result<(), Trouble> {
        let proposal = &receipt.certificate.proposal;
        self.remember(&receipt.membership, proposal.height)?;
        let entry = entry
            .with("network", Value::public(proposal.network))
            .with("height", Value::public(proposal.height))
            .with("view", Value::public(receipt.certificate.view))
            .with("parent", Value::public(proposal.parent))
            .with("value", Value::public(proposal.id()))
            .with("votes", Value::public(canonical(&receipt.certificate.votes)));
        let entry = Entry { result: Some(Value::private(canonical(receipt))), ..entry };
        self.node.log.append(entry).await.map_err(Fault::from)?;
        Ok(self.reached(proposal.height, proposal.id())?)
    }
}
