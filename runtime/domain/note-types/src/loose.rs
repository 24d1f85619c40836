//! Reads a note's metadata from whatever form its writer chose. A value of another type counts as absent.

use std::collections::BTreeSet;

use serde_json::Value;

/// The trimmed text, unless it is empty.
pub fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::trim).filter(|text| !text.is_empty()).map(String::from)
}

/// The distinct items of a list, or of one text with commas.
pub fn list(value: &Value) -> Vec<String> {
    let item = |it: &Value| it.as_number().map(ToString::to_string).or_else(|| text(it));
    let items: Vec<String> = match value {
        Value::Array(items) => items.iter().filter_map(item).collect(),
        other => item(other).unwrap_or_default().split(',').map(|it| it.trim().into()).collect(),
    };
    let mut seen = BTreeSet::from([String::new()]);
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

/// The distinct items in lower case, sorted.
pub fn tags(value: &Value) -> Vec<String> {
    BTreeSet::from_iter(list(value).iter().map(|tag| tag.to_lowercase())).into_iter().collect()
}
