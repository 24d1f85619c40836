//! What the vault holds for the making of quotes and invoices, and the filing of those that are made.

use std::sync::Arc;

use ngari_books::{Direction, DoubtKind};
use ngari_error::Fault;
use ngari_jobs_api::ParseJob;
use ngari_rendering::File;
use ngari_sales::Particulars;
use ngari_store::Table;

use super::{Library, Need, NewFile, Record, is_mail, vault_path};
use crate::grants::FileScope;
use crate::jobs::in_memory;

/// The digests of the quotes and drafts that the node has made. The books pass over these files.
pub(super) const CHARGING_NOTHING: Table<()> = Table::new("papers that charge nothing");

/// What only the owner's own files may say. Anyone can send a mail, and an agent can write a file.
#[derive(Default)]
pub(crate) struct OwnFiles {
    pub(crate) price_lists: Vec<(String, Arc<Record>)>,
    /// The numbers of invoices that are cancelled or in doubt, and may be the owner's.
    pub(crate) uncounted_numbers: Vec<String>,
    /// How many of them are still to be read.
    pub(crate) unread: usize,
}

impl Library {
    pub(crate) async fn own_files(&self) -> Result<OwnFiles, Fault> {
        let catalog = self.catalog().await?;
        let by_agents = self.handles.spaces.paths_by_agents()?;
        let is_own = |path: &String| !is_mail(path) && !by_agents.contains(path);
        let all = FileScope::Everything;
        let unread = catalog.unread(&all, Need::Figures).filter(|path| is_own(path)).count();
        let mut own = OwnFiles { unread, ..OwnFiles::default() };
        for (path, record) in
            catalog.all_current(&all, Need::Figures).filter(|(path, _)| is_own(path))
        {
            if !record.items.is_empty() {
                own.price_lists.push((path.clone(), record.clone()));
            }
            let doubts = record.reading.left_out.iter().map(|part| &part.doubt).filter(|doubt| {
                matches!(doubt.kind, DoubtKind::Void | DoubtKind::Unclear)
                    && doubt.known.direction != Some(Direction::Received)
            });
            own.uncounted_numbers.extend(doubts.filter_map(|doubt| doubt.known.number.clone()));
        }
        Ok(own)
    }

    /// Reads an invoice of the owner's to `customer` again, for what the books do not keep of it.
    pub(crate) async fn particulars(
        &self,
        path: &str,
        customer: &str,
    ) -> Result<Particulars, Fault> {
        let hints = self.handles.preferences.invoice_hints().await?;
        let job = ParseJob::Particulars { name: path.into(), customer: customer.into(), hints };
        Ok(self.handles.jobs.parse(job, self.descriptor_of(path)?).await?.unwrap_or_default())
    }

    /// Where the vault has the content with each of these digests, wherever the owner has moved it.
    pub(crate) async fn paths_of(&self, digests: &[String]) -> Result<Vec<Option<String>>, Fault> {
        let catalog = self.catalog().await?;
        let path_of = |digest: &String| {
            let path = catalog.path_with_digest(digest)?;
            let has_it = catalog.last_record(path).is_some_and(|record| record.digest == *digest);
            (has_it || catalog.is_unread(path, Need::Text)).then(|| path.clone())
        };
        Ok(digests.iter().map(path_of).collect())
    }

    /// Stores a paper that the node has made in `folder`, and returns its path once it has been read.
    pub(crate) async fn file_paper(
        &self,
        folder: &str,
        file: &File,
        is_for_the_books: bool,
    ) -> Result<String, Fault> {
        let path = vault_path(&format!("{folder}/{}", file.name))?;
        let new_file = NewFile::new("node", path, in_memory(&file.bytes()[..])?).await?;
        if !is_for_the_books {
            self.handles.store.put(&CHARGING_NOTHING, &new_file.digest, &())?;
        }
        let path = self.file(new_file).await?.path;
        // If this fails, the file is read in the background like any other.
        let _ = self.read_now(&path).await;
        Ok(path)
    }
}
