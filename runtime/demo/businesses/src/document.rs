//! A numbered paper with lines, such as an invoice or a quote, and its arithmetic.

use std::collections::BTreeMap;

use jiff::civil::Date;
use rust_decimal::{Decimal, RoundingStrategy};

/// A document's place in the history's list.
pub(crate) type DocumentId = usize;

/// A supplier's or a customer's place in the history's list.
pub(crate) type PartyId = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Invoice,
    /// An invoice that was paid by card when it was issued, and says so.
    Prepaid,
    Deposit,
    /// Its lines are the whole job's, including what the deposit charged.
    Final {
        deposit: DocumentId,
    },
    Revision {
        original: DocumentId,
    },
    CreditNote {
        invoice: Option<DocumentId>,
    },
    /// A monthly bill, which shows the last bill's balance and what was received since.
    Bill {
        previous: Decimal,
        received: Decimal,
    },
    Receipt {
        by_card: bool,
    },
    Quote,
    DeliveryNote,
}

#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) description: String,
    pub(crate) quantity: i64,
    /// It includes tax on a till receipt outside the United States, and excludes it elsewhere.
    pub(crate) price: Decimal,
    pub(crate) rate: Decimal,
}

impl Line {
    pub(crate) fn amount(&self) -> Decimal {
        self.price * Decimal::from(self.quantity)
    }
}

pub(crate) struct Document {
    pub(crate) kind: Kind,
    pub(crate) party: PartyId,
    /// It is empty until the history is complete, because numbers run in the order of the dates.
    pub(crate) number: String,
    pub(crate) issued: Date,
    /// A credit note's lines are positive too.
    pub(crate) lines: Vec<Line>,
}

/// What is charged at one rate of tax.
pub(crate) struct TaxGroup {
    pub(crate) rate: Decimal,
    pub(crate) net: Decimal,
    pub(crate) tax: Decimal,
}

pub(crate) struct Totals {
    pub(crate) groups: Vec<TaxGroup>,
    pub(crate) net: Decimal,
    pub(crate) tax: Decimal,
}

impl Totals {
    pub(crate) fn of(lines: &[Line], prices_include_tax: bool) -> Self {
        let mut sums = BTreeMap::<Decimal, Decimal>::new();
        for line in lines {
            *sums.entry(line.rate).or_default() += line.amount();
        }
        let group = |(rate, sum): (Decimal, Decimal)| {
            if prices_include_tax {
                let tax = cents(sum * rate / (Decimal::ONE_HUNDRED + rate));
                TaxGroup { rate, net: sum - tax, tax }
            } else {
                TaxGroup { rate, net: sum, tax: cents(sum * rate / Decimal::ONE_HUNDRED) }
            }
        };
        let groups: Vec<_> = sums.into_iter().rev().map(group).collect();
        let net = groups.iter().map(|group| group.net).sum();
        let tax = groups.iter().map(|group| group.tax).sum();
        Self { groups, net, tax }
    }

    pub(crate) fn total(&self) -> Decimal {
        self.net + self.tax
    }
}

/// Rounds as merchants do, to exactly two places and never to a negative zero.
pub(crate) fn cents(amount: Decimal) -> Decimal {
    let mut rounded =
        amount.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero).normalize();
    rounded.rescale(2);
    rounded
}
