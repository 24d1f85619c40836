//! A service to the notary: encrypt a password for the service's own store, and read it back.

use ngari_channel::KIB;

ngari_channel::protocol! {
    peer "the notary", limit 64 * KIB;
    fn encrypt(secret: String) -> String, within 25;
    fn decrypt(encrypted: String) -> String, within 120;
}
