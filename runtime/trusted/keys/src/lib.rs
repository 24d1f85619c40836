//! The node's secret keys: kept in a file or sealed to a TPM, with a copy under the recovery code.

mod code;
mod file;
mod secrets;
mod tpm;

pub use code::RecoveryCode;
pub use file::{Keyring, Place};
pub use secrets::Secrets;
pub use tpm::{Tpm, TpmChoice};
