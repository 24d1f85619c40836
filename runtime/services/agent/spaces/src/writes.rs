//! Changes to notes and folders, each between two records in the audit log.

use std::io::{self, ErrorKind};

use jiff::Timestamp;
use ngari_agent_api::vault::{NOTE_BYTES, encoded};
use ngari_audit::{Entry, Value as Logged};
use ngari_events::AuditEvent;
use ngari_notes::{Document, Index, Note, PUBLISHER, Stamps};
use ngari_vault::{Kind, Vault, VaultPath};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::principal::Role;
use crate::quota::{deletion_cost, file_cost};
use crate::reads::with_note;
use crate::refusal::{Outcome, Refusal};
use crate::request::{Request, built, iso};
use crate::shelf::Shelf;
use crate::{Spaces, aside};

const MERGE: &str = "Read the note at readUrl, merge your change, and send it with that revision.";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Content {
    raw_markdown: Option<String>,
    document: Option<Document>,
}

/// The file that a request asks for. `earlier` is the note which it replaces.
fn markdown(request: &Request, path: &VaultPath, earlier: Option<&Note>) -> Outcome<String> {
    let (Content { raw_markdown, document }, is_agent) =
        (request.fields()?, request.who.is_agent());
    let incomplete = |error: String| Refusal::bad("STRUCTURED_DOCUMENT_REQUIRED", error);
    let text = match (raw_markdown.filter(|text| !text.trim().is_empty()), document) {
        (Some(_), None) if is_agent && !request.rules.agents_may_write_raw => {
            return Err(incomplete(
                "An agent sends a document with title, summary, tags, authors, source and body."
                    .into(),
            ));
        }
        (Some(text), None) => text,
        (None, Some(document)) if document.missing(is_agent).is_empty() => {
            let (now, publisher) = (iso(Timestamp::now()), is_agent.then_some(&*request.who.id));
            document.to_markdown(&Stamps {
                earlier: earlier.map(|it| &it.frontmatter),
                created_at: earlier.and_then(|it| it.created_at.as_deref()).unwrap_or(&now),
                updated_at: &now,
                publisher,
            })
        }
        (None, Some(document)) => {
            return Err(incomplete(format!(
                "The document lacks: {}.",
                document.missing(is_agent).join(", ")
            )));
        }
        _ => return Err(Refusal::bad("INVALID_REQUEST", "Send either rawMarkdown or document.")),
    };
    if text.len() > NOTE_BYTES {
        return Err(Refusal::new(
            413,
            "TOO_LARGE",
            format!("A note has at most {} MiB.", NOTE_BYTES >> 20),
            "Split it.",
        ));
    }
    let names_another = || {
        Note::parse(path.as_str(), text.as_bytes())
            .frontmatter
            .get(PUBLISHER)
            .is_some_and(|it| *it != request.who.id)
    };
    if is_agent && request.rules.agents_may_write_raw && names_another() {
        return Err(Refusal::bad(
            "PROVENANCE_FORGED",
            format!("{PUBLISHER} names someone else. Take it out."),
        ));
    }
    Ok(text)
}

/// Every condition that the request gives must hold. The result has the notice for one that gave no revision.
fn preconditions(request: &Request, note: &Note, content_hash: String) -> Outcome<Value> {
    let refusal = |status, code, error: &str| {
        Refusal::new(status, code, error, MERGE)
            .with("readUrl", format!("/api/vault/notes/by-path?path={}", encoded(&note.path)))
    };
    let tag = request.text("ifMatch")?.trim_start_matches("W/").trim_matches('"');
    let revision = request.text("expectedRevision")?;
    let has_revision = !tag.is_empty() || !revision.is_empty();
    if !has_revision && request.who.role == Role::Collaborator {
        return Err(refusal(
            428,
            "WRITE_REVISION_REQUIRED",
            "Send the note's revision in If-Match or expectedRevision.",
        ));
    }
    for (expected, current, code) in [
        (tag, &note.revision, "STALE_NOTE_REVISION"),
        (revision, &note.revision, "STALE_NOTE_REVISION"),
        (request.text("expectedContentHash")?, &content_hash, "STALE_NOTE_CONTENT_HASH"),
        (request.text("expectedRawContentHash")?, &note.revision, "STALE_NOTE_RAW_CONTENT_HASH"),
    ] {
        if !expected.is_empty() && expected != current {
            return Err(refusal(409, code, "The note has changed since it was read.")
                .with("currentRevision", &*note.revision));
        }
    }
    let migration = json!({
        "code": "WRITE_REVISION_MIGRATION_REQUIRED",
        "message": "This write named no revision, so it may have overwritten a newer note.",
        "nextAction": "From now on, send the revision that you read in If-Match or expectedRevision.",
    });
    Ok(if has_revision { json!({}) } else { json!({ "migration": migration }) })
}

