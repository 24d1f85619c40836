//! What every service is started with, and its life under the supervisor.

mod blocking;
pub mod certificates;
pub mod control;
mod layout;
mod lifecycle;
mod panel_wiring;
pub mod setbacks;
mod setup;

pub use blocking::run_blocking;
pub use layout::{LocalSocket, ModelCache, StateFolder};
pub use lifecycle::{Link, Service, ServiceName, run_service};
pub use panel_wiring::{DisplaySize, GpioLine, PanelWiring};
pub use setup::{Announced, Device, ModelSource, Running, Setup, is_name, is_repository};
