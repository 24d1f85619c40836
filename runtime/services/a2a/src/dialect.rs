//! A task as each version of A2A writes it. No I/O.

use ngari_agent_api::tasks::{State, Task};
use ngari_formats::result::{KEY, Part, Signed};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

/// The header, or the query parameter, in which a client names its version.
pub(crate) const VERSION: &str = "A2A-Version";
const ARTIFACT: &str = "answer";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    V0_3,
    V1_0,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Shown<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    id: &'a str,
    context_id: &'a str,
    status: Status<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    artifacts: Option<[Artifact<'a>; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<[Message<'a>; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<Metadata<'a>>,
}

#[derive(Serialize)]
struct Status<'a> {
    state: String,
    timestamp: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<Message<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Message<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    message_id: String,
    task_id: &'a str,
    context_id: &'a str,
    role: &'static str,
    parts: Vec<Piece<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Artifact<'a> {
    artifact_id: &'static str,
    parts: Vec<Piece<'a>>,
}

#[derive(Serialize)]
struct Piece<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(flatten)]
    part: &'a Part,
}

struct Metadata<'a>(&'a Signed);

impl Serialize for Metadata<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(1))?;
        map.serialize_entry(KEY, self.0)?;
        map.end()
    }
}

/// What a send or a stream gives. Version 1.0 names its kind around it, and 0.3 within it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Event<'a> {
    Task(Shown<'a>),
    StatusUpdate(Update<'a>),
    ArtifactUpdate(Update<'a>),
    #[serde(untagged)]
    BareTask(Shown<'a>),
    #[serde(untagged)]
    BareUpdate(Update<'a>),
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Update<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    task_id: &'a str,
    context_id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    artifact: Option<Artifact<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_chunk: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#final: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<Metadata<'a>>,
}

impl Dialect {
    /// A patch number does not count, and none at all means 0.3.
    pub(crate) fn of_version(version: &str) -> Option<Self> {
        match Vec::from_iter(version.trim().split('.'))[..] {
            [""] | ["0", "3"] | ["0", "3", _] => Some(Self::V0_3),
            ["1", "0"] | ["1", "0", _] => Some(Self::V1_0),
            _ => None,
        }
    }

    fn only_old<T>(self, value: T) -> Option<T> {
        (self == Self::V0_3).then_some(value)
    }

    fn pieces(self, parts: &[Part]) -> Vec<Piece<'_>> {
        let kind = |part: &Part| if matches!(part, Part::Text(_)) { "text" } else { "data" };
        parts.iter().map(|part| Piece { kind: self.only_old(kind(part)), part }).collect()
    }

    /// `roles` has the name in 0.3, and that in 1.0.
    fn message<'a>(
        self,
        task: &'a Task,
        message_id: String,
        roles: (&'static str, &'static str),
        parts: &'a [Part],
    ) -> Message<'a> {
        Message {
            kind: self.only_old("message"),
            message_id,
            task_id: &task.id,
            context_id: &task.context_id,
            role: self.only_old(roles.0).unwrap_or(roles.1),
            parts: self.pieces(parts),
        }
    }

    fn status(self, task: &Task) -> Status<'_> {
        let said = || {
            self.message(task, format!("{}-status", task.id), ("agent", "ROLE_AGENT"), &task.status)
        };
        Status {
            state: match self {
                Self::V0_3 => task.state.as_str().into(),
                Self::V1_0 => format!("TASK_STATE_{}", task.state.as_str().to_uppercase()),
            },
            timestamp: format!("{:.3}", task.updated_at),
            message: (task.state != State::Working).then(said),
        }
    }

    fn artifact(self, task: &Task) -> Option<Artifact<'_>> {
        let artifact = Artifact { artifact_id: ARTIFACT, parts: self.pieces(&task.artifact) };
        (!task.artifact.is_empty()).then_some(artifact)
    }

    /// Its history is its request.
    pub(crate) fn task(self, task: &Task, history_length: Option<u32>) -> Shown<'_> {
        let asked = || {
            [self.message(
                task,
                task.request.id.clone(),
                ("user", "ROLE_USER"),
                &task.request.parts,
            )]
        };
        Shown {
            kind: self.only_old("task"),
            id: &task.id,
            context_id: &task.context_id,
            status: self.status(task),
            artifacts: self.artifact(task).map(|artifact| [artifact]),
            history: (history_length != Some(0)).then(asked),
            metadata: task.signed.as_deref().map(Metadata),
        }
    }

    pub(crate) fn event(self, task: &Task, history_length: Option<u32>) -> Event<'_> {
        let wrap = self.only_old(Event::BareTask as fn(_) -> _).unwrap_or(Event::Task);
        wrap(self.task(task, history_length))
    }

    /// What takes a stream's reader from the open task to the ended one.
    pub(crate) fn last_events(self, task: &Task) -> Vec<Event<'_>> {
        let about = |kind| Update {
            kind: self.only_old(kind),
            task_id: &task.id,
            context_id: &task.context_id,
            ..Update::default()
        };
        let answer = self.artifact(task).map(|artifact| Update {
            artifact: Some(artifact),
            last_chunk: Some(true),
            ..about("artifact-update")
        });
        let end = Update {
            status: Some(self.status(task)),
            r#final: self.only_old(true),
            metadata: task.signed.as_deref().map(Metadata),
            ..about("status-update")
        };
        match self {
            Self::V0_3 => answer.into_iter().chain([end]).map(Event::BareUpdate).collect(),
            Self::V1_0 => answer
                .map(Event::ArtifactUpdate)
                .into_iter()
                .chain([Event::StatusUpdate(end)])
                .collect(),
        }
    }
}
