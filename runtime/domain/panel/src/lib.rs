//! The front panel's state machine: what the display and the LED show, and what a press means.
//!
//! It has no I/O and no clock. The drivers only carry events to it, and draw it.

mod button;
mod led;
mod machine;
mod parts;
mod screen;

pub use led::{Signal, Trouble};
pub use machine::{Card, Choice, Decision, Node, Panel, World};
pub use parts::Parts;
pub use screen::Screen;
