//! The node's secret keys: kept in a file or sealed to a TPM, with a copy under the recovery code.

mod code;
mod error;
mod file;
mod secrets;
mod tpm;

pub use code::RecoveryCode;
pub use error::KeyError;
pub use file::Keyring;
pub use secrets::Secrets;
pub use tpm::{TpmAccess, in_a_pipe};
