//! The table of operations.

use ngari_note_types::{Findings, Neighborhood, Overview};
use schemars::{Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::answers::*;
use crate::{Text, requests};

/// Who may ask for an operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    /// Anyone, with no credential.
    Nothing,
    Reading,
    Writing,
    /// The owner, or an agent that has the owner's password or Unix account.
    Owner,
    /// The owner, logged in or at the command line.
    Person,
}

/// The request of one operation, which knows the type of its answer.
pub trait TypedRequest: Into<Request> {
    type Answer;

    /// `None` if the answer is that of another operation.
    fn own_answer(answer: Answer) -> Option<Self::Answer>;
}

/// Each row has an operation, which is also the name of its type in `requests`, then the type of its
/// answer, who may ask for it, and those of its fields that are paths in the vault.
macro_rules! operations {
    ($($name:ident -> $answer:ty, needs $needs:ident $(, paths [$($path:ident),+])?;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Operation {
            $($name,)+
        }

        #[derive(Serialize, Deserialize)]
        #[allow(clippy::large_enum_variant)]
        pub enum Request {
            $($name(requests::$name),)+
        }

        #[derive(Serialize, Deserialize)]
        #[allow(clippy::large_enum_variant)]
        pub enum Answer {
            $($name($answer),)+
        }

        impl Operation {
            pub const ALL: &[Self] = &[$(Self::$name,)+];

            pub fn needs(self) -> Needs {
                match self {
                    $(Self::$name => Needs::$needs,)+
                }
            }

            /// Reads this operation's request from a JSON object of its fields.
            pub fn request_from(self, fields: Value) -> serde_json::Result<Request> {
                match self {
                    $(Self::$name => serde_json::from_value(fields).map(Request::$name),)+
                }
            }

            pub fn request_schema(self, generator: &mut SchemaGenerator) -> Schema {
                match self {
                    $(Self::$name => generator.subschema_for::<requests::$name>(),)+
                }
            }

            pub fn answer_schema(self, generator: &mut SchemaGenerator) -> Schema {
                match self {
                    $(Self::$name => generator.subschema_for::<$answer>(),)+
                }
            }
        }

        impl Request {
            pub fn operation(&self) -> Operation {
                match self {
                    $(Self::$name(_) => Operation::$name,)+
                }
            }

            /// The paths in the vault that it names.
            #[allow(unused_variables)]
            pub fn paths_mut(&mut self) -> Vec<&mut Text> {
                let paths: Vec<Option<&mut Text>> = match self {
                    $(Self::$name(request) => vec![$($((&mut request.$path).into()),+)?],)+
                };
                paths.into_iter().flatten().collect()
            }
        }

        impl Answer {
            /// The contract's JSON for it. An answer that is a [`Download`] has none.
            pub fn to_json(&self) -> Box<RawValue> {
                match self {
                    $(Self::$name(answer) => to_raw_value(answer).unwrap_or_default(),)+
                }
            }
        }

        $(
            impl From<requests::$name> for Request {
                fn from(request: requests::$name) -> Self {
                    Self::$name(request)
                }
            }

            impl TypedRequest for requests::$name {
                type Answer = $answer;

                fn own_answer(answer: Answer) -> Option<$answer> {
                    match answer {
                        Answer::$name(answer) => Some(answer),
                        _ => None,
                    }
                }
            }
        )+
    };
}

operations! {
    Login -> Session, needs Nothing;
    Logout -> Done, needs Nothing;
    Identify -> Identity, needs Reading;
    Index -> Built<Overview>, needs Reading;
    Summary -> Built<Overview>, needs Reading;
    Stats -> Built<Overview>, needs Reading;
    Tree -> Built<TreeAnswer>, needs Reading;
    ListFolder -> Built<Listing>, needs Reading, paths [path];
    ReadNote -> NoteAnswer, needs Reading, paths [path];
    ReadSlug -> NoteBySlug, needs Reading;
    Neighborhood -> Built<Neighborhood>, needs Reading, paths [path];
    Search -> Built<Findings>, needs Reading, paths [path];
    Asset -> Download, needs Reading, paths [path];
    CreateFolder -> Built<FolderCreated>, needs Writing, paths [path];
    DeleteFolder -> Built<FolderDeleted>, needs Writing, paths [path];
    CreateNote -> NoteCreated, needs Writing, paths [path];
    UpdateNote -> NoteUpdated, needs Writing, paths [path];
    MoveNote -> NoteMoved, needs Writing, paths [path, to_path];
    DeleteNote -> Built<NoteDeleted>, needs Writing, paths [path];
    UploadPdf -> Pdf, needs Writing, paths [document_id];
    ReadPdf -> PdfOrVersion, needs Reading, paths [document_id];
    ArchivePdf -> Pdf, needs Person, paths [document_id];
    Endorse -> Done, needs Person, paths [path];
    Propose -> Preview, needs Owner, paths [path];
    Confirm -> Invitation, needs Owner, paths [path];
    Spaces -> Spaces, needs Owner;
    Space -> Space, needs Owner;
    Revoke -> Space, needs Owner;
    Invite -> Invitation, needs Owner;
    Extend -> Space, needs Owner;
    IssueReadLink -> ReadLink, needs Owner;
    RevokeReadLink -> Done, needs Owner;
    Redeem -> Redemption, needs Nothing;
    Connect -> ConnectionLink, needs Person;
    RedeemConnection -> Connection, needs Nothing;
    Connections -> Agents, needs Person;
    Disconnect -> Done, needs Person;
}

impl Operation {
    /// Its name in the audit log and in the OpenAPI description.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }
}
