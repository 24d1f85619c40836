//! Reads invoices and prices from tables, pages and XML.
//!
//! A wrong total is worse than a missing one, so whatever is in doubt is left out with its cause.
//! Raise `ngari_books::READER_VERSION` whenever the same file would be read differently.

mod date;
mod electronic;
mod fields;
mod gross;
mod kinds;
mod labels;
mod pages;
mod particulars;
mod phrases;
mod price_list;
mod prices;
mod statements;
mod tables;

use jiff::Timestamp;
use ngari_books::invoice::Issued;
use ngari_books::{Envelope, Hints, Reading, words};
use ngari_documents::{Content, Delimited, Mail, Page, Unreadable};
use ngari_readings::Recognised;

pub use pages::accounts_in;
pub use particulars::particulars;
pub use price_list::listed_items;
pub use prices::prices;
use tables::Source;

/// Parses a file, so it belongs in a confined job.
pub fn read(name: &str, bytes: &[u8], hints: &Hints) -> Reading {
    let content = ngari_documents::read(name, bytes, &Recognised::default());
    content.map_or_else(Reading::unreadable, |content| invoices_in(name, &content, hints))
}

/// A mail's attachments are files of their own.
pub fn invoices_in(name: &str, content: &Content, hints: &Hints) -> Reading {
    match content {
        Content::Tables(tables) => {
            let mut all = Reading::default();
            for (sheet, table) in tables {
                let source = Source { file: name, sheet: sheet.as_deref() };
                let named = source.sheet.filter(|_| tables.len() > 1);
                let part = named.map(|sheet| format!("sheet {}", words::excerpt(sheet)));
                all.take_in(part.as_deref(), in_table(source, table, hints));
            }
            all
        }
        Content::Pages { pages, embedded } => {
            match embedded.iter().find_map(|xml| electronic::read(xml)) {
                Some(reading) => reading,
                None if pages.iter().all(Page::is_unread) => Reading::unreadable(Unreadable::Scan),
                None if pages.iter().all(|page| page.is_noise) => {
                    Reading::unreadable(Unreadable::Noise)
                }
                None if pages
                    .iter()
                    .all(|page| !page.is_noise && page.lines.is_empty() && page.recognised) =>
                {
                    Reading::unreadable(Unreadable::Wordless)
                }
                None => pages::read(pages, "", hints),
            }
        }
        Content::Text(text) => {
            if let Some(reading) = statements::in_text(name, text, hints) {
                return reading;
            }
            // Spreadsheets save tables under `.txt` too.
            let source = Source { file: name, sheet: None };
            let as_table = tables::read(source, &Delimited::Text(text.clone()), hints);
            let has_rows = |it: &Reading| !it.invoices.is_empty() || !it.statements.is_empty();
            as_table.filter(has_rows).unwrap_or_else(|| in_text(text, hints))
        }
        Content::Xml(xml) => {
            statements::in_xml(xml).unwrap_or_else(|| match ngari_documents::parse_xml(xml) {
                Ok(_) => electronic::read(xml).unwrap_or_else(|| {
                    Reading::unreadable("it is XML, and no e-invoice in UBL, CII or FatturaPA")
                }),
                Err(cause) => Reading::unreadable(cause),
            })
        }
        Content::Mail(mail) => in_mail(mail, hints),
        Content::Calendar(_) | Content::Cards(_) | Content::Archive(_) => Reading::default(),
    }
}

fn in_text(text: &str, hints: &Hints) -> Reading {
    under_a_subject(text, "", hints)
}

fn in_mail(mail: &Mail, hints: &Hints) -> Reading {
    let envelope = Envelope {
        name: mail.sender_name.as_deref().map(words::excerpt),
        address: mail.sender_address.clone(),
        sent: mail.sent.and_then(|seconds| Timestamp::from_second(seconds).ok()).map(Issued::At),
    };
    Reading { envelope: Some(envelope), ..under_a_subject(&mail.text, &mail.subject, hints) }
}

/// Most texts are notes, and a note is nothing to report as left out.
fn under_a_subject(text: &str, subject: &str, hints: &Hints) -> Reading {
    let page = Page::of_text(text);
    let is_invoice = pages::has_invoice_heading(&page)
        || pages::has_foreign_heading(&page)
        || pages::has_receipt_title(&page);
    if is_invoice { pages::read(&[page], subject, hints) } else { Reading::default() }
}

fn in_table(source: Source, table: &Delimited, hints: &Hints) -> Reading {
    let statements = statements::in_table(source.file, table, hints);
    if let Some(reading) = statements.or_else(|| tables::read(source, table, hints)) {
        return reading;
    }
    let unknown = tables::unknown(table).filter(|_| prices(table, hints).is_empty());
    match unknown {
        // A heading such as "Invoice no" would make a list look like a page.
        Some(unknown) if unknown.is_list => unknown.reading,
        _ => {
            // It may be one invoice, laid out on a sheet.
            let form = in_text(&tables::as_page(table), hints);
            unknown.filter(|_| form.is_empty()).map_or(form, |unknown| unknown.reading)
        }
    }
}
