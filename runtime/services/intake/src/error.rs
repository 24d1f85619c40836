//! The requests that `intake` refuses by itself.

use ngari_error::errors;

errors! {
    pub(crate) enum IntakeError in "intake" {
        /// A service stopped after it had received the call. `cause` says which.
        AnswerLost { cause: String } =>
            "{cause}",
            "It may have done part of the work, though nothing is sent without approval. \
             Look at `ngari approvals list`, then try again.";
        UploadTooLarge { mebibytes: u64 } => "the file is larger than {mebibytes} MiB", "Split it.";
        VaultFileOverSocket =>
            "this socket carries no file from the vault", "Ask the console's listener for it.";
        /// Agents may be given the password, and must not learn the PIN from it.
        PinIsPassword => "the PIN must not be the password", "Choose another.";
    }
}

errors! {
    pub(crate) enum ConsoleError in "console" {
        NotLoggedIn => "you are not logged in", "Log in.";
        WrongPassword => "that is not the password", "Type it again.";
        PasswordOfDigits => "a password needs more than digits", "Add some words to it.";
        AlreadyClaimed => "this box has an owner", "Load the page again, and log in.";
        SecretTooShort => "the browser's secret is too short", "Load the page again.";
        AnotherBrowsersRequest => "that request is not this browser's", "Start again.";
        FromAnotherSite => "the request came from another site", "Open the console itself.";
        MalformedRequest { cause: String } =>
            "cannot read the request: {cause}", "Check what you typed.";
        InvalidLink { cause: String } => "{cause}", "Ask its sender for another.";
        InvalidPublicKey =>
            "that is not a node's public key",
            "Paste all of it, from the line BEGIN PUBLIC KEY to the line END.";
        NoSuchDownload => "no such download waits", "Ask for it again.";
    }
}
