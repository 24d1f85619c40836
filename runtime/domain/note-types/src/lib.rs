//! What is said of Markdown notes, with the names and the order of fields that Nabu's clients know.
//! This crate parses no note, so any process may link it.

mod document;
mod folders;
pub mod loose;
mod notes;
mod search;

pub use document::NoteDocument;
pub use folders::{Folder, FolderContents, Overview, Stats};
pub use notes::{
    Backlink, Brief, Link, LinkCounts, LinkKind, Named, Neighborhood, NoteDetails, ParsedNote,
    Related,
};
pub use search::{Findings, Hit, ParsedQuery};
