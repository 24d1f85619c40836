//! Money that has moved: the rows of a bank's, a card's or a payment service's statement.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::Currency;

/// The rows of one account in one currency, as one file gives them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Statement {
    /// The sheet or the attachment, if the file has several.
    pub place: Option<String>,
    pub kind: AccountKind,
    /// The account's IBAN or number, if the file gives it.
    pub account: Option<String>,
    /// What the file calls the account, such as "Current" or "PayPal".
    pub name: Option<String>,
    /// Equal for files that were written in the same way, such as `ofx`, or a table's headings.
    pub format: String,
    /// `None` if the file names none. It is then in the owner's currency.
    pub currency: Option<Currency>,
    /// The first and last day that the file says it covers, if it says so.
    pub from: Option<Date>,
    pub to: Option<Date>,
    /// The balance before the first row and after the last, if the file states them apart from its rows.
    pub opening: Option<Decimal>,
    pub closing: Option<Decimal>,
    /// Booked rows only, the oldest first, and within a day in the order of their running balance.
    pub transactions: Vec<Transaction>,
    /// What was taken for granted in reading it.
    pub assumed: Option<String>,
}

impl Statement {
    /// The first day that it covers.
    pub fn first_day(&self) -> Option<Date> {
        self.transactions.first().map(|row| row.date).into_iter().chain(self.from).min().or(self.to)
    }

    pub fn last_day(&self) -> Option<Date> {
        self.transactions.last().map(|row| row.date).max(self.to).or(self.from)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AccountKind {
    /// A bank account or a card.
    Bank,
    /// Stripe, PayPal and their like, which take money and pay it out to a bank.
    Processor,
    /// A list of payments from an accounting program. A bank's statement shows the same money again,
    /// so these rows settle invoices, and are in no sum of money in and out.
    Ledger,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transaction {
    /// The line of the file on which it starts, from 1.
    pub line: u32,
    pub date: Date,
    /// Positive for money that the owner receives, on a card's statement too. It is before `fee`.
    pub amount: Decimal,
    /// What a payment service kept of it, as a positive amount.
    pub fee: Decimal,
    /// The other side's name, if the file gives it apart from the text.
    pub party: Option<String>,
    /// The other side's IBAN or account number.
    pub account: Option<String>,
    /// The description and the references, with any invoice's number.
    pub text: String,
    /// The file's own id for the row, if that is unique.
    pub id: Option<String>,
    /// The balance after it, if the file has a running one.
    pub balance: Option<Decimal>,
}
