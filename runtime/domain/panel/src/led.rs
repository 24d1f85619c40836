//! What the LED says, and the pattern for each. No I/O.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    Starting,
    Ready,
    Waiting,
    Working,
    Fault(Trouble),
}

/// A fault that the LED signals. Each variant's value is the number of flashes before a pause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    Display = 2,
    Tpm = 3,
    Button = 4,
    Node = 5,
    Disk = 6,
}

impl Signal {
    pub fn is_lit(self, now: Duration) -> bool {
        let time = now.as_millis();
        match self {
            Self::Starting => time % 2000 < 1000,
            Self::Ready => time % 4000 < 100,
            Self::Waiting => true,
            Self::Working => time % 200 < 100,
            Self::Fault(trouble) => {
                let flashing = trouble as u128 * 500;
                let time = time % (flashing + 2000);
                time < flashing && time % 500 < 250
            }
        }
    }

    pub fn describe(self) -> String {
        match self {
            Self::Starting => "starting: a slow blink".into(),
            Self::Ready => "ready: a blip every four seconds".into(),
            Self::Waiting => "waiting: steady".into(),
            Self::Working => "working: a fast blink".into(),
            Self::Fault(trouble) => format!("fault: {} flashes", trouble as u8),
        }
    }
}

impl Trouble {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Display => "Fault: no display",
            Self::Tpm => "Fault: the TPM does not unlock",
            Self::Button => "Fault: button is stuck or missing",
            Self::Node => "Fault: run ngari doctor",
            Self::Disk => "Fault: no data disk",
        }
    }
}
