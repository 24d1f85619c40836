//! Writes a statement in SWIFT's MT940. German banks divide its field 86 into numbered parts.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::tables::booking_text;
use super::{Entry, Statement};
use crate::bank::Row;
use crate::company::ascii;
use crate::country::Country;
use crate::document::cents;

pub(super) fn text(statement: &Statement) -> String {
    let country = statement.owner.country;
    let balance = |amount, date: Date| {
        format!(
            "{}{}{}{}",
            mark(amount),
            date.strftime("%y%m%d"),
            country.currency(),
            figure(amount)
        )
    };
    let mut lines = vec![
        format!(":20:STMT{}", statement.last_day.strftime("%y%m%d")),
        format!(":25:{}", statement.account.details.identifier()),
        format!(":28C:{:05}/001", statement.number),
        format!(":60F:{}", balance(statement.opening_balance, statement.first_day)),
    ];
    for Entry { row, id, .. } in &statement.entries {
        let dates = row.date.strftime("%y%m%d%m%d");
        lines.push(format!(
            ":61:{dates}{}{}NTRFNONREF//{id}",
            mark(row.amount),
            figure(row.amount)
        ));
        lines.push(format!(":86:{}", information(row, country).join("\r\n")));
    }
    lines.push(format!(":62F:{}", balance(statement.closing_balance, statement.last_day)));
    lines.join("\r\n") + "\r\n-\r\n"
}

fn information(row: &Row, country: Country) -> Vec<String> {
    let plain = |text: &str| ascii(text, country).replace('&', "+");
    if country != Country::Germany {
        let lines = [plain(&row.name), plain(&row.reference)];
        return lines.into_iter().filter(|line| !line.is_empty()).collect();
    }
    // A part holds 27 characters, and a longer text goes on in the next, even within a word.
    let parts = |first: usize, text: &str| -> Vec<String> {
        let chunks = text.as_bytes().chunks(27).map(String::from_utf8_lossy);
        chunks.zip(first..).map(|(chunk, code)| format!("?{code}{chunk}")).collect()
    };
    let code = if row.amount < Decimal::ZERO { 116 } else { 166 };
    let mut lines = vec![format!("{code}?00{}", booking_text(row))];
    lines.extend(parts(20, &format!("SVWZ+{}", plain(&row.reference))));
    lines.extend(row.iban.iter().map(|iban| format!("?31{iban}")));
    lines.extend(parts(32, &plain(&row.name)));
    lines
}

fn mark(amount: Decimal) -> char {
    if amount < Decimal::ZERO { 'D' } else { 'C' }
}

fn figure(amount: Decimal) -> String {
    cents(amount.abs()).to_string().replace('.', ",")
}
