//! The sales and purchases of one period against those of another.

use jiff::civil::Date;
use ngari_rendering::{Block, Column, Document, Table};
use rust_decimal::Decimal;
use serde::Serialize;

use super::{Caveats, ForOthers, Query, Report, during, opening};
use crate::{Direction, Ledger, Period, Totals};

#[derive(Debug, Serialize)]
pub struct Comparison<'a> {
    pub period: PeriodTotals,
    pub against: PeriodTotals,
    /// `period` less `against`.
    pub change_in_sales: Totals,
    pub change_in_purchases: Totals,
    #[serde(flatten)]
    pub caveats: Caveats<'a>,
    #[serde(skip)]
    query: Query,
}

/// With tax, by date of issue.
#[derive(Debug, Serialize)]
pub struct PeriodTotals {
    pub from: Date,
    pub to: Date,
    pub sales: Totals,
    pub purchases: Totals,
}

impl Ledger {
    /// Compares the invoices that `query` picks out with those that it picks out of another period.
    pub fn comparison(&self, query: Query, other: Period) -> Comparison<'_> {
        let [(period, mut caveats), (against, others)] = [query.period, other].map(|period| {
            let summary = self.summary(Query { period, ..query.clone() });
            let (sales, purchases) = (summary.issued.totals, summary.received.totals);
            (PeriodTotals { from: period.from, to: period.to, sales, purchases }, summary.caveats)
        });
        // An omission may concern both periods.
        let listed: std::collections::HashSet<_> =
            caveats.left_out.iter().map(|it| (&it.source, &it.place)).collect();
        caveats.left_out.extend(
            others.left_out.into_iter().filter(|it| !listed.contains(&(&it.source, &it.place))),
        );
        caveats.notes.extend(others.notes);
        if others.waiting.count > 0 {
            caveats.notes.insert(format!(
                "In the other period, invoices for {} wait for you to confirm their senders.",
                others.waiting.totals
            ));
        }
        if query.period.contains(query.today) && query.today < query.period.to {
            caveats
                .notes
                .insert(format!("The first period is not over until {}.", query.period.to));
        }
        Comparison {
            change_in_sales: period.sales.minus(&against.sales),
            change_in_purchases: period.purchases.minus(&against.purchases),
            period,
            against,
            caveats,
            query,
        }
    }
}

/// Such as "up by 120.00 EUR (12%)".
fn change(difference: &Totals, before: &Totals) -> String {
    let each = difference.iter().map(|(code, amount)| {
        let earlier = before.get(code).filter(|it| **it > Decimal::ZERO);
        let share = earlier
            .map(|it| format!(" ({}%)", (amount.abs() / it * Decimal::ONE_HUNDRED).round()))
            .unwrap_or_default();
        match amount.cmp(&Decimal::ZERO) {
            std::cmp::Ordering::Greater => format!("up by {amount} {code}{share}"),
            std::cmp::Ordering::Less => format!("down by {} {code}{share}", amount.abs()),
            std::cmp::Ordering::Equal => format!("unchanged in {code}"),
        }
    });
    each.collect::<Vec<_>>().join(" and ")
}

impl Report for Comparison<'_> {
    fn body(&self) -> Document {
        let Self { period, against, .. } = self;
        let span = |it: &PeriodTotals| format!("{} to {}", it.from, it.to);
        let with = self
            .query
            .party
            .as_deref()
            .map(|it| format!(" with \"{}\"", crate::words::excerpt(it)))
            .unwrap_or_default();
        let sides = [
            (Direction::Issued, "sales", &period.sales, &against.sales, &self.change_in_sales),
            (
                Direction::Received,
                "purchases",
                &period.purchases,
                &against.purchases,
                &self.change_in_purchases,
            ),
        ];
        let during = during(Period { from: period.from, to: period.to });
        let (mut sentences, mut rows) = (Vec::new(), Vec::new());
        for (direction, noun, now, before, difference) in sides {
            if !difference.is_empty() && self.query.direction.is_none_or(|it| it == direction) {
                sentences.push(format!(
                    "{during}, your {noun}{with} were {now}, {} against {}.",
                    change(difference, before),
                    span(against)
                ));
                rows.push(vec![
                    format!("Your {noun}, tax included"),
                    now.to_string(),
                    before.to_string(),
                ]);
            }
        }
        if rows.is_empty() {
            return opening(vec![format!("No invoice{with} is counted in either period.")]);
        }
        let mut document = opening(sentences);
        let columns =
            vec![Column::text(""), Column::figures(&span(period)), Column::figures(&span(against))];
        document.push(Block::Table(Table { columns, rows }));
        document
    }

    fn for_others(&self) -> ForOthers {
        ForOthers::of_the_whole_business(
            self.body(),
            self.change_in_sales.is_empty() && self.change_in_purchases.is_empty(),
        )
    }

    fn caveats(&self) -> &Caveats<'_> {
        &self.caveats
    }

    fn note(&mut self, sentence: String) {
        self.caveats.notes.insert(sentence);
    }
}
