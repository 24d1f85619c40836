//! One row of a price list.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::Currency;
use crate::words::fold;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Price {
    pub symbol: String,
    pub line: usize,
    /// Its unit and its supplier, as far as the list gives them.
    pub terms: Vec<String>,
    /// The price's date if it has one, or the reason why the date cannot be read.
    pub date: Result<Option<Date>, String>,
    /// The amount and its currency, or the reason why they are in doubt.
    pub price: Result<(Decimal, Currency), String>,
}

impl Price {
    pub fn is_for(&self, symbol: &str) -> bool {
        // "Milk 1.5L" is not "Milk 15L".
        let figures = |text: &str| {
            let runs = text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
            runs.collect::<Vec<_>>().join(".")
        };
        fold(&self.symbol) == fold(symbol) && figures(&self.symbol) == figures(symbol)
    }
}
