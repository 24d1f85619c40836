//! Who owes the owner, and whom the owner owes, by the age of the debt.

use std::collections::BTreeMap;

use jiff::civil::Date;
use ngari_rendering::{Block, Column, Document, Table, counted};
use serde::Serialize;

use super::summary::{NOT_STATED, Side};
use super::{Entry, Status, Summary, opening};
use crate::{Currency, Direction, Totals};

/// The parties that a document lists by name. The rest share one row.
const MOST_DEBTORS: usize = 10;
const AGES: [&str; 4] = ["Not overdue", "1 to 30 days", "31 to 60 days", "Over 60 days"];

/// What is open between the owner and one party.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Debtor<'a> {
    pub party: Option<&'a str>,
    pub count: usize,
    pub outstanding: Totals,
    /// Not overdue, and overdue by up to 30 days, by up to 60, and by more.
    pub by_age: [Totals; 4],
}

impl<'a> Debtor<'a> {
    /// The largest debt in the owner's currency comes first.
    pub(super) fn all_of(
        entries: &[Entry<'a>],
        today: Date,
        currency: Option<Currency>,
    ) -> Vec<Self> {
        let mut by_party = BTreeMap::<_, Self>::new();
        for entry in entries.iter().filter(|it| !it.outstanding.is_zero()) {
            let debtor = by_party
                .entry(entry.line.party)
                .or_insert_with(|| Self { party: entry.party, ..Self::default() });
            debtor.add(entry, today);
        }
        let mut all = Vec::from_iter(by_party.into_values());
        all.sort_by_key(|it| std::cmp::Reverse(it.outstanding.in_currency(currency)));
        all
    }

    fn add(&mut self, entry: &Entry, today: Date) {
        let late = entry.due.filter(|_| entry.status == Status::Overdue);
        let age = match late.map(|due| (today - due).get_days()) {
            None => 0,
            Some(..=30) => 1,
            Some(31..=60) => 2,
            Some(_) => 3,
        };
        self.count += 1;
        self.outstanding.add(entry.outstanding, entry.currency);
        self.by_age[age].add(entry.outstanding, entry.currency);
    }
}

impl Summary<'_> {
    /// The sides that the question is about.
    pub(super) fn sides(&self) -> impl Iterator<Item = (Direction, &Side<'_>)> + Clone {
        let both = [(Direction::Issued, &self.issued), (Direction::Received, &self.received)];
        both.into_iter()
            .filter(|(direction, _)| self.query.direction.is_none_or(|it| it == *direction))
    }

    /// Puts the sentences on how far payments are known around `answer`. That none are known comes first.
    pub(super) fn with_payments_known(&self, answer: Vec<String>) -> Vec<String> {
        let listed = self.sides().filter(|(_, side)| side.count > 0);
        let sides: Vec<_> =
            if listed.clone().next().is_some() { listed.collect() } else { self.sides().collect() };
        let is_alike = sides.iter().all(|(_, side)| side.known.until == sides[0].1.known.until);
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for (direction, side) in sides.into_iter().take(if is_alike { 1 } else { 2 }) {
            let whose = match direction {
                _ if is_alike => "",
                Direction::Issued => " from customers",
                Direction::Received => " to suppliers",
            };
            match side.known.until {
                Some(day) => after.push(format!("Payments{whose} are known up to {day}.")),
                None => before.push(format!(
                    "No payments{whose} are known, so an invoice counts as unpaid unless it is marked as paid. Add a bank statement to see what is really open."
                )),
            }
        }
        [before, answer, after].concat()
    }

    pub(super) fn debts_document(&self) -> Document {
        let answer =
            self.sides().map(|(direction, side)| self.debt_sentence(direction, side)).collect();
        let mut document = opening(self.with_payments_known(answer));
        for (direction, side) in self.sides().filter(|(_, side)| !side.debts.is_empty()) {
            let (title, party) = match direction {
                Direction::Issued => ("Owed to you", "Customer"),
                Direction::Received => ("You owe", "Supplier"),
            };
            document.push(Block::Heading(title.into()));
            match &side.debts[..] {
                [_] => super::presentation::list(&mut document, side, party, true),
                _ => document.push(Block::Table(self.table_by_age(side, party))),
            }
        }
        document
    }

