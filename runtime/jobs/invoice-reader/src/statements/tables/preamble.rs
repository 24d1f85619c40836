//! The rows above a statement's headings, which may name its account, currency and period.

use std::sync::LazyLock;

use jiff::civil::Date;
use ngari_books::Currency;
use ngari_books::currency::Sign;
use ngari_books::words::{excerpt, fold};
use ngari_documents::Row;
use regex::Regex;

use super::dates::Days;
use super::figures::Figure;
use super::words;
use crate::statements::values::{is_among, mentions};

const ACCOUNT: &str = "iban account accountnumber accountno konto kontonummer girokonto compte \
    numerodecompte numerocompte cuenta numerodecuenta conto contocorrente numeroconto rekening \
    rekeningnummer conta numerodaconta cardnumber kartennummer";
const NAME: &str = "accountname kontoname nomducompte nombredelacuenta rekeningnaam";
const CURRENCY: &str = "currency accountcurrency wahrung devise moneda divisa valuta munt moeda";

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

static IBAN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[0-9]{1,3})?\b"));
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{2,4}|[0-9]{1,2}[-. ]+\p{L}{3,10}[-. ]+[0-9]{4}|\p{L}{3,10} [0-9]{1,2}, [0-9]{4})\b",
    )
});

#[derive(Default)]
pub(super) struct Preamble {
    pub(super) account: Option<String>,
    pub(super) name: Option<String>,
    pub(super) currency: Option<Sign>,
    pub(super) from: Option<Date>,
    pub(super) to: Option<Date>,
}

impl Preamble {
    pub(super) fn of(rows: &[Row], days: &Days) -> Self {
        let labelled = |labels| rows.iter().find_map(|row| value(row, labels));
        let of_balance = || {
            let balances = rows.iter().filter(|row| words::summary(&row.cells[0]).is_some());
            balances.flat_map(|row| &row.cells[1..]).find_map(|text| match Figure::parse(text) {
                Some(figure) => figure.amount.signs.into_iter().next(),
                None => Currency::from_code(text).and_then(|_| Sign::parse(text)),
            })
        };
        let (from, to) = period(rows, days);
        Self {
            account: account(rows),
            name: labelled(NAME).or(labelled(ACCOUNT).filter(|it| !has_digit(it))).map(excerpt),
            currency: labelled(CURRENCY).and_then(Sign::parse).or_else(of_balance),
            from,
            to,
        }
    }
}

pub(super) fn names_account(row: &Row) -> bool {
    value(row, ACCOUNT).or(value(row, NAME)).is_some()
}

/// The IBAN, or else the number, that the rows give for the account.
pub(super) fn account(rows: &[Row]) -> Option<String> {
    let mut cells = rows.iter().flat_map(|row| &row.cells);
    let iban = cells.find_map(|text| IBAN.find(text)).map(|it| it.as_str().replace(' ', ""));
    let number = || rows.iter().filter_map(|row| value(row, ACCOUNT)).find(|it| has_digit(it));
    iban.filter(|iban| iban.len() >= 15).or_else(|| number().map(excerpt))
}

pub(super) fn dates_in(row: &Row) -> impl Iterator<Item = &str> {
    row.cells.iter().flat_map(|text| DATE.find_iter(text)).map(|found| found.as_str())
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// The value after one of `labels`, which stands behind a colon or in the next cell.
fn value<'a>(row: &'a Row, labels: &str) -> Option<&'a str> {
    let mut cells = row.cells.iter().map(String::as_str).filter(|text| !text.is_empty());
    while let Some(text) = cells.next() {
        let (label, rest) = text.split_once(':').unwrap_or((text, ""));
        if is_among(&fold(label), labels) {
            return Some(rest.trim()).filter(|rest| !rest.is_empty()).or(cells.next());
        }
    }
    None
}

fn period(rows: &[Row], days: &Days) -> (Option<Date>, Option<Date>) {
    const PERIOD: &str = "period zeitraum range from vom von du del dal desde van statement";
    const FROM: &str = "from fromdate datefrom startdate von datumvon du desde dal van";
    const TO: &str = "to todate dateto enddate bis datumbis au hasta al tot ate";
    for row in rows {
        let found: Vec<Date> = dates_in(row).filter_map(|text| days.get(text)).collect();
        if let [from, to] = found[..]
            && from <= to
            && mentions(&fold(&row.cells.concat()), PERIOD)
        {
            return (Some(from), Some(to));
        }
    }
    let day = |labels| rows.iter().find_map(|row| days.get(value(row, labels)?));
    (day(FROM), day(TO))
}
