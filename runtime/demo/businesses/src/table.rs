//! Writes rows as CSV, with the separator that a country's spreadsheets expect.

use csv::{QuoteStyle, Terminator, WriterBuilder};

use crate::country::Country;

pub(crate) fn csv(rows: &[Vec<String>], country: Country, quotes: QuoteStyle) -> String {
    let mut writer = WriterBuilder::new()
        .delimiter(if country.uses_euro() { b';' } else { b',' })
        .terminator(Terminator::CRLF)
        .quote_style(quotes)
        .flexible(true)
        .from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("writing to memory cannot fail");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("the cells are text")
}

/// Splits a row that is written with semicolons.
pub(crate) fn cells(row: &str) -> Vec<String> {
    row.split(';').map(str::to_owned).collect()
}
