//! The one encoding that is hashed and signed, and a reader that takes nothing that it would change.

use ngari_formats::{Form, Json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Flaw, Id};

fn tree(value: &impl Serialize) -> Json {
    Json::of_own(value).expect("the protocol's types are JSON")
}

pub fn canonical(value: &impl Serialize) -> String {
    tree(value).write(Form::Ascii)
}

pub fn hash(value: &impl Serialize) -> Id {
    Id::of_bytes(canonical(value).as_bytes())
}

pub fn to_value(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("the protocol's types are JSON")
}

/// Refuses a float, and a field that is unknown, missing or there twice. So what is signed is
/// what was read.
pub fn parse<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<T, Flaw> {
    let text = str::from_utf8(bytes).map_err(Flaw::of)?;
    let given = Json::parse(text).map_err(Flaw::of)?;
    let value = serde_json::from_str(text).map_err(Flaw::of)?;
    match difference(&given, &tree(&value)) {
        Some(flaw) => Err(Flaw(flaw)),
        None => Ok(value),
    }
}

/// The same, for a part of what has been read.
pub fn exactly<T: Serialize + DeserializeOwned>(value: &Value) -> Result<T, Flaw> {
    parse(value.to_string().as_bytes())
}

fn difference(given: &Json, read: &Json) -> Option<String> {
    match (given, read) {
        (Json::Float(_), _) => Some("a number is not an integer".into()),
        (Json::Integer(_), Json::Float(_)) => Some("an integer is too large".into()),
        (Json::List(given), Json::List(read)) if given.len() == read.len() => {
            given.iter().zip(read).find_map(|(given, read)| difference(given, read))
        }
        (Json::Object(given), Json::Object(read)) => {
            let missing = read.keys().find(|name| !given.contains_key(*name));
            missing.map(|name| format!("the field {name} is missing")).or_else(|| {
                given.iter().find_map(|(name, given)| match read.get(name) {
                    Some(read) => difference(given, read),
                    None => Some(format!("the field {name:.40} is unknown")),
                })
            })
        }
        _ => (given != read).then(|| "a value has the wrong type".into()),
    }
}
