//! Between a call's fields and an HTTP request, both ways.

use ngari_agent_api::vault::encoded;
use serde_json::{Map, Value};

use crate::Route;
use crate::field::{Kind, Place};
use crate::routes::{ENGINEERING, PUBLISHING};

/// What a client sends.
pub struct Outgoing {
    /// The path from the base, with its query.
    pub target: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Option<String>,
}

/// The fields for the guides that an agent says it has read, from the headers of an MCP request.
pub fn acknowledgements(header: impl Fn(&str) -> Option<String>) -> Map<String, Value> {
    let given = [ENGINEERING, PUBLISHING].into_iter().filter_map(|field| match field.place {
        Place::Header(name) => Some((field.name.into(), header(name)?.into())),
        _ => None,
    });
    given.collect()
}

impl Route {
    pub fn has_a_body(&self) -> bool {
        self.fields.iter().any(|field| field.place == Place::Body)
    }

    /// Null if the body is no object. An empty body is an empty object.
    pub fn input(
        &self,
        in_path: &str,
        query: &str,
        header: impl Fn(&str) -> Option<String>,
        body: &[u8],
    ) -> Value {
        let parsed = if body.is_empty() { Ok(Map::new()) } else { serde_json::from_slice(body) };
        let Ok(mut input) = parsed else { return Value::Null };
        for field in self.fields {
            let text = match field.place {
                Place::Body => continue,
                Place::Path => Some(in_path.into()),
                Place::Header(name) => header(name),
                Place::Query(name) => url::form_urlencoded::parse(query.as_bytes())
                    .find(|it| it.0 == name)
                    .map(|it| it.1.into()),
            };
            // An empty number is one that was left out. Any other stays text, and is refused as that.
            let value =
                text.filter(|it| field.kind != Kind::Count || !it.is_empty()).map(
                    |text| match text.parse::<i64>() {
                        Ok(number) if field.kind == Kind::Count => number.into(),
                        _ => Value::from(text),
                    },
                );
            input.insert(field.name.into(), value.unwrap_or_default());
        }
        input.into()
    }

    pub fn outgoing(&self, input: &Value) -> Outgoing {
        let (mut target, mut headers, mut body) = (self.path.to_owned(), Vec::new(), Map::new());
        for field in self.fields.iter().filter(|field| !input[field.name].is_null()) {
            let value = &input[field.name];
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            match field.place {
                Place::Body => _ = body.insert(field.name.into(), value.clone()),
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
    use ngari_agent_api::vault::Operation;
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
}
