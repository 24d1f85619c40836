//! Invoices: read from tables and pages, counted once, and totalled by period.
//!
//! A wrong total is worse than a missing one, so whatever is in doubt is left out with its cause.

mod amount;
mod columns;
mod currency;
mod date;
mod duplicates;
mod fields;
mod gross;
mod invoice;
mod kinds;
mod labels;
mod pages;
mod period;
mod presentation;
mod row_total;
mod summary;
mod table;

use ngari_documents::Content;

pub use currency::Currency;
pub use date::DateOrder;
pub use invoice::{Direction, Hints, Invoice, LeftOut, Reading};
pub use period::{Period, PeriodError};
pub use summary::Summary;

/// Raised whenever the same file would now be read differently, so that stored readings are redone.
pub const READER_VERSION: u32 = 1;

/// Parses a file, so it belongs in a confined job.
pub fn read(name: &str, bytes: &[u8], hints: &Hints) -> Reading {
    match ngari_documents::read(name, bytes) {
        Ok(Content::Table(rows)) => table::read(name, &rows, hints)
            .unwrap_or_else(|| Reading::unreadable(columns::NO_HEADINGS)),
        Ok(Content::Pdf(pages)) => pages::read(&pages, hints),
        Ok(Content::Text(page)) => {
            let rows = ngari_documents::as_table(bytes).ok();
            let as_table = rows.and_then(|rows| table::read(name, &rows, hints));
            match as_table.filter(|reading| !reading.invoices.is_empty()) {
                Some(reading) => reading,
                // Most text files are notes, and a note is nothing to report as left out.
                None if pages::has_invoice_heading(&page) => pages::read(&[page], hints),
                None => Reading::default(),
            }
        }
        Err(cause) => Reading::unreadable(cause),
    }
}
