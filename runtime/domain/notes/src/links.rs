//! The links in a note's body. What stands in code is no link.

use std::ops::Range;
use std::sync::LazyLock;

use ngari_note_types::LinkKind;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::is_note;

static WIKI: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[\[([^\[\]\n]+)\]\]").expect("a fixed pattern"));

pub(crate) struct Link {
    /// The link's byte range in the note's body.
    pub(crate) at: Range<usize>,
    pub(crate) kind: LinkKind,
    pub(crate) text: Option<String>,
    /// The link's target, as it is written in the note.
    pub(crate) target: String,
    /// The target decoded, and without a heading or a block.
    pub(crate) place: String,
}

impl Link {
    /// A Markdown link to a picture or another file is no link between notes.
    pub(crate) fn is_to_a_note(&self) -> bool {
        self.kind == LinkKind::Wiki
            || is_note(&self.place)
            || !crate::name_of(&self.place).contains('.')
    }
}

fn given(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn markdown(at: Range<usize>, target: &str) -> Option<Link> {
    let place = target.split(['#', '?']).next().unwrap_or_default();
    let has_scheme = place.split('/').next().is_some_and(|first| first.contains(':'));
    let place = given(&percent_decode_str(place).decode_utf8_lossy())?;
    let link = Link { at, kind: LinkKind::Markdown, text: None, target: target.into(), place };
    (!has_scheme && !target.starts_with("//")).then_some(link)
}

/// Returns the links of a note's body in order, and the text of its first top-level heading.
pub(crate) fn in_body(body: &str) -> (Vec<Link>, Option<String>) {
    let (mut links, mut code, mut heading) = (Vec::<Link>::new(), Vec::new(), None);
    let (mut open, mut in_heading) = (None, None::<String>);
    for (event, at) in Parser::new_ext(body, Options::ENABLE_FOOTNOTES).into_offset_iter() {
        if let Event::Text(text) | Event::Code(text) = &event {
            in_heading.iter_mut().for_each(|it| it.push_str(text));
            open.iter_mut()
                .for_each(|it: &mut Link| it.text.get_or_insert_default().push_str(text));
        }
        match event {
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => code.push(at),
            Event::Start(Tag::Link { link_type: LinkType::Email, .. }) => {}
            Event::Start(Tag::Link { dest_url, .. }) => open = markdown(at, &dest_url),
            Event::End(TagEnd::Link) => links.extend(open.take()),
            Event::Start(Tag::Image { dest_url, .. }) => links.extend(markdown(at, &dest_url)),
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) => {
                in_heading = Some(String::new())
            }
            Event::End(TagEnd::Heading(_)) => {
                heading = heading.or(in_heading.take().as_deref().and_then(given))
            }
            _ => {}
        }
    }
    for found in WIKI.find_iter(body) {
        let before = code.partition_point(|it: &Range<usize>| it.start <= found.start());
        let inner = &found.as_str()[2..found.len() - 2];
        // In a table, Obsidian escapes the bar.
        let (target, text) = inner.split_once('|').unwrap_or((inner, ""));
        let target = target.trim_end_matches('\\').trim();
        let place = given(target.split('#').next().unwrap_or_default());
        if let Some(place) =
            place.filter(|_| code[..before].last().is_none_or(|it| it.end <= found.start()))
        {
            links.push(Link {
                at: found.range(),
                kind: LinkKind::Wiki,
                text: given(text),
                target: target.into(),
                place,
            });
        }
    }
    links.sort_by_key(|link| link.at.start);
    (links, heading)
}
