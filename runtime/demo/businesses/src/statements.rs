//! Cuts an account into statements, and writes each in its bank's format.

mod camt;
mod mt940;
mod ofx;
mod tables;

use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::TrueAccount;
use crate::bank::{Account, Format, Row};
use crate::company::Company;
use crate::document::cents;
use crate::history::History;
use crate::papers::Folder;

struct Statement<'a> {
    owner: &'a Company,
    account: &'a Account,
    number: usize,
    first_day: Date,
    last_day: Date,
    opening_balance: Decimal,
    closing_balance: Decimal,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    row: &'a Row,
    /// The bank's id for the row, which is the same on every statement that has it.
    id: String,
    balance_after: Decimal,
}

pub(crate) fn write(account: &Account, history: &History, folder: &mut Folder) -> TrueAccount {
    let owner = &history.owner;
    let digits = &account.details.account;
    let ending = &digits[digits.len() - 4..];
    let mut files = Vec::new();
    for (&(first_day, last_day), number) in account.periods.iter().zip(1..) {
        let mut opening_balance = account.opening_balance;
        let mut balance = account.opening_balance;
        let mut entries = Vec::new();
        for (place, row) in account.rows.iter().enumerate().filter(|(_, row)| row.date <= last_day)
        {
            balance += row.amount;
            if row.date < first_day {
                opening_balance = balance;
            } else {
                let id = format!("{}{ending}{place:04}", row.date.strftime("%y%m%d"));
                entries.push(Entry { row, id, balance_after: balance });
            }
        }
        let statement = Statement {
            owner,
            account,
            number,
            first_day,
            last_day,
            opening_balance,
            closing_balance: balance,
            entries,
        };
        let (extension, bytes) = match account.format {
            Format::SignedCsv => ("csv", tables::signed(&statement)),
            Format::TwoColumnCsv => ("csv", tables::two_columns(&statement)),
            Format::GermanCsv => ("csv", tables::german(&statement)),
            Format::Ofx => ("ofx", ofx::text(&statement).into_bytes()),
            Format::Camt => ("xml", camt::xml(&statement).into_bytes()),
            Format::Mt940 => ("sta", mt940::text(&statement).into_bytes()),
        };
        let title = owner.say([
            "Statement|Transactions|export",
            "Umsaetze|Kontoauszug",
            "releve|operations",
            "movimientos|extracto",
        ]);
        files.push(folder.add(&format!("{title}_{ending}_{last_day}"), extension, bytes));
    }
    let amounts = || account.rows.iter().map(|row| row.amount);
    TrueAccount {
        files,
        opening_balance: account.opening_balance,
        closing_balance: cents(account.opening_balance + amounts().sum::<Decimal>()),
        is_balance_stated: !matches!(account.format, Format::SignedCsv | Format::GermanCsv),
        money_in: cents(amounts().filter(Decimal::is_sign_positive).sum()),
        money_out: cents(-amounts().filter(Decimal::is_sign_negative).sum::<Decimal>()),
        last_day: history.last_day,
    }
}
