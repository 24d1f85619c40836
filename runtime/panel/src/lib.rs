//! The front panel: a button, an LED and a character display.
//!
//! [`Panel`] decides, with no I/O and no clock. The drivers only carry events to it and draw it.

mod button;
mod drivers;
mod gpio;
mod led;
mod machine;
mod screen;
mod serial;
mod wiring;

pub use drivers::{Parts, Running, now};
pub use led::{Signal, Trouble};
pub use machine::{Card, Choice, Decision, Node, Panel, World};
pub use screen::{Screen, Size};
pub use wiring::{Line, Wiring};
