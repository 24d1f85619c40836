//! Why a gateway or a validator cannot go on, or refuses its operator.

use std::path::PathBuf;

ngari_error::errors! {
    /// The folder in which a gateway or a validator keeps its files.
    pub(crate) enum FolderError in "network_folder" {
        BadFile { path: PathBuf, cause: String } =>
            format!("cannot read {}: {cause}", path.display()), "Correct that file.";
        NoGenesis { folder: PathBuf } =>
            format!("{} has no {}", folder.display(), crate::folder::GENESIS),
            "Copy the network's there.";
        OtherGenesis { store: String } =>
            "{store} belongs to another genesis", "Put that genesis back, or use a new folder.";
    }
}

ngari_error::errors! {
    pub(crate) enum OperatorError in "gateway_operator" {
        NoSuchRequest => "that key has made no request", "See `ngari somewhere requests`.";
        Refused { cause: String } =>
            "{cause}", "Check that three validators run, and what you gave.";
    }
}

ngari_error::errors! {
    pub(crate) enum ValidatorError in "validator" {
        LedgerDamaged { cause: String } =>
            "{cause}", "Delete ledger.redb, and the validator fetches it from the others.";
        JournalDamaged { path: PathBuf, cause: String } =>
            format!("{} is damaged: {cause}", path.display()),
            "Delete it once the other validators have passed this height.";
        Diverged { cause: String } =>
            "three validators have committed what this one refuses: {cause}",
            "Check that all run the same release.";
        UnexpectedOutput { what: String } =>
            "the consensus engine gave what it should not: {what}", "Start it again.";
    }
}
