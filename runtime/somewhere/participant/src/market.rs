//! The grants and operations that the node is a party to, and the quotes that it compares.

use std::cmp::Reverse;

use ngari_error::Fault;
use ngari_somewhere::market::{Grant, Operation, Slot, Status};
use ngari_somewhere::programs::{Descriptor, MOST_IN_ALL};
use ngari_somewhere::views::{Contracts, Listed, PAGE, Quotes};
use ngari_somewhere::{Contract, Id, Identity, Object, Objects, SKEW, performance_id, slot_id};
use ngari_somewhere_api::market::{Compared, Held, Holdings, PendingWork, WorkOutcome};
use ngari_somewhere_api::network::now;
use ngari_store::Table;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::errors::ReadError;
use crate::gateway::Trouble;
use crate::{Member, Participant};

const OPERATIONS: Table<Held<Operation>> = Table::new("operations");
const GRANTS: Table<Held<Grant>> = Table::new("grants");
/// The operations that are open or awarded.
const ACTIVE: Table<Id> = Table::new("active operations");
/// They never change.
const DESCRIPTORS: Table<Descriptor> = Table::new("contracts");
/// When the node's last quote ends.
const QUOTED: Table<u64> = Table::new("quoted");
const MOST_QUOTES: usize = 1024;
const MOST_LISTED: usize = 1000;

impl Participant {
    pub(crate) fn watch_until(&self, end: u64) -> Result<(), Fault> {
        self.store.put(&QUOTED, "", &end.max(self.store.get(&QUOTED, "")?.unwrap_or_default()))
    }

    fn active(&self) -> Result<Vec<Held<Operation>>, Fault> {
        let ids = self.store.all(&ACTIVE)?;
        ids.iter().filter_map(|it| self.store.get(&OPERATIONS, &it.0).transpose()).collect()
    }

    /// Whether an award or a settlement can come at any moment, or a deadline has just passed.
    pub(crate) fn is_in_the_market(&self) -> Result<bool, Fault> {
        let deadlines = self.active()?.into_iter().map(|it| it.object.task.deadline);
        Ok(deadlines.chain(self.store.get(&QUOTED, "")?).any(|end| now() < end + SKEW))
    }

    pub(crate) fn due(&self) -> Result<Vec<PendingWork>, Fault> {
        let (Some(actor), mut chores) = (self.identity()?, Vec::new()) else {
            return Ok(Vec::new());
        };
        for Held { id, object: operation, work, refund, .. } in self.active()? {
            let is_late = now() >= operation.task.deadline;
            let is_awarded =
                operation.status == Status::Reserved && operation.contender(actor).is_some();
            if is_awarded && !is_late && work.is_none() {
                let descriptor =
                    self.store.get(&DESCRIPTORS, &operation.task.contract.to_string())?;
                chores.extend(descriptor.map(|it| PendingWork {
                    id,
                    operation,
                    verify: Some(it.verify),
                }));
            } else if is_late
                && refund.is_none()
                && [operation.owner, operation.requester].contains(&actor)
            {
                chores.push(PendingWork { id, operation, verify: None });
            }
        }
        chores.sort_by_key(|chore| chore.operation.task.deadline);
        Ok(chores)
    }

    /// The change is given what has been done about the work, and about the refund.
    pub(crate) fn mark(
        &self,
        id: Id,
        change: impl FnOnce([&mut Option<WorkOutcome>; 2]),
    ) -> Result<(), Fault> {
        let mut held = self.store.get(&OPERATIONS, &id.to_string())?.ok_or(ReadError::NoSuchJob)?;
        change([&mut held.work, &mut held.refund]);
        self.store.put(&OPERATIONS, &id.to_string(), &held)
    }

    pub(crate) fn forget_chores(&self, id: Id) -> Result<(), Fault> {
        self.store.get(&ACTIVE, &id.to_string())?.ok_or(ReadError::NoActiveJob)?;
        self.mark(id, |both| both.into_iter().for_each(|it| *it = None))?;
        self.stirred.notify_one();
        Ok(())
    }

    pub(crate) fn held(&self, hindrance: Option<Fault>) -> Result<Holdings, Fault> {
        let (identity, operations) =
            (self.identity()?, self.latest(&OPERATIONS, Operation::is_active)?);
        Ok(Holdings { identity, operations, grants: self.grants()?, hindrance })
    }

    /// Anyone can name the node as a grant's agent, and so push its own off the list.
    fn grants(&self) -> Result<Vec<Held<Grant>>, Fault> {
        let own = self.identity()?;
        self.latest(&GRANTS, |it| Some(it.owner) == own && !it.closed)
    }

    fn latest<T: DeserializeOwned>(
        &self,
        table: &Table<Held<T>>,
        comes_first: impl Fn(&T) -> bool,
    ) -> Result<Vec<Held<T>>, Fault> {
        let mut all = self.store.values(table)?;
        all.sort_by_key(|held| Reverse((comes_first(&held.object), held.since)));
        all.truncate(MOST_LISTED);
        Ok(all)
    }
}

