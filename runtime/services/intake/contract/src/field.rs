//! The fields of requests: where HTTP has each, and its schema.

use ngari_agent_api::vault::LONGEST_DAYS;
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Body,
    Path,
    Query(&'static str),
    Header(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    Count,
    Days,
    Flag,
    Permissions,
    Document,
    Action,
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    /// In a call, and as a tool's argument.
    pub(crate) name: &'static str,
    pub(crate) place: Place,
    pub(crate) kind: Kind,
    pub(crate) is_required: bool,
    pub(crate) about: &'static str,
}

pub(crate) const fn field(name: &'static str, kind: Kind, about: &'static str) -> Field {
    Field { name, place: Place::Body, kind, is_required: false, about }
}

pub(crate) const fn text(name: &'static str, about: &'static str) -> Field {
    field(name, Kind::Text, about)
}

impl Field {
    pub(crate) const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub(crate) const fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    pub(crate) const fn in_query(self) -> Self {
        self.at(Place::Query(self.name))
    }

    pub(crate) fn schema(&self) -> Value {
        let (text, texts) = (
            json!({ "type": "string" }),
            json!({ "type": "array", "items": { "type": "string" } }),
        );
        let mut schema = match self.kind {
            Kind::Text => text,
            Kind::Count => json!({ "type": "integer", "minimum": 0 }),
            Kind::Days => json!({ "type": "integer", "minimum": 1, "maximum": LONGEST_DAYS }),
            Kind::Flag => json!({ "type": "boolean" }),
            Kind::Action => json!({ "type": "string", "enum": ["archive", "restore"] }),
            Kind::Permissions => {
                json!({ "type": "array", "minItems": 1, "items": { "type": "string", "enum": ["read", "write"] } })
            }
            Kind::Document => json!({
                "type": "object",
                "required": ["title", "body"],
                "properties": {
                    "title": text, "summary": text, "tags": texts, "authors": texts,
                    "source": text, "references": texts, "body": text,
                },
            }),
        };
        schema["description"] = self.about.into();
        schema
    }
}

pub(crate) fn object_of<'a>(fields: impl Iterator<Item = &'a Field> + Clone) -> Value {
    json!({
        "type": "object",
        "properties": Map::from_iter(fields.clone().map(|it| (it.name.into(), it.schema()))),
        "required": Vec::from_iter(fields.filter(|it| it.is_required).map(|it| it.name)),
    })
}
