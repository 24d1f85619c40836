//! The folder of one validator or gateway: its key, the genesis, and its peers.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use ngari_error::{Fault, OrFault};
use ngari_somewhere::{Id, Key, Network, Secret, parse};
use ngari_somewhere_api::network::random_id;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::errors::FolderError;

const KEY: &str = "secret-key.json";
pub(crate) const GENESIS: &str = "genesis.json";
const PEERS: &str = "peers.json";

#[derive(Clone)]
pub struct Folder(pub PathBuf);

/// A key that may connect, and so read the whole ledger.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Peer {
    pub key: Key,
    /// `HOST:PORT`. A gateway has none.
    #[serde(default)]
    pub address: Option<String>,
}

impl Folder {
    fn read<T>(
        &self,
        name: &str,
        read: impl FnOnce(&[u8]) -> Result<T, String>,
    ) -> Result<T, Fault> {
        let path = self.0.join(name);
        let bytes = fs::read(&path).cannot(format!("read {}", path.display()))?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        read(bytes).map_err(|cause| FolderError::BadFile { path, cause }.into())
    }

    fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T, Fault> {
        self.read(name, |bytes| serde_json::from_slice(bytes).map_err(|error| error.to_string()))
    }

    fn write(&self, name: &str, value: &impl Serialize) -> Result<(), Fault> {
        let path = self.0.join(name);
        let write = || {
            fs::create_dir_all(&self.0)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
            writeln!(file, "{}", serde_json::to_string_pretty(value)?)?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
            File::open(&self.0)?.sync_all()
        };
        write().cannot(format!("write {}", path.display()))
    }

    pub fn secret(&self) -> Result<Secret, Fault> {
        self.json(KEY).map(|seed: Id| Secret::from_seed(&seed.0))
    }

    /// Makes one only in a folder that has never run.
    pub fn key(&self) -> Result<Key, Fault> {
        if [KEY, "ledger.redb", "gateway.redb"].iter().all(|name| !self.0.join(name).exists()) {
            self.write(KEY, &random_id()?)?;
        }
        Ok(self.secret()?.key())
    }

    pub fn has_network(&self) -> bool {
        self.0.join(GENESIS).exists()
    }

    pub fn network(&self) -> Result<Network, Fault> {
        if !self.has_network() {
            return Err(FolderError::NoGenesis { folder: self.0.clone() }.into());
        }
        self.read(GENESIS, |bytes| parse(bytes).map_err(|flaw| flaw.0))
    }

    pub fn set_network(&self, network: &Network) -> Result<(), Fault> {
        self.write(GENESIS, network)
    }

    pub fn peers(&self) -> Result<Vec<Peer>, Fault> {
        self.json(PEERS)
    }

    pub fn set_peers(&self, peers: &[Peer]) -> Result<(), Fault> {
        self.write(PEERS, &peers)
    }

    /// It belongs to the network that first opened it.
    pub(crate) fn store(&self, name: &str, network: &Network) -> Result<ngari_store::Store, Fault> {
        const PIN: ngari_store::Table<Id> = ngari_store::Table::new("network");
        let store = ngari_store::Store::open(&self.0.join(name), crate::FORMAT)?;
        match store.get(&PIN, "")? {
            None => store.put(&PIN, "", &network.id)?,
            Some(pinned) if pinned == network.id => {}
            Some(_) => {
                return Err(FolderError::OtherGenesis { store: name.into() }.into());
            }
        }
        Ok(store)
    }
}
