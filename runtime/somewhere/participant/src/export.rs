//! What the node can take with it: a snapshot, its workers' checkpoint, and the whole sealed archive.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Seek, Write};

use ngari_error::{Fault, OrFault};
use ngari_somewhere::archive::{Line, Tally};
use ngari_somewhere::mail::{Action, Continuity, Page};
use ngari_somewhere::portable::Portable;
use ngari_somewhere::{Flaw, Id, Reading, require};

use crate::Member;
use crate::errors::ReadError;
use crate::gateway::Trouble;
use crate::mail::MOST_PAGES;

const COMPLETENESS: &str =
    "All that the gateway gave within these limits. It may have left records out.";

struct Writer {
    file: File,
    tally: Tally,
}

impl Writer {
    fn write(&mut self, line: Line) -> Result<(), Fault> {
        let text = self
            .tally
            .write(&line)
            .map_err(|flaw| ReadError::ExportFailed { cause: flaw.to_string() })?;
        self.file.write_all(text.as_bytes()).cannot("write the archive")
    }
}

fn require_one_end(known: &mut Option<u64>, given: Option<u64>) -> Result<u64, Flaw> {
    let end = given.filter(|given| known.get_or_insert(*given) == given);
    end.ok_or_else(|| Flaw::of("the pages do not end at one place"))
}

impl Member<'_> {
    pub(crate) async fn snapshot(
        &self,
        ids: impl IntoIterator<Item = Id>,
    ) -> Result<Portable, Trouble> {
        let ids = BTreeSet::from_iter(ids.into_iter().chain([self.actor]));
        if ids.len() > Reading::MOST {
            return Err(Fault::from(ReadError::SnapshotTooLarge { limit: Reading::MOST }).into());
        }
        Ok(self.prove(&Vec::from_iter(ids.into_iter().map(|id| (id, false)))).await?.0)
    }

    pub(crate) async fn resume(&self) -> Result<Continuity, Trouble> {
        let continuity: Continuity = self.ask(&Action::Resume { revision: 0, wait: false }).await?;
        if let Some(record) = &continuity.checkpoint {
            let is_one = matches!(record.verify(&self.network, None)?.0, Action::Checkpoint { .. });
            require(
                is_one && record.message.actor == self.actor,
                "it is no checkpoint of this node's",
            )?;
        }
        Ok(continuity)
    }

    pub(crate) async fn archive(&self) -> Result<File, Trouble> {
        let file =
            tempfile::NamedTempFile::new_in(&self.node.folder).cannot("write the archive")?;
        let mut archive = Writer { file: file.into_file(), tally: Tally::default() };
        archive.write(Line::header(&self.network, self.actor))?;
        let (history_through, objects) = self.write_receipts(&mut archive).await?;
        for some in objects.chunks(Reading::MOST - 1) {
            archive.write(Line::Snapshot { value: self.snapshot(some.to_vec()).await?.into() })?;
        }
        let messages_through = self.write_messages(&mut archive).await?;
        if let Some(record) = self.resume().await?.checkpoint {
            archive.write(Line::Continuity { value: record.into() })?;
        }
        archive.write(Line::Snapshot { value: self.snapshot([]).await?.into() })?;
        let completeness = COMPLETENESS.into();
        archive.write(Line::Scope { history_through, messages_through, completeness })?;
        archive.write(archive.tally.seal(&self.secret))?;
        archive.file.rewind().cannot("write the archive")?;
        Ok(archive.file)
    }

    async fn write_receipts(&self, archive: &mut Writer) -> Result<(u64, Vec<Id>), Trouble> {
        let (mut after, mut through, mut objects) = (0, None, BTreeSet::new());
        loop {
            let page = self.receipts(after, through).await?;
            let end = require_one_end(&mut through, page.through)?;
            // So that a gateway cannot keep this going with pages that cost it nothing.
            require(
                page.next.is_none() || !page.items.is_empty(),
                "a page is empty, and not the last",
            )?;
            let named = BTreeSet::from_iter(
                page.items
                    .iter()
                    .flat_map(|it| it.certificate.proposal.transaction.expected.keys()),
            );
            objects.extend(page.objects.into_iter().flatten().filter(|id| named.contains(id)));
            page.items
                .into_iter()
                .try_for_each(|it| archive.write(Line::Receipt { value: it.into() }))?;
            match page.next {
                Some(next) => after = next,
                None => return Ok((end, objects.into_iter().collect())),
            }
        }
    }

    async fn write_messages(&self, archive: &mut Writer) -> Result<u64, Trouble> {
        let (mut after, mut through) = (0, None);
        for _ in 0..MOST_PAGES {
            let page: Page = self.ask(&Action::Archive { after, through }).await?;
            let end = require_one_end(&mut through, page.through)?;
            for item in page.items {
                item.record.letter(&self.network, self.actor)?;
                archive.write(Line::Message { value: item.into() })?;
            }
            let Some(next) = page.next else { return Ok(end) };
            after = next;
        }
        Err(Flaw::of("it has more messages than a mailbox holds").into())
    }
}
