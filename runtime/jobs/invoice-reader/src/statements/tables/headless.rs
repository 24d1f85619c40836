//! Statements without headings, which are read only if their values leave no choice of columns.

use ngari_books::amount::Amount;
use ngari_books::{Currency, Hints};
use ngari_documents::{Delimited, Row};
use rust_decimal::Decimal;

use super::columns::{Columns, cell, key};
use super::headings::{Heading, Role};
use super::sections::{Section, Source};
use crate::date::WrittenDate;
use crate::statements::flow::Signs;

/// How many rows are looked at to tell what the columns hold.
const SAMPLE: usize = 200;

pub(super) fn section(table: &Delimited, hints: &Hints) -> Option<Section> {
    Delimited::DELIMITERS.into_iter().find_map(|delimiter| {
        let sample: Vec<Row> = table.rows(delimiter).take(SAMPLE).collect();
        let columns = columns(&sample).filter(|_| !hints.layouts.contains_key(&key(&sample[0])))?;
        Some(Section {
            source: Source::Values,
            key: format!("{} columns without headings", columns.headings.len()),
            columns,
            preamble: Vec::new(),
            rows: table.rows(delimiter).collect(),
        })
    })
}

fn columns(rows: &[Row]) -> Option<Columns> {
    let first = rows.first()?;
    let heading = |column| Heading { role: role(rows, column), ..Heading::default() };
    let mut columns = Columns { headings: (0..first.cells.len()).map(heading).collect() };
    WrittenDate::parse(cell(first, columns.first(Role::Date))?)?;
    let runs_by = |amount, balance| is_running(rows, |row| figure(row, amount), balance);
    let (amount, balance) = match Vec::from_iter(columns.all(Role::Amount))[..] {
        [amount] => (amount, None),
        [amount, balance] if runs_by(amount, balance) => (amount, Some(balance)),
        [balance, amount] if runs_by(amount, balance) => (amount, Some(balance)),
        [first, second, balance] => return two_sided(rows, columns, [first, second], balance),
        _ => return None,
    };
    columns.assign(Role::Balance, balance);
    // Without a balance, a list of positive amounts may as well be one of expenses.
    let signs = Signs::of(rows.iter().filter_map(|row| figure(row, amount)));
    let is_signed = signs.negative > 0 && (balance.is_some() || signs.negative >= signs.positive);
    (is_signed && columns.has(Role::Text)).then_some(columns)
}

/// The balance shows which of two columns is the money that came in.
fn two_sided(
    rows: &[Row],
    mut columns: Columns,
    [first, second]: [usize; 2],
    balance: usize,
) -> Option<Columns> {
    let fits = |(money_in, money_out): &(usize, usize)| {
        let of = |row: &Row, column| figure(row, column).unwrap_or_default().abs();
        is_running(rows, |row| Some(of(row, *money_in) - of(row, *money_out)), balance)
    };
    let mut fitting = [(first, second), (second, first)].into_iter().filter(fits);
    let (money_in, money_out) = fitting.next().filter(|_| fitting.next().is_none())?;
    columns.assign(Role::MoneyIn, Some(money_in));
    columns.assign(Role::MoneyOut, Some(money_out));
    columns.assign(Role::Balance, Some(balance));
    columns.has(Role::Text).then_some(columns)
}

/// What nearly all of a column's values are.
fn role(rows: &[Row], column: usize) -> Option<Role> {
    let values: Vec<&str> = rows.iter().filter_map(|row| cell(row, Some(column))).collect();
    let are = |test: fn(&str) -> bool| {
        values.iter().filter(|text| test(text)).count() * 5 > values.len() * 4
    };
    let has_decimals = |text: &&str| Amount::parse(text).is_some_and(|amount| !amount.is_bare());
    if are(|text| WrittenDate::parse(text).is_some()) {
        Some(Role::Date)
    } else if are(|text| Amount::parse(text).is_some()) {
        values.iter().any(has_decimals).then_some(Role::Amount)
    } else if are(|text| Currency::from_code(text).is_some()) {
        Some(Role::Currency)
    } else {
        values.iter().any(|text| text.contains(char::is_alphabetic)).then_some(Role::Text)
    }
}

fn figure(row: &Row, column: usize) -> Option<Decimal> {
    Some(Amount::parse(cell(row, Some(column))?)?.figure())
}

/// Whether most rows change the `balance` by their `amount`, from the top or from the bottom.
fn is_running(rows: &[Row], amount: impl Fn(&Row) -> Option<Decimal>, balance: usize) -> bool {
    let follows = |earlier: &Row, later: &Row| {
        let expected = figure(earlier, balance).zip(amount(later));
        expected.is_some_and(|(before, change)| Some(before + change) == figure(later, balance))
    };
    let down = rows.windows(2).filter(|pair| follows(&pair[0], &pair[1])).count();
    let up = rows.windows(2).filter(|pair| follows(&pair[1], &pair[0])).count();
    down.max(up) * 2 >= rows.len()
}
