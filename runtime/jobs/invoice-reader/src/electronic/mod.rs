//! E-invoices, which state each value by name.

mod en16931;
mod fattura;
mod particulars;
mod xml;

use ngari_books::Reading;
use ngari_books::invoice::{Invoice, Item, Tax};
pub(crate) use particulars::particulars;

/// An invoice keeps this many of its lines. With more, its lines count as not known.
pub(crate) const MOST_ITEMS: usize = 500;

/// Returns `None` if the XML is no e-invoice in UBL, CII or FatturaPA.
pub(crate) fn read(xml: &str) -> Option<Reading> {
    let document = ngari_documents::parse_xml(xml).ok()?;
    document
        .descendants()
        .take(400)
        .find_map(|node| en16931::read(node).or_else(|| fattura::read(node)))
}

/// Turns an invoice into a credit note, whether its amounts were written with a minus or without.
pub(crate) fn as_credit(mut invoice: Invoice) -> Invoice {
    if invoice.total.is_sign_positive() {
        let currency = invoice.currency;
        invoice.total = currency.round(-invoice.total);
        for Tax { net, tax, .. } in &mut invoice.taxes {
            (*net, *tax) = (currency.round(-*net), currency.round(-*tax));
        }
        for Item { amount, .. } in &mut invoice.items {
            *amount = currency.round(-*amount);
        }
        invoice.paid.iter_mut().for_each(|paid| paid.amount = currency.round(-paid.amount));
    }
    invoice
}
