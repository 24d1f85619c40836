//! What a person is shown of a file, at the place that an answer or an invoice names.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case", tag = "kind")]
pub enum Glimpse {
    Pdf {
        page: usize,
        pages: usize,
    },
    Picture,
    /// The first row, and those around `line`. Each has its line.
    Table {
        line: Option<usize>,
        rows: Vec<(usize, Vec<String>)>,
    },
    Text {
        text: String,
    },
    /// Any other kind of file. Only its passages can be shown.
    #[default]
    Other,
}
