//! Seals and opens the messages of a Somewhere network.
//!
//! Only the participant holds a secret key. The cipher is therefore apart from the protocol's formats,
//! which `approval` links in order to show an order.

use base64::prelude::{BASE64_STANDARD, Engine};
use crypto_box::aead::rand_core::CryptoRngCore;
use crypto_box::{PublicKey, SecretKey};
use ngari_somewhere::mail::{Letter, Message};
use ngari_somewhere::sealed::{Context, Encrypted, VERSION, check_key, check_text, decoded};
use ngari_somewhere::{Flaw, Id, Key, require};

pub use crypto_box::aead::OsRng;

pub struct BoxSecret(SecretKey);

impl BoxSecret {
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(SecretKey::from_bytes(*seed))
    }

    pub fn key(&self) -> Key {
        Key(self.0.public_key().to_bytes())
    }

    pub fn seal(
        &self,
        context: Context,
        recipient_key: Key,
        text: &str,
        random: &mut impl CryptoRngCore,
    ) -> Result<Letter, Flaw> {
        check_key(recipient_key).and(check_text(text))?;
        let plain = [&context.digest().0, text.as_bytes()].concat();
        let mut seal = |key: Key| {
            let sealed = PublicKey::from_bytes(key.0).seal(random, &plain).map_err(Flaw::of)?;
            Ok(BASE64_STANDARD.encode(sealed))
        };
        let encrypted = Encrypted {
            version: VERSION.into(),
            sender_key: self.key(),
            recipient_key,
            sender_box: seal(self.key())?,
            recipient_box: seal(recipient_key)?,
        };
        Ok(Letter { to: context.to, encrypted, reply_to: context.reply_to })
    }

    /// The box that is for the identity `own`.
    pub fn open(&self, own: Id, message: &Message, letter: &Letter) -> Result<String, Flaw> {
        let Letter { to, encrypted, reply_to } = letter;
        encrypted.check()?;
        let (key, sealed) = match *to == own {
            true => (encrypted.recipient_key, &encrypted.recipient_box),
            false => (encrypted.sender_key, &encrypted.sender_box),
        };
        require(key == self.key(), "it is encrypted to another key")?;
        let plain =
            self.0.unseal(&decoded(sealed)?).map_err(|_| Flaw::of("its box does not open"))?;
        let Message { network, actor, id, .. } = *message;
        let context = Context { network, actor, id, to: *to, reply_to: *reply_to };
        let text = plain.strip_prefix(&context.digest().0);
        let text = text.ok_or_else(|| Flaw::of("its box was made for another message"))?;
        String::from_utf8(text.into()).map_err(|_| Flaw::of("its text is not UTF-8"))
    }
}

#[cfg(test)]
mod tests {
    use ngari_somewhere::mail::Action;
    use ngari_somewhere::{Network, Secret, hash};

    use super::*;

    #[test]
    fn a_box_opens_for_its_two_parties_and_only_in_its_own_message() {
        let network = Network::found([1, 2, 3, 4].map(|it| Key([it; 32])), Id([0; 32])).unwrap();
        let secret = Secret::from_seed(&[5; 32]);
        let (actor, to, id) = (network.identity_of(secret.key()), hash(&1), hash(&2));
        let [sender, recipient, stranger] = [1, 2, 3].map(|it| BoxSecret::from_seed(&[it; 32]));
        let context = Context { network: network.id, actor, id, to, reply_to: None };
        let letter = sender.seal(context, recipient.key(), "Grüße", &mut OsRng).unwrap();
        let message = |id| Action::Send(letter.clone()).signed(&network, &secret, id);
        assert_eq!(sender.open(actor, &message(id), &letter).unwrap(), "Grüße");
        assert_eq!(recipient.open(to, &message(id), &letter).unwrap(), "Grüße");
        assert!(stranger.open(to, &message(id), &letter).is_err());
        assert!(
            recipient
                .open(to, &message(hash(&3)), &letter)
                .unwrap_err()
                .0
                .contains("another message")
        );
    }
}
