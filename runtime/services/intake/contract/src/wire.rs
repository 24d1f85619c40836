//! Converts between an HTTP request, a JSON object of its fields, and the typed request.

use ngari_vault_api::{Malformed, Operation, Request, encoded};
use serde_json::{Map, Value};

use crate::Route;
use crate::field::{ACKNOWLEDGEMENTS, Place, fields_of};

/// What a client sends.
pub struct Outgoing {
    /// The path from the base, with its query.
    pub target: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Option<String>,
}

/// The fields for the guides that an agent says it has read, from the headers of an MCP request.
pub fn acknowledgements(header: impl Fn(&str) -> Option<String>) -> Map<String, Value> {
    let given = |(field, name): (&str, &str)| Some((field.into(), header(name)?.into()));
    ACKNOWLEDGEMENTS.into_iter().filter_map(given).collect()
}

/// Reads a request from the JSON object of its fields, whichever transport they came by.
pub fn read_request(operation: Operation, input: Value) -> Result<Request, Malformed> {
    let malformed = |cause: String| Malformed { operation, cause };
    if !input.is_object() {
        return Err(malformed("it is no JSON object, or is more than 32 deep".into()));
    }
    // serde's own error would not name the field.
    for field in fields_of(operation).iter().filter(|field| field.schema["type"] == "string") {
        if !matches!(input[&field.name], Value::Null | Value::String(_)) {
            return Err(malformed(format!("{} is no text", field.name)));
        }
    }
    operation.request_from(input).map_err(|error| malformed(error.to_string()))
}

impl Route {
    pub fn has_a_body(&self) -> bool {
        self.fields().any(|(_, place)| place == Place::Body)
    }

    /// The fields of an HTTP request. Null if the body is no object. An empty body is an empty object.
    pub fn input(
        &self,
        in_path: &str,
        query: &str,
        header: impl Fn(&str) -> Option<String>,
        body: &[u8],
    ) -> Value {
        let parsed = if body.is_empty() { Ok(Map::new()) } else { serde_json::from_slice(body) };
        let Ok(mut input) = parsed else { return Value::Null };
        for (field, place) in self.fields() {
            let text = match place {
                Place::Body => continue,
                Place::Path => Some(in_path.into()),
                Place::Header(name) => header(name),
                Place::Query(name) => url::form_urlencoded::parse(query.as_bytes())
                    .find(|it| it.0 == name)
                    .map(|it| it.1.into()),
            };
            let is_number = field.schema["type"] == "integer";
            let value = match text {
                None => Value::Null,
                Some(text) if is_number && text.is_empty() => Value::Null,
                // What is no number stays text, and is refused as that.
                Some(text) if is_number => text.parse::<i64>().map_or(text.into(), Value::from),
                Some(text) => text.into(),
            };
            input.insert(field.name.clone(), value);
        }
        input.into()
    }

    pub fn outgoing(&self, input: &Value) -> Outgoing {
        let (mut target, mut headers, mut body) = (self.path.to_owned(), Vec::new(), Map::new());
        for (field, place) in self.fields().filter(|(field, _)| !input[&field.name].is_null()) {
            let value = &input[&field.name];
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            match place {
                Place::Body => _ = body.insert(field.name.clone(), value.clone()),
                Place::Path => {
                    target = target.replace(&format!("{{{}}}", field.name), &encoded(&text))
                }
                Place::Header(name) => headers.push((name, text)),
                Place::Query(name) => {
                    let mark = if target.contains('?') { '&' } else { '?' };
                    target += &format!("{mark}{name}={}", encoded(&text));
                }
            }
        }
        Outgoing { target, headers, body: self.has_a_body().then(|| Value::from(body).to_string()) }
    }
}

#[cfg(test)]
mod tests {
    use ngari_vault_api::{Checked, Days};
    use serde_json::json;

    use super::*;

    #[test]
    fn text_stays_text_in_a_query() {
        let (route, input) = (
            Route::of(Operation::Search).unwrap(),
            json!({ "query": "a&limit=1#+%é", "limit": 7 }),
        );
        let sent = route.outgoing(&input);
        let read = route.input("", sent.target.split_once('?').unwrap().1, |_| None, b"");
        assert_eq!((&read["query"], &read["limit"]), (&input["query"], &input["limit"]));
    }

    #[test]
    fn a_wrong_value_for_which_the_contract_has_a_code_stays_wrong_across_the_channel() {
        let days_in = |input: Value| {
            let sent = json!(read_request(Operation::Extend, input).ok().unwrap());
            let Ok(Request::Extend(request)) = serde_json::from_value(sent) else { panic!() };
            request.duration_days
        };
        assert_eq!(days_in(json!({})), Checked::Absent);
        assert_eq!(days_in(json!({ "durationDays": 7.0 })), Checked::Valid(Days(7)));
        for wrong in [json!("7"), json!(0), json!(184), json!(1.5), json!([7])] {
            assert_eq!(days_in(json!({ "durationDays": wrong })), Checked::Invalid);
        }
    }

    #[test]
    fn a_field_of_the_wrong_type_is_named() {
        let read = read_request(Operation::MoveNote, json!({ "path": "a.md", "toPath": 7 }));
        assert_eq!(read.err().unwrap().cause, "toPath is no text");
    }
}
