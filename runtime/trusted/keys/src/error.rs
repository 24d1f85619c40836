//! Why the keys cannot be opened or saved.

const RESTORE: &str = "Restore the node from a backup into another folder, with `ngari restore`.";

ngari_error::errors! {
    pub enum KeyError in "key" {
        Unreadable { path: String, cause: String } =>
            "cannot use the node key at {path}: {cause}", RESTORE;
        Damaged { path: String } => "cannot use the node key at {path}: it is damaged", RESTORE;
        NotInTheLog { path: String } =>
            "the node key at {path} is not the one in the log", RESTORE;
        Exposed { path: String } =>
            "cannot use the node key at {path}: other accounts may read it",
            "Set its mode to 600, then try again.";
        NewerFormat { path: String, found: u32, known: u32 } =>
            "cannot use the node key at {path}: it has format {found}, and this ngari reads {known}",
            "Run the release of ngari that wrote it, or a later one.";
        NotReleased { device: String, cause: String } =>
            "the TPM at {device} does not release the node key: {cause}",
            "Check that the TPM is there. If you changed the firmware or the board, run \
             `ngari key recover` with the recovery code. If you did not, someone else may have.";
        NotSealed { device: String, cause: String } =>
            "cannot seal the node key to the TPM at {device}: {cause}",
            "Check the TPM, its PCRs, and that this account may use it. Where there is none, \
             `ngari restore` and `ngari key recover` take --no-tpm.";
        NoRecoveryCode =>
            "this node has no recovery code", "Only its TPM, as it was, opens its key.";
        WrongRecoveryCode =>
            "that is not this node's recovery code", "Use the one that was confirmed last.";
        MistypedRecoveryCode =>
            "the recovery code is mistyped",
            "Type it again: it has eight groups of four letters and digits.";
    }
}
