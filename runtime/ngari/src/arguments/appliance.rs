//! The commands for the box: its panel and its updates.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use ngari_panel::Trouble;
use ngari_service::{DisplaySize, GpioLine, PanelWiring};

#[derive(Args)]
#[command(next_help_heading = "The front panel")]
pub(crate) struct Wires {
    /// The GPIO line that the button connects to ground, such as /dev/gpiochip0:PQ.05
    #[arg(long, value_name = "CHIP:LINE", env = "NGARI_BUTTON")]
    button: Option<GpioLine>,
    /// The GPIO line that lights the LED
    #[arg(long, value_name = "CHIP:LINE", env = "NGARI_LED")]
    led: Option<GpioLine>,
    /// The serial port of a display with Matrix Orbital's commands
    #[arg(long, value_name = "DEVICE", env = "NGARI_DISPLAY")]
    display: Option<PathBuf>,
    /// Its columns and rows
    #[arg(long, value_name = "SIZE", env = "NGARI_DISPLAY_SIZE", default_value = "20x4")]
    display_size: DisplaySize,
}

impl From<Wires> for PanelWiring {
    fn from(Wires { button, led, display, display_size }: Wires) -> Self {
        Self { button, led, display, size: display_size }
    }
}

#[derive(Subcommand)]
pub(crate) enum Panel {
    /// Be the button, the LED and the display of a node that has none
    Simulate,
    /// Show a fault on the panel while no node runs, until stopped
    Alarm {
        cause: Cause,
        #[command(flatten)]
        wires: Wires,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Cause {
    Disk,
    Tpm,
    Node,
}

impl From<Cause> for Trouble {
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::Disk => Self::Disk,
            Cause::Tpm => Self::Tpm,
            Cause::Node => Self::Node,
        }
    }
}

#[derive(Subcommand)]
pub(crate) enum Update {
    /// Check a bundle, and ask for the approval to install it
    Install {
        /// A .raucb file, or a folder or stick that holds one
        bundle: PathBuf,
        /// Refuse the version that runs, too
        #[arg(long)]
        if_newer: bool,
    },
    /// Show the running version, and how the last update went
    Status,
}

#[derive(Args)]
pub(crate) struct Doctor {
    /// The TPM that should be there
    #[arg(long, value_name = "DEVICE", env = "NGARI_TPM")]
    pub(crate) tpm: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) wires: Wires,
}
