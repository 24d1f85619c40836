//! The failures that reach the owner. The contract's own refusals are in `refusal.rs`.

ngari_error::errors! {
    pub(crate) enum SpacesError in "spaces" {
        PasswordNotHashed { cause: String } => "cannot hash the password: {cause}", "Try again.";
        NotInTrash { path: String } =>
            "the trash has no deleted file or folder {path}",
            "`ngari documents trash` shows what it holds.";
        FileInPlaceOfFolder { path: String, folder: String } =>
            "{path} cannot come back, because {folder} is now a file and no folder",
            "Remove that file first. Nothing has left the trash.";
    }
}
