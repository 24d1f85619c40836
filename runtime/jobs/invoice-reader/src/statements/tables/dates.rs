//! The days of a statement, and what settles the order of day and month for all of them at once.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use ngari_books::invoice::Issued;
use ngari_books::{DateOrder, Hints, LeftOut};
use regex::Regex;

use super::columns::cell;
use super::preamble::dates_in;
use super::sections::Section;
use crate::date::{Orders, WrittenDate};
use crate::statements::checks::left_out;
use crate::statements::values::mentions;

/// Parts of headings in the languages whose writers all put the day first.
const DAY_FIRST_HEADINGS: &str = "datum buchung betrag libelle montant solde devise fecha importe \
    importo descrizione bedrag omschrijving descricao ddmmyyyy";

/// A row belongs to the day that the bank wrote, whatever the time and the zone after it.
fn without_time(text: &str) -> &str {
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[ T,]+(at )?[0-9]{1,2}:[0-9]{2}").expect("a fixed pattern"));
    match text.contains(':').then(|| TIME.find(text)).flatten() {
        Some(time) => &text[..time.start()],
        None => text,
    }
}

pub(super) fn is_date(text: &str) -> bool {
    WrittenDate::parse_cell(without_time(text)).is_some()
}

/// The day that each text in a section's columns of dates, or in its preamble, stands for.
pub(super) struct Days<'a> {
    by_text: HashMap<&'a str, Date>,
    pub(super) assumed: Option<&'static str>,
}

impl<'a> Days<'a> {
    pub(super) fn get(&self, text: &str) -> Option<Date> {
        self.by_text.get(without_time(text)).copied()
    }

    /// Fails if nothing shows whether the day or the month comes first.
    pub(super) fn of(section: &'a Section, hints: &Hints) -> Result<Self, LeftOut> {
        let columns = section.columns.dates();
        let in_rows = section.rows.iter().flat_map(|row| columns.iter().map(move |it| (row, *it)));
        let in_rows = in_rows.filter_map(|(row, column)| cell(row, Some(column)));
        let mut written = HashMap::new();
        for text in in_rows.chain(section.preamble.iter().flat_map(dates_in)).map(without_time) {
            written.entry(text).or_insert_with(|| WrittenDate::parse_cell(text));
        }
        let orders = Orders::of(written.values().flatten());
        let settled = |order: Option<DateOrder>| {
            let days = written.iter().filter_map(|(text, date)| Some((*text, date.as_ref()?)));
            let day = |(text, date): (&'a str, &WrittenDate)| {
                Some((text, date.settle(orders, order).ok()?.day(&TimeZone::UTC)))
            };
            Some(Self { by_text: days.map(day).collect::<Option<_>>()?, assumed: None })
        };
        let by_rows = || {
            let is_in_order = |days: &Self| days.are_in_order(section, columns[0]);
            let both = [DateOrder::DayFirst, DateOrder::MonthFirst].map(|it| settled(Some(it)));
            let mut fitting = both.into_iter().flatten().filter(is_in_order);
            let only = fitting.next().filter(|_| fitting.next().is_none())?;
            let assumed = "The order of day and month is the one that puts the rows in order.";
            Some(Self { assumed: Some(assumed), ..only })
        };
        let days = settled(None).or_else(|| match (order_of_headings(section), hints.date_order) {
            (Some(own), Some(setting)) if own != setting => by_rows(),
            (None, None) => by_rows(),
            (own, setting) => settled(own.or(setting)),
        });
        days.ok_or_else(|| {
            let readings =
                written.values().flatten().flat_map(|it| match it.settle(orders, None) {
                    Ok(issued) => vec![issued],
                    Err(doubt) => doubt.dates,
                });
            let cause =
                "the statement does not show whether its dates have the day or the month first";
            left_out(None, cause, readings.map(|issued: Issued| issued.day(&TimeZone::UTC)))
        })
    }

    /// A few days can be in order by chance, so fewer than five prove nothing.
    fn are_in_order(&self, section: &Section, column: usize) -> bool {
        let day = |row| self.get(cell(row, Some(column))?);
        let mut days: Vec<Date> = section.rows.iter().filter_map(day).collect();
        days.dedup();
        days.len() >= 5 && (days.is_sorted() || days.iter().rev().is_sorted())
    }
}

fn order_of_headings(section: &Section) -> Option<DateOrder> {
    if section.key.contains("mmddyyyy") {
        return Some(DateOrder::MonthFirst);
    }
    mentions(&section.key, DAY_FIRST_HEADINGS).then_some(DateOrder::DayFirst)
}
