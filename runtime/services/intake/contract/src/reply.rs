//! An answer or a refusal, in HTTP's terms.

use ngari_vault_api::answers::{Download, NoteAnswer, PdfOrVersion};
use ngari_vault_api::{Answer, Refusal};
use serde::Serialize;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

#[derive(Default)]
pub struct Reply {
    pub status: u16,
    pub body: Box<RawValue>,
    /// For the header `ETag`.
    pub revision: Option<String>,
    /// For the header `Retry-After`.
    pub retry_after_seconds: Option<u64>,
    /// The file that is sent in place of `body`.
    pub download: Option<Download>,
}

impl Reply {
    pub fn new(status: u16, body: &impl Serialize) -> Self {
        Self { status, body: to_raw_value(body).unwrap_or_default(), ..Self::default() }
    }

    pub fn is_success(&self) -> bool {
        self.status < 300
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(self.body.get()).unwrap_or_default()
    }
}

impl From<Refusal> for Reply {
    fn from(Refusal { status, body }: Refusal) -> Self {
        Self {
            revision: body.current_revision.clone(),
            retry_after_seconds: body.retry_after_seconds,
            ..Self::new(status, &body)
        }
    }
}

impl From<Answer> for Reply {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Asset(download) | Answer::ReadPdf(PdfOrVersion::Version(download)) => {
                Self { status: 200, download: Some(download), ..Self::default() }
            }
            answer => Self {
                status: status_of(&answer),
                body: answer.to_json(),
                revision: note_in(&answer).map(|read| read.note.revision.clone()),
                ..Self::default()
            },
        }
    }
}

impl From<Result<Answer, Refusal>> for Reply {
    fn from(outcome: Result<Answer, Refusal>) -> Self {
        outcome.map_or_else(Self::from, Self::from)
    }
}

fn status_of(answer: &Answer) -> u16 {
    use Answer::*;
    let unless_it_waits = |status, approval: &Option<String>| match approval {
        Some(_) => 202,
        None => status,
    };
    match answer {
        Login(_) | Logout(_) | Identify(_) | Index(_) | Summary(_) | Stats(_) | Tree(_)
        | ListFolder(_) | ReadNote(_) | ReadSlug(_) | Neighborhood(_) | Search(_) | Asset(_)
        | DeleteFolder(_) | UpdateNote(_) | MoveNote(_) | DeleteNote(_) | ReadPdf(_)
        | ArchivePdf(_) | Spaces(_) | Space(_) | Revoke(_) | Redeem(_) | RedeemConnection(_)
        | Connections(_) => 200,
        CreateFolder(made) if !made.answer.folder.created => 200,
        CreateFolder(_) | CreateNote(_) | UploadPdf(_) | Propose(_) => 201,
        Extend(space) => unless_it_waits(200, &space.approval_id),
        Confirm(invitation) | Invite(invitation) => {
            unless_it_waits(201, &invitation.space.approval_id)
        }
        IssueReadLink(link) => unless_it_waits(201, &link.approval_id),
        Connect(link) => unless_it_waits(201, &link.approval_id),
        Endorse(_) | RevokeReadLink(_) | Disconnect(_) => 204,
    }
}

fn note_in(answer: &Answer) -> Option<&NoteAnswer> {
    match answer {
        Answer::ReadNote(note) => Some(note),
        Answer::ReadSlug(found) => Some(&found.answer),
        Answer::CreateNote(created) => Some(&created.answer),
        Answer::UpdateNote(updated) => Some(&updated.answer),
        Answer::MoveNote(moved) => Some(&moved.answer),
        _ => None,
    }
}
