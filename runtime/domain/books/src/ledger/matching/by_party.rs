//! Matches a row that gives no invoice's number, by its party and its amount.

use jiff::ToSpan;

use super::{Basis, Context, MOST_CANDIDATES, Matcher, Payment};
use crate::ledger::Line;
use crate::ledger::references::quotes_another_number;
use crate::words::fold;

/// A row that comes up to this many days before an invoice's date is asked about.
const DAYS_EARLY: i64 = 5;
/// A row with nothing but the same amount is asked about for this many days after an invoice's date.
const DAYS_LATE_BY_AMOUNT: i64 = 120;
/// A card payment reaches the statement within this many days of its receipt.
const DAYS_AFTER_A_RECEIPT: i64 = 7;

impl Matcher {
    pub(super) fn without_a_number(&mut self, payment: Payment, context: Context) {
        let mut candidates = self.open_of_party(payment, context);
        // The row may be for an invoice that is not in the vault.
        let quotes_another =
            candidates.iter().any(|it| quotes_another_number(payment.row, &context.lines[*it]));
        if self.is_returned_to_its_party(payment, context)
            || (!quotes_another && !is_wages(payment) && self.by_party(payment, context))
            || self.is_prepayment_of_its_party(payment, context)
        {
            return;
        }
        if candidates.is_empty() {
            let since = context.lines.partition_point(|it| {
                it.date < payment.row.date.saturating_sub(DAYS_LATE_BY_AMOUNT.days())
            });
            let alike =
                self.open_by_amount.range((payment.amount, since)..=(payment.amount, usize::MAX));
            candidates.extend(alike.take(MOST_CANDIDATES).map(|(_, line)| *line).filter(|index| {
                let line = &context.lines[*index];
                line.currency == payment.currency
                    && is_in_time(payment, line)
                    && (payment.party.is_none() || line.party.is_none())
            }));
            // The card payment of a receipt, whatever name the bank gives the shop.
            if let Some(receipt) = candidates
                .first()
                .filter(|_| candidates.iter().all(|it| context.lines[*it].is_receipt))
            {
                return self.allot(payment, *receipt, payment.amount, Basis::Inferred, context);
            }
        }
        self.ask(payment, &candidates, context);
    }

    /// Returns whether open invoices of the row's party come to exactly its amount.
    pub(super) fn by_party(&mut self, payment: Payment, context: Context) -> bool {
        if payment.party.is_none() {
            return false;
        }
        let key = |line| (payment.party, payment.amount, line);
        let equal = self.open_by_party_and_amount.range(key(0)..=key(usize::MAX)).map(|it| it.2);
        let mut equal: Vec<usize> = equal.take(MOST_CANDIDATES).collect();
        equal.retain(|it| can_pay(payment, &context.lines[*it]));
        // An invoice that the owner added goes before one that anyone could have mailed.
        equal.sort_by_key(|it| context.lines[*it].sender.is_some());
        if let Some(&oldest) = equal.first() {
            let basis = if equal.len() > 1 { Basis::Oldest } else { Basis::Inferred };
            self.allot(payment, oldest, payment.amount, basis, context);
            return true;
        }
        let mut open = self.open_of_party(payment, context);
        open.retain(|line| can_pay(payment, &context.lines[*line]));
        let mut sum = 0;
        let run = open.iter().position(|line| {
            sum += self.open[*line];
            sum == payment.amount
        });
        let Some(lines) = run
            .map(|last| open[..=last].to_vec())
            .or_else(|| self.combination(&open, payment.amount))
        else {
            return false;
        };
        lines.iter().for_each(|line| {
            self.allot(payment, *line, self.open[*line], Basis::Inferred, context)
        });
        true
    }

    /// The latest of the party's open invoices that the row could pay, the oldest first.
    pub(super) fn open_of_party(&self, payment: Payment, context: Context) -> Vec<usize> {
        if payment.party.is_none() {
            return Vec::new();
        }
        let end = context
            .lines
            .partition_point(|it| it.date <= payment.row.date.saturating_add(DAYS_EARLY.days()));
        let open = self
            .open_by_party
            .range((payment.party, 0)..(payment.party, end))
            .map(|(_, line)| *line);
        let mut latest: Vec<usize> = open
            .rev()
            .take(MOST_CANDIDATES)
            .filter(|it| is_in_time(payment, &context.lines[*it]))
            .collect();
        latest.reverse();
        latest
    }

    pub(super) fn fits_a_confirmed_invoice(&self, payment: Payment, context: Context) -> bool {
        let key = |line| (payment.party, payment.amount, line);
        let mut equal =
            self.open_by_party_and_amount.range(key(0)..=key(usize::MAX)).take(MOST_CANDIDATES);
        equal.any(|(_, _, line)| !context.lines[*line].is_unconfirmed())
    }
}

/// An employee may bear a supplier's name, or also write invoices.
fn is_wages(payment: Payment) -> bool {
    const WAGES: [&str; 11] = [
        "wage",
        "wages",
        "salary",
        "payroll",
        "lohn",
        "gehalt",
        "salaire",
        "nomina",
        "salario",
        "stipendio",
        "salaris",
    ];
    let mut words = payment.row.text.split(|c: char| !c.is_alphabetic());
    payment.amount < 0 && words.any(|word| WAGES.contains(&&*fold(word)))
}

/// Whether a row without a number may be taken to pay this line, with no question.
fn can_pay(payment: Payment, line: &Line) -> bool {
    line.currency == payment.currency && line.date <= payment.row.date && is_in_time(payment, line)
}

/// Whether a row without a number can be the payment of this line, going by their dates.
fn is_in_time(payment: Payment, line: &Line) -> bool {
    let day = payment.row.date;
    line.date <= day.saturating_add(DAYS_EARLY.days())
        && (!line.is_receipt || day <= line.date.saturating_add(DAYS_AFTER_A_RECEIPT.days()))
}
