//! Adds and removes peers.

use std::sync::Arc;

use ngari_approvals::peers::{Listed, Peer};
use ngari_audit::{Entry, Value};
use ngari_courier_api::release;
use ngari_error::Fault;
use ngari_events::AuditEvent;

use super::{PEERS, Peers, StoredPeer};
use crate::queue::Queue;
use crate::records::Recorder;

pub(crate) struct PeerEditor {
    peers: Peers,
    queue: Arc<Queue>,
    recorder: Arc<Recorder>,
    /// It keeps the peers' tokens.
    courier: release::Client,
}

impl PeerEditor {
    pub(crate) fn new(
        peers: Peers,
        queue: Arc<Queue>,
        recorder: Arc<Recorder>,
        courier: release::Client,
    ) -> Self {
        Self { peers, queue, recorder, courier }
    }

    /// For a peer that [`Peers::check_new`] has returned, and that needs no further approval.
    pub(crate) async fn add_now(&self, peer: Peer, token: Option<String>) -> Result<(), Fault> {
        // What a removed peer of this name has left waiting becomes void first.
        let _changing = self.queue.lock_and_sweep().await?;
        self.peers.check_room_for(&peer)?;
        let entry = entry(AuditEvent::PeerAdded, &peer);
        let add = async || {
            self.courier.keep_token(peer.key, token).await?;
            let name = peer.name.clone();
            self.peers.store.put(&PEERS, &name, &StoredPeer { peer, epoch: self.peers.epoch })
        };
        self.recorder.logged(entry, add).await
    }

    /// Removing a peer needs no proof, since it only takes trust away.
    pub(crate) async fn remove(&self, name: &str) -> Result<Peer, Fault> {
        let changing = self.queue.lock().await;
        let Listed { peer, .. } = self.peers.find(name)?;
        let remove = async || self.peers.store.remove(&PEERS, &peer.name);
        self.recorder.logged(entry(AuditEvent::PeerRemoved, &peer), remove).await?;
        let token_removed = self.courier.keep_token(peer.key, None).await;
        drop(changing);
        // A sweep voids what it has waiting.
        drop(self.queue.lock_and_sweep().await?);
        token_removed?;
        Ok(peer)
    }
}

fn entry(event: AuditEvent, peer: &Peer) -> Entry {
    event
        .entry()
        .by("owner")
        .with("peer", Value::public(&peer.name))
        .with("key", Value::public(peer.key))
}
