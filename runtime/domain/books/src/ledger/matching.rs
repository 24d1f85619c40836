//! Matches rows of money to invoices, one row at a time.
//!
//! A row pays the invoices whose numbers it gives. Without a number, it pays those of its party that
//! come to exactly its amount. Any other likeness is a question for the owner. Each row costs a few
//! look-ups, however many came before it.

use std::collections::{BTreeSet, HashMap};

use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::accounts::{Accounts, RowId};
use super::references::{References, Strength};
use super::{Line, PartyId};
use crate::Answers;
use crate::names::name_words;
use crate::statement::Transaction;
use crate::{Currency, Direction};

/// A row may come this many days before its invoice's date: with the invoice's number, and without.
const DAYS_EARLY_BY_NUMBER: i64 = 90;
const DAYS_EARLY: i64 = 5;
/// A row with nothing but the same amount is asked about for this many days after an invoice's date.
const DAYS_LATE_BY_AMOUNT: i64 = 120;
/// A card payment reaches the statement within this many days of its receipt.
const DAYS_AFTER_A_RECEIPT: i64 = 7;
/// Of a party's open invoices, this many of the latest are tried in every combination.
const MOST_COMBINED: usize = 10;
/// The most invoices that are looked at for one row in any other way.
const MOST_CANDIDATES: usize = 50;

/// An amount in a currency's smallest unit, positive for money that comes to the owner.
type Cash = i128;

fn cash(amount: Decimal, currency: Currency) -> Cash {
    currency.round(amount).mantissa()
}

fn towards_owner(line: &Line) -> Cash {
    if line.direction == Direction::Issued { 1 } else { -1 }
}

/// What matching reads and never changes.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) lines: &'a [Line],
    pub(super) accounts: &'a Accounts,
    pub(super) references: &'a References,
    /// The credit notes of each invoice that has any.
    pub(super) credits: &'a HashMap<usize, Vec<usize>>,
    pub(super) answers: &'a Answers,
}

/// A row as it is being matched.
#[derive(Clone, Copy)]
struct Payment<'a> {
    id: RowId,
    row: &'a Transaction,
    amount: Cash,
    currency: Currency,
    party: Option<PartyId>,
}

/// The part of a row that pays one invoice.
#[derive(Clone, Copy)]
pub(super) struct Share {
    row: RowId,
    amount: Cash,
    pub(super) date: Date,
    basis: Basis,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Basis {
    /// The row gives the invoice's number, or the owner has said so.
    Stated,
    /// The party and the amount fit.
    Inferred,
    /// They fit several invoices, of which this is the oldest.
    Oldest,
}

pub(super) struct Matcher {
    /// For each line, the money that has yet to move.
    open: Vec<Cash>,
    shares: HashMap<usize, Vec<Share>>,
    lines_of_row: HashMap<RowId, Vec<usize>>,
    open_by_party: BTreeSet<(Option<PartyId>, usize)>,
    open_by_amount: BTreeSet<(Cash, usize)>,
    open_by_party_and_amount: BTreeSet<(Option<PartyId>, Cash, usize)>,
    /// The parties that the owner's answers have shown to stand behind a row's words.
    aliases: HashMap<String, PartyId>,
    /// Rows that may pay an invoice.
    pub(super) doubtful: Vec<(RowId, usize)>,
}

/// The words by which the other side of a row is known again.
fn payer(row: &Transaction) -> String {
    let words = name_words(row.party.as_deref().unwrap_or(&row.text));
    words.filter(|word| !word.contains(|c: char| c.is_ascii_digit())).take(8).collect()
}

/// The id of the question whether a row pays an invoice.
pub(super) fn question_id(row: &Transaction, line: &Line) -> String {
    format!("payment:{}:{}:{}", row.date, row.amount, line.key())
}

impl Matcher {
    pub(super) fn new(lines: &[Line]) -> Self {
        let open: Vec<Cash> = lines
            .iter()
            .map(|it| {
                towards_owner(it)
                    * cash(it.total - it.prepaid.min(it.total.max(Decimal::ZERO)), it.currency)
            })
            .collect();
        let open_lines =
            || lines.iter().zip(&open).enumerate().filter(|(_, (_, open))| **open != 0);
        Self {
            open_by_party: open_lines().map(|(index, (line, _))| (line.party, index)).collect(),
            open_by_amount: open_lines().map(|(index, (_, open))| (*open, index)).collect(),
            open_by_party_and_amount: open_lines()
                .map(|(index, (line, open))| (line.party, *open, index))
                .collect(),
            open,
            shares: HashMap::new(),
            lines_of_row: HashMap::new(),
            aliases: HashMap::new(),
            doubtful: Vec::new(),
        }
    }

