//! Takes possession of a state folder, and makes a new node in one.

use std::fs::File;

use ngari_audit::{Error, Log};
use ngari_error::{Fault, OrFault};
use ngari_keys::{Keyring, TpmAccess};
use ngari_notary_control::TpmChoice;
use ngari_service::StateFolder;

use crate::LogError;

pub(crate) fn lock_existing(state: &StateFolder) -> Result<File, Fault> {
    if !state.custody().exists() {
        return Err(LogError::NoNode { folder: state.0.display().to_string() }.into());
    }
    state.lock()
}

/// Makes the keys and the log in the empty folder for a new node. The supervisor then moves that
/// into place, so the two appear together or not at all, and one that is missing later was lost.
pub fn create_node(
    state: &StateFolder,
    tpm: Option<TpmChoice>,
    tpm_access: &TpmAccess,
) -> Result<(), Fault> {
    let draft = state.new_node();
    let mut keys = Keyring::generate(tpm.map(|tpm| tpm.after(None))).cannot("draw a key")?;
    keys.save(&draft.keys(), tpm_access)?;
    Log::create(&draft.audit_log(), keys.secrets.signing_key())
        .map_err(|error| explain(state, "make", &error))
}

pub(crate) fn explain(state: &StateFolder, verb: &str, error: &Error) -> Fault {
    let (verb, path) = (verb.to_owned(), state.audit_log().display().to_string());
    match error {
        Error::Io(error) => Fault::io(format!("{verb} the audit log at {path}"), error),
        Error::Output(error) => Fault::io("write the export", error),
        Error::Refused(cause) => LogError::Refused { cause: cause.clone() }.into(),
        Error::Format(_) => LogError::NewerFormat { verb, path, cause: error.to_string() }.into(),
        Error::Damaged(_) => LogError::Damaged { verb, path, cause: error.to_string() }.into(),
    }
}
