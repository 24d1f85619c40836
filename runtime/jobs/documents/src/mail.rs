//! A mail's words and its attachments.

use std::borrow::Cow;

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::charsets::map::charset_decoder;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Encoding, HeaderName, Message, MessageParser, MessagePart, MimeHeaders};
use ngari_readings::is_picture;
use serde::{Deserialize, Serialize};

use crate::letter::unflowed;
use crate::{Unreadable, damaged, mail_headers, markup};

/// A smaller picture is a logo or a signature, however it is attached. So is one that the text shows.
const SMALLEST_SCAN: usize = 8 << 10;

#[derive(Serialize, Deserialize)]
pub struct Mail {
    /// Sender and subject.
    pub heading: String,
    pub subject: String,
    pub sender_name: Option<String>,
    pub sender_address: Option<String>,
    /// In seconds since 1970.
    pub sent: Option<i64>,
    pub text: String,
    /// Names and contents.
    pub attachments: Vec<(String, Vec<u8>)>,
    /// What the inbox needs. No figure is derived from it, so it is not stored with the text.
    #[serde(skip)]
    pub message: ngari_correspondence::Message,
}

impl Mail {
    pub fn parts(&self) -> crate::MailText {
        crate::MailText::of(&self.subject, &self.text)
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Unreadable> {
        let message = MessageParser::new().parse(bytes);
        let message = message.filter(|it| it.from().is_some() || it.subject().is_some());
        let message = message.ok_or_else(|| damaged("mail")("it has no sender and no subject"))?;
        let from = message.from().and_then(|from| from.first());
        let names = from.iter().flat_map(|from| [from.name(), from.address()]).flatten();
        let subject = subject(&message);
        // These are the HTML parts, and the plain ones that have no HTML beside them. Apple's Mail
        // writes one before each attachment and one after the last.
        let mut text = joined(&message, message.html_bodies())?;
        if text.trim().is_empty() {
            text = joined(&message, message.text_bodies())?;
        }
        let attachments = attachments(&message);
        let names_of_files = attachments.iter().map(|(name, _)| name.as_str());
        Ok(Self {
            message: mail_headers::read(&message, &subject, &text, names_of_files),
            heading: format!("Mail from {}: {subject}", names.collect::<Vec<_>>().join(" ")),
            subject,
            sender_name: from.and_then(|it| it.name()).map(String::from),
            sender_address: from.and_then(|it| it.address()).map(String::from),
            sent: message.date().map(|date| date.to_timestamp()),
            text,
            attachments,
        })
    }
}

/// Some programs write the subject in their own character set, and do not say which that is.
fn subject(message: &Message) -> String {
    let subject = message.subject().unwrap_or_default();
    let header = message.headers().iter().rfind(|header| header.name == HeaderName::Subject);
    let raw = header
        .and_then(|it| message.raw_message().get(it.offset_start as usize..it.offset_end as usize));
    match raw.filter(|raw| str::from_utf8(raw).is_err()) {
        Some(raw) => {
            let decoded = match message.parts.iter().find_map(declared_decoder) {
                Some(decode) => decode(raw),
                None => crate::text(raw).unwrap_or_else(|_| subject.into()),
            };
            decoded.split_whitespace().collect::<Vec<_>>().join(" ")
        }
        None => subject.into(),
    }
}

fn declared_decoder(part: &MessagePart) -> Option<fn(&[u8]) -> String> {
    charset_decoder(part.content_type()?.attribute("charset")?.as_bytes())
}

/// A part's bytes. The parser takes text in an unnamed or unknown character set for UTF-8, so such
/// a part is taken from the message again.
fn contents<'a>(message: &'a Message, part: &'a MessagePart) -> Cow<'a, [u8]> {
    let is_garbled = part.is_text()
        && declared_decoder(part).is_none()
        && part.text_contents().is_some_and(|text| text.contains(char::REPLACEMENT_CHARACTER));
    let raw = message.raw_message().get(part.offset_body as usize..part.offset_end as usize);
    let original = raw.filter(|_| is_garbled).and_then(|raw| match part.encoding {
        Encoding::None => Some(raw.into()),
        Encoding::QuotedPrintable => quoted_printable_decode(raw).map(Cow::Owned),
        Encoding::Base64 => base64_decode(raw).map(Cow::Owned),
    });
    original.unwrap_or(part.contents().into())
}

/// The text of `parts`, one after another.
fn joined<'a>(
    message: &Message,
    parts: impl Iterator<Item = &'a MessagePart<'a>>,
) -> Result<String, Unreadable> {
    let mut texts = Vec::new();
    for part in parts.filter(|part| part.is_text()) {
        let bytes = contents(message, part);
        let text = match str::from_utf8(&bytes) {
            Ok(text) => text.into(),
            Err(_) => {
                crate::text(&bytes).map_or_else(|_| String::from_utf8_lossy(&bytes), Cow::Owned)
            }
        };
        texts.push(if part.is_text_html() { markup::html(&text)? } else { unflowed(part, &text) });
    }
    Ok(texts.join("\n"))
}

fn attachments(message: &Message) -> Vec<(String, Vec<u8>)> {
    let html = message.html_bodies().filter(|part| part.is_text_html());
    let html: String = html.filter_map(|part| part.text_contents()).collect();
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
        (
            name.map_or_else(|| format!("{number}.{ending}"), String::from),
            contents(message, part).into_owned(),
        )
    });
    named.collect()
}