    /// What is left to pay of a line after these rows, with its total's sign.
    pub(super) fn unpaid(&self, index: usize, line: &Line) -> Decimal {
        Decimal::from_i128_with_scale(
            self.open[index] * towards_owner(line),
            line.currency.decimals(),
        )
    }

    pub(super) fn shares(&self, index: usize) -> &[Share] {
        self.shares.get(&index).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_share_of(&self, index: usize, amount: Decimal, currency: Currency) -> bool {
        self.shares(index).iter().any(|share| share.amount.abs() == cash(amount, currency).abs())
    }

    pub(super) fn is_oldest_of_equals(&self, index: usize) -> bool {
        self.shares(index).iter().any(|share| share.basis == Basis::Oldest)
    }

    pub(super) fn is_matched(&self, row: RowId) -> bool {
        self.lines_of_row.contains_key(&row)
    }

    /// Returns the lines that the row pays.
    pub(super) fn take_in(&mut self, id: RowId, context: Context) -> Vec<usize> {
        let payment = self.payment(id, context);
        if payment.amount != 0 && !self.by_number(payment, context) {
            self.without_a_number(payment, context);
        }
        self.lines_of_row.get(&id).cloned().unwrap_or_default()
    }

    fn payment<'a>(&self, id: RowId, context: Context<'a>) -> Payment<'a> {
        let row = &context.accounts.row(id).transaction;
        let currency = context.accounts.account_of(id).currency;
        let by_alias = || self.aliases.get(&payer(row)).copied();
        let party =
            context.references.party(row).or_else(|| (!self.aliases.is_empty()).then(by_alias)?);
        Payment { id, row, amount: cash(row.amount, currency), currency, party }
    }

    /// Returns whether the numbers that the row gives have settled it, or made it a question.
    fn by_number(&mut self, payment: Payment, context: Context) -> bool {
        let lines = context.lines;
        let latest = payment.row.date.saturating_add(DAYS_EARLY_BY_NUMBER.days());
        let mut named = context.references.invoices(payment.row, lines);
        named.retain(|it| {
            let line = &lines[it.line];
            let is_its_party = match payment.party.zip(line.party) {
                Some((payer, party)) => payer == party,
                None => {
                    it.strength == Strength::Distinctive
                        || (it.strength == Strength::Short && self.open[it.line] == payment.amount)
                }
            };
            is_its_party && line.date <= latest
        });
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
        // The invoice has already taken this payment off its total.
        let is_prepayment =
            |line: &Line| towards_owner(line) * cash(line.prepaid, line.currency) == payment.amount;
        if let Some(&line) = named
            .iter()
            .find(|it| is_prepayment(&context.lines[**it]) && self.shares(**it).is_empty())
        {
            self.allot(payment, line, 0, Basis::Stated, context);
            return true;
        }
        let payable: Vec<usize> = named
            .iter()
            .copied()
            .filter(|it| self.open[*it].signum() == payment.amount.signum())
            .collect();
        let owed: Cash = payable.iter().map(|line| self.open[*line]).sum();
        let Some(&first) = payable.first() else { return false };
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

    fn without_a_number(&mut self, payment: Payment, context: Context) {
        if self.by_party(payment, context) {
            return;
        }
        let mut candidates = self.open_of_party(payment, context);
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
            if let Some(receipt) = candidates.iter().find(|it| context.lines[**it].is_receipt) {
                return self.allot(payment, *receipt, payment.amount, Basis::Inferred, context);
            }
        }
        self.ask(payment, &candidates, context);
    }

