//! Serializes a task in the JSON of A2A 0.3 or 1.0. No I/O.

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
pub(crate) struct TaskJson<'a> {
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
    parts: Vec<PartJson<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Artifact<'a> {
    artifact_id: &'static str,
    parts: Vec<PartJson<'a>>,
}

#[derive(Serialize)]
struct PartJson<'a> {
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

/// The result of a send, or one event of a stream. Version 1.0 wraps it in an object that names its
/// kind, and 0.3 gives it a field `kind`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Event<'a> {
    Task(TaskJson<'a>),
    StatusUpdate(Update<'a>),
    ArtifactUpdate(Update<'a>),
    #[serde(untagged)]
    BareTask(TaskJson<'a>),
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
    /// The patch number is ignored. An empty version means 0.3.
    pub(crate) fn of_version(version: &str) -> Option<Self> {
        match Vec::from_iter(version.trim().split('.'))[..] {
            [""] | ["0", "3"] | ["0", "3", _] => Some(Self::V0_3),
            ["1", "0"] | ["1", "0", _] => Some(Self::V1_0),
            _ => None,
        }
    }

    fn only_in_v0_3<T>(self, value: T) -> Option<T> {
        (self == Self::V0_3).then_some(value)
    }

    fn pieces(self, parts: &[Part]) -> Vec<PartJson<'_>> {
        let kind = |part: &Part| if matches!(part, Part::Text(_)) { "text" } else { "data" };
        parts.iter().map(|part| PartJson { kind: self.only_in_v0_3(kind(part)), part }).collect()
    }

    /// `roles` is the role's name in 0.3, and its name in 1.0.
    fn message<'a>(
        self,
        task: &'a Task,
        message_id: String,
        roles: (&'static str, &'static str),
        parts: &'a [Part],
    ) -> Message<'a> {
        Message {
            kind: self.only_in_v0_3("message"),
            message_id,
            task_id: &task.id,
            context_id: &task.context_id,
            role: self.only_in_v0_3(roles.0).unwrap_or(roles.1),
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

    /// The task's history holds one message, which is its request.
    pub(crate) fn task(self, task: &Task, history_length: Option<u32>) -> TaskJson<'_> {
        let asked = || {
            [self.message(
                task,
                task.request.id.clone(),
                ("user", "ROLE_USER"),
                &task.request.parts,
            )]
        };
        TaskJson {
            kind: self.only_in_v0_3("task"),
            id: &task.id,
            context_id: &task.context_id,
            status: self.status(task),
            artifacts: self.artifact(task).map(|artifact| [artifact]),
            history: (history_length != Some(0)).then(asked),
            metadata: task.signed.as_deref().map(Metadata),
        }
    }

    pub(crate) fn event(self, task: &Task, history_length: Option<u32>) -> Event<'_> {
        let wrap = self.only_in_v0_3(Event::BareTask as fn(_) -> _).unwrap_or(Event::Task);
        wrap(self.task(task, history_length))
    }

    /// The events that end a stream: the artifact if there is one, and then the final status.
    pub(crate) fn last_events(self, task: &Task) -> Vec<Event<'_>> {
        let about = |kind| Update {
            kind: self.only_in_v0_3(kind),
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
            r#final: self.only_in_v0_3(true),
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
