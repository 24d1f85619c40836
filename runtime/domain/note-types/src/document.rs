//! A note that a client gives as fields, for the node to write as Markdown.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::loose;

/// A field that is absent or has the wrong type is read as empty, so that the refusal can list all
/// the fields that the document lacks.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["title", "body"]))]
pub struct NoteDocument {
    #[serde(deserialize_with = "text")]
    pub title: String,
    #[serde(deserialize_with = "text")]
    pub summary: String,
    #[serde(deserialize_with = "tags")]
    pub tags: Vec<String>,
    #[serde(deserialize_with = "list")]
    pub authors: Vec<String>,
    #[serde(deserialize_with = "text")]
    pub source: String,
    #[serde(deserialize_with = "list")]
    pub references: Vec<String>,
    #[serde(deserialize_with = "untrimmed")]
    pub body: String,
}

fn text<'de, D: Deserializer<'de>>(field: D) -> Result<String, D::Error> {
    Ok(loose::text(&Value::deserialize(field)?).unwrap_or_default())
}

fn untrimmed<'de, D: Deserializer<'de>>(field: D) -> Result<String, D::Error> {
    Ok(Value::deserialize(field)?.as_str().unwrap_or_default().into())
}

fn list<'de, D: Deserializer<'de>>(field: D) -> Result<Vec<String>, D::Error> {
    Ok(loose::list(&Value::deserialize(field)?))
}

fn tags<'de, D: Deserializer<'de>>(field: D) -> Result<Vec<String>, D::Error> {
    Ok(loose::tags(&Value::deserialize(field)?))
}
