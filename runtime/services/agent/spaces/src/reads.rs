//! The reads. Each answer is worked out from the caller's view alone.

use jiff::Timestamp;
use ngari_channel::Descriptor;
use ngari_note_types::{Findings, Neighborhood, Overview};
use ngari_notes::{Index, Note, Query, content_hash, is_note, slug_of};
use ngari_vault::Vault;
use ngari_vault_api::answers::{Built, Download, Listing, NoteAnswer, NoteBySlug, TreeAnswer};
use ngari_vault_api::{Code, Time, requests};

use crate::context::Context;
use crate::principal::Role;
use crate::refusal::{Outcome, Refusal};

pub(crate) fn note_answer(context: &Context, index: &Index, note: &Note) -> NoteAnswer {
    let view = context.who.view(index);
    let details = view.details(note);
    NoteAnswer {
        built_at: Time(Timestamp::now()),
        content_hash: content_hash(&details.parsed),
        note: details,
        attachments: view.attachments(note),
    }
}

pub(crate) fn index(context: &Context, index: &Index) -> Outcome<Built<Overview>> {
    Ok(Built::now(context.who.view(index).overview(true, true)))
}

pub(crate) fn summary(context: &Context, index: &Index) -> Outcome<Built<Overview>> {
    Ok(Built::now(context.who.view(index).overview(true, false)))
}

pub(crate) fn stats(context: &Context, index: &Index) -> Outcome<Built<Overview>> {
    Ok(Built::now(context.who.view(index).overview(false, false)))
}

pub(crate) fn tree(context: &Context, index: &Index) -> Outcome<Built<TreeAnswer>> {
    Ok(Built::now(TreeAnswer { tree: context.who.view(index).tree() }))
}

pub(crate) fn folder(
    context: &Context,
    index: &Index,
    request: requests::ListFolder,
) -> Outcome<Built<Listing>> {
    let path = context.folder(&request.path)?;
    let folder = context.who.view(index).listing(&path).ok_or_else(|| context.missing("Folder"))?;
    Ok(Built::now(Listing { folder }))
}

pub(crate) fn by_path(
    context: &Context,
    index: &Index,
    request: requests::ReadNote,
) -> Outcome<NoteAnswer> {
    let path = context.within(&request.path)?;
    let note = context.note(index, path.as_str(), &request.engineering_guide_read)?;
    Ok(note_answer(context, index, note))
}

pub(crate) fn neighborhood(
    context: &Context,
    index: &Index,
    request: requests::Neighborhood,
) -> Outcome<Built<Neighborhood>> {
    let path = context.within(&request.path)?;
    let note = context.note(index, path.as_str(), &request.engineering_guide_read)?;
    Ok(Built::now(context.who.view(index).neighborhood(note)))
}

pub(crate) fn by_slug(
    context: &Context,
    index: &Index,
    request: requests::ReadSlug,
) -> Outcome<NoteBySlug> {
    let notes = context.who.view(index).with_slug(&slug_of(&request.slug));
    let note = notes.first().ok_or_else(|| context.missing("Note"))?;
    context.may_open(&note.path, &request.engineering_guide_read)?;
    let collisions = match notes.len() {
        1 => Vec::new(),
        _ => notes.iter().map(|note| note.path.clone()).collect(),
    };
    Ok(NoteBySlug { answer: note_answer(context, index, note), collisions })
}

pub(crate) fn search(
    context: &Context,
    index: &Index,
    request: requests::Search,
) -> Outcome<Built<Findings>> {
    let count = |given: Option<i64>| usize::try_from(given.unwrap_or(0)).unwrap_or(0);
    let folder = context.folder(&request.path)?;
    let query = Query::new(
        &request.query,
        &folder,
        &request.tag,
        count(request.limit),
        count(request.offset),
    );
    let query = query.map_err(|error| Refusal::bad(Code::InvalidQuery, error))?;
    let is_closed = |path: &str| context.is_closed(path, &request.engineering_guide_read);
    Ok(Built::now(context.who.view(index).search(&query, is_closed)))
}

/// A read-only link gets no note this way, since it is not shown all of a note.
pub(crate) fn asset(
    context: &Context,
    vault: &Vault,
    request: requests::Asset,
) -> Outcome<Download> {
    let path = context.file_path(&request.path)?;
    context.may_open(path.as_str(), &request.engineering_guide_read)?;
    let is_shown = context.who.role != Role::Visitor || !is_note(path.as_str());
    let file =
        vault.read(&path).ok().filter(|_| is_shown).ok_or_else(|| context.missing("File"))?;
    Ok(Download { path: path.to_string(), file: Descriptor(file.into()) })
}
