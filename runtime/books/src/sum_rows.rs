//! Rows that add up other rows, and have a date as an invoice does.

use ngari_documents::Row;
use rust_decimal::Decimal;

use crate::Invoice;
use crate::invoice::{Doubt, excerpt};
use crate::labels::fold;

const SUMS: [&str; 12] = [
    "total",
    "totals",
    "subtotal",
    "summe",
    "gesamt",
    "gesamtsumme",
    "zwischensumme",
    "totale",
    "totaal",
    "subtotaal",
    "soustotal",
    "suma",
];

/// Nothing if it is surely a sum of the invoices `above`. `is_numbered`: its table has numbers.
pub(crate) fn unless_a_sum(
    row: &Row,
    invoice: Invoice,
    above: &[Invoice],
    is_numbered: bool,
) -> Option<Result<Invoice, Doubt>> {
    let is_sum = |word: Option<&str>| word.is_some_and(|it| SUMS.contains(&&*fold(it)));
    let closes = |text: &str| is_sum(text.split(' ').next_back()) || fold(text) == "sum";
    let has_number =
        invoice.number.as_ref().is_some_and(|it| !closes(it) && !is_sum(it.split(' ').next()));
    let mut cells = row.cells.iter().filter(|_| !has_number);
    let Some(words) = cells.find(|it| closes(it) || is_sum(it.split(' ').next())) else {
        return Some(Ok(invoice));
    };
    let alike = above.iter().rev().filter(|it| it.currency == invoice.currency);
    let sums = alike.scan(Decimal::ZERO, |sum, it| {
        *sum = sum.saturating_add(it.total);
        Some(*sum)
    });
    match sums.into_iter().position(|sum| sum == invoice.total) {
        Some(1..) => None,
        // Total Energies is a supplier.
        None if !closes(words) && !is_numbered => Some(Ok(invoice)),
        _ => Some(Err(Doubt::on(invoice.issued)(format!(
            "\"{}\" may be a sum of other rows; if it is an invoice, give it a number",
            excerpt(words)
        )))),
    }
}
