//! The facts of an e-invoice under EN 16931, which UBL and CII spell differently.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::sheet;
use crate::company::Company;
use crate::document::{Document, DocumentId, Kind, Line, Totals};
use crate::history::History;
use crate::style::Due;

pub(super) const SPECIFICATION: &str = "urn:cen.eu:en16931:2017";
pub(super) const CREDIT_NOTE: u16 = 381;

pub(super) struct EInvoice<'a> {
    pub(super) document: &'a Document,
    pub(super) seller: &'a Company,
    pub(super) buyer: &'a Company,
    pub(super) type_code: u16,
    pub(super) preceding: Option<&'a Document>,
    pub(super) note: String,
    pub(super) due: Option<Date>,
    pub(super) terms: Option<String>,
    pub(super) lines: Vec<Line>,
    pub(super) totals: Totals,
    pub(super) prepaid: Option<Decimal>,
}

impl<'a> EInvoice<'a> {
    pub(super) fn of(history: &'a History, id: DocumentId) -> Self {
        let (document, seller) = (&history.documents[id], history.seller(id));
        let (type_code, preceding) = match document.kind {
            Kind::CreditNote { invoice } => (CREDIT_NOTE, invoice),
            Kind::Revision { original } => (384, Some(original)),
            Kind::Deposit => (386, None),
            Kind::Final { deposit } => (380, Some(deposit)),
            _ => (380, None),
        };
        let prepaid =
            if document.kind == Kind::Prepaid { Some(id) } else { history.deposit_below_total(id) };
        let due = history.due(id);
        Self {
            document,
            seller,
            buyer: history.buyer(id),
            type_code,
            preceding: preceding.map(|id| &history.documents[id]),
            note: sheet::remark(history, id),
            due: due.filter(|_| seller.style.due != Due::Terms),
            terms: (due.is_some() && seller.style.due != Due::Date).then(|| sheet::terms(seller)),
            lines: history.lines(id),
            totals: history.totals(id),
            prepaid: prepaid.map(|id| history.charge(id)),
        }
    }

    pub(super) fn payable(&self) -> Decimal {
        self.totals.total() - self.prepaid.unwrap_or_default()
    }
}

pub(super) fn tax_category(rate: Decimal) -> &'static str {
    if rate.is_zero() { "Z" } else { "S" }
}
