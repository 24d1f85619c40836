//! A mail's subject and bodies with every character in its place, for checking a signature.

use mail_parser::{MessageParser, MessagePart, MimeHeaders};

use crate::{Unreadable, damaged};

/// The width, in columns, at which HTML is rendered as text. It is so large that no line wraps.
const COLUMNS: usize = 1 << 20;

/// The subject, then the plain text and the text of the HTML, where it has them.
pub fn letter(bytes: &[u8]) -> Result<(String, Vec<String>), Unreadable> {
    // A part that names its own charset is decoded by that.
    let names_charset = bytes.windows(8).any(|it| it.eq_ignore_ascii_case(b"charset="));
    let decoded = match names_charset {
        true => None,
        false => Some(crate::text(bytes)?),
    };
    let bytes = decoded.as_ref().map_or(bytes, String::as_bytes);
    let message = MessageParser::new()
        .parse(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).trim_ascii_start());
    let message = message.ok_or_else(|| damaged("mail")("it has no headers"))?;

    let plain = message.text_bodies().filter(|part| !part.is_text_html());
    let plain = plain.map(|part| unflowed(part, part.text_contents().unwrap_or_default()));
    let mut html = Vec::new();
    for part in message.html_bodies().filter(|part| part.is_text_html()) {
        let plain = html2text::config::with_decorator(html2text::render::TrivialDecorator::new());
        let text = plain.raw_mode(true).string_from_read(part.contents(), COLUMNS);
        html.push(text.map_err(damaged("mail"))?);
    }
    let bodies = [Vec::from_iter(plain), html].into_iter().filter(|parts| !parts.is_empty());
    let subject = message.subject().unwrap_or_default().into();
    Ok((subject, bodies.map(|parts| parts.join("\n")).collect()))
}

/// The part's `text`, with the lines joined that its sender has wrapped (RFC 3676).
pub(crate) fn unflowed(part: &MessagePart, text: &str) -> String {
    let has = |name, value: &str| {
        let given = part.content_type().and_then(|kind| kind.attribute(name));
        given.is_some_and(|given| given.eq_ignore_ascii_case(value))
    };
    if !has("format", "flowed") {
        return text.into();
    }
    let line = |line: &str| {
        let line = line.strip_prefix(' ').unwrap_or(line);
        match line.strip_suffix(' ').filter(|_| line != "-- ") {
            Some(without) if has("delsp", "yes") => without.into(),
            Some(_) => line.into(),
            None => format!("{line}\n"),
        }
    };
    text.lines().map(line).collect()
}
