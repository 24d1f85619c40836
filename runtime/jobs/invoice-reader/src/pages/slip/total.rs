//! Finds the total that a slip's other figures confirm.

use std::collections::BTreeSet;

use rust_decimal::Decimal;

use super::rows::{Role, Row};

/// A longer paper is no slip, and trying its figures in pairs would find any sum.
const MOST_ROWS_OF_FIGURES: usize = 150;

/// A figure that may be the total, with the number of its row.
#[derive(Clone, Copy)]
struct Candidate {
    at: usize,
    value: Decimal,
}

struct Slip<'a>(&'a [Row<'a>]);

pub(super) fn confirmed(rows: &[Row]) -> Option<Decimal> {
    if rows.iter().filter(|it| it.last().is_some()).count() > MOST_ROWS_OF_FIGURES {
        return None;
    }
    let slip = Slip(rows);
    let totals = slip.candidates(Role::Total);
    if totals.is_empty() {
        // Some tills print only what was paid. The sums above must then come to it.
        let tender = *slip.tenders().first()?;
        let paid = Candidate { value: tender.value - slip.change(), ..tender };
        let is_sure = paid.value > Decimal::ZERO && slip.is_summed(paid);
        return (is_sure && !slip.is_tipped_after(paid)).then_some(paid.value);
    }
    let largest = |is_confirmed: &dyn Fn(Candidate) -> bool| {
        let confirmed = totals.iter().copied().filter(|it| is_confirmed(*it));
        confirmed.max_by_key(|it| (it.value, it.at))
    };
    let is_repeated =
        |one: Candidate| totals.iter().any(|it| it.at != one.at && it.value == one.value);
    let total = largest(&|it| slip.is_paid(it.value)).or_else(|| {
        largest(&|it| {
            slip.is_summed(it) || slip.is_of_parts(it) || slip.is_taxed(it.value) || is_repeated(it)
        })
    })?;
    let mut larger = totals.iter().filter(|it| it.value > total.value);
    let is_sure = larger.all(|it| slip.is_reduced(*it, total)) && !slip.is_tipped_after(total);
    is_sure.then_some(total.value)
}

impl Slip<'_> {
    fn with(&self, role: Role) -> impl Iterator<Item = (usize, &Row<'_>)> {
        self.0.iter().enumerate().filter(move |(_, row)| row.role == role)
    }

    /// The largest figure of each such row. A total that is paid back is none.
    fn candidates(&self, role: Role) -> Vec<Candidate> {
        let largest = self.with(role).filter_map(|(at, row)| {
            let value = row.figures.iter().copied().max_by_key(Decimal::abs)?;
            Some(Candidate { at, value: if role == Role::Total { value } else { value.abs() } })
        });
        largest.filter(|it| it.value > Decimal::ZERO).collect()
    }

    fn change(&self) -> Decimal {
        self.candidates(Role::Change).first().map_or(Decimal::ZERO, |it| it.value)
    }

    /// Whatever its name, the figure just above the change is what was handed over.
    fn tenders(&self) -> Vec<Candidate> {
        let named = self.candidates(Role::Tender);
        let change = self.candidates(Role::Change).first().map(|it| it.at);
        let unnamed =
            self.candidates(Role::Other).into_iter().filter(|it| Some(it.at + 1) == change);
        if named.is_empty() { unnamed.collect() } else { named }
    }

    /// What was handed over comes to it, once the change is taken off.
    fn is_paid(&self, total: Decimal) -> bool {
        let (change, mut together) = (self.change(), Decimal::ZERO);
        self.tenders().iter().any(|tender| {
            together += tender.value;
            tender.value - change == total || together - change == total
        })
    }

    /// The rows above add up to it, from the first item or from a subtotal. Taxes may be included.
    fn is_summed(&self, total: Candidate) -> bool {
        let above = &self.0[..total.at];
        let is_a_sum = |row: &Row| matches!(row.role, Role::Total | Role::Subtotal);
        let comes_to_it = |start: Decimal, rows: &[Row], with_taxes: bool| {
            let parts =
                rows.iter().filter(|it| !is_a_sum(it) && (with_taxes || it.role != Role::Tax));
            let signed = |row: &Row| match row.role {
                Role::Reduction if !row.words.has("round* | rundung | arrondi* | redondeo") => {
                    row.last().map(|it| -it.abs())
                }
                _ => row.last(),
            };
            start + parts.filter_map(signed).sum::<Decimal>() == total.value
        };
        let subtotals = above.iter().enumerate().filter(|(_, row)| is_a_sum(row));
        let starts = subtotals.filter_map(|(at, row)| Some((row.last()?, &above[at + 1..])));
        // A till may print a subtotal of the items under any name.
        let running = above.iter().enumerate().filter_map(|(at, row)| {
            let before: Decimal = above[..at].iter().filter_map(Row::last).sum();
            row.last().filter(|it| *it == before).map(|sum| (sum, &above[at + 1..]))
        });
        let mut starts = starts.chain(running).chain([(Decimal::ZERO, above)]);
        starts
            .any(|(start, rows)| comes_to_it(start, rows, true) || comes_to_it(start, rows, false))
    }

    /// The totals above add up to it, as when each rate of tax has its own. One may be repeated.
    fn is_of_parts(&self, total: Candidate) -> bool {
        let above = self.candidates(Role::Total).into_iter().filter(|it| it.at < total.at);
        let parts: BTreeSet<Decimal> = above.map(|it| it.value).collect();
        parts.len() > 1 && parts.iter().sum::<Decimal>() == total.value
    }

    /// A printed amount of tax is what the total includes at a printed rate, or comes to it with a
    /// printed net amount.
    fn is_taxed(&self, total: Decimal) -> bool {
        let rates =
            || self.0.iter().flat_map(|row| &row.rates).filter(|it| **it < Decimal::from(30));
        let is_printed = |sum: Decimal| self.0.iter().any(|row| row.figures.contains(&sum));
        let is_included = |tax: Decimal| {
            rates().any(|rate| (total * rate / (Decimal::ONE_HUNDRED + rate)).round_dp(2) == tax)
        };
        let rows = self.0.iter().filter(|row| row.role == Role::Tax || !row.rates.is_empty());
        let taxes = rows.flat_map(|row| &row.figures).filter(|it| it.is_sign_positive());
        let mut taxes = taxes.filter(|tax| !tax.is_zero() && *tax * Decimal::from(4) < total);
        taxes.any(|tax| is_included(*tax) || is_printed(total - tax))
    }

    /// A larger total stands above this one, and the discounts between them make the difference.
    fn is_reduced(&self, larger: Candidate, total: Candidate) -> bool {
        let between = self.0.get(larger.at..total.at).unwrap_or_default().iter();
        let reductions = between.filter(|it| it.role == Role::Reduction).filter_map(Row::last);
        reductions.map(|it| it.abs()).sum::<Decimal>() == larger.value - total.value
    }

    /// A tip was added below it, so more was paid. A suggested tip has a rate.
    fn is_tipped_after(&self, total: Candidate) -> bool {
        let mut tips =
            self.with(Role::Tip).filter(|(at, row)| *at > total.at && row.rates.is_empty());
        tips.any(|(_, row)| row.last().is_some_and(|it| !it.is_zero()))
    }
}
