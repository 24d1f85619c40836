//! Markdown notes, their links and their search, as one caller may see them. No I/O.
//!
//! Nothing that is derived from several notes is stored. It is worked out for each question from
//! the notes within a [`View`] alone, so no answer can depend on a note outside it.

mod document;
mod index;
mod links;
mod note;
mod resolve;
mod search;

mod view;

pub use document::{Stamps, missing_fields, to_markdown};
pub use index::{Index, paths_beneath};
pub use note::{Note, PUBLISHER, is_note, slug_of};
pub use search::Query;
use unicode_normalization::UnicodeNormalization;
pub use view::{View, content_hash};

/// In lower case, with one space between its runs of letters and digits.
fn words(text: &str) -> String {
    let lower = match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => String::from_iter(text.nfc()).to_lowercase(),
    };
    let runs = lower.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty());
    Vec::from_iter(runs).join(" ")
}

/// Whether `path` is inside `folder`. Whole names are compared, so `ab/c` is not inside `a`. Every
/// path is inside the empty folder.
pub fn is_beneath(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Without `.md`.
fn stem(path: &str) -> &str {
    if is_note(path) { &path[..path.len() - ".md".len()] } else { path }
}

#[cfg(test)]
mod tests;
