//! Matches a row that gives the numbers of invoices.

use std::collections::BTreeSet;

use jiff::ToSpan;

use super::{Basis, Cash, Context, MOST_CANDIDATES, Matcher, Payment};
use crate::ledger::accounts::RowId;
use crate::ledger::references::Strength;

/// A row with an invoice's number may come this many days before that invoice's date.
const DAYS_EARLY_BY_NUMBER: i64 = 90;

impl Matcher {
    /// Returns whether the numbers that the row gives have settled it, or made it a question.
    pub(super) fn by_number(&mut self, payment: Payment, context: Context) -> bool {
        let lines = context.lines;
        let latest = payment.row.date.saturating_add(DAYS_EARLY_BY_NUMBER.days());
        let mut named = context.references.invoices(payment.row, lines);
        named.retain(|it| {
            let line = &lines[it.line];
            let is_its_party = match payment
                .party
                .filter(|it| context.references.is_confirmed(*it) || Some(*it) == line.party)
                .zip(line.party)
            {
                Some((payer, party)) => payer == party,
                None => {
                    it.strength == Strength::Distinctive
                        || (it.strength == Strength::Short && self.open[it.line] == payment.amount)
                }
            };
            is_its_party && line.date <= latest
        });
        // A stranger's invoice does not take the payment of one that counts, whatever number it bears.
        named.retain(|it| {
            !lines[it.line].is_unconfirmed() || !self.fits_a_confirmed_invoice(payment, context)
        });
        let sure: Vec<usize> =
            named.iter().filter(|it| it.strength > Strength::Faint).map(|it| it.line).collect();
        if self.is_prepayment(payment, &sure, context) || self.is_returned(payment, &sure, context)
        {
            return true;
        }
        // Of invoices that share a number, the one with this amount is meant.
        let fits = |line: usize| {
            self.open[line] == payment.amount && lines[line].currency == payment.currency
        };
        let exact: Vec<usize> = named.iter().map(|it| it.line).filter(|line| fits(*line)).collect();
        if let Some(&line) = exact
            .first()
            .filter(|first| exact.iter().all(|it| lines[*it].party == lines[**first].party))
        {
            self.allot(payment, line, payment.amount, Basis::Stated, context);
            return true;
        }
        named.retain(|it| it.strength > Strength::Faint);
        let named: Vec<usize> = named.iter().map(|it| it.line).take(MOST_CANDIDATES).collect();
        let Some(&first) = named.first() else { return false };
        if named.iter().any(|it| {
            lines[*it].party != lines[first].party || lines[*it].currency != payment.currency
        }) {
            return self.ask(payment, &named, context);
        }

        // A row that was matched without a number gives way, and is tried again.
        let inferred =
            named.iter().flat_map(|line| self.shares(*line)).filter(|it| it.basis != Basis::Stated);
        let mut displaced: Vec<RowId> = inferred.map(|share| share.row).collect();
        displaced.dedup();
        displaced.retain(|row| self.take_back(*row, context));
        let is_settled = self.pay_named(payment, &named, context);
        for row in displaced {
            self.without_a_number(self.payment(row, context), context);
        }
        is_settled
    }

    fn pay_named(&mut self, payment: Payment, named: &[usize], context: Context) -> bool {
        let credits = named.iter().filter_map(|line| context.credits.get(line)).flatten();
        let related: BTreeSet<usize> =
            named.iter().chain(credits).copied().filter(|it| self.open[*it] != 0).collect();
        let related = Vec::from_iter(related);
        let is_whole = related.iter().map(|line| self.open[*line]).sum::<Cash>() == payment.amount;
        let exact = if is_whole {
            Some(related.clone())
        } else {
            self.combination(&related, payment.amount)
        };
        if let Some(lines) = exact {
            lines.iter().for_each(|line| {
                self.allot(payment, *line, self.open[*line], Basis::Stated, context)
            });
            return true;
        }
        let payable: Vec<usize> = named
            .iter()
            .copied()
            .filter(|it| self.open[*it].signum() == payment.amount.signum())
            .collect();
        let owed: Cash = payable.iter().map(|line| self.open[*line]).sum();
        let Some(&first) = payable.first() else {
            self.paid_twice.extend(named.first().map(|line| ((*line, payment.amount), payment.id)));
            return false;
        };
        if payment.amount.abs() > owed.abs() {
            // It may pay further invoices, or it quotes an old number out of habit.
            let payment = Payment { party: context.lines[first].party, ..payment };
            let mut others = self.open_of_party(payment, context);
            others.retain(|line| !payable.contains(line));
            let Some(further) = self.combination(&others, payment.amount - owed) else {
                return self.by_party(payment, context) || self.ask(payment, &payable, context);
            };
            further.iter().for_each(|line| {
                self.allot(payment, *line, self.open[*line], Basis::Inferred, context)
            });
        } else if payment.party.is_none()
            && payment.row.party.is_some()
            && context.lines[first].party.is_some()
        {
            // Neither the name nor the amount fits.
            return self.ask(payment, &payable, context);
        }
        let mut left = payment.amount.abs();
        for line in payable {
            let part = left.min(self.open[line].abs());
            left -= part;
            if part > 0 {
                self.allot(payment, line, part * payment.amount.signum(), Basis::Stated, context);
            }
        }
        true
    }
}
