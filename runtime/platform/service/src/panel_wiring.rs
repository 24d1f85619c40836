//! Where the panel's parts are attached.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PanelWiring {
    /// The button's GPIO line, which a press connects to ground.
    pub button: Option<GpioLine>,
    pub led: Option<GpioLine>,
    pub display: Option<PathBuf>,
    pub size: DisplaySize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GpioLine {
    pub chip: PathBuf,
    /// The line's name, or its number on the chip.
    pub name: String,
}

impl PanelWiring {
    pub fn devices(&self) -> impl Iterator<Item = &Path> {
        let chips = self.button.iter().chain(&self.led).map(|line| &line.chip);
        chips.chain(&self.display).map(PathBuf::as_path)
    }
}

impl FromStr for GpioLine {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts =
            text.rsplit_once(':').filter(|(chip, it)| chip.starts_with('/') && !it.is_empty());
        let (chip, name) = parts.ok_or("write a chip and a line, such as /dev/gpiochip0:PQ.05")?;
        Ok(Self { chip: chip.into(), name: name.into() })
    }
}

impl fmt::Display for GpioLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.chip.display(), self.name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DisplaySize {
    pub columns: usize,
    pub rows: usize,
}

impl Default for DisplaySize {
    fn default() -> Self {
        Self { columns: 20, rows: 4 }
    }
}

impl FromStr for DisplaySize {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('x').map(|(columns, rows)| (columns.parse(), rows.parse())) {
            Some((Ok(columns @ 16..=40), Ok(rows @ 2..=4))) => Ok(Self { columns, rows }),
            _ => Err("write columns and rows, from 16x2 to 40x4"),
        }
    }
}
