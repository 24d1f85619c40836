//! Reads invoices and prices from tables, pages and XML.
//!
//! A wrong total is worse than a missing one, so whatever is in doubt is left out with its cause.
//! Raise `ngari_books::READER_VERSION` whenever the same file would be read differently.

mod columns;
mod date;
mod electronic;
mod fields;
mod gross;
mod kinds;
mod labels;
mod pages;
mod phrases;
mod prices;
mod row_total;
mod statements;
mod sum_rows;
mod table;

use ngari_books::{Hints, Reading, words};
use ngari_documents::{Content, Delimited, Page, Unreadable};
use ngari_readings::Recognised;

pub use prices::prices;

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
                let part = sheet.as_ref().map(|sheet| format!("sheet {}", words::excerpt(sheet)));
                all.take_in(part.as_deref(), in_table(name, table, hints));
            }
            all
        }
        Content::Pages { pages, embedded } => {
            match embedded.iter().find_map(|xml| electronic::read(xml, hints)) {
                Some(reading) => reading,
                None if pages.iter().all(Page::is_unread) => Reading::unreadable(Unreadable::Scan),
                None if pages.iter().all(|page| page.lines.is_empty() && page.recognised) => {
                    Reading::unreadable(Unreadable::Wordless)
                }
                None => pages::read(pages, hints),
            }
        }
        Content::Text(text) => {
            if let Some(reading) = statements::in_text(name, text, hints) {
                return reading;
            }
            // Spreadsheets save tables under `.txt` too.
            let as_table = table::read(name, &Delimited::Text(text.clone()), hints);
            as_table.filter(|it| !it.invoices.is_empty()).unwrap_or_else(|| in_text(text, hints))
        }
        Content::Xml(xml) => {
            statements::in_xml(xml).unwrap_or_else(|| match ngari_documents::parse_xml(xml) {
                Ok(_) => electronic::read(xml, hints).unwrap_or_else(|| {
                    Reading::unreadable("it is XML, and no e-invoice in UBL or CII")
                }),
                Err(cause) => Reading::unreadable(cause),
            })
        }
        Content::Mail(mail) => in_text(&mail.text, hints),
        Content::Calendar(_) => Reading::default(),
    }
}

/// Most texts are notes, and a note is nothing to report as left out.
fn in_text(text: &str, hints: &Hints) -> Reading {
    let page = Page::of_text(text);
    let is_invoice = pages::has_invoice_heading(&page) || pages::has_foreign_heading(&page);
    if is_invoice { pages::read(&[page], hints) } else { Reading::default() }
}

fn in_table(name: &str, table: &Delimited, hints: &Hints) -> Reading {
    if let Some(reading) = statements::in_table(name, table, hints) {
        return reading;
    }
    table::read(name, table, hints).unwrap_or_else(|| {
        // One invoice, laid out on a sheet.
        let line =
            |row: ngari_documents::Row| row.cells.iter().map(|it| format!("{it:40}\t")).collect();
        let form = in_text(
            &table.likely_rows().take(500).map(line).collect::<Vec<String>>().join("\n"),
            hints,
        );
        match form.places().is_empty()
            && table::has_dated_amounts(table)
            && prices(table, hints).is_empty()
        {
            true => Reading::unreadable(columns::NO_HEADINGS),
            false => form,
        }
    })
}