impl Spaces {
    /// `about` has what the records say beside the path.
    pub(crate) async fn change<T: Send + 'static>(
        &self,
        request: &Request,
        path: &VaultPath,
        about: Option<(&str, Logged)>,
        work: impl FnOnce(&Vault, &VaultPath) -> io::Result<T> + Send + 'static,
    ) -> Outcome<T> {
        let entry = |event| {
            let mut entry = Entry { tool: Some(request.operation.name()), ..request.entry(event) };
            entry.arguments.extend(about.clone().map(|(name, value)| (name.into(), value)));
            entry.with("path", Logged::private(path.as_str()))
        };
        self.log.append(entry(AuditEvent::VaultChangeStarted)).await?;
        let (vault, own) = (self.vault.clone(), path.clone());
        let done = aside(move || work(&vault, &own))
            .await?
            .map_err(|error| Refusal::of_disk(&error, path.as_str()))?;
        self.log.append(entry(AuditEvent::VaultChanged)).await?;
        Ok(done)
    }

    pub(crate) async fn create_folder(&self, request: &Request) -> Outcome {
        let path = request.path()?;
        if matches!(self.vault.kind(&path), Ok(None)) {
            self.charge(request, &path, file_cost(0)).await?;
        }
        let is_new =
            self.change(request, &path, None, |vault, path| vault.make_folder(path)).await?;
        Ok(built(
            if is_new { 201 } else { 200 },
            json!({ "folder": { "path": path.as_str(), "created": is_new } }),
        ))
    }

    pub(crate) async fn delete_folder(&self, request: &Request, shelf: &mut Shelf) -> Outcome {
        let path = request.path()?;
        self.fresh(shelf).await?;
        if shelf.kind(path.as_str()) != Some(Kind::Folder) {
            return Err(request.missing("Folder"));
        }
        let of_disk = |error| Refusal::of_disk(&error, path.as_str());
        if !self.vault.names_in(&path).map_err(of_disk)?.is_empty() {
            return Err(of_disk(ErrorKind::DirectoryNotEmpty.into()));
        }
        self.move_to_trash(request, &path).await?;
        Ok(built(200, json!({ "deleted": true, "folder": { "path": path.as_str() } })))
    }

    async fn store_note(
        &self,
        request: &Request,
        shelf: &Shelf,
        path: &VaultPath,
        text: String,
    ) -> Outcome<()> {
        if !shelf.has_room_for(text.len() as u64) {
            return Err(Refusal::new(
                409,
                "VAULT_FULL",
                "The vault holds as many notes as it can.",
                "Delete some.",
            ));
        }
        let replace = shelf.kind(path.as_str()).is_some();
        let for_the_old_text = if replace { deletion_cost(path) } else { 0 };
        self.charge(request, path, file_cost(text.len() as u64) + for_the_old_text).await?;
        let about = Some(("content", Logged::private(&text)));
        // The old text goes to the trash with the label that it has now.
        let earlier_label = self.label_of(path.as_str())?;
        if request.who.is_agent() {
            self.label(path.as_str(), Some(&Note::revision_of(text.as_bytes())), &request.who.id)?;
        } else if !replace {
            self.unlabel(path.as_str())?;
        }
        let (trash, by) = (self.trash.clone(), request.who.id.clone());
        let write = move |vault: &Vault, path: &VaultPath| match replace {
            true => trash.replace(path, earlier_label, &mut text.as_bytes(), &by),
            false => vault.write(path, &mut text.as_bytes(), false),
        };
        self.change(request, path, about, write).await
    }

    async fn move_to_trash(&self, request: &Request, path: &VaultPath) -> Outcome<()> {
        self.charge_deletion(request, path)?;
        let (trash, by) = (self.trash.clone(), request.who.id.clone());
        self.change(request, path, None, move |_, path| trash.discard(path, &by)).await
    }

    /// As it is read back from the disk.
    async fn written(
        &self,
        status: u16,
        request: &Request,
        shelf: &mut Shelf,
        path: &VaultPath,
        beside: Value,
    ) -> Outcome {
        let path = path.clone();
        let answer = move |request: &Request, index: &Index| {
            let note = index.note(path.as_str()).ok_or_else(|| request.missing("Note"))?;
            Ok(with_note(status, request, index, note, beside))
        };
        self.look(shelf, request, answer).await
    }

    /// That of the note at `path`, if the request names one to compare it with.
    async fn content_hash(
        &self,
        request: &Request,
        shelf: &mut Shelf,
        path: &VaultPath,
    ) -> Outcome<String> {
        if request.text("expectedContentHash")?.is_empty() {
            return Ok(String::new());
        }
        let path = path.clone();
        let hash = move |request: &Request, index: &Index| {
            let view = request.who.view(index);
            Ok(view
                .note(path.as_str())
                .map(|note| view.payload(note).content_hash())
                .unwrap_or_default())
        };
        self.look(shelf, request, hash).await
    }

    /// The note that a request would change, if it may.
    fn target<'a>(
        &self,
        request: &'a Request,
        index: &'a Index,
        path: &VaultPath,
    ) -> Outcome<&'a Note> {
        let note = request.note(index, path.as_str())?;
        self.may_change(request, path.as_str()).map(|()| note)
    }

    pub(crate) async fn create_note(&self, request: &Request, shelf: &mut Shelf) -> Outcome {
        let path = request.note_path("path")?;
        request.may_publish()?;
        if !request.text("expectedContentHash")?.is_empty() {
            return Err(Refusal::bad(
                "INVALID_REQUEST",
                "expectedContentHash is for an update or a move.",
            ));
        }
        let text = markdown(request, &path, None)?;
        self.fresh(shelf).await?;
        if shelf.kind(path.as_str()).is_some() {
            return Err(Refusal::conflict("NOTE_EXISTS", "Note already exists", path.as_str()));
        }
        self.store_note(request, shelf, &path, text).await?;
        self.written(201, request, shelf, &path, json!({ "created": true })).await
    }

    pub(crate) async fn update_note(&self, request: &Request, shelf: &mut Shelf) -> Outcome {
        let path = request.note_path("path")?;
        request.may_publish()?;
        let content_hash = self.content_hash(request, shelf, &path).await?;
        let index = self.fresh(shelf).await?;
        let note = self.target(request, index, &path)?;
        let mut beside = preconditions(request, note, content_hash)?;
        let text = markdown(request, &path, Some(note))?;
        self.store_note(request, shelf, &path, text).await?;
        beside["updated"] = true.into();
        self.written(200, request, shelf, &path, beside).await
    }

    pub(crate) async fn move_note(&self, request: &Request, shelf: &mut Shelf) -> Outcome {
        let (from, to) = (request.note_path("path")?, request.note_path("toPath")?);
        let content_hash = self.content_hash(request, shelf, &from).await?;
        self.fresh(shelf).await?;
        let note = self.target(request, &shelf.index, &from)?;
        let mut beside = preconditions(request, note, content_hash)?;
        if shelf.kind(to.as_str()).is_some() {
            return Err(Refusal::conflict(
                "DESTINATION_EXISTS",
                "Destination already exists",
                to.as_str(),
            ));
        }
        let size = match shelf.kind(from.as_str()) {
            Some(Kind::File(stamp)) => stamp.size,
            _ => 0,
        };
        self.charge(request, &to, file_cost(size)).await?;
        // A name is text too, so an agent that gives one has had a hand in the note.
        match request
            .who
            .is_agent()
            .then(|| request.who.id.clone())
            .or(self.author_of(from.as_str())?)
        {
            Some(author) => self.label(to.as_str(), None, &author)?,
            None => self.unlabel(to.as_str())?,
        }
        let source = from.clone();
        let about = Some(("from", Logged::private(from.as_str())));
        self.change(request, &to, about, move |vault, to| vault.rename(&source, to)).await?;
        self.unlabel(from.as_str())?;
        (beside["moved"], beside["fromPath"], beside["toPath"]) =
            (true.into(), from.as_str().into(), to.as_str().into());
        self.written(200, request, shelf, &to, beside).await
    }

    pub(crate) async fn delete_note(&self, request: &Request, shelf: &mut Shelf) -> Outcome {
        let (path, index) = (request.note_path("path")?, self.fresh(shelf).await?);
        let note = self.target(request, index, &path)?;
        if !request.text("ifMatch")?.is_empty() || !request.text("expectedRevision")?.is_empty() {
            preconditions(request, note, String::new())?;
        }
        self.move_to_trash(request, &path).await?;
        Ok(built(200, json!({ "deleted": true, "note": { "relPath": path.as_str() } })))
    }
}
