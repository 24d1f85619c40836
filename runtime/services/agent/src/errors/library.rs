//! Errors about what the agent keeps: the vault's files, its trash, and the memories.

ngari_error::errors! {
    pub(crate) enum LibraryError in "library" {
        BadPath { path: String, cause: String } =>
            "\"{path}\" cannot be a path in the vault: {cause}",
            "Use a path such as invoices/2026/flour.pdf, from the vault's root.";
        NotFound { path: String } => "the vault has no {path}", "See `ngari documents list`.";
        NoDigest => "it has no digest", "Try again.";
        ReadingFailed { cause: String } => "{cause}", "Try again.";
        CannotDrawPage => "that page cannot be drawn", "Download the file instead.";
        NoEmbedder => "no embedder is running", "Run `ngari status` to see why.";
        /// `places` names some of the invoices that the file has.
        NoInvoiceAt { path: String, place: String, places: Vec<String> } =>
            "{path} has no invoice at \"{place}\"", name_a_place(places);
        AmbiguousInvoice { path: String, places: Vec<String> } =>
            "it is not clear which invoice of {path} is meant", name_a_place(places);
        BadCorrection { cause: String } => "{cause}", "Change that, and try again.";
        /// For a caller who must not learn the details of the mail account.
        MailUnchecked => "mail could not be checked", "Ask again later.";
    }
}

fn name_a_place(places: &[String]) -> String {
    if places.is_empty() {
        return "Leave out --at.".into();
    }
    format!("Give --at the place as a summary names it, such as \"{}\".", places.join("\" or \""))
}

ngari_error::errors! {
    pub(crate) enum TrashError in "empty_trash" {
        NoSuchItem =>
            "the trash has no item with that id", "`ngari documents trash` shows what it holds.";
        Empty => "the trash is empty", "Nothing needs doing.";
    }
}

ngari_error::errors! {
    pub(crate) enum MemoryError in "memory" {
        NotFound => "there is no such memory", "See `ngari memories list`.";
        Blank => "there is nothing to remember", "Say what it is.";
        TooLong { limit: usize } =>
            "a memory has at most {limit} characters", "Add it as a document.";
        TooMany { limit: usize } =>
            "{limit} memories are kept already", "Delete some, with `ngari memories delete`.";
    }
}
