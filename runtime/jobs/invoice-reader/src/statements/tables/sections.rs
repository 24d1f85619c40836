//! Finds the rows of headings in a table, and cuts it into one section for each.

use ngari_books::{Hints, RowKind};
use ngari_documents::{Delimited, Row};

use super::columns::{Columns, cell, key};
use super::dates::is_date;
use super::preamble::names_account;
use super::{headless, paypal, stripe};

/// How far down the headings may stand, below titles and notes.
const TITLE_ROWS: usize = 50;

/// What gave the columns their roles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Headings,
    /// The table has no headings, and its values allow only one reading.
    Values,
    Owner,
    PayPal,
    Stripe,
}

pub(super) struct Section {
    pub(super) source: Source,
    pub(super) key: String,
    pub(super) columns: Columns,
    /// The rows above the headings.
    pub(super) preamble: Vec<Row>,
    pub(super) rows: Vec<Row>,
}

impl Section {
    /// Returns an empty section if `row` is a row of headings. `next` is the row below it.
    fn headed_by(row: &Row, next: Option<&Row>, hints: &Hints) -> Option<Self> {
        let key = key(row);
        let (source, columns) = match hints.layouts.get(&key) {
            Some(layout) if layout.rows == RowKind::BankRows => {
                (Source::Owner, Columns::laid_out(row, layout))
            }
            Some(_) => return None,
            None => {
                let mut columns = Columns::headed_by(row);
                if stripe::adopt(&mut columns, next) {
                    (Source::Stripe, columns)
                } else if paypal::adopt(&mut columns) {
                    (Source::PayPal, columns)
                } else {
                    (Source::Headings, columns)
                }
            }
        };
        let section = Self { source, key, columns, preamble: Vec::new(), rows: Vec::new() };
        section.columns.are_complete().then_some(section)
    }

    /// The rows that have a date where one belongs.
    pub(super) fn dated_rows(&self) -> impl Iterator<Item = &Row> {
        let dates = self.columns.dates();
        self.rows.iter().filter(move |row| has_date(row, &dates))
    }

    /// Takes away the rows at the end that introduce another account.
    fn take_next_preamble(&mut self) -> Vec<Row> {
        let dates = self.columns.dates();
        let undated = self.rows.iter().rev().take(TITLE_ROWS);
        let start = self.rows.len() - undated.take_while(|row| !has_date(row, &dates)).count();
        let account = self.rows[start..].iter().position(names_account);
        account.map_or_else(Vec::new, |at| self.rows.split_off(start + at))
    }
}

fn has_date(row: &Row, columns: &[usize]) -> bool {
    columns.iter().any(|column| cell(row, Some(*column)).is_some_and(is_date))
}

/// Returns no sections if the table has no columns for a date and an amount.
pub(super) fn of(table: &Delimited, hints: &Hints) -> Vec<Section> {
    for delimiter in Delimited::DELIMITERS {
        let top: Vec<Row> = table.rows(delimiter).take(TITLE_ROWS + 1).collect();
        let first = top
            .iter()
            .enumerate()
            .find_map(|(at, row)| Some((at, Section::headed_by(row, top.get(at + 1), hints)?)));
        if let Some((at, mut section)) = first {
            section.preamble = top[..at].to_vec();
            return cut(section, table.rows(delimiter).skip(at + 1), hints);
        }
    }
    headless::section(table, hints).into_iter().collect()
}

fn cut(mut current: Section, rows: impl Iterator<Item = Row>, hints: &Hints) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut rows = rows.peekable();
    while let Some(row) = rows.next() {
        // Headings hold no figures, and this spares the work on every other row.
        let is_figure = |text: &&String| text.ends_with(|c: char| c.is_ascii_digit());
        let may_head = row.cells.iter().filter(is_figure).count() < 2 || key(&row) == current.key;
        match may_head.then(|| Section::headed_by(&row, rows.peek(), hints)).flatten() {
            Some(mut next) => {
                next.preamble = current.take_next_preamble();
                // The same headings for the same account only begin a new page.
                if next.key != current.key || !next.preamble.is_empty() {
                    sections.push(std::mem::replace(&mut current, next));
                }
            }
            None => current.rows.push(row),
        }
    }
    sections.push(current);
    sections
}
