//! The errors that `approval` and its callers both raise or react to.

use ngari_approvals::ApprovalState;
use ngari_error::errors;

use crate::pin::VARIABLE;

errors! {
    pub enum PinError in "pin" {
        /// Nothing has been done. A command that gets this asks for the PIN, and tries again.
        Needed => "this needs the PIN",
            "Run the command at a terminal, or give the PIN in {VARIABLE}.";
        Lost => "a restore or a repair has removed the PIN and the passkeys, and nothing is approved \
                 until there is a new PIN",
            "Set one in the console under Box, Security, or with `ngari owner pin`. That takes the \
             recovery code, or a code that the box shows.";
        Wrong => "that is not the PIN", "Type it again.";
        NotSet => "no PIN is set", "Set one first.";
        Locked { tries: u32 } => "the PIN is locked after {tries} wrong tries",
            "Set a new one in the console, or with `ngari owner pin --forgotten`.";
        TooSoon { wait_seconds: i64 } => "there were too many wrong PINs",
            "Try again in {wait_seconds} s, or use a passkey.";
        Malformed => "a PIN has 6 to 20 digits", "Choose another.";
        Guessable => "that PIN is among the first that anyone would try", "Choose another.";
        NotHashed { cause: String } => "cannot hash the PIN: {cause}", "Try again.";
    }
}

errors! {
    pub enum OwnerError in "owner" {
        Unconfirmed => "the password alone does not do that", "Confirm that it is you.";
        NotPending { state: ApprovalState } => format!("the approval is {}", state.as_str()),
            "`ngari approvals list` shows those that still wait.";
        NotTheAppliance =>
            "only the appliance takes update bundles", "Install a newer ngari instead.";
    }
}

errors! {
    pub enum SettingValueError in "setting_value" {
        /// `expected` is a phrase such as "a date".
        Invalid { value: String, expected: &'static str, example: &'static str } =>
            "\"{value}\" is not {expected}", "Give a value such as {example}.";
    }
}
