//! The pages for a person: the login, and what a read-only link opens. Neither has a script.

use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use minijinja::{Environment, UndefinedBehavior};
use ngari_messages::vault::{Call, Credential, Operation, Reply, encoded};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{CowStr, Event, Options, Parser, Tag};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Node, in_query};

const POLICY: &str = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Note {
    rel_path: String,
    body: String,
    outgoing_links: Vec<Link>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Link {
    target: String,
    target_rel_path: Option<String>,
}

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

impl Note {
    /// Only links to the web are kept as they are. The token goes nowhere but to this node.
    fn address(&self, target: &str, token: &str) -> CowStr<'static> {
        let to = |route: &str, path: &str| {
            format!("{route}?path={}&token={}", encoded(path), encoded(token)).into()
        };
        let note = self
            .outgoing_links
            .iter()
            .find(|it| it.target == target)
            .and_then(|it| it.target_rel_path.as_ref());
        if let Some(path) = note {
            return to("./", path);
        } else if ["https://", "http://", "mailto:", "#"].iter().any(|it| target.starts_with(it)) {
            return target.to_owned().into();
        }
        let (target, mut names) = (
            percent_decode_str(target).decode_utf8_lossy(),
            Vec::from_iter(self.rel_path.split('/')),
        );
        names.truncate(if target.starts_with('/') { 0 } else { names.len() - 1 });
        target
            .split('/')
            .filter(|name| !name.is_empty())
            .for_each(|name| if name == ".." { _ = names.pop() } else { names.push(name) });
        to("api/vault/assets", &names.join("/"))
    }

    /// HTML in a note stays text.
    fn to_html(&self, token: &str) -> String {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_WIKILINKS;
        let tamed = Parser::new_ext(&self.body, options).map(|mut event| {
            match &mut event {
                Event::Html(text) | Event::InlineHtml(text) => return Event::Text(text.clone()),
                Event::Start(Tag::Link { link_type: pulldown_cmark::LinkType::Email, .. }) => {}
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    *dest_url = self.address(dest_url, token)
                }
                _ => {}
            }
            event
        });
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, tamed);
        html
    }
}

pub(crate) async fn front_page(node: Node, head: Parts) -> Response {
    let Some(token) = in_query(&head, "token") else {
        return "This is an ngari node. Use it through the `ngari` command.\n".into_response();
    };
    let path = in_query(&head, "path").unwrap_or_default();
    let is_a_note = path.to_lowercase().ends_with(".md");
    let ask = async |operation| {
        let call = Call::new(operation, Credential::Link(token.clone()), json!({ "path": path }));
        node.perform(&head, call).await.map(|reply| reply.json())
    };
    let shown = async {
        let (root, mut fields) = (
            ask(Operation::Identify).await?["rootPath"].take(),
            ask(if is_a_note { Operation::ReadNote } else { Operation::ListFolder }).await?,
        );
        let parent = path.rsplit_once('/').map(|it| it.0).filter(|_| root != *path);
        fields["title"] =
            fields["note"]["title"].as_str().or(fields["folder"]["name"].as_str()).into();
        fields["html"] =
            Note::deserialize(&fields["note"]).ok().map(|it| it.to_html(&token)).into();
        (fields["token"], fields["parent"]) = (token.as_str().into(), parent.into());
        Ok(page(200, "no-referrer", fields))
    };
    shown.await.unwrap_or_else(|refusal: Reply| {
        page(refusal.status, "no-referrer", json!({ "title": "Shared space unavailable" }))
    })
}
