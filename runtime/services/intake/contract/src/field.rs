//! The fields of each request, as its type's schema has them, and where HTTP carries each.

use std::collections::HashMap;
use std::sync::LazyLock;

use ngari_vault_api::Operation;
use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Map, Value, json};

use crate::Route;

pub(crate) const IF_MATCH: &str = "ifMatch";
/// The fields by which an agent says that it has read a guide, each with its header.
pub(crate) const ACKNOWLEDGEMENTS: [(&str, &str); 2] = [
    ("engineeringGuideRead", "x-nabu-engineering-guide-read"),
    ("publishingGuideRead", "x-nabu-publishing-guide-read"),
];
const OTHER_HEADERS: [(&str, &str); 2] =
    [(IF_MATCH, "if-match"), ("idempotencyKey", "idempotency-key")];

static FIELDS: LazyLock<HashMap<Operation, Vec<Field>>> = LazyLock::new(|| {
    Operation::ALL.iter().map(|operation| (*operation, derive_fields(*operation))).collect()
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Body,
    Path,
    Query(&'static str),
    Header(&'static str),
}

pub(crate) struct Field {
    /// Its name in the request's JSON, and as a tool's argument.
    pub(crate) name: String,
    pub(crate) is_required: bool,
    pub(crate) schema: Value,
}

pub(crate) fn fields_of(operation: Operation) -> &'static [Field] {
    &FIELDS[&operation]
}

fn derive_fields(operation: Operation) -> Vec<Field> {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    let mut schema = operation.request_schema(&mut settings.into_generator());
    RecursiveTransform(simplify).transform(&mut schema);
    let schema = schema.to_value();
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let field = |(name, schema): (&String, &Value)| Field {
        name: name.clone(),
        is_required: required.iter().any(|required| required == name),
        schema: schema.clone(),
    };
    schema["properties"].as_object().into_iter().flatten().map(field).collect()
}

/// Takes out what only tells of the Rust type: that null counts as absent, the default, and the
/// width of a number. Some MCP clients refuse a schema that has these.
fn simplify(schema: &mut Schema) {
    schema.remove("default");
    schema.remove("format");
    if let Some(kinds @ Value::Array(_)) = schema.get_mut("type") {
        *kinds = kinds[0].take();
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        description.truncate(description.trim_end_matches('.').len());
    }
}

impl Route {
    /// Each field of the route's request, with its place.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&'static Field, Place)> {
        fields_of(self.operation).iter().map(|field| (field, self.place_of(&field.name)))
    }

    fn place_of(&self, name: &'static str) -> Place {
        let mut headers = ACKNOWLEDGEMENTS.iter().chain(&OTHER_HEADERS);
        if let Some((_, header)) = headers.find(|(field, _)| *field == name) {
            return Place::Header(header);
        }
        if self.path.contains(&format!("{{{name}}}")) {
            return Place::Path;
        }
        match (self.method, name) {
            ("GET", "query") => Place::Query("q"),
            ("GET" | "DELETE", _) => Place::Query(name),
            _ => Place::Body,
        }
    }
}

/// The schema of an object that has these fields.
pub(crate) fn object_of<'a>(fields: impl Iterator<Item = &'a Field>) -> Value {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for field in fields {
        properties.insert(field.name.clone(), field.schema.clone());
        if field.is_required {
            required.push(&field.name);
        }
    }
    json!({ "type": "object", "properties": properties, "required": required })
}
