//! The recovery code: 144 random bits and a check, from which an age key follows.

use std::io;
use std::sync::LazyLock;

use age::pq::Identity;
use data_encoding::{Encoding, Specification};
use ngari_error::Fault;
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use crate::KeyError;

const RANDOM: usize = 18;

/// Crockford's base 32, which reads O as 0, and I and L as 1.
static BASE32: LazyLock<Encoding> = LazyLock::new(|| {
    let mut alphabet = Specification::new();
    alphabet.symbols.push_str("0123456789ABCDEFGHJKMNPQRSTVWXYZ");
    alphabet.translate.from.push_str("OIL");
    alphabet.translate.to.push_str("011");
    alphabet.encoding().expect("a fixed alphabet")
});

pub struct RecoveryCode(Zeroizing<[u8; RANDOM]>);

impl RecoveryCode {
    pub fn generate() -> io::Result<Self> {
        let mut code = Self(Zeroizing::default());
        getrandom::fill(&mut *code.0)?;
        Ok(code)
    }

    /// In any case, and with any marks between the groups.
    pub fn parse(typed: &str) -> Result<Self, Fault> {
        let letters = typed.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_uppercase());
        let letters = Zeroizing::new(letters.collect::<String>());
        let bytes = Zeroizing::new(BASE32.decode(letters.as_bytes()).unwrap_or_default());
        let code = bytes.split_first_chunk().map(|(it, check)| (Self(Zeroizing::new(*it)), check));
        match code {
            Some((code, check)) if code.check() == check => Ok(code),
            _ => Err(KeyError::MistypedRecoveryCode.into()),
        }
    }

    fn check(&self) -> [u8; 2] {
        let digest = Sha256::digest(&self.0[..]);
        [digest[0], digest[1]]
    }

    pub fn show(&self) -> Zeroizing<String> {
        let bytes = Zeroizing::new([&self.0[..], &self.check()].concat());
        let letters = Zeroizing::new(BASE32.encode(&bytes));
        let groups: Vec<&str> =
            (0..letters.len()).step_by(4).map(|at| &letters[at..at + 4]).collect();
        Zeroizing::new(groups.join("-"))
    }

    /// The code has too many bits to be guessed, so one hash is enough.
    pub fn identity(&self) -> Identity {
        let digest = Sha256::new().chain_update("ngari recovery code\n").chain_update(&self.0[..]);
        let key = Zeroizing::new(<[u8; 32]>::from(digest.finalize()));
        let prefix = bech32::Hrp::parse_unchecked("age-secret-key-pq-");
        let text = bech32::encode_upper::<bech32::Bech32>(prefix, &*key).map(Zeroizing::new);
        text.ok().and_then(|text| text.parse().ok()).expect("any 32 bytes are an age key")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_as_people_type_it_and_a_slip_is_noticed() {
        let code = RecoveryCode(Zeroizing::new(std::array::from_fn(|at| at as u8)));
        let shown = code.show().to_string();
        assert!(shown.starts_with("000G-40R4-0M30-") && shown.len() == 39, "{shown}");
        let sloppy = format!(" {} \r", shown.to_lowercase().replace('0', "O").replace('-', " – "));
        assert_eq!(RecoveryCode::parse(&sloppy).unwrap().0, code.0);
        for wrong in ["", &shown[..34], &shown.replacen('G', "H", 1), &format!("{shown}-0000")] {
            assert!(RecoveryCode::parse(wrong).is_err(), "{wrong}");
        }
    }
}
