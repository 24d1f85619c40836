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
use crate::ledger::Omission;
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
    /// What all of these figures may lack, such as files that are still being read.
    pub coverage: Vec<String>,
    files: usize,

    /// These two are of today, whatever the period.
    owed_to_you: Debts<'a>,
    you_owe: Debts<'a>,
    tax: TaxFigures,
    bank: BankFigures,
    bank_warnings: Vec<String>,
    tax_warnings: Vec<String>,

    /// How many questions are open.
    questions: usize,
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
    waiting: Sums,
    left_out_count: usize,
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
        let (tax, bank) = (self.tax_report(period), self.bank_summary(period));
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
            coverage: Vec::new(),
            tax_warnings: spelled_out(&tax.caveats),
            tax: tax.figures,
            bank_warnings: spelled_out(&bank.caveats),
            bank: bank.figures,
            questions: summary.caveats.questions,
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
            left_out_count: summary.caveats.left_out.len(),
            waiting: summary.caveats.waiting,
            outstanding: side.outstanding,
            overdue: side.overdue,
            debtors: side.debts,
            debtor_count,
            payments_known_until: side.known.until,
        }
    }
}

/// An answer's caveats, for a page that has no list of what is left out.
fn spelled_out(caveats: &super::Caveats) -> Vec<String> {
    const MOST_NAMED: usize = 3;
    let named = caveats.left_out.iter().take(MOST_NAMED);
    let named = named.map(|it| {
        format!("Not counted: {}, since {}.", crate::located(&it.source, &it.place), it.reason)
    });
    let more = caveats
        .left_out
        .len()
        .checked_sub(MOST_NAMED + 1)
        .map(|it| format!("Nor are {} more.", it + 1));
    caveats
        .waiting_sentence()
        .into_iter()
        .chain(named)
        .chain(more)
        .chain(caveats.notes.iter().cloned())
        .collect()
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
