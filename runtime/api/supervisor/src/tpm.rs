//! The notary, or the backup helper, to the supervisor: run `systemd-creds` on the TPM.

use ngari_channel::{Descriptor, KIB};
use ngari_notary_control::Tpm;
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the supervisor", limit 16 * KIB;
    /// `input` and `output` are pipes that become the program's own, so the supervisor sees no key.
    fn run(operation: Operation, tpm: Tpm, input: Descriptor, output: Descriptor) -> Ending, within 600;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    Seal,
    Unseal,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Ending {
    /// The warning may say that the firmware has measured nothing into the PCRs.
    Done {
        warning: Option<String>,
    },
    Failed {
        cause: String,
    },
}
