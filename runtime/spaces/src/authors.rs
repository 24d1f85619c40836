//! Which files an agent or a collaborator wrote. The assistant takes those as untrusted.
//!
//! The label is on the path, so an edit does not lift it, and on the bytes, so a copy has it too.

use ngari_channel::Fault;
use ngari_store::Table;

use crate::Spaces;

const BY_PATH: Table<String> = Table::new("vault authors");
const BY_DIGEST: Table<()> = Table::new("vault untrusted");

impl Spaces {
    pub(crate) fn author_of(&self, path: &str) -> Result<Option<String>, Fault> {
        self.store.get(&BY_PATH, path)
    }

    /// Before the file is written, so that no crash leaves it without.
    pub(crate) fn label(&self, path: &str, digest: &str, author: &String) -> Result<(), Fault> {
        self.store.write(|batch| {
            batch.put(&BY_PATH, path, author).and(batch.put(&BY_DIGEST, digest, &()))
        })
    }

    /// Once the file is gone.
    pub(crate) fn unlabel(&self, path: &str) -> Result<(), Fault> {
        match self.author_of(path)? {
            Some(_) => self.store.write(|batch| batch.remove(&BY_PATH, path)),
            None => Ok(()),
        }
    }

    /// `digest` is the file's SHA-256.
    pub fn is_by_an_agent(&self, path: &str, digest: &str) -> Result<bool, Fault> {
        Ok(self.author_of(path)?.is_some() || self.store.get(&BY_DIGEST, digest)?.is_some())
    }
}
