//! Changes to notes and folders, each between two records in the audit log.

use std::io::{self, ErrorKind};

use jiff::Timestamp;
use ngari_audit::{Entry, Value as Logged};
use ngari_events::AuditEvent;
use ngari_note_types::NoteDocument;
use ngari_notes::{Index, Note, PUBLISHER, Stamps, content_hash, missing_fields, to_markdown};
use ngari_service::run_blocking;
use ngari_vault::{Kind, Vault, VaultPath};
use ngari_vault_api::answers::{
    Built, FolderCreated, FolderDeleted, FolderPath, NewFolder, NoteAnswer, NoteCreated,
    NoteDeleted, NoteMoved, NotePath, NoteUpdated,
};
use ngari_vault_api::requests::{
    CreateFolder, CreateNote, DeleteFolder, DeleteNote, MoveNote, UpdateNote,
};
use ngari_vault_api::{Code, NOTE_BYTES};

use crate::Spaces;
use crate::context::Context;
use crate::preconditions::Preconditions;
use crate::quota::{deletion_cost, file_cost};
use crate::reads::note_answer;
use crate::refusal::{Outcome, Refusal};
use crate::shelf::Shelf;

/// The file that a request asks for. `earlier` is the note which it replaces.
fn markdown(
    context: &Context,
    path: &VaultPath,
    raw_markdown: Option<String>,
    document: Option<NoteDocument>,
    earlier: Option<&Note>,
) -> Outcome<String> {
    let is_agent = context.who.is_agent();
    let incomplete = |error: String| Refusal::bad(Code::StructuredDocumentRequired, error);
    let text = match (raw_markdown.filter(|text| !text.trim().is_empty()), document) {
        (Some(_), None) if is_agent && !context.rules.agents_may_write_raw => {
            return Err(incomplete(
                "An agent sends a document with title, summary, tags, authors, source and body."
                    .into(),
            ));
        }
        (Some(text), None) => text,
        (None, Some(document)) if missing_fields(&document, is_agent).is_empty() => {
            let (now, publisher) =
                (format!("{:.3}", Timestamp::now()), is_agent.then_some(&*context.who.id));
            to_markdown(
                &document,
                &Stamps {
                    earlier: earlier.map(|it| &it.frontmatter),
                    created_at: earlier.and_then(|it| it.created_at.as_deref()).unwrap_or(&now),
                    updated_at: &now,
                    publisher,
                },
            )
        }
        (None, Some(document)) => {
            return Err(incomplete(format!(
                "The document lacks: {}.",
                missing_fields(&document, is_agent).join(", ")
            )));
        }
        _ => {
            return Err(Refusal::bad(Code::InvalidRequest, "Send either rawMarkdown or document."));
        }
    };
    if text.len() > NOTE_BYTES {
        return Err(Refusal::new(
            413,
            Code::TooLarge,
            format!("A note has at most {} MiB.", NOTE_BYTES >> 20),
            "Split it.",
        ));
    }
    let names_another = || {
        Note::parse(path.as_str(), text.as_bytes())
            .frontmatter
            .get(PUBLISHER)
            .is_some_and(|it| *it != context.who.id)
    };
    if is_agent && context.rules.agents_may_write_raw && names_another() {
        return Err(Refusal::bad(
            Code::ProvenanceForged,
            format!("{PUBLISHER} names someone else. Take it out."),
        ));
    }
    Ok(text)
}

