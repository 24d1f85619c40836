//! The OpenAPI description.

use ngari_vault_api::answers::Pdf;
use ngari_vault_api::{Needs, Operation, RefusalBody};
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::{Value, json};

use crate::field::{Field, Place, object_of};
use crate::{ROUTES, Route};

fn json_of(schema: impl Serialize) -> Value {
    json!({ "application/json": { "schema": schema } })
}

fn parameter((field, place): (&Field, Place)) -> Option<Value> {
    let (name, place) = match place {
        Place::Body => return None,
        Place::Path => (field.name.as_str(), "path"),
        Place::Query(name) => (name, "query"),
        Place::Header(name) => (name, "header"),
    };
    Some(
        json!({ "name": name, "in": place, "required": field.is_required, "schema": field.schema }),
    )
}

/// The content types of a route's answer, each with its schema. `None` if it has no body.
fn answer_content(operation: Operation, schemas: &mut SchemaGenerator) -> Option<Value> {
    match operation {
        Operation::Endorse | Operation::RevokeReadLink | Operation::Disconnect => None,
        Operation::Asset => Some(json!({ "*/*": {} })),
        Operation::ReadPdf => {
            let mut content = json_of(schemas.subschema_for::<Pdf>());
            content["*/*"] = json!({});
            Some(content)
        }
        _ => Some(json_of(operation.answer_schema(schemas))),
    }
}

/// `schemas` collects the schemas that the route refers to.
fn operation(route: &Route, schemas: &mut SchemaGenerator) -> Value {
    let refusal = json_of(schemas.subschema_for::<RefusalBody>());
    let refused = |about: &str| json!({ "description": about, "content": refusal });
    let mut done = json!({ "description": "Done. 202 means that it waits for the node's button" });
    if let Some(content) = answer_content(route.operation, schemas) {
        done["content"] = content;
    }
    let mut operation = json!({
        "operationId": route.operation.name(),
        "summary": route.about,
        "parameters": Vec::from_iter(route.fields().filter_map(parameter)),
        "responses": { "2XX": done, "4XX": refused("Refused"), "503": refused("It may be partly done") },
        "security": match route.operation.needs() {
            Needs::Nothing => json!([]),
            Needs::Reading => json!([{ "bearer": [] }, { "cookie": [] }, { "link": [] }]),
            Needs::Writing | Needs::Owner => json!([{ "bearer": [] }, { "cookie": [] }]),
            Needs::Person => json!([{ "cookie": [] }]),
        },
    });
    if route.has_a_body() {
        let in_body = route.fields().filter(|(_, place)| *place == Place::Body);
        let body = object_of(in_body.map(|(field, _)| field));
        operation["requestBody"] = json!({ "required": true, "content": json_of(body) });
    } else if route.operation == Operation::UploadPdf {
        let bytes = json!({ "schema": { "type": "string", "format": "binary" } });
        let pdf = json!({ "application/pdf": bytes, "application/octet-stream": bytes });
        operation["requestBody"] = json!({ "required": true, "content": pdf });
    }
    operation
}

pub fn openapi(base: &str) -> Value {
    let text = json!({ "type": "string" });
    let form = json!({ "type": "object", "required": ["password"], "properties": { "password": text, "redirect": text } });
    let mut paths = json!({ "/api/auth/login": { "post": {
        "operationId": "login",
        "summary": "Sets the owner's cookie",
        "security": [],
        "requestBody": { "required": true, "content": { "application/x-www-form-urlencoded": { "schema": form } } },
        "responses": {
            "302": { "description": "To redirect with the cookie, or to /login without" },
            "4XX": { "description": "Too many wrong passwords, or too large a request" },
        },
    } } });
    let settings = SchemaSettings::draft2020_12().for_serialize();
    let mut schemas =
        settings.with(|it| it.definitions_path = "/components/schemas".into()).into_generator();
    for route in ROUTES {
        paths[route.path][route.method.to_lowercase()] = operation(route, &mut schemas);
    }
    json!({
        "openapi": "3.1.0",
        "info": { "title": "The vault of an ngari node", "version": env!("CARGO_PKG_VERSION"), "description": "See /agents.md." },
        "servers": [{ "url": base }],
        "paths": paths,
        "components": {
            "schemas": schemas.take_definitions(true),
            "securitySchemes": {
                "bearer": { "type": "http", "scheme": "bearer" },
                "cookie": { "type": "apiKey", "in": "cookie", "name": "nabu_session" },
                "link": { "type": "apiKey", "in": "query", "name": "token" },
            },
        },
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_reference_leads_to_a_schema() {
        let description = super::openapi("https://box.example");
        let text = description.to_string();
        let names = Vec::from_iter(
            text.split("#/components/schemas/").skip(1).map(|it| it.split('"').next().unwrap()),
        );
        assert!(
            names.len() > 50
                && names.iter().all(|name| description["components"]["schemas"][name].is_object())
        );
    }
}
