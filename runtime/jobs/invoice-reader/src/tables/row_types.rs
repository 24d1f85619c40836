//! What a cell under `Type` says that its row is.

use ngari_books::Direction::{self, Issued, Received};
use ngari_books::words::fold;

use super::among;
use crate::kinds::{self, Kind};

#[derive(Clone, Copy, Default)]
pub(super) struct RowType {
    pub(super) paper: Option<Paper>,
    /// For a payment, the side of the invoice that it pays.
    pub(super) side: Option<Direction>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paper {
    Invoice,
    CreditNote,
    /// An expense or a sale that was paid on the spot.
    Receipt,
    /// Money that was given back on the spot.
    Refund,
    Payment,
    Void,
    /// A quote, an order, a transfer or another row that charges nothing.
    Other,
}

/// Whole types, in the form that [`fold`] gives.
const TYPES: &[(Paper, Option<Direction>, &str)] = &[
    (Paper::Invoice, Some(Issued), "income einnahme verkauf vente vendita venta verkoop venda"),
    (Paper::Invoice, Some(Received), "einkauf achat acquisto compra inkoop"),
    (Paper::CreditNote, Some(Received), "vendorcredit suppliercredit billcredit"),
    (Paper::Receipt, Some(Issued), "salesreceipt cashsale receivemoney"),
    (
        Paper::Receipt,
        Some(Received),
        "expense cashexpense creditcardexpense creditcardcharge cashpurchase spendmoney ausgabe \
         depense spesa gasto uitgave despesa",
    ),
    (Paper::Refund, Some(Issued), "refundreceipt"),
    (Paper::Refund, Some(Received), "creditcardcredit"),
    (
        Paper::Payment,
        None,
        "payment pmt invoicepayment zahlung paiement reglement pago pagamento betaling",
    ),
    (
        Paper::Payment,
        Some(Issued),
        "customerpayment paymentreceived receivepayment receivablepayment customerreceipt sr \
         zahlungseingang encaissement incasso cobro recebimento",
    ),
    (
        Paper::Payment,
        Some(Received),
        "billpayment billpaymentcheck billpaymentcheque billpaymentcreditcard billpmtcheck \
         billpmtcheque billpmtccard vendorpayment supplierpayment purchasepayment payablepayment \
         paymentmade pp zahlungsausgang",
    ),
    (
        Paper::Other,
        None,
        "creditcardpayment salesoverpayment salesprepayment billoverpayment billprepayment",
    ),
];

/// Types that have this meaning in QuickBooks only. Elsewhere an "Invoice" may be a purchase, and
/// "Check" a way of paying.
const QUICKBOOKS_TYPES: &[(Paper, Option<Direction>, &str)] = &[
    (Paper::Invoice, Some(Issued), "invoice"),
    (Paper::CreditNote, Some(Issued), "creditmemo creditnote adjustmentnote"),
    (Paper::Payment, Some(Issued), "payment"),
    (Paper::Receipt, Some(Received), "check cheque"),
    (Paper::Refund, Some(Issued), "refund"),
    (
        Paper::Other,
        None,
        "deposit timecharge charge delayedcharge delayedcredit billableexpensecharge paycheck \
         payrollcheck inventoryqtyadjust inventorystartingvalue",
    ),
];

impl RowType {
    pub(super) fn of(text: &str, is_quickbooks: bool) -> Self {
        let folded = fold(text);
        let own = if is_quickbooks { QUICKBOOKS_TYPES } else { &[] };
        if let Some((paper, side, _)) = own.iter().chain(TYPES).find(|it| among(it.2, &folded)) {
            return Self { paper: Some(*paper), side: *side };
        }
        let paper = Kind::of_type(text).map(|kind| match kind {
            Kind::Invoice => Paper::Invoice,
            Kind::Credit => Paper::CreditNote,
            Kind::Void => Paper::Void,
            _ => Paper::Other,
        });
        Self { paper, side: kinds::direction(text) }
    }
}
