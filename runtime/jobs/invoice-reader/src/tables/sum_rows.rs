//! Rows that add up other rows, and have a date as an invoice does.

use std::collections::HashMap;

use ngari_books::words::{excerpt, fold};
use ngari_books::{Correction, Currency, Doubt, Invoice};
use ngari_documents::Row;
use rust_decimal::Decimal;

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

/// The sum of a table's invoices up to each row, by currency. A row is the sum of those just above
/// it if the sum at an earlier row is less by just that much, so no row has to add them up again.
#[derive(Default)]
pub(super) struct RunningSums {
    /// How many invoices have been added.
    counted: usize,
    by_currency: HashMap<Currency, Running>,
}

#[derive(Default)]
struct Running {
    sum: Decimal,
    count: usize,
    /// Each earlier sum, with the greatest count at which it stood.
    earlier: HashMap<Decimal, usize>,
}

impl RunningSums {
    /// The fewest of the last invoices `above`, in the currency of `invoice`, that add up to it.
    fn rows_adding_up_to(&mut self, invoice: &Invoice, above: &[Invoice]) -> Option<usize> {
        for new in &above[self.counted..] {
            let running = self.by_currency.entry(new.currency).or_default();
            running.earlier.insert(running.sum, running.count);
            running.sum = running.sum.saturating_add(new.total);
            running.count += 1;
        }
        self.counted = above.len();
        let running = self.by_currency.get(&invoice.currency)?;
        Some(running.count - running.earlier.get(&running.sum.saturating_sub(invoice.total))?)
    }
}

/// Whether a text is just a word for a sum.
pub(super) fn names_a_sum(text: &str) -> bool {
    SUMS.contains(&&*fold(text))
}

/// Nothing if it is surely a sum of the invoices `above`. `is_numbered`: its table has numbers.
pub(super) fn unless_a_sum(
    row: &Row,
    invoice: Invoice,
    above: &[Invoice],
    sums: &mut RunningSums,
    is_numbered: bool,
) -> Option<Result<Invoice, Doubt>> {
    let is_sum = |word: Option<&str>| word.is_some_and(names_a_sum);
    let closes = |text: &str| is_sum(text.split(' ').next_back()) || fold(text) == "sum";
    let has_number =
        invoice.number.as_ref().is_some_and(|it| !closes(it) && !is_sum(it.split(' ').next()));
    let mut cells = row.cells.iter().filter(|_| !has_number);
    let Some(words) = cells.find(|it| closes(it) || is_sum(it.split(' ').next())) else {
        return Some(Ok(invoice));
    };
    match sums.rows_adding_up_to(&invoice, above) {
        Some(2..) => None,
        // Total Energies is a supplier.
        None if !closes(words) && !is_numbered => Some(Ok(invoice)),
        _ => {
            let reason = format!(
                "\"{}\" may be a sum of other rows; if it is an invoice, give it a number",
                excerpt(words)
            );
            let known = Correction {
                party: invoice.party,
                direction: invoice.direction,
                due: invoice.due,
                currency: Some(invoice.currency.to_string()),
                total: Some(invoice.total.to_string()),
                is_credit: Some(invoice.total < Decimal::ZERO),
                ..Correction::default()
            };
            Some(Err(Doubt::on(invoice.issued)(reason).knowing(known)))
        }
    }
}
