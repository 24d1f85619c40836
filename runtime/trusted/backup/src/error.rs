//! Why a backup does not open.

ngari_error::errors! {
    pub(crate) enum BackupError in "backup" {
        NotABackup { name: String } =>
            "{name} is not a backup, or its start is damaged",
            "Name a file that `ngari backup create` wrote.";
        WrongCode =>
            "that recovery code does not open this backup",
            "Use the code that the node had when the backup was made.";
        Damaged => "the backup is damaged or cut short", "Copy it again, or use another backup.";
        NewerFormat { found: u32, known: u32 } =>
            "the backup has format {found}, and this ngari reads {known}",
            "Run the release of ngari that wrote it, or a later one.";
        NotBegun => "no backup has been begun", "Try again.";
    }
}
