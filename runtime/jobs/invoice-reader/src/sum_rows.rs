//! Rows that add up other rows, and have a date as an invoice does.

use std::collections::HashMap;

use ngari_books::Doubt;
use ngari_books::words::excerpt;
use ngari_books::words::fold;
use ngari_books::{Currency, Invoice};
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
pub(crate) struct RunningSums {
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

    /// For when the total of the invoice at `index` has changed.
    pub(crate) fn forget_from(&mut self, index: usize) {
        if index < self.counted {
            *self = Self::default();
        }
    }
}

/// Nothing if it is surely a sum of the invoices `above`. `is_numbered`: its table has numbers.
pub(crate) fn unless_a_sum(
    row: &Row,
    invoice: Invoice,
    above: &[Invoice],
    sums: &mut RunningSums,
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
    match sums.rows_adding_up_to(&invoice, above) {
        Some(2..) => None,
        // Total Energies is a supplier.
        None if !closes(words) && !is_numbered => Some(Ok(invoice)),
        _ => Some(Err(Doubt::on(invoice.issued)(format!(
            "\"{}\" may be a sum of other rows; if it is an invoice, give it a number",
            excerpt(words)
        )))),
    }
}
