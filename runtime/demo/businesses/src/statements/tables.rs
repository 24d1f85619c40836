//! Writes the statements that banks export as CSV.

use csv::QuoteStyle;
use encoding_rs::WINDOWS_1252;
use rust_decimal::Decimal;

use super::{Entry, Statement};
use crate::bank::Row;
use crate::company::{date_in_digits, figure};
use crate::table;
use crate::words::Phrase;

const SIGNED_HEADINGS: Phrase = [
    "Date;Payee;Reference;Amount|Transaction Date;Name;Memo;Amount",
    "Datum;Name;Verwendungszweck;Betrag",
    "Date;Tiers;Libellé;Montant|Date opération;Contrepartie;Référence;Montant (EUR)",
    "Fecha;Beneficiario/Ordenante;Concepto;Importe",
];
const TWO_COLUMN_HEADINGS: Phrase = [
    "Date;Description;Paid out;Paid in;Balance|Posting Date;Details;Debit;Credit;Balance|Date;Description;Withdrawals;Deposits;Running Balance",
    "Datum;Buchungstext;Soll;Haben;Saldo",
    "Date;Libellé;Débit;Crédit;Solde",
    "Fecha;Concepto;Cargo;Abono;Saldo|Fecha operación;Descripción;Debe;Haber;Saldo",
];
const GERMAN_HEADINGS: &str = "Auftragskonto;Buchungstag;Valutadatum;Buchungstext;Verwendungszweck;\
    Beguenstigter/Zahlungspflichtiger;Kontonummer/IBAN;Betrag;Waehrung;Info";

pub(super) fn signed(statement: &Statement) -> Vec<u8> {
    let country = statement.owner.country;
    let rows = rows(statement, &statement.owner.say(SIGNED_HEADINGS), |Entry { row, .. }| {
        vec![
            date_in_digits(row.date, country, "%Y"),
            row.name.clone(),
            row.reference.clone(),
            figure(row.amount, country, false),
        ]
    });
    table::csv(&rows, country, QuoteStyle::Necessary).into_bytes()
}

/// The file starts with a byte order mark, as those meant for a spreadsheet do.
pub(super) fn two_columns(statement: &Statement) -> Vec<u8> {
    let owner = statement.owner;
    let rows = rows(statement, &owner.say(TWO_COLUMN_HEADINGS), |entry| {
        let row = entry.row;
        let amount = owner.figure(row.amount.abs());
        let (debit, credit) = if row.amount < Decimal::ZERO {
            (amount, String::new())
        } else {
            (String::new(), amount)
        };
        let description = format!("{} {}", row.name, row.reference).trim().to_owned();
        vec![
            date_in_digits(row.date, owner.country, "%Y"),
            description,
            debit,
            credit,
            owner.figure(entry.balance_after),
        ]
    });
    format!("\u{feff}{}", table::csv(&rows, owner.country, QuoteStyle::Necessary)).into_bytes()
}

/// Every cell is quoted, years have two digits, and the encoding is Windows-1252.
pub(super) fn german(statement: &Statement) -> Vec<u8> {
    let country = statement.owner.country;
    let rows = rows(statement, GERMAN_HEADINGS, |Entry { row, .. }| {
        let date = date_in_digits(row.date, country, "%y");
        vec![
            statement.account.details.identifier().to_owned(),
            date.clone(),
            date,
            booking_text(row).to_owned(),
            row.reference.clone(),
            row.name.clone(),
            row.iban.clone().unwrap_or_default(),
            figure(row.amount, country, false),
            country.currency().to_owned(),
            "Umsatz gebucht".to_owned(),
        ]
    });
    WINDOWS_1252.encode(&table::csv(&rows, country, QuoteStyle::Always)).0.into_owned()
}

/// Returns a German bank's word for the kind of a row.
pub(super) fn booking_text(row: &Row) -> &'static str {
    match (row.amount > Decimal::ZERO, row.iban.is_some()) {
        (true, _) => "GUTSCHRIFT",
        (false, true) => "ONLINE-UEBERWEISUNG",
        (false, false) => "BELASTUNG",
    }
}

fn rows(
    statement: &Statement,
    headings: &str,
    cells: impl Fn(&Entry) -> Vec<String>,
) -> Vec<Vec<String>> {
    let mut rows: Vec<_> = statement.entries.iter().map(cells).collect();
    if statement.account.lists_newest_first {
        rows.reverse();
    }
    rows.insert(0, table::cells(headings));
    rows
}
