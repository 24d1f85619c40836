//! A participant's snapshot: one certified view of its state, which anyone can check offline.

use serde::{Deserialize, Serialize};

use crate::authority::Need;
use crate::{
    Checkpoint, Envelope, Evidence, Flaw, Id, Network, Objects, Signed, Snapshot, require,
};

pub const VERSION: &str = "somewhere.participant-snapshot/1";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Portable {
    version: String,
    genesis: Network,
    pub request: Signed<Envelope>,
    pub response: Evidence,
}

/// What a verifier knows from elsewhere, and never takes from the file.
#[derive(Clone, Debug)]
pub struct Pins {
    pub network: Id,
    pub actor: Id,
    /// The highest checkpoint that it has verified.
    pub retained: Option<Checkpoint>,
}

impl Portable {
    pub fn new(genesis: Network, request: Signed<Envelope>, response: Evidence) -> Self {
        Self { version: VERSION.into(), genesis, request, response }
    }

    /// Verifies the saved snapshot against `pins`. It proves a past state, and authorizes nothing.
    pub fn verify(&self, pins: &Pins) -> Result<Snapshot, Flaw> {
        let Self { version, genesis, request, response } = self;
        require(version == VERSION, "the snapshot is of another version")?;
        require(genesis.id == pins.network, "the snapshot is of another network")?;
        require(request.actor == pins.actor, "the snapshot is of another identity")?;
        request.check(genesis)?;
        let snapshot = response.verify(genesis, request, None)?;
        let claim = request.claim(Need::Any);
        claim.uphold(snapshot.get(pins.actor), response.checkpoint.at).map_err(Flaw::of)?;
        pins.retained.iter().try_for_each(|retained| response.checkpoint.must_follow(retained))?;
        Ok(snapshot)
    }
}
