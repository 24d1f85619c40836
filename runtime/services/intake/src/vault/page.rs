//! The pages for a person: the login, and what a read-only link opens. Neither has a script.

use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use minijinja::{Environment, UndefinedBehavior};
use ngari_vault_api::requests::{Identify, ListFolder, ReadNote};
use ngari_vault_api::{Credential, Refusal, encoded};
use serde_json::{Value, json};

use super::{Reader, in_query, to_html};
use crate::Node;

const POLICY: &str = "default-src 'none'; img-src 'self'; style-src 'self'; form-action 'self'; \
                      frame-ancestors 'none'; base-uri 'none'";

/// A form needs `same-origin`, or a browser posts it with the origin `null`.
fn page(status: u16, referrer: &'static str, fields: Value) -> Response {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Chainable);
    templates.add_filter("encoded", |text: &str| encoded(text));
    let html = templates.render_named_str(
        "page.html",
        include_str!("page.html"),
        minijinja::value::Serde(fields),
    );
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "private, no-store"),
        (header::REFERRER_POLICY, referrer),
    ];
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::NOT_FOUND);
    (status, headers, html.map(Html).map_err(|_| StatusCode::SERVICE_UNAVAILABLE)).into_response()
}

pub(super) async fn login(head: Parts) -> Response {
    let (redirect, was_wrong) =
        (in_query(&head, "redirect").unwrap_or_default(), in_query(&head, "error").is_some());
    page(
        200,
        "same-origin",
        json!({ "title": "Log in", "login": { "redirect": redirect, "was_wrong": was_wrong } }),
    )
}

/// For a person who opens an invite or a connection link. It is not spent by that.
pub(super) async fn for_an_agent(head: Parts) -> Response {
    let root = "../".repeat(head.uri.path().matches('/').count() - 1);
    page(
        404,
        "no-referrer",
        json!({ "title": "This link is for an agent", "is_for_an_agent": true, "root": root }),
    )
}

pub(crate) async fn read_link(node: Node, head: Parts, token: String) -> Response {
    let path = in_query(&head, "path").unwrap_or_default();
    let is_a_note = path.to_lowercase().ends_with(".md");
    let link = || Credential::Link(token.clone());
    let shown = async {
        let root = node.ask_vault(&head, link(), Identify {}).await?.root_path;
        let mut fields = if is_a_note {
            let request = ReadNote { path: path.as_str().into(), ..ReadNote::default() };
            let answer = node.ask_vault(&head, link(), request).await?;
            let html = to_html(&answer, Reader::Visitor(&token));
            json!({ "title": answer.note.parsed.title, "is_a_note": true, "html": html })
        } else {
            let request = ListFolder { path: path.as_str().into() };
            let folder = node.ask_vault(&head, link(), request).await?.answer.folder;
            json!({ "title": folder.name, "folder": folder })
        };
        let parent = path.rsplit_once('/').map(|(parent, _)| parent).filter(|_| root != path);
        fields["parent"] = parent.into();
        fields["token"] = token.as_str().into();
        Ok(page(200, "no-referrer", fields))
    };
    shown.await.unwrap_or_else(|refusal: Refusal| {
        page(refusal.status, "no-referrer", json!({ "title": "Shared space unavailable" }))
    })
}
