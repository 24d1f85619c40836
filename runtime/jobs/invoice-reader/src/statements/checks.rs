//! The checks that every statement passes before it is counted, whatever its format.

use std::collections::HashSet;

use jiff::civil::Date;
use ngari_books::invoice::Issued;
use ngari_books::statement::{AccountKind, Statement, Transaction};
use ngari_books::{Doubt, DoubtKind, LeftOut, Reading};
use rust_decimal::Decimal;

/// A statement that is being read, with the rows that could not be.
pub(super) struct Draft {
    pub(super) statement: Statement,
    pub(super) unread: Vec<LeftOut>,
}

impl Draft {
    pub(super) fn new(format: &str) -> Self {
        let statement = Statement {
            place: None,
            kind: AccountKind::Bank,
            account: None,
            name: None,
            format: format.into(),
            currency: None,
            from: None,
            to: None,
            opening: None,
            closing: None,
            transactions: Vec::new(),
            assumed: None,
        };
        Self { statement, unread: Vec::new() }
    }

    /// Leaves out the row on `line`.
    pub(super) fn leave_out(&mut self, line: u32, date: Option<Date>, cause: impl Into<String>) {
        self.unread.push(left_out(Some(line), cause, date));
    }

    /// Leaves out the whole statement.
    pub(super) fn refuse(self, cause: impl Into<String>, reading: &mut Reading) {
        let Statement { from, to, transactions, .. } = self.statement;
        let days = transactions.iter().map(|row| row.date).chain(from).chain(to);
        let mut whole = left_out(None, cause, days);
        whole.doubt.dates.extend(self.unread.into_iter().flat_map(|row| row.doubt.dates));
        reading.left_out.push(whole);
    }

    /// Adds the statement to `reading` if its balances add up, and leaves it out otherwise.
    pub(super) fn finish(mut self, reading: &mut Reading) {
        let statement = &mut self.statement;
        let moved = net_sum(&statement.transactions);
        // A row that could not be read already explains a difference.
        if let Some((opening, closing)) = statement.opening.zip(statement.closing)
            && self.unread.is_empty()
            && opening + moved != closing
        {
            let cause = format!(
                "the statement does not add up: its opening balance of {opening} and its rows make \
                 {}, and its closing balance is {closing}",
                opening + moved
            );
            return self.refuse(cause, reading);
        }
        statement.transactions.sort_by_key(|row| row.date);
        if let (Some(first), Some(last)) =
            (statement.transactions.first(), statement.transactions.last())
        {
            statement.from = statement.from.map(|from| from.min(first.date));
            statement.to = statement.to.map(|to| to.max(last.date));
        }
        if let Some(currency) = statement.currency {
            for row in &mut statement.transactions {
                row.amount = currency.round(row.amount);
                row.fee = currency.round(row.fee);
            }
        }

        // Undated rows belong to the statement's period.
        let period = left_out(None, "", statement.from.into_iter().chain(statement.to)).doubt.dates;
        let has_period = statement.from.is_some() && statement.to.is_some();
        for row in self.unread.iter_mut().filter(|row| has_period && row.doubt.dates.is_empty()) {
            row.doubt.dates.clone_from(&period);
        }
        let says_something =
            !statement.transactions.is_empty() || self.unread.is_empty() && statement.to.is_some();
        reading.left_out.append(&mut self.unread);
        match reading.statements.last_mut() {
            _ if !says_something => {}
            Some(earlier) if continues(earlier, &self.statement) => {
                earlier.to = self.statement.to;
                earlier.closing = self.statement.closing;
                earlier.transactions.append(&mut self.statement.transactions);
            }
            _ => reading.statements.push(self.statement),
        }
    }
}

/// Whether `later` is the next page or the next day of `earlier`.
fn continues(earlier: &Statement, later: &Statement) -> bool {
    earlier.account.is_some()
        && earlier.account == later.account
        && earlier.currency == later.currency
        && earlier.closing.is_some()
        && earlier.closing == later.opening
        && earlier.to <= later.to
}

/// Puts the rows of joined pages in order, and forgets the ids that do not tell rows apart.
pub(super) fn completed(mut reading: Reading) -> Reading {
    for statement in &mut reading.statements {
        statement.transactions.sort_by_key(|row| row.date);
        let mut seen = HashSet::new();
        let ids = statement.transactions.iter().filter_map(|row| row.id.as_deref());
        let repeated: HashSet<String> =
            ids.filter(|id| !seen.insert(*id)).map(Into::into).collect();
        for row in &mut statement.transactions {
            row.id.take_if(|id| repeated.contains(id));
        }
    }
    reading
}

/// By how much the rows change the balance.
pub(super) fn net_sum(rows: &[Transaction]) -> Decimal {
    rows.iter().map(|row| row.amount - row.fee).sum()
}

/// A reading of a file that is a statement, and of which nothing can be counted.
pub(super) fn refusal(cause: impl Into<String>) -> Reading {
    Reading { left_out: vec![left_out(None, cause, None)], ..Reading::default() }
}

/// Says that payments on `days` may be missing. Several days stand for the whole time between them,
/// so the first day of each month in between is named too.
pub(super) fn left_out(
    line: Option<u32>,
    cause: impl Into<String>,
    days: impl IntoIterator<Item = Date>,
) -> LeftOut {
    let mut days = Vec::from_iter(days);
    if let Some((first, last)) = days.iter().min().copied().zip(days.iter().max().copied()) {
        let next_month = |day: &Date| day.last_of_month().tomorrow().ok();
        days.extend(std::iter::successors(Some(first), next_month).take_while(|day| *day < last));
    }
    days.sort();
    days.dedup();
    let dates = days.into_iter().map(Issued::On).collect();
    let doubt = Doubt { dates, ..Doubt::from(cause.into()) }.of_kind(DoubtKind::Payment);
    LeftOut { place: line.map(|line| format!("line {line}")), doubt }
}
