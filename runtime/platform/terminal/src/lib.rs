//! What commands share: their outcome, standard input, and the files that a person names.

mod error;
pub mod files;
pub mod input;
pub mod outcome;

pub use error::OutputError;
