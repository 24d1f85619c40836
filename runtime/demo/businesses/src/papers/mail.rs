//! Writes a sheet as a mail, either in the mail's own words or as an attached PDF.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::layout;
use super::sheet::{Field, Sheet};
use crate::company::slug;
use crate::random::Random;
use crate::words;

pub(super) fn in_own_words(sheet: &Sheet, random: &mut Random) -> Vec<u8> {
    let sender = sheet.sender;
    let fields = |fields: &[Field]| {
        let lines: Vec<_> =
            fields.iter().map(|field| format!("{}: {}", field.label, field.value)).collect();
        lines.join("\n")
    };
    let mut paragraphs = Vec::new();
    if sheet.table.is_empty() {
        paragraphs.extend(sheet.opening.iter().cloned());
    } else {
        paragraphs.push(sender.say(words::GREETING));
        paragraphs.push(format!("{}\n{}", sheet.title, fields(&sheet.facts)));
        paragraphs.push(format!(
            "{}: {}",
            sender.say(words::TO),
            sheet.recipient.postal_lines().join(", ")
        ));
        paragraphs.extend(sheet.opening.iter().cloned());
        paragraphs.push(table(sheet));
    }
    paragraphs.push(fields(&sheet.totals));
    paragraphs.extend(sheet.notes.iter().cloned());
    paragraphs.push(signature(sheet));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    finished(headers(sheet, random) + &text_part(&paragraphs.join("\n\n"), random))
}

pub(super) fn with_attachment(sheet: &Sheet, random: &mut Random) -> Vec<u8> {
    let sender = sheet.sender;
    let amount = sheet.totals.last().map_or("", |total| &total.value);
    let sentence = sender.fill(words::ATTACHED, &[("title", &sheet.subject), ("amount", amount)]);
    let body = [sender.say(words::GREETING), sentence, signature(sheet)].join("\n\n");
    let boundary = format!("=_part_{}", random.digits(12));
    let name = slug(&sheet.subject, sender.country);
    finished(format!(
        "{}Content-Type: multipart/mixed; boundary=\"{boundary}\"\n\n\
         --{boundary}\n{}\n--{boundary}\n\
         Content-Type: application/pdf; name=\"{name}.pdf\"\n\
         Content-Disposition: attachment; filename=\"{name}.pdf\"\n\
         Content-Transfer-Encoding: base64\n\n{}\n--{boundary}--\n",
        headers(sheet, random),
        text_part(&body, random),
        base64_lines(&layout::pdf(sheet)),
    ))
}

fn table(sheet: &Sheet) -> String {
    let mut rows = vec![String::new(); sheet.table[0].cells.len()];
    for column in &sheet.table {
        let width = column.cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        for (row, cell) in rows.iter_mut().zip(&column.cells) {
            *row += &if column.is_numeric {
                format!("  {cell:>width$}")
            } else {
                format!("  {cell:<width$}")
            };
        }
    }
    rows.join("\n")
}

fn signature(sheet: &Sheet) -> String {
    let sender = sheet.sender;
    [
        sender.say(words::REGARDS),
        sender.postal_lines().join("\n"),
        sheet.contact_line(),
        sheet.bank_line(),
    ]
    .join("\n")
}

fn headers(sheet: &Sheet, random: &mut Random) -> String {
    let Sheet { sender, recipient, .. } = *sheet;
    let display =
        |name: &str| if name.is_ascii() { format!("\"{name}\"") } else { header_text(name) };
    format!(
        "From: {} <{}>\nTo: {} <{}>\nSubject: {}\nDate: {} {}:{}:00 +0000\n\
         Message-ID: <{}@{}.example>\nMIME-Version: 1.0\n",
        display(&sender.short_name),
        sender.mailbox(),
        display(&recipient.short_name),
        recipient.mailbox(),
        header_text(&sheet.subject),
        sheet.date.strftime("%a, %d %b %Y"),
        random.between(13, 17),
        random.between(10, 59),
        random.digits(14),
        sender.slug(),
    )
}

/// An encoded word may have 75 characters at most, so a long text takes several.
fn header_text(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let characters: Vec<char> = text.chars().collect();
    let encode =
        |part: &[char]| format!("=?UTF-8?B?{}?=", STANDARD.encode(String::from_iter(part)));
    characters.chunks(36).map(encode).collect::<Vec<_>>().join("\n ")
}

fn text_part(text: &str, random: &mut Random) -> String {
    let (encoding, body) = match random.between(1, 5) {
        1 => ("base64", base64_lines(text.replace('\n', "\r\n").as_bytes())),
        2 | 3 => ("quoted-printable", quoted_printable(text)),
        _ => ("8bit", text.to_owned()),
    };
    format!(
        "Content-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: {encoding}\n\n{body}\n"
    )
}

fn quoted_printable(text: &str) -> String {
    let mut encoded = String::new();
    for line in text.lines() {
        let mut line_start = encoded.len();
        for byte in line.trim_end().bytes() {
            if encoded.len() - line_start > 72 {
                encoded += "=\n";
                line_start = encoded.len();
            }
            if byte.is_ascii() && byte != b'=' {
                encoded.push(byte.into());
            } else {
                encoded += &format!("={byte:02X}");
            }
        }
        encoded.push('\n');
    }
    encoded
}

fn base64_lines(bytes: &[u8]) -> String {
    bytes.chunks(57).map(|chunk| STANDARD.encode(chunk)).collect::<Vec<_>>().join("\n")
}

fn finished(mail: String) -> Vec<u8> {
    mail.replace('\n', "\r\n").into_bytes()
}
