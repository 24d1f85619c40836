//! Where the panel's parts are attached.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Size;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Wiring {
    /// It connects its line to ground.
    pub button: Option<Line>,
    pub led: Option<Line>,
    pub display: Option<PathBuf>,
    pub size: Size,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    pub chip: PathBuf,
    /// Its name, or its number on the chip.
    pub(crate) name: String,
}

impl Wiring {
    pub fn devices(&self) -> impl Iterator<Item = &Path> {
        let chips = self.button.iter().chain(&self.led).map(|line| &line.chip);
        chips.chain(&self.display).map(PathBuf::as_path)
    }
}

impl FromStr for Line {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts =
            text.rsplit_once(':').filter(|(chip, it)| chip.starts_with('/') && !it.is_empty());
        let (chip, name) = parts.ok_or("write a chip and a line, such as /dev/gpiochip0:PQ.05")?;
        Ok(Self { chip: chip.into(), name: name.into() })
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.chip.display(), self.name)
    }
}
