//! The figures of the console's pages of the books.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use ngari_book_types::Selection;
use serde::Serialize;

use super::bank::BankFigures;
use super::debts::Debtor;
use super::summary::{Side, Sums};
use super::tax::TaxFigures;
use super::{Entry, Grouping, Query, Status, Summary};
use crate::ledger::{Omission, TableQuestion};
use crate::question::Question;
use crate::{Direction, Ledger, Period, Totals};

const PAGE: usize = 100;
/// The most that any other list holds.
const MOST_LISTED: usize = 200;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Books"))]
pub struct Overview<'a> {
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    from: Date,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    to: Date,
    #[serde(flatten)]
    sums: Sums,
    months: BTreeMap<String, Sums>,
    parties: BTreeMap<String, Sums>,
    /// How many invoices went the other way.
    others: usize,
    selected: Sums,
    /// One page of the selected invoices, the latest first.
    invoices: Vec<Entry<'a>>,
    waiting: Sums,
    left_out: Vec<&'a Omission>,
    left_out_count: usize,
    duplicates: usize,
    pub notes: BTreeSet<String>,
    files: usize,

    /// These two are of today, whatever the period.
    owed_to_you: Debts<'a>,
    you_owe: Debts<'a>,
    tax: TaxFigures,
    bank: BankFigures,
    bank_notes: BTreeSet<String>,

    questions: Vec<Question>,
    question_count: usize,
    table_questions: &'a [TableQuestion],
    dismissed: &'a [(String, Option<String>)],
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Debts<'a> {
    outstanding: Totals,
    overdue: Totals,
    debtors: Vec<Debtor<'a>>,
    debtor_count: usize,
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    payments_known_until: Option<Date>,
    /// Why some of it may have been paid.
    doubts: Vec<String>,
}

impl Ledger {
    /// The invoices that the page lists for this selection, which an export of it holds too.
    pub fn selection(&self, period: Period, selection: &Selection, today: Date) -> Summary<'_> {
        let mut summary = self.summary(query_of(period, selection, today));
        let side = if selection.issued { &mut summary.issued } else { &mut summary.received };
        *side = Side::of(selected(&side.invoices, selection), None);
        summary
    }

    pub fn overview(&self, period: Period, selection: &Selection, today: Date) -> Overview<'_> {
        let summary =
            self.summary(Query { by: Some(Grouping::Month), ..query_of(period, selection, today) });
        let side = if selection.issued { summary.issued } else { summary.received };
        let selected = selected(&side.invoices, selection);
        let is_other = |index: &usize| {
            self.lines[*index].direction != direction_of(selection) && !self.is_waiting(*index)
        };
        let bank = self.bank_summary(period);
        let mut questions = self.questions();
        questions.truncate(MOST_LISTED);
        Overview {
            from: period.from,
            to: period.to,
            parties: Grouping::Party.groups(&side.invoices),
            sums: Sums { count: side.count, totals: side.totals },
            months: side.groups,
            others: self.issued_in(period).filter(is_other).count(),
            selected: Sums::of(&selected),
            invoices: selected.into_iter().rev().skip(selection.skip).take(PAGE).collect(),
            waiting: summary.caveats.waiting,
            left_out_count: summary.caveats.left_out.len(),
            left_out: summary.caveats.left_out.into_iter().take(MOST_LISTED).collect(),
            duplicates: summary.duplicates,
            notes: summary.caveats.notes,
            files: self.files,
            owed_to_you: self.debts(Direction::Issued, today),
            you_owe: self.debts(Direction::Received, today),
            tax: self.tax_report(period).figures,
            bank: bank.figures,
            bank_notes: bank.caveats.notes,
            questions,
            question_count: summary.caveats.questions,
            table_questions: self.table_questions(),
            dismissed: &self.dismissed()[..self.dismissed().len().min(MOST_LISTED)],
        }
    }

    fn debts(&self, direction: Direction, today: Date) -> Debts<'_> {
        let all = Query::of(Period::ALL_TIME, today);
        let summary =
            self.summary(Query { direction: Some(direction), status: Some(Status::Unpaid), ..all });
        let mut side =
            if direction == Direction::Issued { summary.issued } else { summary.received };
        let debtor_count = side.debts.len();
        side.debts.truncate(MOST_LISTED);
        Debts {
            doubts: self.doubts_about_payment(&side.invoices, side.known),
            outstanding: side.outstanding,
            overdue: side.overdue,
            debtors: side.debts,
            debtor_count,
            payments_known_until: side.known.until,
        }
    }
}

fn direction_of(selection: &Selection) -> Direction {
    if selection.issued { Direction::Issued } else { Direction::Received }
}

fn query_of(period: Period, selection: &Selection, today: Date) -> Query {
    let status = selection.unpaid.then_some(Status::Unpaid);
    Query { direction: Some(direction_of(selection)), status, ..Query::of(period, today) }
}

fn selected<'a>(entries: &[Entry<'a>], selection: &Selection) -> Vec<Entry<'a>> {
    let is_in = |entry: &Entry, by: Grouping, name: &Option<String>| {
        name.as_ref().is_none_or(|it| *it == by.name_of(entry))
    };
    let is_selected = |entry: &&Entry| {
        is_in(entry, Grouping::Month, &selection.month)
            && is_in(entry, Grouping::Party, &selection.party)
            && selection.currency.as_ref().is_none_or(|it| it == entry.currency.code())
    };
    entries.iter().filter(is_selected).copied().collect()
}
