//! A mail's words and its attachments.

use mail_parser::{Message, MessageParser, MimeHeaders};

use crate::{Unreadable, damaged, is_picture, markup};

/// A smaller picture is a logo or a signature, however it is attached. So is one that the text shows.
const SMALLEST_SCAN: usize = 8 << 10;

pub struct Mail {
    /// Sender and subject.
    pub heading: String,
    pub subject: String,
    pub text: String,
    /// Names and contents.
    pub attachments: Vec<(String, Vec<u8>)>,
}

impl Mail {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Unreadable> {
        let message = MessageParser::new().parse(bytes);
        let message = message.filter(|it| it.from().is_some() || it.subject().is_some());
        let message = message.ok_or_else(|| damaged("mail")("it has no sender and no subject"))?;
        let from = message.from().and_then(|from| from.first());
        let names = from.iter().flat_map(|from| [from.name(), from.address()]).flatten();
        let html = message.html_bodies().find(|part| part.is_text_html());
        let html = html.and_then(|part| part.text_contents()).unwrap_or_default();
        Ok(Self {
            heading: format!(
                "Mail from {}: {}",
                names.collect::<Vec<_>>().join(" "),
                message.subject().unwrap_or_default()
            ),
            subject: message.subject().unwrap_or_default().into(),
            text: match html.is_empty() {
                true => message.text_bodies().filter_map(|part| part.text_contents()).collect(),
                false => markup::html(html)?,
            },
            attachments: attachments(&message, html),
        })
    }
}

fn attachments(message: &Message, html: &str) -> Vec<(String, Vec<u8>)> {
    let files = message.attachments().filter(|part| {
        let is_shown = part.content_id().is_some_and(|id| html.contains(&format!("cid:{id}")));
        !(is_picture(part.contents()) && (is_shown || part.len() < SMALLEST_SCAN))
    });
    let named = (1..).zip(files).map(|(number, part): (u32, _)| {
        let ending = match part.content_type().and_then(|kind| kind.subtype()) {
            _ if part.is_message() => "eml",
            Some("plain") => "txt",
            Some(kind) => kind,
            None => "bin",
        };
        let name = part.attachment_name().filter(|name| name.contains('.') && !part.is_message());
        (name.map_or_else(|| format!("{number}.{ending}"), String::from), part.contents().to_vec())
    });
    named.collect()
}
