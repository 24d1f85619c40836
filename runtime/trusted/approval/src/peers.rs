//! The peers. They are kept here because they decide whose word counts, and where a task goes.

use ngari_approval_api::actions::Action;
use ngari_approvals::Approval;
use ngari_approvals::peers::{Delegation, Listed, OWN_NAME, Peer};
use ngari_audit::{Entry, Hash, Value};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_formats::Prompt;
use ngari_mail::Address;
use ngari_rendering::{one_line, printable};
use ngari_store::Table;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::Approvals;
use crate::errors::PeerError;
use crate::execution::by_the_owner;
use crate::queue::RECIPIENTS;

/// By name.
const PEERS: Table<StoredPeer> = Table::new("peers");
const MOST_PEERS: usize = 100;

#[derive(Serialize, Deserialize)]
struct StoredPeer {
    peer: Peer,
    /// The last restore before it was added.
    epoch: Option<Hash>,
}

/// A card's or an endpoint's address stands for its origin.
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

fn entry(event: AuditEvent, peer: &Peer) -> Entry {
    event
        .entry()
        .by("owner")
        .with("peer", Value::public(&peer.name))
        .with("key", Value::public(peer.key))
}

impl Approvals {
    pub(crate) fn list_peers(&self) -> Result<Vec<Listed>, Fault> {
        let listed = |(_, StoredPeer { peer, epoch })| {
            let last_used = self.store.get(&RECIPIENTS, &peer.node_id)?;
            Ok(Listed { peer, void: epoch != self.epoch(), last_used, approval_id: None })
        };
        self.store.all(&PEERS)?.into_iter().map(listed).collect()
    }

    pub(crate) fn has_peer(&self, name: &str) -> Result<bool, Fault> {
        Ok(self.store.get(&PEERS, name)?.is_some())
    }

    fn peer(&self, name: &str) -> Result<Listed, Fault> {
        let name = one_line(name);
        let mut all = self.list_peers()?.into_iter();
        all.find(|it| it.peer.name == name || it.peer.node_id == name)
            .ok_or_else(|| PeerError::NotFound { name }.into())
    }

    /// A name is never given another key unnoticed, and a key has one name in the log.
    fn make_room_for(&self, new: &Peer) -> Result<(), Fault> {
        let all = self.list_peers()?;
        let is_rival = |it: &&Listed| (it.peer.name == new.name) != (it.peer.key == new.key);
        let error = match all.iter().find(is_rival) {
            Some(Listed { peer, .. }) if peer.key == new.key => {
                PeerError::KeyTaken { peer: peer.to_string() }
            }
            Some(Listed { peer, .. }) => PeerError::NameTaken { peer: peer.to_string() },
            None if all.len() >= MOST_PEERS => PeerError::TooMany { limit: MOST_PEERS },
            None => return Ok(()),
        };
        Err(error.into())
    }

    pub(crate) fn admissible(&self, peer: Peer, token: Option<&str>) -> Result<Peer, Fault> {
        let peer = checked(peer, token)?;
        self.make_room_for(&peer).map(|()| peer)
    }

    pub(crate) async fn admit_peer(
        &self,
        peer: Peer,
        token: Option<String>,
    ) -> Result<Listed, Fault> {
        let peer = self.admissible(peer, token.as_deref())?;
        let approval_id = match self.settings.is_button_only()? {
            true => Some(self.propose_with_secret(Action::AddPeer(peer.clone()), token).await?.id),
            false => self.store_peer(peer.clone(), token).await.map(|()| None)?,
        };
        Ok(Listed { peer, void: false, last_used: None, approval_id })
    }

    pub(crate) async fn store_peer(&self, peer: Peer, token: Option<String>) -> Result<(), Fault> {
        // What a removed peer of this name has left waiting becomes void first.
        let _changing = self.lock_and_sweep().await?;
        self.make_room_for(&peer)?;
        let entry = entry(AuditEvent::PeerAdded, &peer);
        let add = async || {
            self.courier.keep_token(peer.key, token).await?;
            self.store.put(&PEERS, &peer.name.clone(), &StoredPeer { peer, epoch: self.epoch() })
        };
        self.recorder.logged(entry, add).await
    }

    /// Taking trust away never needs the button.
    pub(crate) async fn drop_peer(&self, name: &str) -> Result<Peer, Fault> {
        let changing = self.changing.lock().await;
        let Listed { peer, .. } = self.peer(name)?;
        let remove = async || self.store.remove(&PEERS, &peer.name);
        self.recorder.logged(entry(AuditEvent::PeerRemoved, &peer), remove).await?;
        let forgotten = self.courier.keep_token(peer.key, None).await;
        drop(changing);
        // A sweep voids what it has waiting.
        drop(self.lock_and_sweep().await?);
        forgotten?;
        Ok(peer)
    }

    pub(crate) async fn propose_task(&self, name: &str, text: &str) -> Result<Approval, Fault> {
        let Listed { peer, void, .. } = self.peer(name)?;
        if void {
            return Err(PeerError::Restored { peer: peer.to_string() }.into());
        }
        if !peer.has_token {
            return Err(PeerError::NoToken { peer: peer.to_string() }.into());
        }
        let prompt = Prompt::parse(text, Prompt::LIMIT)
            .map_err(|error| PeerError::InvalidTask { cause: error.to_string() })?;
        let delegation = Delegation { peer, text: printable(prompt.as_str()) };
        self.enqueue(by_the_owner()?, Action::Delegate(delegation)).await
    }
}
