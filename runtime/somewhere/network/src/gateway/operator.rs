//! What the operator's commands ask of the gateway.

use ngari_channel::Answer;
use ngari_error::Fault;
use ngari_somewhere::admission::Status;
use ngari_somewhere::{
    Committee, Flaw, Handover, Id, Identity, Instruction, Key, Object, Objects, Proposal, Reading,
    Receipt, Refusal, Snapshot, committee_id,
};
use ngari_somewhere_api::network::{self, Admission, now, random_id};

use super::{Gateway, unwritten};
use crate::errors::OperatorError;
use crate::requests::{Hint, Query};

fn explained(refusal: Refusal) -> Fault {
    OperatorError::Refused { cause: refusal.to_string() }.into()
}

/// The gateway's key is also an identity, which carries handovers to the ledger.
impl Gateway {
    pub(super) fn actor(&self) -> Id {
        self.validators.network.identity_of(self.secret.key())
    }

    pub(super) async fn read(
        &self,
        objects: impl IntoIterator<Item = Id>,
    ) -> Result<Snapshot, Refusal> {
        let (network, nonce) = (&self.validators.network, random_id().map_err(unwritten)?.nonce());
        let reading = Reading::of(network, objects.into_iter().collect(), now());
        Ok(self.validators.prove(&reading.signed(network, &self.secret, nonce)).await?.1)
    }

    async fn write(&self, instruction: Instruction) -> Result<Receipt, Refusal> {
        let (actor, network) = (self.actor(), &self.validators.network);
        let mut snapshot = self.read([actor]).await?;
        let sequence = snapshot.get::<Identity>(actor).map_or(0, |it| it.sequence) + 1;
        let on = network.draft(&self.secret, &instruction, sequence).occasion(now());
        let dependencies = instruction.dependencies(on, &snapshot)?.all;
        snapshot = self.read(dependencies.clone()).await?;
        let transaction =
            network.write(&self.secret, &instruction, sequence, snapshot.expected(dependencies)?);
        self.validators.receipt(Query::Submit(transaction.clone()), transaction.id()).await
    }

    async fn proved_committee(&self) -> Result<Committee, Refusal> {
        if self.read([self.actor()]).await?.get::<Identity>(self.actor()).is_none() {
            self.write(Instruction::Register {}).await?;
        }
        let committee = self.read([committee_id()]).await?.get(committee_id()).copied();
        Ok(committee.ok_or_else(|| Flaw::of("the ledger has no committee"))?)
    }
}

impl network::Serve for Gateway {
    async fn requests(&self) -> Answer<Vec<Admission>> {
        Ok(self.admissions.list())
    }

    async fn decide(&self, key: Key, status: Status, note: String) -> Answer<Admission> {
        self.admissions.decide(&self.store, key, status, note)
    }

    async fn invite(&self, name: String) -> Answer<String> {
        self.invite_person(name)
    }

    async fn identities(&self, after: Option<Id>) -> Answer<Vec<(Id, Identity)>> {
        self.validators.hint(Hint::Identities { after }).await.map_err(explained)
    }

    async fn heights(&self, before: u64) -> Answer<Vec<Proposal>> {
        self.validators.hint(Hint::Heights { before }).await.map_err(explained)
    }

    async fn object(&self, id: Id) -> Answer<Option<Object>> {
        self.validators.hint(Hint::Object(id)).await.map_err(explained)
    }

    async fn committee(&self) -> Answer<(Id, Committee)> {
        Ok((self.validators.network.id, self.proved_committee().await.map_err(explained)?))
    }

    async fn hand_over(&self, handover: Handover) -> Answer<Receipt> {
        self.proved_committee().await.map_err(explained)?;
        self.write(Instruction::ReplaceValidator(handover.into())).await.map_err(explained)
    }
}
