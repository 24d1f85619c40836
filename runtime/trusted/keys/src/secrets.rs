//! The signing key, and the key that encrypts account secrets. Both are wiped when dropped.

use std::io;

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use ed25519_dalek::SigningKey;
use zeroize::Zeroizing;

type Key = Box<Zeroizing<[u8; 32]>>;

/// Boxed, so that moving it leaves no copy behind.
#[derive(Clone)]
pub struct Secrets {
    accounts: Key,
    signing: Box<SigningKey>,
    /// During a rotation both keys are kept, and the log says which one counts.
    next: Option<Box<SigningKey>>,
}

fn draw() -> io::Result<Key> {
    let mut key = Key::default();
    getrandom::fill(&mut **key)?;
    Ok(key)
}

fn signing(seed: &[u8; 32]) -> Box<SigningKey> {
    Box::new(SigningKey::from_bytes(seed))
}

impl Secrets {
    pub fn generate() -> io::Result<Self> {
        Ok(Self { accounts: draw()?, signing: signing(&*draw()?), next: None })
    }

    pub(crate) fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let next = self.next.as_ref().map_or(&[][..], |key| key.as_bytes());
        Zeroizing::new([&self.accounts[..], self.signing.as_bytes(), next].concat())
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let ([accounts, seed, next @ ..], []) = bytes.as_chunks() else { return None };
        let accounts = Box::new(Zeroizing::new(*accounts));
        Some(Self { accounts, signing: signing(seed), next: next.first().map(signing) })
    }

    pub fn signing_key(&self) -> &SigningKey {
        &self.signing
    }

    /// Returns the key that is to follow.
    pub fn begin_rotation(&mut self) -> io::Result<Box<SigningKey>> {
        Ok(self.next.insert(signing(&*draw()?)).clone())
    }

    /// Keeps only the key whose public half this is. False if there is none.
    pub fn settle_on(&mut self, public: [u8; 32]) -> bool {
        let is_it = |key: &SigningKey| key.verifying_key().to_bytes() == public;
        if let Some(next) = self.next.take().filter(|next| is_it(next)) {
            self.signing = next;
        }
        is_it(&self.signing)
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new((&**self.accounts).into())
    }

    /// Encrypts `text` and returns it in hex. Decryption succeeds only with the same `holder`.
    pub fn encrypt(&self, holder: &str, text: &str) -> io::Result<String> {
        let mut nonce = [0; 24];
        getrandom::fill(&mut nonce)?;
        let payload = Payload { msg: text.as_bytes(), aad: holder.as_bytes() };
        let sealed = self.cipher().encrypt(&nonce.into(), payload);
        Ok(hex::encode(nonce) + &hex::encode(sealed.map_err(|_| io::ErrorKind::InvalidInput)?))
    }

    pub fn decrypt(&self, holder: &str, encrypted: &str) -> Option<String> {
        let bytes = hex::decode(encrypted).ok()?;
        let (nonce, msg) = bytes.split_first_chunk::<24>()?;
        let text = self.cipher().decrypt(nonce.into(), Payload { msg, aad: holder.as_bytes() });
        String::from_utf8(text.ok()?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_opens_only_for_its_holder_and_outlasts_a_rotation() {
        let mut secrets = Secrets::generate().unwrap();
        let encrypted = secrets.encrypt("courier", "pässword").unwrap();
        let next = secrets.begin_rotation().unwrap();
        assert!(secrets.settle_on(next.verifying_key().to_bytes()));
        assert_eq!(secrets.decrypt("courier", &encrypted).unwrap(), "pässword");
        assert_eq!(secrets.decrypt("agent", &encrypted), None);
        assert_eq!(Secrets::generate().unwrap().decrypt("courier", &encrypted), None);
    }

    #[test]
    fn a_rotation_that_was_cut_short_settles_on_either_key_and_on_no_other() {
        let mut secrets = Secrets::generate().unwrap();
        let (old, new) = (secrets.signing.clone(), secrets.begin_rotation().unwrap());
        let stored = || Secrets::from_bytes(&secrets.to_bytes()).unwrap();
        for key in [old, new] {
            let mut read = stored();
            assert!(read.settle_on(key.verifying_key().to_bytes()));
            assert_eq!((read.signing_key(), read.to_bytes().len()), (&*key, 64));
        }
        assert!(!stored().settle_on([0; 32]));
    }
}
