//! The questions that the books ask, and the owner's replies.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// The owner's reply to a question of the books.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "BooksReply"))]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Answer {
        id: String,
        is_yes: bool,
    },
    /// Which column is which, in the table with this key.
    Columns {
        key: String,
        layout: Layout,
    },
    /// Takes back the answer with this id, so that its question is open again.
    Undo {
        id: String,
    },
}

/// The questions of the books that wait, the newest first, and the answers that can be taken back.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "BooksQuestions"))]
pub struct Questions {
    pub open: Vec<Question>,
    pub tables: Vec<TableQuestion>,
    pub answered: Vec<Answered>,
    /// The files and places that the owner has dismissed.
    pub dismissed: Vec<(String, Option<String>)>,
}

/// What the evidence does not settle. Every question has two answers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Question {
    /// It names what is asked about, such as a party, and not the file that raised the question. So
    /// an answer also settles later papers. Answers are stored under it, so its form must not change.
    pub id: String,
    pub text: String,
    /// The words on the two buttons.
    pub yes: String,
    pub no: String,
    /// The paper or the bank row that raised it.
    pub source: String,
    pub place: Option<String>,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub date: Date,
}

/// A table whose headings are not known. The owner says once which column is which.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TableQuestion {
    pub key: String,
    pub source: String,
    pub place: Option<String>,
    pub headings: Vec<String>,
    pub example: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Answered {
    pub id: String,
    pub question: String,
    pub answer: String,
}

/// Which column of a table holds what.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Layout {
    pub rows: RowKind,
    /// One entry for each heading. A column without a role is not read.
    pub columns: Vec<Option<ColumnRole>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RowKind {
    Purchases,
    Sales,
    BankRows,
    /// The table has nothing to do with the books.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ColumnRole {
    Date,
    Due,
    Number,
    Party,
    Description,
    /// An invoice's total with tax, or a bank row's amount with its sign.
    Total,
    Net,
    Tax,
    Currency,
    Status,
    MoneyIn,
    MoneyOut,
    Balance,
}

impl Layout {
    /// What a table of this kind needs and lacks, if anything.
    pub fn missing(&self) -> Option<&'static str> {
        use ColumnRole::{Date, MoneyIn, MoneyOut, Net, Tax, Total};
        let has = |role| self.columns.contains(&Some(role));
        match self.rows {
            RowKind::Other => None,
            _ if !has(Date) => Some("the date"),
            RowKind::BankRows if has(MoneyIn) && has(MoneyOut) => None,
            RowKind::Purchases | RowKind::Sales if has(Net) && has(Tax) => None,
            _ => (!has(Total)).then_some("the total"),
        }
    }
}
