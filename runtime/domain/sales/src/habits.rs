//! What the owner's own invoices show of how they charge.

use std::collections::BTreeMap;

use ngari_books::Sale;
use ngari_books::invoice::Tax;
use rust_decimal::Decimal;

use crate::{SalesError, is_same_customer};

/// How many of the latest invoices show a habit.
const RECENT: usize = 20;

/// The tax rate of a line for which nothing else gives one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UsualRate {
    One(Decimal),
    Several(Vec<Decimal>),
    Unknown,
}

pub struct Habits {
    pub rate: UsualRate,
    /// The days that this customer, or else most customers, have been given to pay.
    pub payment_days: Option<u16>,
}

impl UsualRate {
    pub(crate) fn rate(&self) -> Result<Decimal, SalesError> {
        match self {
            Self::One(rate) => Ok(*rate),
            Self::Several(rates) => Err(SalesError::RateInDoubt {
                rates: rates.iter().map(|rate| format!("{rate}%")).collect(),
            }),
            Self::Unknown => Err(SalesError::NoRate),
        }
    }
}

/// The rate that a part states, or else the one in tenths of a per cent that gives its tax.
pub(crate) fn rate_of(part: &Tax) -> Option<Decimal> {
    let implied = || {
        let exact = (part.tax * Decimal::ONE_HUNDRED).checked_div(part.net)?;
        let gives_the_tax = |rate: &Decimal| {
            (part.net * rate / Decimal::ONE_HUNDRED - part.tax).abs() <= Decimal::new(1, 2)
        };
        [exact.round(), exact.round_dp(1)].into_iter().find(gives_the_tax)
    };
    let is_possible = |rate: &Decimal| (Decimal::ZERO..Decimal::ONE_HUNDRED).contains(rate);
    part.rate.or_else(implied).filter(is_possible).map(|rate| rate.normalize())
}

impl Habits {
    /// `sales` are in the order of their dates. What came by mail shows nothing, since anyone can
    /// send a paper that names the owner as its seller.
    pub fn of(sales: &[Sale], customer: &str) -> Self {
        let invoices =
            sales.iter().rev().filter(|it| it.entry.total > Decimal::ZERO && !it.is_mailed);
        let is_theirs =
            |sale: &&Sale| sale.entry.party.is_some_and(|party| is_same_customer(party, customer));
        let theirs: Vec<&Sale> = invoices.clone().filter(is_theirs).take(RECENT).collect();
        let all: Vec<&Sale> = invoices.take(RECENT).collect();

        // A rate belongs to the goods more than to the customer. So if the owner has several, the
        // customer's own does not settle it, unless they have never been charged any tax.
        let rate = match (rates_in(&theirs).as_slice(), rates_in(&all)) {
            ([only], _) if only.is_zero() => UsualRate::One(*only),
            ([only], all) if all.iter().all(|rate| rate == only || rate.is_zero()) => {
                UsualRate::One(*only)
            }
            (_, all) => match all[..] {
                [] => UsualRate::Unknown,
                [only] => UsualRate::One(only),
                _ => UsualRate::Several(all),
            },
        };
        Self { rate, payment_days: usual_days(&theirs).or_else(|| usual_days(&all)) }
    }
}

fn rates_in(sales: &[&Sale]) -> Vec<Decimal> {
    let parts = sales.iter().flat_map(|sale| sale.taxes).filter(|part| !part.net.is_zero());
    let mut rates: Vec<Decimal> = parts.filter_map(rate_of).collect();
    rates.sort();
    rates.dedup();
    rates
}

fn usual_days(sales: &[&Sale]) -> Option<u16> {
    let mut counts = BTreeMap::<u16, usize>::new();
    for Sale { entry, .. } in sales {
        let days = entry.due.and_then(|due| u16::try_from((due - entry.date).get_days()).ok());
        days.into_iter().for_each(|days| *counts.entry(days).or_default() += 1);
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(days, _)| days)
}
