//! Where the node's keys are kept.

use serde::{Deserialize, Serialize};

const SECURE_BOOT_PCR: &str = "7";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tpm {
    /// Such as `/dev/tpmrm0` or `swtpm:path=SOCKET`. It is never left to a default.
    pub device: String,
    /// Such as `7` or `0+7`.
    pub pcrs: String,
}

/// A TPM as the owner names it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TpmChoice {
    pub device: String,
    pub pcrs: Option<String>,
}

impl TpmChoice {
    /// If the owner named no PCRs, those of the TPM that was used `before` are kept.
    pub fn after(self, before: Option<&Tpm>) -> Tpm {
        let usual = || before.map_or(SECURE_BOOT_PCR, |tpm| &tpm.pcrs).to_owned();
        Tpm { device: self.device, pcrs: self.pcrs.unwrap_or_else(usual) }
    }
}

/// Where recovered keys are to be kept.
#[derive(Debug, Serialize, Deserialize)]
pub enum KeyPlace {
    AsBefore,
    Tpm(TpmChoice),
    File,
}
