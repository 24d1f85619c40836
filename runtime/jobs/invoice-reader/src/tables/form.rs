//! One invoice that is laid out on a sheet, which is read as a page is.

use ngari_documents::{Page, Row};

use super::cell;
use super::headings::Role;
use super::sections::Section;
use crate::date::WrittenDate;
use crate::pages;

/// More rows than any one invoice has.
pub(super) const MOST_ROWS: usize = 500;

/// The rows as text, in columns of one width, so that a value stands under its heading.
pub(super) fn text(rows: &[Row]) -> String {
    let line = |row: &Row| row.cells.iter().map(|text| format!("{text:40}\t")).collect();
    rows.iter().map(line).collect::<Vec<String>>().join("\n")
}

/// Whether the rows above a table are the head of an invoice.
pub(super) fn head_an_invoice(titles: &[Row]) -> bool {
    !titles.is_empty() && pages::has_invoice_heading(&Page::of_text(&text(titles)))
}

/// Whether the section's rows are the dated work of one invoice, whose head stands above them.
pub(super) fn is_one_invoice(section: &Section) -> bool {
    let of_lists = [Role::InvoiceNumber, Role::Invoice, Role::Supplier, Role::Customer];
    let is_dated =
        |row: &&Row| cell(row, section.columns.date()).and_then(WrittenDate::parse).is_some();
    // An invoice may also give its own number, date and total as a table of one row.
    let is_its_own_head =
        || section.rows.len() > 2 && section.rows.iter().filter(is_dated).nth(1).is_none();
    head_an_invoice(&section.titles) && (!section.columns.has_any(&of_lists) || is_its_own_head())
}
