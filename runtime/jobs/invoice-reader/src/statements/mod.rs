//! Reads the statements of banks, cards and payment services.
//!
//! Each reader returns `None` for a file that is no statement, which may then be read as invoices.
//! Once a file is known to be a statement, whatever is in doubt is left out as a missing payment.

mod camt;
mod checks;
mod flow;
mod mt940;
mod mt940_details;
mod ofx;
mod tables;
mod values;

use ngari_books::{Hints, Reading};
use ngari_documents::Delimited;

pub(crate) use tables::read as in_table;

/// Reads OFX, MT940 or a table, which banks also save under `.txt`.
pub(crate) fn in_text(name: &str, text: &str, hints: &Hints) -> Option<Reading> {
    let ending = name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let is_named_so = ngari_documents::STATEMENT_ENDINGS.contains(&ending.as_str());
    ofx::read(text, is_named_so)
        .or_else(|| mt940::read(text))
        .or_else(|| in_table(name, &Delimited::Text(text.into()), hints))
        .or_else(|| {
            let cause = "it is named as a bank statement, and holds neither OFX nor MT940";
            is_named_so.then(|| checks::refusal(cause))
        })
}

/// Reads CAMT or OFX.
pub(crate) fn in_xml(xml: &str) -> Option<Reading> {
    ofx::read(xml, false).or_else(|| camt::read(xml))
}
