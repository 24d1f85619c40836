//! Rows that speak of an invoice and pay nothing more of it: prepayments, and payments that come back.

use jiff::ToSpan;

use super::{Basis, Context, Matcher, Payment, towards_owner};
use crate::words::fold;

/// The starts of the words by which banks call a payment that has bounced or been reversed.
const RETURNS: [&str; 14] = [
    "return",
    "unpaid",
    "revers",
    "bounce",
    "chargeback",
    "rucklast",
    "ruecklast",
    "ruckbuch",
    "rueckbuch",
    "retour",
    "impaye",
    "rejet",
    "devol",
    "storn",
];
/// A bank may add its fee to a payment that it takes back, of at most this many whole units.
const LARGEST_FEE: i128 = 25;

impl Matcher {
    /// Whether one of `lines` has already taken this row off its total. The row then pays no more of it.
    pub(super) fn is_prepayment(
        &mut self,
        payment: Payment,
        lines: &[usize],
        context: Context,
    ) -> bool {
        let key = |line: usize| (context.lines[line].party, payment.amount, line);
        let is_before = |line: &&usize| payment.row.date <= context.lines[**line].date;
        let Some(&line) =
            lines.iter().filter(is_before).find(|it| self.prepayments.contains(&key(**it)))
        else {
            return false;
        };
        self.prepayments.remove(&key(line));
        self.allot(payment, line, 0, Basis::Stated, context);
        true
    }

    pub(super) fn is_prepayment_of_its_party(
        &mut self,
        payment: Payment,
        context: Context,
    ) -> bool {
        let since = context.lines.partition_point(|line| line.date < payment.row.date);
        let mut later = self.prepayments.range(
            (payment.party, payment.amount, since)..=(payment.party, payment.amount, usize::MAX),
        );
        let within_a_year =
            |line: &usize| context.lines[*line].date <= payment.row.date.saturating_add(1.year());
        let next =
            later.next().map(|it| it.2).filter(within_a_year).filter(|_| payment.party.is_some());
        self.is_prepayment(payment, next.as_slice(), context)
    }

    /// Whether the row takes back a payment of one of `lines`, which is then open again.
    pub(super) fn is_returned(
        &mut self,
        payment: Payment,
        lines: &[usize],
        context: Context,
    ) -> bool {
        let fee = LARGEST_FEE * 10_i128.pow(payment.currency.decimals());
        for &index in lines {
            let line = &context.lines[index];
            let has_open_credit = context
                .credits
                .get(&index)
                .is_some_and(|all| all.iter().any(|it| self.open[*it] != 0));
            if line.total.is_sign_negative()
                || towards_owner(line) == payment.amount.signum()
                || has_open_credit
            {
                continue;
            }
            if self.paid_twice.remove(&(index, -payment.amount)).is_some() {
                return true;
            }
            let paid: i128 = self.shares(index).iter().map(|share| share.amount).sum();
            let mut amounts = self.shares(index).iter().rev().map(|share| share.amount);
            let is_it = |it: &i128| {
                it.signum() == towards_owner(line)
                    && it.abs() <= paid.abs()
                    && (0..=fee).contains(&(payment.amount.abs() - it.abs()))
            };
            if let Some(amount) = amounts.find(is_it).filter(|_| line.currency == payment.currency)
            {
                self.allot(payment, index, -amount, Basis::Stated, context);
                return true;
            }
        }
        false
    }

    /// Without a number, the row must say that it is a return.
    pub(super) fn is_returned_to_its_party(&mut self, payment: Payment, context: Context) -> bool {
        let last = self
            .last_paid
            .get(&(payment.party, -payment.amount))
            .copied()
            .filter(|_| payment.party.is_some());
        let says_so = || {
            payment
                .row
                .text
                .split_whitespace()
                .map(fold)
                .any(|word| RETURNS.iter().any(|it| word.starts_with(it)))
        };
        last.is_some() && says_so() && self.is_returned(payment, last.as_slice(), context)
    }
}
