//! What happened to a business, and what follows from it for the books.

use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::TrueInvoice;
use crate::company::Company;
use crate::country::Country;
use crate::document::{Document, DocumentId, Kind, Line, PartyId, Totals, cents};
use crate::style::Due;
use crate::words;

pub(crate) struct Party {
    pub(crate) company: Company,
    pub(crate) is_customer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reference {
    Numbers,
    /// The party and the exact amount are all that identify the invoice.
    Vague,
    Card,
}

pub(crate) struct Payment {
    pub(crate) date: Date,
    pub(crate) party: PartyId,
    /// How much goes to each document. A refund is negative.
    pub(crate) shares: Vec<(DocumentId, Decimal)>,
    pub(crate) reference: Reference,
}

impl Payment {
    pub(crate) fn amount(&self) -> Decimal {
        self.shares.iter().map(|(_, share)| share).sum()
    }
}

/// A paper that is about other papers, and counts nothing itself.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Letter {
    Reminder { invoice: DocumentId, date: Date },
    Confirmation { invoice: DocumentId, date: Date },
    AccountStatement { supplier: PartyId },
    Copy { original: DocumentId },
}

pub(crate) struct History {
    pub(crate) owner: Company,
    pub(crate) has_counter: bool,
    /// Whether the sales stand in a CSV file, with few of them on paper as well.
    pub(crate) has_sales_ledger: bool,
    pub(crate) first_day: Date,
    pub(crate) last_day: Date,
    pub(crate) parties: Vec<Party>,
    pub(crate) documents: Vec<Document>,
    pub(crate) payments: Vec<Payment>,
    pub(crate) letters: Vec<Letter>,
}

impl History {
    pub(crate) fn is_sale(&self, id: DocumentId) -> bool {
        self.parties[self.documents[id].party].is_customer
    }

    pub(crate) fn seller_with(&self, party: PartyId) -> &Company {
        let party = &self.parties[party];
        if party.is_customer { &self.owner } else { &party.company }
    }

    pub(crate) fn buyer_with(&self, party: PartyId) -> &Company {
        let party = &self.parties[party];
        if party.is_customer { &party.company } else { &self.owner }
    }

    pub(crate) fn seller(&self, id: DocumentId) -> &Company {
        self.seller_with(self.documents[id].party)
    }

    pub(crate) fn buyer(&self, id: DocumentId) -> &Company {
        self.buyer_with(self.documents[id].party)
    }

    pub(crate) fn ids_by_date(&self) -> Vec<DocumentId> {
        let mut ids: Vec<_> = (0..self.documents.len()).collect();
        ids.sort_by_key(|&id| self.documents[id].issued);
        ids
    }

    pub(crate) fn counts(&self, id: DocumentId) -> bool {
        let is_replaced =
            self.documents.iter().any(|other| other.kind == Kind::Revision { original: id });
        !is_replaced && !matches!(self.documents[id].kind, Kind::Quote | Kind::DeliveryNote)
    }

    /// Returns the lines as the paper prints them.
    pub(crate) fn lines(&self, id: DocumentId) -> Vec<Line> {
        let seller = self.seller(id);
        let mut lines = self.documents[id].lines.clone();
        if let Kind::Final { deposit } = self.documents[id].kind
            && seller.style.deducts_deposit_as_line
        {
            let deposit = &self.documents[deposit];
            let description = seller.fill(words::LESS_DEPOSIT, &[("number", &deposit.number)]);
            for line in &deposit.lines {
                lines.push(Line { description: description.clone(), quantity: -1, ..*line });
            }
        }
        lines
    }

    /// Returns the totals of the printed lines.
    pub(crate) fn totals(&self, id: DocumentId) -> Totals {
        let is_receipt = matches!(self.documents[id].kind, Kind::Receipt { .. });
        Totals::of(&self.lines(id), is_receipt && self.owner.country != Country::UnitedStates)
    }

    /// Returns the deposit that a final invoice takes off below its total.
    pub(crate) fn deposit_below_total(&self, id: DocumentId) -> Option<DocumentId> {
        match self.documents[id].kind {
            Kind::Final { deposit } if !self.seller(id).style.deducts_deposit_as_line => {
                Some(deposit)
            }
            _ => None,
        }
    }

    /// Returns the net amount and the tax that a document adds to the books.
    pub(crate) fn net_and_tax(&self, id: DocumentId) -> (Decimal, Decimal) {
        let Totals { net, tax, .. } = self.totals(id);
        if let Some(deposit) = self.deposit_below_total(id) {
            let deposit = self.totals(deposit);
            return (net - deposit.net, tax - deposit.tax);
        }
        if matches!(self.documents[id].kind, Kind::CreditNote { .. }) {
            (-net, -tax)
        } else {
            (net, tax)
        }
    }

    pub(crate) fn charge(&self, id: DocumentId) -> Decimal {
        let (net, tax) = self.net_and_tax(id);
        net + tax
    }

    pub(crate) fn due(&self, id: DocumentId) -> Option<Date> {
        let style = &self.seller(id).style;
        let document = &self.documents[id];
        let asks_for_payment = matches!(
            document.kind,
            Kind::Invoice
                | Kind::Deposit
                | Kind::Final { .. }
                | Kind::Revision { .. }
                | Kind::Bill { .. }
        );
        (asks_for_payment && style.due != Due::Unstated)
            .then(|| document.issued + style.days_to_pay.days())
    }

    pub(crate) fn outstanding(&self, id: DocumentId) -> Decimal {
        let set_off = |invoice, credit| self.unpaid(invoice).min(-self.unpaid(credit));
        let credits_this = |other: &Document| other.kind == Kind::CreditNote { invoice: Some(id) };
        match self.documents[id].kind {
            Kind::Receipt { .. } => Decimal::ZERO,
            Kind::CreditNote { invoice: Some(invoice) } => self.unpaid(id) + set_off(invoice, id),
            // No invoice has more than one credit note.
            _ => match self.documents.iter().position(credits_this) {
                Some(credit) => self.unpaid(id) - set_off(id, credit),
                None => self.unpaid(id),
            },
        }
    }

    fn unpaid(&self, id: DocumentId) -> Decimal {
        let shares = self.payments.iter().flat_map(|payment| &payment.shares);
        let paid: Decimal = shares.filter(|(paid, _)| *paid == id).map(|(_, share)| share).sum();
        self.charge(id) - paid
    }

    pub(crate) fn true_invoice(&self, id: DocumentId, file: String) -> TrueInvoice {
        let document = &self.documents[id];
        let (net, tax) = self.net_and_tax(id);
        TrueInvoice {
            file,
            number: Some(document.number.clone()).filter(|number| !number.is_empty()),
            is_sale: self.is_sale(id),
            party: self.parties[document.party].company.name.clone(),
            issued: document.issued,
            due: self.due(id),
            net: cents(net),
            tax: cents(tax),
            total: cents(net + tax),
            currency: self.owner.country.currency(),
            outstanding: cents(self.outstanding(id)),
        }
    }
}
