//! The peers. They are kept here because they decide whose word counts, and where a task goes.

mod editor;

use std::sync::Arc;

use jiff::Timestamp;
use ngari_approvals::peers::{Delegation, Listed, OWN_NAME, Peer};
use ngari_audit::Hash;
use ngari_error::Fault;
use ngari_formats::Prompt;
use ngari_mail::Address;
use ngari_rendering::{one_line, printable};
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::errors::PeerError;

pub(crate) use editor::PeerEditor;

/// By name.
const PEERS: Table<StoredPeer> = Table::new("peers");
/// When something was last sent to each mail address, peer or Somewhere identity.
pub(crate) const RECIPIENTS: Table<Timestamp> = Table::new("recipients");
const MOST_PEERS: usize = 100;

#[derive(Serialize, Deserialize)]
struct StoredPeer {
    peer: Peer,
    /// The last restore before it was added.
    epoch: Option<Hash>,
}

/// Reduces the address of a peer's card or endpoint to its origin.
fn origin(text: &str) -> Result<String, Fault> {
    let url = Url::parse(text.trim())
        .ok()
        .filter(ngari_formats::is_safe_url)
        .ok_or_else(|| PeerError::UnsafeUrl { url: one_line(text) })?;
    Ok(url.origin().ascii_serialization())
}

fn checked(peer: Peer, token: Option<&str>) -> Result<Peer, Fault> {
    let name = ngari_approvals::checked_name(&peer.name)?;
    if name == OWN_NAME {
        return Err(PeerError::ReservedName { name }.into());
    }
    if !ngari_formats::is_node_id(&peer.node_id) {
        return Err(PeerError::NotANodeId.into());
    }
    if token.is_some_and(|token| !token.chars().all(|c| c.is_ascii_graphic())) {
        return Err(PeerError::NotAToken.into());
    }
    let mail = peer.mail.map(|it| Address::parse(&it).map(|it| it.to_string())).transpose()?;
    let url = peer.url.as_deref().map(origin).transpose()?;
    Ok(Peer { name, mail, url, has_token: token.is_some(), ..peer })
}

/// Reads the peers, and checks a new one. [`PeerEditor`] changes them.
#[derive(Clone)]
pub(crate) struct Peers {
    store: Arc<Store>,
    /// The last restore.
    epoch: Option<Hash>,
}

impl Peers {
    pub(crate) fn new(store: Arc<Store>, epoch: Option<Hash>) -> Self {
        Self { store, epoch }
    }

    pub(crate) fn list(&self) -> Result<Vec<Listed>, Fault> {
        let listed = |(_, StoredPeer { peer, epoch })| {
            let last_used = self.store.get(&RECIPIENTS, &peer.node_id)?;
            Ok(Listed { peer, void: epoch != self.epoch, last_used, approval_id: None })
        };
        self.store.all(&PEERS)?.into_iter().map(listed).collect()
    }

    pub(crate) fn contains(&self, name: &str) -> Result<bool, Fault> {
        Ok(self.store.get(&PEERS, name)?.is_some())
    }

    fn find(&self, name: &str) -> Result<Listed, Fault> {
        let name = one_line(name);
        let mut all = self.list()?.into_iter();
        all.find(|it| it.peer.name == name || it.peer.node_id == name)
            .ok_or_else(|| PeerError::NotFound { name }.into())
    }

    /// Refuses a known name with another key, a known key with another name, and one peer too many.
    fn check_room_for(&self, new: &Peer) -> Result<(), Fault> {
        let all = self.list()?;
        let conflicts = |it: &&Listed| (it.peer.name == new.name) != (it.peer.key == new.key);
        let error = match all.iter().find(conflicts) {
            Some(Listed { peer, .. }) if peer.key == new.key => {
                PeerError::KeyTaken { peer: peer.to_string() }
            }
            Some(Listed { peer, .. }) => PeerError::NameTaken { peer: peer.to_string() },
            None if all.len() >= MOST_PEERS => PeerError::TooMany { limit: MOST_PEERS },
            None => return Ok(()),
        };
        Err(error.into())
    }

    /// The peer as it would be stored.
    pub(crate) fn check_new(&self, peer: Peer, token: Option<&str>) -> Result<Peer, Fault> {
        let peer = checked(peer, token)?;
        self.check_room_for(&peer).map(|()| peer)
    }

    /// A task for a peer, ready to be approved.
    pub(crate) fn delegation(&self, name: &str, text: &str) -> Result<Delegation, Fault> {
        let Listed { peer, void, .. } = self.find(name)?;
        if void {
            return Err(PeerError::Restored { peer: peer.to_string() }.into());
        }
        if !peer.has_token {
            return Err(PeerError::NoToken { peer: peer.to_string() }.into());
        }
        let prompt = Prompt::parse(text, Prompt::LIMIT)
            .map_err(|error| PeerError::InvalidTask { cause: error.to_string() })?;
        Ok(Delegation { peer, text: printable(prompt.as_str()) })
    }
}
