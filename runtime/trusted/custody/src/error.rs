//! What can go wrong with a node's log, its certificates and its folder.

use ngari_error::Fault;
use ngari_service::Remedy;

ngari_error::errors! {
    /// `verb` is what was to be done with the log, such as "write to".
    pub enum LogError in "log" {
        NoNode { folder: String } =>
            "there is no audit log in {folder}",
            "Name the node's folder with --state, or start a new node with `ngari run`.";
        Missing { path: String } => "the audit log at {path} is missing", Remedy::Repair;
        Damaged { verb: String, path: String, cause: String } =>
            "cannot {verb} the audit log at {path}: {cause}", Remedy::Repair;
        NewerFormat { verb: String, path: String, cause: String } =>
            "cannot {verb} the audit log at {path}: {cause}",
            "Run the release of ngari that wrote it, or a later one.";
        OlderCopy { path: String } =>
            "the audit log at {path} is an older copy",
            "Run `ngari repair`, which treats that as a restore.";
        /// An older copy of the log may not know the node's present key.
        OlderThanTheKey { cause: Fault } => cause.message, Remedy::Repair;
        /// What was asked of the log makes no sense, such as a receipt for an unknown id.
        Refused { cause: String } => "{cause}", "`ngari audit show` lists the records.";
        WriterStopped => "the audit log's writer has stopped", "Restart the node.";
    }
}

ngari_error::errors! {
    pub(crate) enum CustodyError in "custody" {
        OtherPcrs { sealed_to: String, given: String } =>
            "the node key is sealed to PCRs {sealed_to}, and not to {given}",
            "Leave --pcrs out, or change them with `ngari key seal`.";
        DamagedPassword => "a stored password is damaged", "Set it again.";
        HasRecoveryCode =>
            "this node has a recovery code, which was shown once and is not stored",
            "If it is lost, make another with --replace. Earlier backups need the old one.";
        NoCodeToConfirm =>
            "that is not a new recovery code that waits to be confirmed",
            "Any earlier code still holds. Make a new one, and confirm it within an hour.";
        NoCodeForBackup =>
            "this node has no recovery code, and only that code opens a backup",
            "Make one with `ngari key recovery-code`, and keep it away from the box.";
        CannotMakeCertificate { cause: String } =>
            "cannot make a certificate: {cause}", "Try again.";
        UnreadableCertificates { path: String } =>
            "{path} is damaged, or is of a newer format",
            "Run a later ngari. Or remove the file, and give clients the new authority.";
        BadHandoffText { cause: String } => "{cause}", "Give the task as plain text.";
        BadRecipient =>
            "the recipient is neither a peer's name nor a node's id",
            "An id is ngari- and 12 hex digits, as `ngari status` shows it.";
        BadOrigin => "that is no origin", "Ask by the node's name or address.";
        NoSuchTask => "the log has no such task", "Send the task again.";
    }
}

const BROKEN_BEFORE: &str =
    "It was so when the backup was made. An earlier backup may hold it whole.";

ngari_error::errors! {
    pub(crate) enum RepairError in "repair" {
        FolderNotEmpty { folder: String } =>
            "{folder} is not empty, and a restore replaces nothing",
            "Stop its node and move that folder aside, or name a new one with --state.";
        DamagedStoreInBackup { store: String } => "{store} is damaged", BROKEN_BEFORE;
        BrokenLogInBackup { record: u64, reason: String } =>
            "the audit log is broken at record {record}: {reason}", BROKEN_BEFORE;
        AnotherAccount { folder: String } =>
            "{folder} belongs to another account",
            "Run `ngari repair` as the account that runs the node.";
        CannotWriteStore { path: String, cause: String } =>
            "cannot write {path}: {cause}", "Check the disk.";
    }
}
