//! What the evidence does not settle, and the owner is asked.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::Serialize;

/// The owner's answers, by the id of the question. `true` is its answer [`Question::yes`].
pub type Answers = BTreeMap<String, bool>;

/// Every question has two answers.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Question {
    /// It names what is asked about, such as a party, and not the file that raised the question. So
    /// an answer also settles later papers. Answers are stored under it, so its form must not change.
    pub id: String,
    pub text: String,
    /// The words on the two buttons.
    pub yes: &'static str,
    pub no: &'static str,
    /// The paper or the bank row that raised it.
    pub source: String,
    pub place: Option<String>,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub date: Date,
}
