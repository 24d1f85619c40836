//! What can be wrong with frozen bytes, or with a name.

use ngari_error::errors;

errors! {
    pub enum FrozenError in "frozen_action" {
        NotFrozen { cause: String } => "cannot freeze the action: {cause}", "Ask again.";
        WrongDigest => "the action is not the one with that digest, so nothing was sent",
            "Look at it again with `ngari approvals list`.";
    }
}

errors! {
    pub enum NameError in "name" {
        Invalid { limit: usize } =>
            "a name has 1 to {limit} printable characters", "Choose one such as accountant.";
    }
}
