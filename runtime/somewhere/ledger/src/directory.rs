//! Lists of the public objects, in the order of their ids.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Included, Unbounded};

use ngari_somewhere::views::{Contracts, Listed, PAGE, Suppliers, page};
use ngari_somewhere::{Contract, Id, Identity, Object, Objects, performance_id};

use crate::Ledger;

#[derive(Default)]
pub(crate) struct Directory {
    identities: BTreeSet<Id>,
    contracts: BTreeSet<Id>,
    /// Pairs of a contract's id and a supplier's id, sorted in that order.
    suppliers: BTreeSet<(Id, Id)>,
}

impl Directory {
    pub(crate) fn note(&mut self, id: Id, object: &Object) {
        match object {
            Object::Identity(_) => self.identities.insert(id),
            Object::Contract(_) => self.contracts.insert(id),
            Object::Performance(it) => self.suppliers.insert((it.contract, it.supplier)),
            _ => false,
        };
    }
}

fn following(all: &BTreeSet<Id>, after: Option<Id>) -> impl Iterator<Item = Id> {
    all.range((after.map_or(Unbounded, Excluded), Unbounded)).copied()
}

impl Ledger {
    pub fn identities(&self, after: Option<Id>) -> impl Iterator<Item = (Id, &Identity)> {
        following(&self.directory.identities, after).filter_map(|id| Some((id, self.get(id)?)))
    }

    pub fn contracts(&self, after: Option<Id>) -> Contracts {
        let listed = |id| {
            let Contract { descriptor, publisher } = self.get(id)?;
            let (capability, acceptance) =
                (descriptor.capability.clone(), descriptor.acceptance.clone());
            Some(Listed { id, capability, acceptance, publisher: *publisher })
        };
        let all = following(&self.directory.contracts, after).filter_map(listed);
        let (contracts, next) = page(all, PAGE, |it| it.id);
        Contracts { contracts, next }
    }

    pub fn suppliers(&self, contract: Id, after: Option<Id>) -> Suppliers {
        let start = after.map_or(Included((contract, Id([0; 32]))), |it| Excluded((contract, it)));
        let all = self.directory.suppliers.range((start, Included((contract, Id([255; 32])))));
        let records = all.filter_map(|it| self.get(performance_id(it.1, contract)).copied());
        let (suppliers, next) =
            page(records, PAGE, |it: &ngari_somewhere::market::Performance| it.supplier);
        Suppliers { suppliers, next }
    }
}