impl Member<'_> {
    pub(crate) async fn descriptor(&self, contract: Id) -> Result<Descriptor, Trouble> {
        if let Some(known) = self.node.store.get(&DESCRIPTORS, &contract.to_string())? {
            return Ok(known);
        }
        let unknown = || Fault::from(ReadError::NoSuchContract);
        let snapshot = self.read([contract]).await?;
        let Contract { descriptor, .. } = snapshot.get(contract).cloned().ok_or_else(unknown)?;
        self.node.store.put(&DESCRIPTORS, &contract.to_string(), &descriptor)?;
        Ok(descriptor)
    }

    async fn put<T: Clone + PartialEq + Serialize + DeserializeOwned>(
        &self,
        table: &Table<Held<T>>,
        (id, since): (Id, u64),
        (object, contract, is_active): (&T, Id, bool),
    ) -> Result<(), Trouble> {
        let (key, capability) = (id.to_string(), self.descriptor(contract).await?.capability);
        let (store, object) = (&self.node.store, object.clone());
        let held = match store.get(table, &key)? {
            Some(known) if known.object == object => return Ok(()),
            Some(known) => Held { object, ..known },
            None => Held { id, capability, since, object, work: None, refund: None },
        };
        Ok(store.write(|batch| {
            batch.put(table, &key, &held)?;
            if is_active { batch.put(&ACTIVE, &key, &id) } else { batch.remove(&ACTIVE, &key) }
        })?)
    }

    /// Proves and keeps these, and says whether the node is a party to any.
    pub(crate) async fn hold(&self, ids: &[Id], since: u64) -> Result<bool, Trouble> {
        let (snapshot, mut is_a_party) = (self.read(ids.to_vec()).await?, false);
        for &id in ids {
            match snapshot.find(id).filter(|it| it.is_readable_by(self.actor)) {
                Some(Object::Operation(it)) => {
                    self.put(&OPERATIONS, (id, since), (&**it, it.task.contract, it.is_active()))
                        .await?;
                }
                Some(Object::Grant(it)) => {
                    self.put(&GRANTS, (id, since), (&**it, it.budget.contract, false)).await?;
                }
                _ => continue,
            }
            is_a_party = true;
        }
        Ok(is_a_party)
    }

    /// An operation can end in a batch whose receipt is not this node's to see.
    pub(crate) async fn refresh(&self) -> Result<(), Trouble> {
        let ids = self.node.store.values(&ACTIVE)?;
        if !ids.is_empty() {
            self.hold(&ids, 0).await?;
            self.node.refreshed.notify_waiters();
        }
        Ok(())
    }

    pub(crate) async fn refresh_grants(&self) -> Result<(), Trouble> {
        let may_change = |it: &Held<Grant>| !it.object.has_ended(now()) || it.object.active > 0;
        let grants = self.node.grants()?.into_iter().filter(may_change);
        self.hold(&Vec::from_iter(grants.map(|it| it.id)), 0).await.map(drop)
    }

    pub(crate) async fn contracts(&self) -> Result<Vec<Listed>, Trouble> {
        let (mut all, mut query) = (Vec::new(), String::new());
        for _ in 0..MOST_IN_ALL as usize / PAGE {
            let page: Contracts = self.gateway.get(&format!("/v1/ledger/contracts{query}")).await?;
            all.extend(page.contracts);
            let Some(next) = page.next else { break };
            query = format!("?after={next}");
        }
        Ok(all)
    }

    /// Those that an award would not accept are left out.
    pub(crate) async fn quotes(&self, contract: Id) -> Result<Vec<Compared>, Trouble> {
        self.descriptor(contract).await?;
        let (mut all, mut more) = (Vec::new(), String::new());
        for _ in 0..MOST_QUOTES / PAGE {
            let page: Quotes =
                self.gateway.get(&format!("/v1/quotes?contract={contract}{more}")).await?;
            all.extend(page.quotes.into_iter().take(PAGE));
            let Some(next) = page.next else { break };
            more = format!("&after={next}");
        }
        all.retain(|it| it.terms.contract == contract && it.check(&self.network, now()).is_ok());
        let about = |it: Id| [it, slot_id(it, contract), performance_id(it, contract)];
        let snapshot =
            self.read(Vec::from_iter(all.iter().flat_map(|it| about(it.supplier)))).await?;
        all.retain(|it| it.claim().uphold(snapshot.get(it.supplier), now()).is_ok());
        all.sort_by_key(|it| (it.terms.price + it.terms.attempt_fee, Reverse(it.expires)));
        Ok(Vec::from_iter(all.into_iter().map(|quote| {
            let [identity, slot, performance] = about(quote.supplier);
            Compared {
                quote,
                handle: snapshot.get::<Identity>(identity).and_then(|it| it.handle.clone()),
                active: snapshot.get::<Slot>(slot).map_or(0, |it| it.active),
                performance: snapshot.get(performance).copied(),
            }
        })))
    }
}
