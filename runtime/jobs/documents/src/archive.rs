//! The files in a ZIP archive.

use std::io::{Cursor, Read};

use zip::result::ZipError;

use crate::{Unreadable, damaged};

/// The files go back through the agent, each to a job of its own, so together they must be small.
const MOST_BYTES: u64 = 64 << 20;

/// Each file's name and content.
pub(crate) fn files(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, Unreadable> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged("ZIP archive"))?;
    let mut files = Vec::new();
    let mut room = MOST_BYTES;
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Unreadable::Locked,
            error => damaged("ZIP archive")(error),
        })?;
        let name = file.name().map_err(damaged("ZIP archive"))?.into_owned();
        // Desktops add hidden files of their own.
        let is_hidden = name
            .split('/')
            .any(|part| part.starts_with('.') || ["__MACOSX", "Thumbs.db"].contains(&part));
        if file.is_dir() || is_hidden {
            continue;
        }
        let mut content = Vec::new();
        file.take(room + 1).read_to_end(&mut content).map_err(damaged("ZIP archive"))?;
        room = room.checked_sub(content.len() as u64).ok_or(Unreadable::LargeArchive)?;
        files.push((name, content));
    }
    if files.is_empty() { Err(Unreadable::Empty) } else { Ok(files) }
}
