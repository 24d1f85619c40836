//! A note as HTML that runs nothing and loads nothing from outside.

use ngari_vault_api::answers::NoteAnswer;
use ngari_vault_api::encoded;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::files::served_as;

#[derive(Clone, Copy)]
pub(crate) enum Reader<'a> {
    /// In the console.
    Owner,
    /// With the token of a read-only link.
    Visitor(&'a str),
}

/// Where a link leads, and whether that is a picture. The token goes nowhere but to this node.
fn address(answer: &NoteAnswer, target: &str, reader: Reader) -> (String, bool) {
    let (notes, token) = match reader {
        Reader::Owner => ("#/vault/note", String::new()),
        Reader::Visitor(token) => ("./", format!("&token={}", encoded(token))),
    };
    let to = |route: &str, path: &str| format!("{route}?path={}{token}", encoded(path));
    let target = target.trim_end_matches('\\').trim();
    let link = answer.note.parsed.outgoing_links.iter().find(|it| it.target == target);
    match (link.and_then(|it| it.target_rel_path.as_ref()), answer.attachments.get(target)) {
        (Some(note), _) => (to(notes, note), false),
        (_, Some(file)) => (to("api/vault/assets", file), served_as(file).0.starts_with("image/")),
        _ if ["https://", "http://", "mailto:"].iter().any(|it| target.starts_with(it)) => {
            (target.into(), false)
        }
        _ => ("#".into(), false),
    }
}

/// HTML in a note stays text, and whatever is embedded but a picture of the vault's becomes a link.
pub(crate) fn to_html(answer: &NoteAnswer, reader: Reader) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_WIKILINKS;
    let mut ends = Vec::new();
    let tamed = Parser::new_ext(&answer.note.parsed.body, options).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::Link { link_type, dest_url, title, id })
            if link_type != LinkType::Email =>
        {
            Event::Start(Tag::Link {
                link_type,
                dest_url: address(answer, &dest_url, reader).0.into(),
                title,
                id,
            })
        }
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            let (address, is_a_picture) = address(answer, &dest_url, reader);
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
