//! Rule packages, and the data of the instructions that publish and use them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::bounds::{VALUE_BYTES, require_bounded};
use crate::rules::{self, Predicate};
use crate::{Flaw, Id, canonical, hash, is_a_name, require, require_amount};

pub const VERSION: &str = "a2a.program/1";
pub const DATA_BYTES: usize = 512;
pub const ARGUMENT_BYTES: usize = 1 << 10;
pub const MOST_CALLS: usize = 8;
/// Over a whole plan, with its finalizers.
pub const MOST_EVALUATED: usize = 1024;
pub const PLAN_SECONDS: u64 = 300;
pub const PROGRAMS_OF_ONE: u64 = 16;
pub const RESOURCES_OF_ONE: u64 = 32;
/// The most programs that a network can have. The same limit applies separately to resources.
pub const MOST_IN_ALL: u64 = 4096;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Descriptor {
    pub version: String,
    pub runtime: String,
    pub capability: String,
    /// Outside text.
    pub acceptance: String,
    pub validate: Predicate,
    pub verify: Predicate,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initialize: Option<Predicate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub methods: Option<BTreeMap<String, Predicate>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finalize: Option<Predicate>,
}

/// The data of `create_program_resource`, and a resource as the ledger holds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resource {
    pub program: Id,
    pub amount: u64,
    pub data: Value,
}

/// The data of `invoke`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub calls: Vec<Call>,
    pub funding: u64,
    pub withdrawal: u64,
    pub expires: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub program: Id,
    pub method: String,
    pub input: Value,
    pub resources: Vec<Id>,
    pub updates: BTreeMap<Id, Update>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Update {
    pub amount: u64,
    pub data: Value,
}

fn units(value: &impl Serialize) -> u64 {
    canonical(value).len().div_ceil(256) as u64
}

fn is_a_capability(capability: &str) -> bool {
    capability.split_once('/').is_some_and(|(name, version)| {
        let is_a_version = version.parse::<u32>().is_ok_and(|it| it.to_string() == version);
        is_a_name(name, 1..=64, "._-") && is_a_version && version != "0" && version.len() <= 9
    })
}

impl Descriptor {
    pub fn id(&self) -> Id {
        hash(self)
    }

    pub fn fee(&self) -> u64 {
        units(self)
    }

    pub fn method(&self, name: &str) -> Option<&Predicate> {
        self.methods.as_ref()?.get(name)
    }

    pub fn check(&self) -> Result<(), Flaw> {
        let is_supported = self.version == VERSION && self.runtime == rules::VERSION;
        require(is_supported, "the version must be a2a.program/1, and the runtime a2a.rules/2")?;
        require(canonical(self).len() <= VALUE_BYTES, "the package has more than 8 KiB")?;
        let flaw = "the capability is no lowercase name with a version, such as docs.note/1";
        require(is_a_capability(&self.capability), flaw)?;
        let fits = self.acceptance.chars().count() <= 256;
        require(fits, "the acceptance has more than 256 characters")?;

        let mut all = vec![("validate", &self.validate), ("verify", &self.verify)];
        match (&self.initialize, &self.methods, &self.finalize) {
            (None, None, None) => {}
            (Some(initialize), Some(methods), Some(finalize)) => {
                require((1..=8).contains(&methods.len()), "a program has 1 to 8 methods")?;
                let are_names = methods.keys().all(|name| is_a_name(name, 1..=32, "_"));
                require(are_names, "a method's name is 1 to 32 of a-z, 0-9 and _, from a letter")?;
                all.extend([("initialize", initialize), ("finalize", finalize)]);
                all.extend(methods.iter().map(|(name, predicate)| (name.as_str(), predicate)));
            }
            _ => return Err(Flaw::of("initialize, methods and finalize come together")),
        }
        // By position, since a method may be called `verify` too.
        all.into_iter().enumerate().try_for_each(|(position, (name, predicate))| {
            predicate.check(position == 1).map_err(|flaw| Flaw(format!("{name}: {flaw}")))
        })
    }
}

impl Resource {
    /// Returns the fee for creating this resource.
    pub fn fee(&self) -> u64 {
        1 + units(&self.data)
    }

    pub(crate) fn check(&self) -> Result<(), Flaw> {
        require_amount("the amount", self.amount, 0)?;
        require_bounded("the data", &self.data, DATA_BYTES)
    }
}

impl Plan {
    pub const FEE: u64 = 1;

    pub fn resources(&self) -> BTreeSet<Id> {
        self.calls.iter().flat_map(|call| &call.resources).copied().collect()
    }

    pub(crate) fn check(&self) -> Result<(), Flaw> {
        require((1..=MOST_CALLS).contains(&self.calls.len()), "a plan has 1 to 8 calls")?;
        require(self.resources().len() <= 8, "a plan has at most 8 resources")?;
        require_amount("the funding", self.funding, 0)?;
        require_amount("the withdrawal", self.withdrawal, 0)?;
        self.calls.iter().try_for_each(Call::check)
    }
}

impl Call {
    fn check(&self) -> Result<(), Flaw> {
        let declared = BTreeSet::from_iter(&self.resources);
        let fits = (1..=4).contains(&declared.len()) && declared.len() == self.resources.len();
        require(fits, "a call declares 1 to 4 distinct resources")?;
        require_bounded("a call's input", &self.input, ARGUMENT_BYTES)?;
        self.updates.iter().try_for_each(|(id, update)| {
            require(declared.contains(id), "a call updates a resource that it does not declare")?;
            require_amount("an amount", update.amount, 0)?;
            require_bounded("a resource's data", &update.data, DATA_BYTES)
        })
    }
}
