//! Builds the MIME message for an approved mail.

use lettre::Message;
use lettre::message::header::{ContentTransferEncoding, ContentType, HeaderName, HeaderValue};
use lettre::message::{Attachment, Body, Mailbox, MultiPart, SinglePart};
use ngari_audit::Checkpoint;
use ngari_error::Fault;
use ngari_mail::{Address, Mail};

use crate::errors::SendError;

/// Adds only the date, the log's checkpoint and a message id, which holds the approval's id so that
/// a mail can be found in the log.
pub(crate) fn compose(
    mail: &Mail,
    approval: &str,
    checkpoint: &Checkpoint,
) -> Result<Message, Fault> {
    let from = mailbox(&mail.from)?;
    let mut parts = MultiPart::alternative()
        .singlepart(part(ContentType::TEXT_PLAIN, &mail.text))
        .singlepart(part(ContentType::TEXT_HTML, &mail.html));
    if !mail.attachments.is_empty() {
        parts = MultiPart::mixed().multipart(parts);
        for file in &mail.attachments {
            let kind = match file.name.to_lowercase().rsplit('.').next() {
                Some("csv") => "text/csv",
                Some("jpg" | "jpeg") => "image/jpeg",
                Some("pdf") => "application/pdf",
                Some("png") => "image/png",
                Some("xlsx") => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
                _ => "application/octet-stream",
            };
            // Any other encoding may change line ends.
            let body = Body::new_with_encoding(file.bytes(), ContentTransferEncoding::Base64);
            let body = body.map_err(|_| failed("an attachment cannot be encoded"))?;
            parts = parts.singlepart(
                Attachment::new(file.name.clone()).body(body, kind.parse().map_err(failed)?),
            );
        }
    }
    let mut builder = Message::builder();
    let references = mail.thread.iter().flat_map(|thread| &thread.references);
    let references: Vec<String> = references.map(ToString::to_string).collect();
    if let Some(parent) = references.last() {
        builder = builder.in_reply_to(parent.clone()).references(references.join(" "));
    }
    for address in mail.to.iter() {
        builder = builder.to(mailbox(address)?);
    }
    for address in mail.cc.iter() {
        builder = builder.cc(mailbox(address)?);
    }
    builder
        .message_id(Some(format!("<{}@{}>", own_part_of_id(approval), from.email.domain())))
        .from(from)
        .raw_header(subject(&mail.subject))
        .raw_header(HeaderValue::new(
            HeaderName::new_from_ascii_str(Checkpoint::HEADER),
            checkpoint.to_header(),
        ))
        .multipart(parts)
        .map_err(failed)
}

/// What stands before the `@` in the id of that approval's mail.
pub(crate) fn own_part_of_id(approval: &str) -> String {
    format!("{approval}.ngari")
}

/// lettre leaves text that looks like an encoded word (RFC 2047) unchanged, and a mail program
/// would decode it into text that was not approved. Such a subject is therefore encoded here in
/// full.
fn subject(text: &str) -> HeaderValue {
    let name = HeaderName::new_from_ascii_str("Subject");
    if !text.contains("=?") {
        return HeaderValue::new(name, text.into());
    }
    // Four characters always fit within the 75 columns of an encoded word.
    let characters: Vec<char> = text.chars().collect();
    let word = |part: &[char]| {
        let bytes = String::from_iter(part).into_bytes();
        format!("=?utf-8?q?{}?=", String::from_iter(bytes.iter().map(|b| format!("={b:02X}"))))
    };
    let words: Vec<String> = characters.chunks(4).map(word).collect();
    HeaderValue::dangerous_new_pre_encoded(name, text.into(), words.join("\r\n "))
}

/// Quoted-printable passes every server, and leaves the file readable.
fn part(kind: ContentType, content: &str) -> SinglePart {
    let encoding = ContentTransferEncoding::QuotedPrintable;
    SinglePart::builder().header(kind).header(encoding).body(content.to_owned())
}

fn mailbox(address: &Address) -> Result<Mailbox, Fault> {
    Ok(Mailbox::new(None, address.as_str().parse().map_err(failed)?))
}

fn failed(error: impl std::fmt::Display) -> Fault {
    SendError::BadMessage { cause: error.to_string() }.into()
}
