//! Verified reads of the ledger. None may show less than an earlier one.

use std::collections::BTreeMap;

use ngari_error::Fault;
use ngari_somewhere::portable::Portable;
use ngari_somewhere::{
    Balance, Certificate, Checkpoint, Evidence, Id, Identity, Objects, Reading, Snapshot,
    balance_id, require,
};
use ngari_somewhere_api::Credits;
use ngari_somewhere_api::network::{now, random_id};
use ngari_store::Table;

use crate::Member;
use crate::gateway::Trouble;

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

    pub(crate) fn reached(&self, height: u64, head: Id) -> Result<(), Fault> {
        let is_higher = self.node.store.get(&HEAD, "")?.is_none_or(|known| height > known.0);
        if is_higher { self.node.store.put(&HEAD, "", &(height, head)) } else { Ok(()) }
    }

    /// Keys that have been replaced do not count again by a list that leaves their handover out.
    pub(crate) fn remember(&self, membership: &[Certificate], below: u64) -> Result<(), Trouble> {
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

    /// Of at most 32. Each comes with whether only its revision is wanted.
    pub(crate) async fn prove(
        &self,
        wanted: &[(Id, bool)],
    ) -> Result<(Portable, Snapshot), Trouble> {
        let ids = |hidden| wanted.iter().filter(|it| it.1 == hidden).map(|it| it.0).collect();
        let reading = Reading { revisions: ids(true), ..self.reading(ids(false))? };
        let request = reading.signed(&self.network, &self.secret, random_id()?.nonce());
        let evidence: Evidence = self.gateway.post("/v1/ledger/proof", &request).await?;
        let snapshot = evidence.verify(&self.network, &request, Some(now()))?;
        self.keep(&evidence)?;
        Ok((Portable::new(self.network.clone(), request, evidence), snapshot))
    }

    /// The node's identity and `objects` whole, and of `hidden` only the revisions.
    pub(crate) async fn read_with(
        &self,
        objects: impl IntoIterator<Item = Id>,
        hidden: impl IntoIterator<Item = Id>,
    ) -> Result<Snapshot, Trouble> {
        let mut wanted = BTreeMap::from_iter(objects.into_iter().map(|id| (id, false)));
        wanted.extend(hidden.into_iter().map(|id| (id, true)).chain([(self.actor, false)]));
        let wanted = Vec::from_iter(wanted);
        let (first, rest) = wanted.split_at(wanted.len().min(Reading::MOST));
        let (_, mut snapshot) = self.prove(first).await?;
        for more in rest.chunks(Reading::MOST) {
            snapshot.join(self.prove(more).await?.1);
        }
        Ok(snapshot)
    }

    pub(crate) async fn read(
        &self,
        objects: impl IntoIterator<Item = Id>,
    ) -> Result<Snapshot, Trouble> {
        self.read_with(objects, []).await
    }

    pub(crate) async fn balance(&self) -> Result<Credits, Trouble> {
        let (identity, balance) = (self.actor, balance_id(self.actor));
        let snapshot = self.read([balance]).await?;
        Ok(Credits {
            identity,
            amount: snapshot.get::<Balance>(balance).map_or(0, |it| it.amount),
            has_claimed: snapshot.get::<Identity>(identity).is_some_and(|it| it.test_funds_claimed),
            height: snapshot.height(),
        })
    }
}
