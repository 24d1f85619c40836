//! Which of the panel's parts work.

use serde::{Deserialize, Serialize};

/// For each part that is wired: that it works, or why not.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Parts {
    pub button: Option<Result<(), String>>,
    pub led: Option<Result<(), String>>,
    pub display: Option<Result<(), String>>,
}

impl Parts {
    pub fn named(self) -> [(&'static str, Option<Result<(), String>>); 3] {
        [("button", self.button), ("led", self.led), ("display", self.display)]
    }
}
