//! Invoices and their payments from tables: lists that people keep, and what accounting programs
//! export.
//!
//! A table is cut into sections at its headings. Each section is a double-entry journal, a list of
//! payments or a list of invoices, and is read by the module of that name.

mod accounts;
mod columns;
mod datev;
mod datev_accounts;
mod form;
mod headings;
mod invoices;
mod journal;
mod layouts;
mod lines;
mod list;
mod payments;
mod row_total;
mod row_types;
mod sections;
mod sides;
mod status;
mod sum_rows;
mod taxes;
mod topic;

use ngari_books::words::fold;
use ngari_books::{Hints, Reading};
use ngari_documents::{Delimited, Row};
use rust_decimal::Decimal;

pub(crate) use self::columns::Columns;
pub(crate) use self::headings::Role;
use self::journal::Journal;
pub(crate) use self::layouts::unknown;
use self::list::{List, Writing};
use self::payments::Payments;
use self::sum_rows::RunningSums;
use self::topic::Topic;

/// How far down the headings may stand, below titles and notes.
const TITLE_ROWS: usize = 50;

/// The names under which a table was saved, which may say what its rows are.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) file: &'a str,
    pub(crate) sheet: Option<&'a str>,
}

/// What the rows so far have given.
#[derive(Default)]
struct Found {
    reading: Reading,
    payments: Payments,
    sums: RunningSums,
}

impl Found {
    fn into_reading(self) -> Reading {
        Reading { statements: self.payments.into_statements(), ..self.reading }
    }
}

/// Nothing, if the table has no known headings, or is one invoice laid out as a sheet.
pub(crate) fn read(source: Source, table: &Delimited, hints: &Hints) -> Option<Reading> {
    if let Some(reading) = datev::read(table).or_else(|| layouts::read(table, hints)) {
        return Some(reading);
    }
    let sections = sections::of(table)?;
    if form::is_one_invoice(sections.first()?) {
        return None;
    }
    let writing = Writing::of(&sections);
    let mut found = Found::default();
    for section in &sections {
        let list = List::new(section, Topic::of(source, &section.titles), writing, hints);
        if let Some(journal) = Journal::of(&list) {
            journal.read(&mut found);
        } else if list.is_of_payments() {
            list.add_payments(&mut found);
        } else if list.columns.total_role().is_none() {
            // Debits and credits that do not balance are no journal, and have no total either.
            if sections.len() == 1 {
                return None;
            }
            invoices::read(&list, &mut found);
        } else if let Some(cause) = why_no_invoices(&list, source) {
            return Some(Reading::unreadable(cause));
        } else {
            invoices::read(&list, &mut found);
        }
    }
    Some(found.into_reading())
}

/// The table as the text of a page, for one invoice that is laid out on a sheet.
pub(crate) fn as_page(table: &Delimited) -> String {
    form::text(&Vec::from_iter(table.likely_rows().take(form::MOST_ROWS)))
}

/// Why a table with dates and totals is no list of invoices.
fn why_no_invoices(list: &List, source: Source) -> Option<&'static str> {
    let columns = list.columns;
    let hours = ["hours", "hoursworked", "stunden", "heures", "ore", "horas", "uren"];
    if hours.iter().any(|heading| columns.has_heading(heading))
        && columns.number_role().is_none()
        && !columns.has_any(&[Role::Supplier, Role::Customer])
    {
        Some("it looks like a timesheet; if it lists invoices, head a column Invoice number")
    } else if columns.has(Role::OtherAccount) && columns.has(Role::Balance) {
        Some("it lists each entry under every account; export a list of transactions or a journal")
    } else if is_bank_statement(list, source) {
        Some("it looks like a bank statement; if it lists invoices, head a column Invoice number")
    } else {
        None
    }
}

/// Payments on a statement are the invoices over again, and would double every total.
fn is_bank_statement(list: &List, source: Source) -> bool {
    let of_invoices = [
        Role::Invoice,
        Role::InvoiceNumber,
        Role::InvoiceId,
        Role::IssueDate,
        Role::DueDate,
        Role::Supplier,
        Role::Customer,
    ];
    let has_expenses = list.has_rows_of(row_types::Paper::Receipt);
    if list.columns.has_any(&of_invoices) || list.is_quickbooks {
        return false;
    }
    let name = fold(source.file.rsplit('/').next().unwrap_or(source.file));
    let named_so = ["statement", "kontoauszug", "bank"].iter().any(|word| name.contains(word));
    let headed_so = list.columns.has_any(&[Role::Bank, Role::Balance]);
    let amounts = list.rows.iter().filter_map(|row| list.figure(row, Role::Amount));
    let negative = amounts.filter(|amount| *amount < Decimal::ZERO).count();
    ((named_so || headed_so) && !name.contains("invoice"))
        || (negative > 0 && negative * 2 >= list.rows.len() && !has_expenses)
}

pub(crate) fn cell(row: &Row, column: Option<usize>) -> Option<&str> {
    row.cells.get(column?).map(String::as_str).filter(|text| !text.is_empty())
}

/// The place of an invoice is its first row. Corrections are stored under it.
fn place(row: &Row) -> Option<String> {
    Some(format!("line {}", row.line))
}

fn among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}
