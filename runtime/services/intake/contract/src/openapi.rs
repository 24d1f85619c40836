//! The OpenAPI description.

use ngari_agent_api::vault::{Needs, Operation};
use serde_json::{Value, json};

use crate::field::{Field, Place, object_of};
use crate::{ROUTES, Route};

fn json_of(schema: Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}

fn parameter(field: &Field) -> Option<Value> {
    let (name, place) = match field.place {
        Place::Body => return None,
        Place::Path => (field.name, "path"),
        Place::Query(name) => (name, "query"),
        Place::Header(name) => (name, "header"),
    };
    Some(
        json!({ "name": name, "in": place, "required": field.is_required, "schema": field.schema() }),
    )
}

/// A name in `schemas.json`.
fn answer(operation: Operation) -> Option<&'static str> {
    use Operation::*;
    Some(match operation {
        Identify => "Identity",
        Index | Summary | Stats => "Overview",
        Tree => "TreeAnswer",
        ListFolder => "Listing",
        ReadNote | ReadSlug | CreateNote | UpdateNote | MoveNote => "NoteAnswer",
        Neighborhood => "Neighborhood",
        Search => "Findings",
        CreateFolder | DeleteFolder | DeleteNote => "Change",
        UploadPdf | ReadPdf | ArchivePdf => "Pdf",
        Propose => "Preview",
        Confirm | Invite => "Invitation",
        Spaces => "Spaces",
        Space | Revoke | Extend => "Space",
        IssueReadLink => "ReadLink",
        Redeem => "Redemption",
        Connect => "ConnectionLink",
        RedeemConnection => "Connection",
        Connections => "Agents",
        Login | Logout | Asset | Endorse | RevokeReadLink | Disconnect => return None,
    })
}

fn operation(route: &Route) -> Value {
    let named = |name: &str| json_of(json!({ "$ref": format!("#/components/schemas/{name}") }));
    let refused = |about: &str| json!({ "description": about, "content": named("Refusal") });
    let mut done = json!({ "description": "Done. 202 means that it waits for the node's button" });
    answer(route.operation).into_iter().for_each(|name| done["content"] = named(name));
    if matches!(route.operation, Operation::Asset | Operation::ReadPdf) {
        done["content"]["*/*"] = json!({});
    }
    let mut operation = json!({
        "operationId": route.operation.name(),
        "summary": route.about,
        "parameters": Vec::from_iter(route.fields.iter().filter_map(parameter)),
        "responses": { "2XX": done, "4XX": refused("Refused"), "503": refused("It may be partly done") },
        "security": match route.operation.needs() {
            Needs::Nothing => json!([]),
            Needs::Reading => json!([{ "bearer": [] }, { "cookie": [] }, { "link": [] }]),
            Needs::Writing | Needs::Owner => json!([{ "bearer": [] }, { "cookie": [] }]),
            Needs::Person => json!([{ "cookie": [] }]),
        },
    });
    if route.has_a_body() {
        let body = object_of(route.fields.iter().filter(|field| field.place == Place::Body));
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
    for route in ROUTES {
        paths[route.path][route.method.to_lowercase()] = operation(route);
    }
    json!({
        "openapi": "3.1.0",
        "info": { "title": "The vault of an ngari node", "version": env!("CARGO_PKG_VERSION"), "description": "See /agents.md." },
        "servers": [{ "url": base }],
        "paths": paths,
        "components": {
            "schemas": serde_json::from_str::<Value>(include_str!("schemas.json")).unwrap_or_default(),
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
