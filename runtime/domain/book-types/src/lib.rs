//! What the owner says about invoices. It stands apart from `books`, so that the supervisor and
//! `approval`, whose messages carry it, depend on no reader of documents.

mod questions;

use std::collections::BTreeMap;
use std::fmt;

use jiff::civil::Date;
use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Deserialize, Serialize};

pub use questions::{
    Answered, ColumnRole, Layout, Question, Questions, Reply, RowKind, TableQuestion,
};

/// The owner's settings, for what a file leaves open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hints {
    pub date_order: Option<DateOrder>,
    pub currency: Option<Currency>,
    pub business: Option<String>,
    /// What the owner has said of tables whose headings are not known, by the key of their headings.
    pub layouts: BTreeMap<String, Layout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    pub fn parse(text: &str) -> Option<Self> {
        match String::from_iter(text.to_lowercase().chars().filter(|it| it.is_alphanumeric()))
            .as_str()
        {
            "dayfirst" | "dmy" => Some(Self::DayFirst),
            "monthfirst" | "mdy" => Some(Self::MonthFirst),
            _ => None,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::DayFirst => "day-first",
            Self::MonthFirst => "month-first",
        }
    }
}

/// An ISO 4217 currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
#[serde(try_from = "String", into = "String")]
pub struct Currency(iso_currency::Currency);

impl Currency {
    pub fn from_code(code: &str) -> Option<Self> {
        iso_currency::Currency::from_code(&code.to_ascii_uppercase()).map(Self)
    }

    pub fn code(self) -> &'static str {
        self.0.code()
    }

    pub fn decimals(self) -> u32 {
        self.0.exponent().unwrap_or(2).into()
    }

    /// Wherever it is at home, a comma in a sum parts the thousands.
    pub fn has_decimal_point(self) -> bool {
        ["USD", "GBP", "INR", "AUD", "NZD", "SGD", "HKD", "MYR", "MXN"].contains(&self.code())
    }

    /// Rounds to exactly the currency's number of decimals, with halves going away from zero.
    pub fn round(self, amount: Decimal) -> Decimal {
        let half_up = RoundingStrategy::MidpointAwayFromZero;
        let mut amount = amount.round_dp_with_strategy(self.decimals(), half_up);
        amount.rescale(self.decimals());
        if amount.is_zero() { amount.abs() } else { amount }
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl From<Currency> for String {
    fn from(currency: Currency) -> Self {
        currency.code().into()
    }
}

impl TryFrom<String> for Currency {
    type Error = &'static str;

    fn try_from(code: String) -> Result<Self, Self::Error> {
        Self::from_code(&code).ok_or("not a currency code")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Direction {
    Received,
    Issued,
}

/// A correction of an invoice. A field that is not set keeps the value read from the file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default)]
pub struct Correction {
    /// The invoice's place in its file, as a summary names it. Not needed if the file has only one.
    pub place: Option<String>,
    /// Whether to ignore the entry because it is not an invoice.
    pub ignore: bool,
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    pub date: Option<Date>,
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    pub due: Option<Date>,
    /// The corrected total, as it was typed and not yet parsed.
    pub total: Option<String>,
    pub currency: Option<String>,
    pub party: Option<String>,
    pub number: Option<String>,
    pub direction: Option<Direction>,
    /// Whether it is a credit note. If this is not set, the total's sign decides.
    pub is_credit: Option<bool>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "BooksSelection", optional_fields = nullable))]
#[serde(default)]
pub struct Selection {
    /// The owner's own invoices, and not those received.
    #[cfg_attr(feature = "typescript", ts(as = "Option<bool>", optional))]
    pub issued: bool,
    /// Only those that are not yet paid.
    #[cfg_attr(feature = "typescript", ts(as = "Option<bool>", optional))]
    pub unpaid: bool,
    /// This and the next are a group's name.
    pub month: Option<String>,
    pub party: Option<String>,
    pub currency: Option<String>,
    /// How many of the selected invoices to pass over.
    #[cfg_attr(feature = "typescript", ts(as = "Option<usize>", optional))]
    pub skip: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Csv,
    Xlsx,
    /// A ZIP archive with the period's sheet, its source files and an audit receipt.
    Pack,
}
