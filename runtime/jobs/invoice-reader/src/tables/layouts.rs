//! Tables whose headings are not known: the question for the owner, and their answer.

use ngari_books::amount::Amount;
use ngari_books::words::{excerpt, fold};
use ngari_books::{ColumnRole, Direction, Hints, Layout, Reading, RowKind, UnknownTable};
use ngari_documents::{Delimited, Row};

use super::columns::{Columns, is_figure};
use super::headings::{Heading, Role};
use super::list::{List, Writing};
use super::sections::Section;
use super::topic::Topic;
use super::{Found, TITLE_ROWS, form, invoices};
use crate::date::WrittenDate;

const NO_HEADINGS: &str = "none of its first 50 rows has headings for a date and an amount; name \
                           those columns Date and Total";

fn key(headings: &Row) -> String {
    headings.cells.iter().map(|text| fold(text)).collect::<Vec<_>>().join("|")
}

/// Reads a table as the owner has described it. Nothing, if they have not, or if it is a bank's.
pub(super) fn read(table: &Delimited, hints: &Hints) -> Option<Reading> {
    if hints.layouts.is_empty() {
        return None;
    }
    let (delimiter, head, layout) = Delimited::DELIMITERS.into_iter().find_map(|delimiter| {
        let mut rows = table.rows(delimiter).take(20 * TITLE_ROWS);
        rows.find_map(|row| hints.layouts.get(&key(&row)).map(|layout| (delimiter, row, layout)))
    })?;
    let side = match layout.rows {
        RowKind::Sales => Direction::Issued,
        RowKind::Purchases => Direction::Received,
        RowKind::Other => return Some(Reading::default()),
        RowKind::BankRows => return None,
    };
    if let Some(missing) = layout.missing() {
        return Some(Reading::unreadable(format!("none of its columns is marked as {missing}")));
    }
    let rows = table.rows(delimiter).filter(|row| row.line > head.line && row.cells != head.cells);
    let sections = [Section {
        titles: Vec::new(),
        columns: columns(&head, layout),
        rows: rows.collect(),
        delimiter: delimiter.into(),
    }];
    let topic = Topic { side: Some(side), papers: None };
    let mut found = Found::default();
    invoices::read(&List::new(&sections[0], topic, Writing::of(&sections), hints), &mut found);
    Some(found.into_reading())
}

fn columns(head: &Row, layout: &Layout) -> Columns {
    let heading = |(column, text): (usize, &String)| {
        let role = layout.columns.get(column).copied().flatten().and_then(role);
        Heading { role, about_tax: false, ..Heading::parse(text) }
    };
    Columns::new(head.cells.iter().enumerate().map(heading).collect())
}

fn role(role: ColumnRole) -> Option<Role> {
    Some(match role {
        ColumnRole::Date => Role::IssueDate,
        ColumnRole::Due => Role::DueDate,
        ColumnRole::Number => Role::InvoiceNumber,
        ColumnRole::Party => Role::Party,
        ColumnRole::Description => Role::Description,
        ColumnRole::Total => Role::Gross,
        ColumnRole::Net => Role::Net,
        ColumnRole::Tax => Role::TaxAmount,
        ColumnRole::Currency => Role::Currency,
        ColumnRole::Status => Role::Status,
        ColumnRole::Balance => Role::Balance,
        ColumnRole::MoneyIn | ColumnRole::MoneyOut => return None,
    })
}

/// A table with dates and amounts that nothing could read.
pub(crate) struct Unknown {
    pub(crate) reading: Reading,
    /// Such rows follow each other under its headings, with no invoice's head above them.
    pub(crate) is_list: bool,
}

/// Leaves out a table that has dates and amounts, and asks about its headings if it has any.
/// Nothing, if no row has both a date and an amount.
pub(crate) fn unknown(table: &Delimited) -> Option<Unknown> {
    let with_example = |delimiter| {
        let rows: Vec<Row> = table.rows(delimiter).take(20 * TITLE_ROWS).collect();
        let first = rows.iter().position(has_dated_amount)?;
        // A line above the headings may have a date and an amount too, as an opening balance has.
        let headed = (first.max(1)..rows.len()).find(|at| heads(&rows[at - 1], &rows[*at]));
        Some((headed.unwrap_or(first), rows))
    };
    let each = Delimited::DELIMITERS.into_iter().filter_map(with_example);
    let (at, rows) = each.max_by_key(|(at, rows)| rows[*at].cells.len())?;
    let mut unknown = Unknown { reading: Reading::unreadable(NO_HEADINGS), is_list: false };
    if let Some(head) = rows[..at].iter().rposition(|row| heads(row, &rows[at])) {
        let texts = |row: &Row| row.cells.iter().map(|text| excerpt(text)).collect();
        unknown.reading.unknown_tables.push(UnknownTable {
            place: None,
            key: key(&rows[head]),
            headings: texts(&rows[head]),
            example: texts(&rows[at]),
        });
        let goes_on = rows.get(at + 1).is_none_or(has_dated_amount);
        unknown.is_list = goes_on && !form::head_an_invoice(&rows[..head]);
    }
    Some(unknown)
}

/// Whether `head` may be the headings of `row`: words over most of its filled cells.
fn heads(head: &Row, row: &Row) -> bool {
    let filled = |row: &Row| row.cells.iter().filter(|text| !text.is_empty()).count();
    filled(head) >= 2
        && filled(head) * 2 > filled(row)
        && !head.cells.iter().any(|text| is_figure(text) && !text.contains('%'))
        && has_dated_amount(row)
}

fn has_dated_amount(row: &Row) -> bool {
    // A bank may write a day as eight digits, and go on with the time.
    let is_compact = |text: &str| {
        text.get(..8)
            .is_some_and(|day| day.starts_with("20") && WrittenDate::parse_cell(day).is_some())
    };
    let (dates, rest): (Vec<_>, Vec<_>) =
        row.cells.iter().partition(|text| WrittenDate::parse(text).is_some() || is_compact(text));
    !dates.is_empty() && rest.iter().any(|text| Amount::parse(text).is_some())
}
