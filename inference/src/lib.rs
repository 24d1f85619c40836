//! Runs a Llama or Qwen3 model on the CPU, and decodes under a grammar.

mod bench;
mod cache;
mod engine;
mod error;
mod files;
mod grammar;
mod network;
mod prefix;
mod quantise;
mod shape;
mod template;
mod vocabulary;

pub use bench::Rates;
pub use engine::{Engine, Generated, Request, Stage};
pub use error::Error;
pub use template::{Message, Role};
