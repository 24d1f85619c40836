//! Reads a generated business.

use ngari_books::{Currency, DateOrder, Hints, Ledger, Owner, Source};
use ngari_businesses::Business;

use crate::common::figures;

pub(crate) fn ledger_of(business: &Business) -> Ledger {
    let hints = Hints {
        business: Some(business.name.clone()),
        currency: Currency::from_code(business.currency),
        date_order: Some(if business.is_month_first {
            DateOrder::MonthFirst
        } else {
            DateOrder::DayFirst
        }),
        ..Hints::default()
    };
    let readings: Vec<_> =
        business.files.iter().map(|it| figures(&it.name, &it.bytes, &hints).reading).collect();
    let sources = business.files.iter().zip(&readings).map(|(file, reading)| Source {
        path: &file.name,
        reading,
        is_fetched: false,
    });
    Ledger::of(
        &Vec::from_iter(sources),
        Owner { business: hints.business, currency: hints.currency, ..Owner::default() },
    )
}
