//! A price list: a table with a symbol or an item, and its price.

use jiff::tz::TimeZone;
use ngari_books::amount::{Amount, Notation};
use ngari_books::currency::{self, Sign};
use ngari_books::words::excerpt;
use ngari_books::words::fold;
use ngari_books::{Hints, Price};
use ngari_documents::{Delimited, Row};

use crate::date::{Orders, WrittenDate};
use crate::tables::{Columns, Role, cell};

const SYMBOLS: [&str; 8] =
    ["symbol", "ticker", "isin", "sku", "item", "product", "article", "artikel"];
const PRICES: [&str; 8] =
    ["price", "unitprice", "lastprice", "close", "preis", "kurs", "prix", "prezzo"];
const UNITS: [&str; 7] = ["unit", "per", "size", "pack", "packsize", "einheit", "unite"];

fn column(row: &Row, names: &[&str]) -> Option<usize> {
    let bare = |text: &str| {
        text.split([' ', '(', ')'])
            .filter(|word| Sign::in_prose(word).is_none())
            .map(fold)
            .collect::<String>()
    };
    names.iter().find_map(|name| row.cells.iter().position(|text| bare(text) == *name))
}

/// Nothing for a table that also has totals or quantities, which lists what was bought.
pub fn prices(table: &Delimited, hints: &Hints) -> Vec<Price> {
    let heads = |row: &Row| {
        let of_purchases =
            column(row, &["total", "amount", "quantity", "qty", "invoicenumber"]).is_some();
        column(row, &SYMBOLS).zip(column(row, &PRICES)).filter(|_| !of_purchases)
    };
    let found = Delimited::DELIMITERS.into_iter().find_map(|delimiter| {
        table.rows(delimiter).take(50).find_map(|row| Some((delimiter, heads(&row)?, row)))
    });
    let Some((delimiter, (symbol, price), head)) = found else { return Vec::new() };
    let columns = Columns::headed_by(&head);
    let rows: Vec<Row> = table.rows(delimiter).filter(|row| row.line > head.line).collect();
    let amount = |row: &Row| Amount::parse(cell(row, Some(price))?);
    let date = |row: &Row| WrittenDate::parse_cell(cell(row, columns.date())?);
    let notation = Notation::of(&rows.iter().filter_map(amount).collect::<Vec<_>>());
    let orders = Orders::of(&rows.iter().filter_map(date).collect::<Vec<_>>());
    let value = |row: &Row| {
        let amount =
            amount(row).filter(|_| row.cells.iter().skip(head.cells.len()).all(String::is_empty));
        let amount = amount.ok_or("it has no price that can be read")?;
        let stated = cell(row, columns.first(&[Role::Currency])).and_then(Sign::parse);
        let signs = amount.signs.iter().chain(&stated).chain(&columns.headings[price].currency);
        let (currency, _) = currency::settle(&signs.collect::<Vec<_>>(), hints.currency)?;
        Ok((amount.exact(notation, currency)?, currency))
    };
    let terms = [column(&head, &UNITS), columns.first(&[Role::Supplier])];
    let each = |row: &Row| {
        let day = |written: &str| {
            let day = date(row).ok_or(format!("\"{}\" is not a date", excerpt(written)))?;
            let day = day.settle(orders, hints.date_order).map_err(|doubt| doubt.reason)?;
            Ok(day.day(&TimeZone::UTC))
        };
        Some(Price {
            symbol: excerpt(cell(row, Some(symbol))?),
            line: row.line,
            terms: terms.iter().filter_map(|at| cell(row, *at)).map(excerpt).collect(),
            date: cell(row, columns.date()).map(day).transpose(),
            price: value(row),
        })
    };
    rows.iter().filter_map(each).collect()
}
