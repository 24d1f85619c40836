//! The reads. Each answer is worked out from the caller's view alone.

use std::collections::BTreeMap;

use ngari_agent_api::vault::{Operation, Reply};
use ngari_channel::Descriptor;
use ngari_notes::{Index, Note, Payload, Query, is_note, slug_of};
use ngari_vault::Vault;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::principal::Role;
use crate::refusal::{Outcome, Refusal};
use crate::request::{Request, built};

#[derive(Deserialize)]
struct Paging {
    limit: Option<i64>,
    offset: Option<i64>,
}

/// `beside` has the answer's other fields.
pub(crate) fn with_note(
    status: u16,
    request: &Request,
    index: &Index,
    note: &Note,
    beside: Value,
) -> Reply {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Fields<'a> {
        #[serde(flatten)]
        beside: Value,
        content_hash: String,
        note: Payload<'a>,
        attachments: BTreeMap<&'a str, &'a str>,
    }
    let view = request.who.view(index);
    let (attachments, mut note) = (view.attachments(note), view.payload(note));
    let revision = Some(note.revision());
    Reply {
        revision,
        ..built(status, Fields { beside, content_hash: note.content_hash(), note, attachments })
    }
}

pub(crate) fn overview(request: &Request, index: &Index) -> Outcome {
    let (with_folders, with_notes) =
        (request.operation != Operation::Stats, request.operation == Operation::Index);
    Ok(built(200, request.who.view(index).overview(with_folders, with_notes)))
}

pub(crate) fn tree(request: &Request, index: &Index) -> Outcome {
    Ok(built(200, BTreeMap::from([("tree", request.who.view(index).tree())])))
}

pub(crate) fn folder(request: &Request, index: &Index) -> Outcome {
    let path = request.folder()?;
    let listing =
        request.who.view(index).listing(&path).ok_or_else(|| request.missing("Folder"))?;
    Ok(built(200, BTreeMap::from([("folder", listing)])))
}

fn named<'a>(request: &'a Request, index: &'a Index) -> Outcome<&'a Note> {
    request.note(index, request.path()?.as_str())
}

pub(crate) fn by_path(request: &Request, index: &Index) -> Outcome {
    Ok(with_note(200, request, index, named(request, index)?, json!({})))
}

pub(crate) fn neighbourhood(request: &Request, index: &Index) -> Outcome {
    Ok(built(200, request.who.view(index).neighbourhood(named(request, index)?)))
}

pub(crate) fn by_slug(request: &Request, index: &Index) -> Outcome {
    let notes = request.who.view(index).with_slug(&slug_of(request.text("slug")?));
    let note = notes.first().ok_or_else(|| request.missing("Note"))?;
    request.may_open(&note.path)?;
    let collisions = Vec::from_iter(notes.iter().map(|it| &it.path).filter(|_| notes.len() > 1));
    Ok(with_note(200, request, index, note, json!({ "collisions": collisions })))
}

pub(crate) fn search(request: &Request, index: &Index) -> Outcome {
    let Paging { limit, offset } = request.fields()?;
    let [limit, offset] = [limit, offset].map(|it| usize::try_from(it.unwrap_or(0)).unwrap_or(0));
    let query =
        Query::new(request.text("query")?, &request.folder()?, request.text("tag")?, limit, offset);
    let query = query.map_err(|error| Refusal::bad("INVALID_QUERY", error))?;
    Ok(built(200, request.who.view(index).search(&query, |path| request.is_closed(path))))
}

/// A read-only link gets no note this way, since it is not shown all of a note.
pub(crate) fn asset(request: &Request, vault: &Vault) -> Outcome {
    let path = request.file_path(request.text("path")?)?;
    request.may_open(path.as_str())?;
    let is_shown = request.who.role != Role::Visitor || !is_note(path.as_str());
    let file =
        vault.read(&path).ok().filter(|_| is_shown).ok_or_else(|| request.missing("File"))?;
    Ok(Reply {
        file: Some(Descriptor(file.into())),
        ..Reply::new(200, &json!({ "path": path.as_str() }))
    })
}
