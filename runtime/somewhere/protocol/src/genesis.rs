//! A network, which is known by the digest of its genesis.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    CONSENSUS, Committee, Flaw, Id, Key, LARGEST, LEDGER, MEMBERSHIP, Secret, authority, hash,
    market, profiles, programs, require,
};

const HISTORY: &str = "a2a.sequenced-history/1";
const ENVIRONMENT: &str = "testnet";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Genesis {
    version: String,
    history: String,
    consensus: String,
    environment: String,
    membership: String,
    pub validators: [Key; 4],
    pub faucet: Allowance,
    /// All other fields of the genesis. They are kept because they count in its digest.
    #[serde(flatten)]
    more: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allowance {
    /// What one claim gives.
    pub amount: u64,
    #[serde(flatten)]
    more: BTreeMap<String, Value>,
}

/// A genesis of the one profile that is supported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Genesis", into = "Genesis")]
pub struct Network {
    pub id: Id,
    pub genesis: Genesis,
}

impl Network {
    /// Two networks of the same validators differ by their `nonce`.
    pub fn found(validators: [Key; 4], nonce: Id) -> Result<Self, Flaw> {
        let more = [
            ("nonce", json!(nonce)),
            ("programs", json!(programs::VERSION)),
            ("markets", json!(market::VERSION)),
            ("performance", json!(market::PERFORMANCE)),
            ("profiles", json!(profiles::VERSION)),
            ("authority", json!(authority::VERSION)),
        ];
        Self::try_from(Genesis {
            version: LEDGER.into(),
            history: HISTORY.into(),
            consensus: CONSENSUS.into(),
            environment: ENVIRONMENT.into(),
            membership: MEMBERSHIP.into(),
            validators,
            faucet: Allowance { amount: 10_000, more: BTreeMap::new() },
            more: more.map(|(name, value)| (name.into(), value)).into(),
        })
    }

    pub fn identity_of(&self, key: Key) -> Id {
        hash(&json!({ "network": self.id, "identity_key": key, "version": LEDGER }))
    }

    pub fn actor_of(&self, secret: &Secret) -> Id {
        secret.actor.unwrap_or_else(|| self.identity_of(secret.key()))
    }

    pub fn first_committee(&self) -> Committee {
        Committee { epoch: 0, validators: self.genesis.validators }
    }
}

impl TryFrom<Genesis> for Network {
    type Error = Flaw;

    fn try_from(genesis: Genesis) -> Result<Self, Flaw> {
        let Genesis { version, history, consensus, environment, membership, .. } = &genesis;
        let is_supported = [version, history, consensus, environment, membership]
            == [LEDGER, HISTORY, CONSENSUS, ENVIRONMENT, MEMBERSHIP];
        require(is_supported, "the genesis names a profile that is not supported")?;
        require(
            (1..=LARGEST).contains(&genesis.faucet.amount),
            "the faucet's amount is out of range",
        )?;
        let network = Self { id: hash(&genesis), genesis };
        require(network.first_committee().is_distinct(), "the four validators are not distinct")?;
        Ok(network)
    }
}

impl From<Network> for Genesis {
    fn from(network: Network) -> Self {
        network.genesis
    }
}