    fn debt_sentence(&self, direction: Direction, side: &Side) -> String {
        let is_overdue = self.query.status == Some(Status::Overdue);
        let which = self.filters();
        let who = |noun| match &side.debts[..] {
            [Debtor { party: Some(name), .. }] => (*name).to_owned(),
            all => counted(all.len(), noun),
        };
        let late = match &side.overdue {
            _ if is_overdue => ", all of it overdue".into(),
            overdue if overdue.is_zero() && side.invoices.iter().any(|it| it.due.is_none()) => {
                String::new()
            }
            overdue
                if overdue
                    .iter()
                    .any(|(code, sum)| side.outstanding.get(code).is_some_and(|all| sum > all)) =>
            {
                format!(". Before credit notes, {overdue} is overdue")
            }
            overdue if overdue.is_zero() => ", none of it overdue".into(),
            overdue => format!(", of which {overdue} is overdue"),
        };
        let (sum, count) = (&side.outstanding, counted(side.count, "invoice"));
        match direction {
            Direction::Issued if side.count == 0 && is_overdue => {
                format!("No invoice of yours{which} is overdue.")
            }
            Direction::Received if side.count == 0 && is_overdue => {
                format!("No bill{which} is overdue.")
            }
            Direction::Issued if side.count == 0 => {
                format!("No invoice of yours{which} is unpaid.")
            }
            Direction::Received if side.count == 0 => format!("No bill{which} is unpaid."),
            Direction::Issued => {
                format!("You are owed {sum} by {} on {count}{which}{late}.", who("customer"))
            }
            Direction::Received => {
                format!("You owe {sum} to {} on {count}{which}{late}.", who("supplier"))
            }
        }
    }

    fn table_by_age(&self, side: &Side, party: &str) -> Table {
        let cells = |name: String, debtor: &Debtor| {
            let ages = debtor
                .by_age
                .iter()
                .map(|it| if it.is_empty() { String::new() } else { it.to_string() });
            [name, debtor.outstanding.to_string()].into_iter().chain(ages).collect::<Vec<_>>()
        };
        let (named, others) = side.debts.split_at(side.debts.len().min(MOST_DEBTORS));
        let mut rows: Vec<_> =
            named.iter().map(|it| cells(it.party.unwrap_or(NOT_STATED).into(), it)).collect();
        if !others.is_empty() {
            let mut rest = Debtor::default();
            let is_named = |entry: &&Entry| named.iter().any(|it| it.party == entry.party);
            side.invoices
                .iter()
                .filter(|it| !is_named(it))
                .for_each(|it| rest.add(it, self.query.today));
            rows.push(cells(counted(others.len(), "other"), &rest));
        }
        let columns = [Column::text(party), Column::figures("Open")]
            .into_iter()
            .chain(AGES.map(Column::figures));
        Table { columns: columns.collect(), rows }
    }

    /// Whether the invoices with one number are paid.
    pub(super) fn payment_document(&self, number: &str) -> Document {
        const MOST_SENTENCES: usize = 10;
        let mut answer: Vec<_> =
            self.entries().take(MOST_SENTENCES).map(|it| self.payment_sentence(it)).collect();
        if answer.is_empty() {
            let status =
                self.query.status.map(|it| format!("{} ", it.as_str())).unwrap_or_default();
            let number = crate::words::excerpt(number);
            return opening(vec![format!(
                "No {status}invoice {number}{} is counted.",
                self.filters()
            )]);
        }
        if self.entries().any(|it| it.status != Status::Paid) {
            answer = self.with_payments_known(answer);
        }
        opening(answer)
    }

    fn payment_sentence(&self, entry: &Entry) -> String {
        let mut invoice =
            format!("{} ({}, {})", entry.line.description(), entry.money(entry.total), entry.date);
        invoice[..1].make_ascii_uppercase();
        let due = match (entry.due, entry.status) {
            (Some(due), Status::Overdue) => format!(" It was due on {due}."),
            (Some(due), _) => format!(" It is due on {due}."),
            (None, _) => String::new(),
        };
        match (entry.status, self.ledger.payments.last_paid(entry.index, entry.line)) {
            (Status::Paid, Some(day)) => format!("{invoice} was paid on {day}."),
            (Status::Paid, None) => format!("{invoice} is settled."),
            _ if entry.outstanding == entry.total => format!("{invoice} is unpaid.{due}"),
            _ => format!(
                "{invoice} is partly settled: {} is still open.{due}",
                entry.money(entry.outstanding)
            ),
        }
    }
}
