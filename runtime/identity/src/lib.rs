//! The node's Ed25519 key, and the id that follows from it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use ed25519_dalek::SigningKey;
use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::{DecodePrivateKey, EncodePrivateKey, EncodePublicKey, KeypairBytes};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not an Ed25519 key in PKCS #8 form")]
    Damaged,
    #[error("other accounts may read it")]
    Exposed,
}

pub struct NodeKey(SigningKey);

impl NodeKey {
    pub fn load(path: &Path) -> Result<Self, Error> {
        if fs::metadata(path)?.permissions().mode() & 0o077 != 0 {
            return Err(Error::Exposed);
        }
        let bytes = Zeroizing::new(fs::read(path)?);
        let pem = str::from_utf8(&bytes).map_err(|_| Error::Damaged)?;
        SigningKey::from_pkcs8_pem(pem).map(Self).map_err(|_| Error::Damaged)
    }

    /// Writes a new key as an owner-only file. It never replaces one.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let mut seed = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *seed).map_err(io::Error::from)?;
        // Without the public half, since OpenSSL 3.0 cannot read the form that holds both.
        let private = KeypairBytes { secret_key: *seed, public_key: None };
        let pem = private.to_pkcs8_pem(LineEnding::LF).map_err(|_| Error::Damaged)?;

        let folder = path.parent().unwrap_or(Path::new("."));
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(pem.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist_noclobber(path).map_err(|error| error.error)?;
        File::open(folder)?.sync_all()?;
        Ok(Self(SigningKey::from_bytes(&seed)))
    }

    /// `ngari-` and the first 12 hex digits of SHA-256 over the raw public key.
    pub fn node_id(&self) -> String {
        let digest = Sha256::digest(self.0.verifying_key().as_bytes());
        format!("ngari-{}", hex::encode(&digest[..6]))
    }

    pub fn public_pem(&self) -> String {
        let key = self.0.verifying_key();
        key.to_public_key_pem(LineEnding::LF).expect("every Ed25519 key has a PEM form")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_id_is_the_digest_of_the_raw_public_key() {
        // The first test vector of RFC 8032.
        let seed = hex::decode("9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60");
        let key = NodeKey(SigningKey::from_bytes(&seed.unwrap().try_into().unwrap()));
        assert_eq!(key.node_id(), "ngari-21fe31dfa154");
    }

    #[test]
    fn a_key_loads_again_and_is_never_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("node.key");
        let id = NodeKey::create(&path).unwrap().node_id();
        assert!(NodeKey::create(&path).is_err());
        assert_eq!(NodeKey::load(&path).unwrap().node_id(), id);
    }

    #[test]
    fn a_key_that_others_may_read_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("node.key");
        NodeKey::create(&path).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
        assert!(matches!(NodeKey::load(&path), Err(Error::Exposed)));
    }
}