    /// Returns whether open invoices of the row's party come to exactly its amount.
    fn by_party(&mut self, payment: Payment, context: Context) -> bool {
        if payment.party.is_none() {
            return false;
        }
        let key = |line| (payment.party, payment.amount, line);
        let equal = self.open_by_party_and_amount.range(key(0)..=key(usize::MAX)).map(|it| it.2);
        let mut equal: Vec<usize> = equal.take(MOST_CANDIDATES).collect();
        equal.retain(|it| {
            context.lines[*it].currency == payment.currency
                && is_in_time(payment, &context.lines[*it])
        });
        // An invoice that the owner added goes before one that anyone could have mailed.
        equal.sort_by_key(|it| context.lines[*it].sender.is_some());
        if let Some(&oldest) = equal.first() {
            let basis = if equal.len() > 1 { Basis::Oldest } else { Basis::Inferred };
            self.allot(payment, oldest, payment.amount, basis, context);
            return true;
        }
        let mut open = self.open_of_party(payment, context);
        open.retain(|line| context.lines[*line].currency == payment.currency);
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
    fn open_of_party(&self, payment: Payment, context: Context) -> Vec<usize> {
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

    /// Some of the last of `lines` whose open amounts add up to `amount`.
    fn combination(&self, lines: &[usize], amount: Cash) -> Option<Vec<usize>> {
        let lines = &lines[lines.len().saturating_sub(MOST_COMBINED)..];
        // The bits of a sum's index say which lines are in it.
        let mut sums: Vec<Cash> = vec![0];
        for line in lines {
            for earlier in 0..sums.len() {
                sums.push(sums[earlier] + self.open[*line]);
                if sums.last() == Some(&amount) {
                    let chosen = sums.len() - 1;
                    return Some(
                        (0..lines.len())
                            .filter(|bit| chosen >> bit & 1 == 1)
                            .map(|bit| lines[bit])
                            .collect(),
                    );
                }
            }
        }
        None
    }

    /// Follows the owner's answers about these candidates, or asks about the first that has none.
    /// Returns false if there is nothing to follow or to ask.
    fn ask(&mut self, payment: Payment, candidates: &[usize], context: Context) -> bool {
        let mut left = payment.amount;
        let mut unanswered = None;
        for &index in candidates {
            let line = &context.lines[index];
            if self.open[index].signum() != left.signum() || left == 0 {
                continue;
            }
            let answer = (!context.answers.is_empty())
                .then(|| context.answers.get(&question_id(payment.row, line)));
            match answer.flatten() {
                Some(true) => {
                    // In another currency, the owner's word is that it is paid in full.
                    let is_foreign = line.currency != payment.currency;
                    let part = if is_foreign {
                        self.open[index]
                    } else {
                        left.signum() * left.abs().min(self.open[index].abs())
                    };
                    left = if is_foreign { 0 } else { left - part };
                    self.allot(payment, index, part, Basis::Stated, context);
                    let name = payer(payment.row);
                    if payment.party.is_none() && !name.is_empty() {
                        self.aliases.extend(line.party.map(|party| (name, party)));
                    }
                }
                Some(false) => {}
                None if line.stated_paid.abs() < line.total.abs() => {
                    unanswered = unanswered.or(Some(index))
                }
                None => {}
            }
        }
        let unanswered = unanswered.filter(|_| left != 0);
        self.doubtful.extend(unanswered.map(|line| (payment.id, line)));
        unanswered.is_some() || left != payment.amount
    }

    fn allot(
        &mut self,
        payment: Payment,
        line: usize,
        amount: Cash,
        basis: Basis,
        context: Context,
    ) {
        self.set_open(line, self.open[line] - amount, context);
        self.shares.entry(line).or_default().push(Share {
            row: payment.id,
            amount,
            date: payment.row.date,
            basis,
        });
        self.lines_of_row.entry(payment.id).or_default().push(line);
    }

    /// Undoes a row's match, unless some part of it was stated. Returns whether it did.
    fn take_back(&mut self, row: RowId, context: Context) -> bool {
        let lines = self.lines_of_row.get(&row).cloned().unwrap_or_default();
        let mut shares = lines.iter().flat_map(|line| self.shares(*line));
        if lines.is_empty() || shares.any(|share| share.row == row && share.basis == Basis::Stated)
        {
            return false;
        }
        self.lines_of_row.remove(&row);
        for line in lines {
            let shares = self.shares.entry(line).or_default();
            let amount: Cash =
                shares.extract_if(.., |share| share.row == row).map(|share| share.amount).sum();
            self.set_open(line, self.open[line] + amount, context);
        }
        true
    }

    fn set_open(&mut self, line: usize, open: Cash, context: Context) {
        let party = context.lines[line].party;
        let before = std::mem::replace(&mut self.open[line], open);
        self.open_by_amount.remove(&(before, line));
        self.open_by_party_and_amount.remove(&(party, before, line));
        if open == 0 {
            self.open_by_party.remove(&(party, line));
        } else {
            self.open_by_party.insert((party, line));
            self.open_by_amount.insert((open, line));
            self.open_by_party_and_amount.insert((party, open, line));
        }
    }
}

/// Whether a row without a number can be the payment of this line, going by their dates.
fn is_in_time(payment: Payment, line: &Line) -> bool {
    let day = payment.row.date;
    line.date <= day.saturating_add(DAYS_EARLY.days())
        && (!line.is_receipt || day <= line.date.saturating_add(DAYS_AFTER_A_RECEIPT.days()))
}
