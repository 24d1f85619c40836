//! Why a bundle is refused, and why an update fails.

use ngari_error::Fault;

const GET_ANOTHER: &str =
    "Nothing was installed. Get the newest bundle for this box, and try again.";

ngari_error::errors! {
    pub(crate) enum BundleError in "bundle" {
        NotABundleFile { limit_gib: u64 } =>
            "a bundle is a file of at most {limit_gib} GiB", GET_ANOTHER;
        NotSigned { cause: String } =>
            "the bundle is cut short, or not signed for this box ({cause})", GET_ANOTHER;
        Altered => "the bundle was altered after it was signed", GET_ANOTHER;
        WrongBoard { compatible: String, board: String } =>
            "the bundle is for {compatible}, and this box is {board}", GET_ANOTHER;
        BadVersion { version: String } =>
            "the bundle's version, \"{version}\", is not a version", GET_ANOTHER;
        /// `floor` is the lowest version that the box accepts.
        TooOld { version: String, floor: String } =>
            "the bundle is older: it has version {version}, and the floor is {floor}", GET_ANOTHER;
    }
}

ngari_error::errors! {
    pub(crate) enum UpdateError in "update" {
        Busy => "another update is under way", "`ngari update status` shows how far it is.";
        NotAnUpdate => "that is no update", "Ask for it again.";
        BundleGone =>
            "the bundle that was checked is no longer there", "Run `ngari update install` again.";
        RaucFailed { cause: String } => "RAUC fails: {cause}", "`journalctl -u rauc` tells more.";
        /// The installation failed with `cause`, and the attempt to undo it failed too.
        NotUndone { cause: String, undoing: Fault } => "{cause}", "{undoing}";
        RolledBack { version: String, running: String, cause: String } =>
            "version {version} is not running: {cause}",
            "The box runs version {running}, with all its data. Try again, or wait for a newer one.";
    }
}