impl Spaces {
    /// Runs `work` between two records in the audit log. `about` is a further argument for both.
    pub(crate) async fn change<T: Send + 'static>(
        &self,
        context: &Context,
        path: &VaultPath,
        about: Option<(&str, Logged)>,
        work: impl FnOnce(&Vault, &VaultPath) -> io::Result<T> + Send + 'static,
    ) -> Outcome<T> {
        let entry = |event| {
            let mut entry = Entry { tool: Some(context.operation.name()), ..context.entry(event) };
            entry.arguments.extend(about.clone().map(|(name, value)| (name.into(), value)));
            entry.with("path", Logged::private(path.as_str()))
        };
        self.log.append(entry(AuditEvent::VaultChangeStarted)).await?;
        let (vault, own) = (self.vault.clone(), path.clone());
        let done = run_blocking(move || work(&vault, &own))
            .await?
            .map_err(|error| Refusal::of_disk(&error, path.as_str()))?;
        self.log.append_outcome(entry(AuditEvent::VaultChanged)).await?;
        Ok(done)
    }

    pub(crate) async fn create_folder(
        &self,
        context: &Context,
        request: CreateFolder,
    ) -> Outcome<Built<FolderCreated>> {
        let path = context.within(&request.path)?;
        if matches!(self.vault.kind(&path), Ok(None)) {
            self.charge(context, &path, file_cost(0)).await?;
        }
        let is_new =
            self.change(context, &path, None, |vault, path| vault.make_folder(path)).await?;
        Ok(Built::now(FolderCreated {
            folder: NewFolder { path: path.to_string(), created: is_new },
        }))
    }

    pub(crate) async fn delete_folder(
        &self,
        context: &Context,
        shelf: &mut Shelf,
        request: DeleteFolder,
    ) -> Outcome<Built<FolderDeleted>> {
        let path = context.within(&request.path)?;
        self.fresh(shelf).await?;
        if shelf.kind(path.as_str()) != Some(Kind::Folder) {
            return Err(context.missing("Folder"));
        }
        let of_disk = |error| Refusal::of_disk(&error, path.as_str());
        if !self.vault.names_in(&path).map_err(of_disk)?.is_empty() {
            return Err(of_disk(ErrorKind::DirectoryNotEmpty.into()));
        }
        self.move_to_trash(context, &path).await?;
        Ok(Built::now(FolderDeleted {
            deleted: true,
            folder: FolderPath { path: path.to_string() },
        }))
    }

    async fn store_note(
        &self,
        context: &Context,
        shelf: &Shelf,
        path: &VaultPath,
        text: String,
    ) -> Outcome<()> {
        if !shelf.has_room_for(text.len() as u64) {
            return Err(Refusal::new(
                409,
                Code::VaultFull,
                "The vault holds as many notes as it can.",
                "Delete some.",
            ));
        }
        let replace = shelf.kind(path.as_str()).is_some();
        let for_the_old_text = if replace { deletion_cost(path) } else { 0 };
        self.charge(context, path, file_cost(text.len() as u64) + for_the_old_text).await?;
        let about = Some(("content", Logged::private(&text)));
        // The old text goes to the trash with the label that it has now.
        let earlier_label = self.label_of(path.as_str())?;
        if context.who.is_agent() {
            self.label(path.as_str(), Some(&Note::revision_of(text.as_bytes())), &context.who.id)?;
        } else if !replace {
            self.unlabel(path.as_str())?;
        }
        let (trash, by) = (self.trash.clone(), context.who.id.clone());
        let write = move |vault: &Vault, path: &VaultPath| match replace {
            true => trash.replace(path, earlier_label, &mut text.as_bytes(), &by),
            false => vault.write(path, &mut text.as_bytes(), false),
        };
        self.change(context, path, about, write).await
    }

    async fn move_to_trash(&self, context: &Context, path: &VaultPath) -> Outcome<()> {
        self.charge_deletion(context, path)?;
        let (trash, by) = (self.trash.clone(), context.who.id.clone());
        self.change(context, path, None, move |_, path| trash.discard(path, &by)).await
    }

    /// The note at `path`, as it is read back from the disk.
    async fn written(
        &self,
        context: &Context,
        shelf: &mut Shelf,
        path: &VaultPath,
    ) -> Outcome<NoteAnswer> {
        let answer = |context: &Context, index: &Index, path: VaultPath| {
            let note = index.note(path.as_str()).ok_or_else(|| context.missing("Note"))?;
            Ok(note_answer(context, index, note))
        };
        self.read(shelf, context, path.clone(), answer).await
    }

    /// The content hash of the note at `path`. It is worked out only if `expected` asks for it.
    async fn content_hash(
        &self,
        context: &Context,
        shelf: &mut Shelf,
        path: &VaultPath,
        expected: &Preconditions<'_>,
    ) -> Outcome<String> {
        if expected.content_hash.is_empty() {
            return Ok(String::new());
        }
        let hash = |context: &Context, index: &Index, path: VaultPath| {
            let view = context.who.view(index);
            let details = view.note(path.as_str()).map(|note| view.details(note));
            Ok(details.map(|details| content_hash(&details.parsed)).unwrap_or_default())
        };
        self.read(shelf, context, path.clone(), hash).await
    }

    /// The note that a request would change, if it may.
    fn target<'a>(
        &self,
        context: &'a Context,
        index: &'a Index,
        path: &VaultPath,
        guide_read: &str,
    ) -> Outcome<&'a Note> {
        let note = context.note(index, path.as_str(), guide_read)?;
        self.may_change(context, path.as_str()).map(|()| note)
    }

    pub(crate) async fn create_note(
        &self,
        context: &Context,
        shelf: &mut Shelf,
        request: CreateNote,
    ) -> Outcome<NoteCreated> {
        let path = context.note_path(&request.path)?;
        context.may_publish(&request.publishing_guide_read)?;
        if !request.expected_content_hash.is_empty() {
            let error = "expectedContentHash is for an update or a move.";
            return Err(Refusal::bad(Code::InvalidRequest, error));
        }
        let text = markdown(context, &path, request.raw_markdown, request.document, None)?;
        self.fresh(shelf).await?;
        if shelf.kind(path.as_str()).is_some() {
            return Err(Refusal::conflict(Code::NoteExists, "Note already exists", path.as_str()));
        }
        self.store_note(context, shelf, &path, text).await?;
        Ok(NoteCreated { answer: self.written(context, shelf, &path).await?, created: true })
    }

    pub(crate) async fn update_note(
        &self,
        context: &Context,
        shelf: &mut Shelf,
        request: UpdateNote,
    ) -> Outcome<NoteUpdated> {
        let path = context.note_path(&request.path)?;
        context.may_publish(&request.publishing_guide_read)?;
        let expected = Preconditions::from(&request);
        let content_hash = self.content_hash(context, shelf, &path, &expected).await?;
        let index = self.fresh(shelf).await?;
        let note = self.target(context, index, &path, &request.engineering_guide_read)?;
        let migration = expected.check(context, note, &content_hash)?;
        let text = markdown(context, &path, request.raw_markdown, request.document, Some(note))?;
        self.store_note(context, shelf, &path, text).await?;
        let answer = self.written(context, shelf, &path).await?;
        Ok(NoteUpdated { answer, updated: true, migration })
    }

    pub(crate) async fn move_note(
        &self,
        context: &Context,
        shelf: &mut Shelf,
        request: MoveNote,
    ) -> Outcome<NoteMoved> {
        let (from, to) = (context.note_path(&request.path)?, context.note_path(&request.to_path)?);
        let expected = Preconditions::from(&request);
        let content_hash = self.content_hash(context, shelf, &from, &expected).await?;
        self.fresh(shelf).await?;
        let note = self.target(context, &shelf.index, &from, &request.engineering_guide_read)?;
        let migration = expected.check(context, note, &content_hash)?;
        if shelf.kind(to.as_str()).is_some() {
            return Err(Refusal::conflict(
                Code::DestinationExists,
                "Destination already exists",
                to.as_str(),
            ));
        }
        let size = match shelf.kind(from.as_str()) {
            Some(Kind::File(stamp)) => stamp.size,
            _ => 0,
        };
        self.charge(context, &to, file_cost(size)).await?;
        // A name is text too, so an agent that gives one has had a hand in the note.
        match context
            .who
            .is_agent()
            .then(|| context.who.id.clone())
            .or(self.author_of(from.as_str())?)
        {
            Some(author) => self.label(to.as_str(), None, &author)?,
            None => self.unlabel(to.as_str())?,
        }
        let source = from.clone();
        let about = Some(("from", Logged::private(from.as_str())));
        self.change(context, &to, about, move |vault, to| vault.rename(&source, to)).await?;
        self.unlabel(from.as_str())?;

        let answer = self.written(context, shelf, &to).await?;
        let (from_path, to_path) = (from.to_string(), to.to_string());
        Ok(NoteMoved { answer, moved: true, from_path, to_path, migration })
    }

    pub(crate) async fn delete_note(
        &self,
        context: &Context,
        shelf: &mut Shelf,
        request: DeleteNote,
    ) -> Outcome<Built<NoteDeleted>> {
        let path = context.note_path(&request.path)?;
        let index = self.fresh(shelf).await?;
        let note = self.target(context, index, &path, &request.engineering_guide_read)?;
        if !request.if_match.is_empty() || !request.expected_revision.is_empty() {
            Preconditions::from(&request).check(context, note, "")?;
        }
        self.move_to_trash(context, &path).await?;
        Ok(Built::now(NoteDeleted { deleted: true, note: NotePath { rel_path: path.to_string() } }))
    }
}
