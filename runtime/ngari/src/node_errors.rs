//! The errors of the commands that run a node, or that work on its keys, its log and its files.

ngari_error::errors! {
    pub(crate) enum NodeCommandError in "node_command" {
        WrongUsage { cause: String } => "{cause}", "Add --help to see how the command is used.";
        Interrupted => "it was interrupted", "Run it again.";
        OpeningInterrupted => "it was interrupted, and nothing has changed", "Run it again.";
        DemoStopped => "the demo was stopped", "Run it again to go on.";
        DemoPlannedNoMail => "the model planned no mail", "Run the demo with the default model.";
        NoSuchModel { name: String } =>
            "there is no model named {name}", "See `ngari models list`.";
        NoTpmNamed => "no TPM is named", "Give --tpm.";
        CodeNotTypedBack =>
            "it was not typed back", "Keep any earlier code, or run the command again.";
        RepairWhileRunning =>
            "the node is running, and its stores can be repaired only while it is not",
            "Stop the node, then run `ngari repair` again.";
        BrokenExport { place: String, reason: String } =>
            "the check fails at {place}: {reason}",
            "Check the key and the checkpoint, and ask the node's owner for the file again.";
        BrokenLog { place: String, reason: String } =>
            "the check fails at {place}: {reason}",
            "Keep a copy of the state folder, and compare the log with a backup. `ngari repair` \
             keeps the records before a break.";
        NotAPublicKey { path: String } =>
            "{path} is not an Ed25519 public key in PEM form",
            "Ask the node's owner for the file that `ngari key show --out FILE` writes.";
        NotACheckpoint { path: String, cause: String } =>
            "{path} holds no checkpoint: {cause}",
            "Name a file from `ngari audit checkpoint`, or a mail from the node saved with its \
             headers.";
    }
}
