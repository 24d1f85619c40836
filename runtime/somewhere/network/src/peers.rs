//! The peers that the operator's file names now, so that a change needs no restart.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ngari_error::{Fault, OrFault};
use ngari_somewhere::{Key, Secret};

use crate::transport::{Link, Tls};
use crate::{Folder, Peer};

const BETWEEN_LOOKS: Duration = Duration::from_secs(1);

pub(crate) struct Peers {
    pub(crate) tls: Tls,
    own: Key,
    folder: Folder,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    listed: Vec<Peer>,
    links: Vec<Arc<Link>>,
}

impl Peers {
    pub(crate) fn open(folder: Folder, secret: &Secret) -> Result<Self, Fault> {
        let tls = Tls::new(secret).cannot("set up TLS")?;
        let peers = Self { tls, own: secret.key(), folder, known: Mutex::default() };
        peers.read().map(|()| peers)
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self) -> Result<(), Fault> {
        let (listed, mut known) = (self.folder.peers()?, self.known());
        let link = |peer: &Peer| {
            let address = peer.address.as_ref().filter(|_| peer.key != self.own)?;
            let kept = known.links.iter().find(|it| it.key == peer.key && it.address == *address);
            let new = || Arc::new(Link::new(self.tls.clone(), peer.key, address.clone()));
            Some(kept.cloned().unwrap_or_else(new))
        };
        *known = Known { links: listed.iter().filter_map(link).collect(), listed };
        Ok(())
    }

    pub(crate) fn lists(&self, key: Key) -> bool {
        self.known().listed.iter().any(|peer| peer.key == key)
    }

    pub(crate) fn links(&self) -> Vec<Arc<Link>> {
        self.known().links.clone()
    }

    /// A file that cannot be read leaves the peers as they were.
    pub(crate) async fn follow_forever(&self, mut looked: impl FnMut()) {
        let mut last_fault = None;
        loop {
            looked();
            tokio::time::sleep(BETWEEN_LOOKS).await;
            let fault = self.read().err();
            if let Some(new) = fault.as_ref().filter(|_| fault != last_fault) {
                tracing::error!("{new}");
            }
            last_fault = fault;
        }
    }
}
