//! Keeps the KV cache of the fixed start of every prompt on disk, so that a restart need not read
//! it again. It holds nothing of a user's. The file is a page after a page, each with its CRC-32.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use ngari_catalog::{ending_in, sha256};
use ngari_transformer::PAGE;

use crate::{Engine, Error};

/// Raised whenever a backend would give other pages.
const VERSION: u32 = 2;

impl Engine {
    /// How the names start of this model's prefixes on this kind of device.
    fn prefix_stem(&self) -> String {
        let model = self.stem.file_name().unwrap_or_default().display();
        format!("{model}-{}-", self.placement.device)
    }

    pub(crate) fn prefix_path(&self, tokens: &[u32]) -> PathBuf {
        let digest = sha256(format!("{VERSION} {tokens:?}").as_bytes());
        self.stem.with_file_name(format!("{}{}.prompt", self.prefix_stem(), &digest[..16]))
    }

    /// Fails if it was never saved or is damaged.
    pub(crate) fn load_prefix(&mut self, path: &Path, tokens: &[u32]) -> Result<(), Error> {
        let mut file = File::open(path).map_err(Error::io(path))?;
        let mut page = self.backend.page(0)?;
        for tokens in tokens.chunks(PAGE) {
            let mut checksum = [0; 4];
            let read = file.read_exact(&mut page).and_then(|()| file.read_exact(&mut checksum));
            if read.is_err() || crc32fast::hash(&page).to_le_bytes() != checksum {
                return Err(Error::damaged(path)("a page is not as it was written"));
            }
            self.cache.extend(&mut *self.backend, tokens, |backend, start, pages| {
                Ok(backend.set_page(pages[start / PAGE], &page)?)
            })?;
        }
        Ok(())
    }

    /// Takes the place of earlier ones.
    pub(crate) fn save_prefix(&mut self, path: &Path) -> Result<(), Error> {
        let (folder, stem) = (path.with_file_name(""), self.prefix_stem());
        for earlier in ending_in(&folder, "prompt").map_err(Error::io(&folder))? {
            if earlier.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&stem)) {
                fs::remove_file(&earlier).map_err(Error::io(&earlier))?;
            }
        }
        let file = tempfile::Builder::new().prefix(&stem).suffix(".prompt").tempfile_in(&folder);
        let mut file = file.map_err(Error::io(&folder))?;
        for number in self.cache.pages() {
            let page = self.backend.page(*number)?;
            let checksum = crc32fast::hash(&page).to_le_bytes();
            file.write_all(&page)
                .and_then(|()| file.write_all(&checksum))
                .map_err(Error::io(path))?;
        }
        file.persist(path).map(drop).map_err(|error| Error::io(path)(error.error))
    }
}
