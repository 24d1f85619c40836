//! The books: invoices, counted once and totalled by period. It parses no file.
//!
//! A wrong total is worse than a missing one, so whatever is in doubt is left out with its cause.

pub mod amount;
mod correction;
pub mod currency;
mod duplicates;
mod export;
pub mod invoice;
mod ledger;
mod overview;
mod period;
mod presentation;
mod price;
mod reading;
pub mod statement;
mod summary;
pub mod words;

pub use invoice::Invoice;
pub use ledger::{Ledger, located};
pub use ngari_book_types::{
    ColumnRole, Correction, Currency, DateOrder, Direction, Hints, Layout, RowKind, Selection,
};
pub use overview::Overview;
pub use period::{Period, PeriodError};
pub use price::Price;
pub use reading::{Doubt, DoubtKind, Envelope, LeftOut, Reading, UnknownTable};
pub use summary::{Grouping, Query, Summary};

/// Raised whenever the same file would now be read differently, so that stored readings are redone.
pub const READER_VERSION: u32 = 6;
