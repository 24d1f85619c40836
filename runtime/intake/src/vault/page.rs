//! The pages for a person: the login, and what a read-only link opens. Neither has a script.

use std::collections::BTreeMap;

use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use minijinja::{Environment, UndefinedBehavior};
use ngari_messages::vault::{Call, Credential, Operation, Reply, encoded};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use serde::Deserialize;
use serde_json::{Value, json};

use super::files::served_as;
use super::{Node, in_query};

const POLICY: &str = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

#[derive(Deserialize)]
struct Answer {
    note: Note,
    attachments: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Note {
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

impl Answer {
    /// Where a link leads, and whether that is a picture. The token goes nowhere but to this node.
    fn address(&self, target: &str, token: &str) -> (String, bool) {
        let to = |route: &str, path: &str| {
            format!("{route}?path={}&token={}", encoded(path), encoded(token))
        };
        let target = target.trim_end_matches('\\').trim();
        let link = self.note.outgoing_links.iter().find(|it| it.target == target);
        match (link.and_then(|it| it.target_rel_path.as_ref()), self.attachments.get(target)) {
            (Some(note), _) => (to("./", note), false),
            (_, Some(file)) => {
                (to("api/vault/assets", file), served_as(file).0.starts_with("image/"))
            }
            _ if ["https://", "http://", "mailto:"].iter().any(|it| target.starts_with(it)) => {
                (target.into(), false)
            }
            _ => ("#".into(), false),
        }
    }

    /// HTML in a note stays text, and whatever is embedded but a picture of the vault's becomes a link.
    fn to_html(&self, token: &str) -> String {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_WIKILINKS;
        let mut ends = Vec::new();
        let tamed = Parser::new_ext(&self.note.body, options).map(|event| match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::Link { link_type, dest_url, title, id })
                if link_type != LinkType::Email =>
            {
                Event::Start(Tag::Link {
                    link_type,
                    dest_url: self.address(&dest_url, token).0.into(),
                    title,
                    id,
                })
            }
            Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
                let (address, is_a_picture) = self.address(&dest_url, token);
                let tag = match is_a_picture {
                    true => Tag::Image { link_type, dest_url: address.into(), title, id },
                    false => Tag::Link { link_type, dest_url: address.into(), title, id },
                };
                ends.push(tag.to_end());
                Event::Start(tag)
            }
            Event::End(TagEnd::Image) => Event::End(ends.pop().unwrap_or(TagEnd::Image)),
            other => other,
        });
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, tamed);
        html
    }
}

/// For a person who opens an invite or a connection link. It is not spent by that.
pub(super) async fn for_an_agent() -> Response {
    page(
        404,
        "no-referrer",
        json!({ "title": "This link is for an agent", "is_for_an_agent": true }),
    )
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
        fields["html"] = Answer::deserialize(&fields).ok().map(|it| it.to_html(&token)).into();
        (fields["token"], fields["parent"]) = (token.as_str().into(), parent.into());
        Ok(page(200, "no-referrer", fields))
    };
    shown.await.unwrap_or_else(|refusal: Reply| {
        page(refusal.status, "no-referrer", json!({ "title": "Shared space unavailable" }))
    })
}
