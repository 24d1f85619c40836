//! A period's totals by month and by party, and the invoices behind any one of those figures.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::civil::Date;
use ngari_book_types::Selection;
use serde::Serialize;

use crate::ledger::{Ledger, Line, Omission};
use crate::summary::{Side, Sums};
use crate::{Grouping, Period, Query};

const PAGE: usize = 100;
const MOST_LEFT_OUT: usize = 200;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Books"))]
pub struct Overview {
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
    invoices: Vec<Arc<Line>>,
    left_out: Vec<Omission>,
    left_out_count: usize,
    duplicates: usize,
    pub notes: BTreeSet<String>,
    files: usize,
}

impl Ledger {
    pub fn overview(&self, period: Period, selection: &Selection) -> Overview {
        let summary = self.summary(Query { by: Some(Grouping::Month), ..Query::of(period) });
        let (side, other) = match selection.issued {
            true => (summary.issued, summary.received),
            false => (summary.received, summary.issued),
        };
        let Side { count, totals, groups: parties, invoices } =
            Side::of(side.invoices, Some(Grouping::Supplier));
        let mut selected: Vec<_> = invoices.iter().rev().collect();
        for (by, name) in
            [(Grouping::Month, &selection.month), (Grouping::Supplier, &selection.party)]
        {
            let Some(name) = name else { continue };
            let key =
                invoices.iter().map(|line| by.of(line)).find(|it| it.1 == *name).map(|it| it.0);
            selected.retain(|line| Some(by.of(line).0) == key);
        }
        selected
            .retain(|line| selection.currency.as_ref().is_none_or(|it| it == line.currency.code()));
        Overview {
            from: period.from,
            to: period.to,
            sums: Sums { count, totals },
            months: side.groups,
            parties,
            others: other.count,
            selected: Sums::of(selected.iter().copied()),
            invoices: selected.into_iter().skip(selection.skip).take(PAGE).cloned().collect(),
            left_out_count: summary.left_out.len(),
            left_out: summary.left_out.into_iter().take(MOST_LEFT_OUT).collect(),
            duplicates: summary.duplicates,
            notes: summary.notes,
            files: summary.files,
        }
    }
}
