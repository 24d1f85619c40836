//! What every service is started with, and its life under the supervisor.

mod blocking;
pub mod certificates;
pub mod child;
pub mod control;
mod error;
mod layout;
mod lifecycle;
mod panel_wiring;
pub mod setbacks;
mod setup;
mod signals;
mod warnings;

pub use blocking::run_blocking;
pub use error::Remedy;
pub use layout::{
    BOOT_FILE, LocalSocket, ModelCache, StateFolder, VERSION_FILE, kept_for_rollback, make_folder,
};
pub use lifecycle::{Link, Service, ServiceName, block_on, run_service, service_main};
pub use panel_wiring::{DisplaySize, GpioLine, PanelWiring};
pub use setup::{Announced, Device, ModelSource, Running, Setup, is_name, is_repository};
pub use signals::stop_signal;
