//! A section, with what its rows show together about how to read each of them.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use ngari_books::amount::{Amount, Notation};
use ngari_books::currency::{self, Sign};
use ngari_books::invoice::Issued;
use ngari_books::words::{excerpt, fold};
use ngari_books::{Currency, Doubt, Hints};
use ngari_documents::Row;
use rust_decimal::Decimal;

use super::cell;
use super::columns::Columns;
use super::headings::Role;
use super::row_types::{Paper, RowType};
use super::sections::Section;
use super::status::Status;
use super::topic::Topic;
use crate::date::{Orders, WrittenDate};
use crate::labels::Label;

/// How a file writes its dates and its numbers.
#[derive(Clone, Copy)]
pub(super) struct Writing {
    orders: Orders,
    pub(super) notation: Notation,
}

impl Writing {
    pub(super) fn of(sections: &[Section]) -> Self {
        // A long table has few days, so each is parsed once.
        let dates: HashSet<&str> =
            sections.iter().flat_map(|it| cells(&it.rows, it.columns.dates())).collect();
        let dates: Vec<_> = dates.into_iter().filter_map(WrittenDate::parse).collect();
        let amounts = sections.iter().flat_map(|it| cells(&it.rows, it.columns.amounts()));
        let amounts: Vec<_> = amounts.filter_map(Amount::parse).collect();
        Self { orders: Orders::of(&dates), notation: Notation::of(&amounts) }
    }
}

pub(super) struct List<'a> {
    pub(super) columns: &'a Columns,
    pub(super) rows: &'a [Row],
    pub(super) hints: &'a Hints,
    pub(super) topic: Topic,
    pub(super) writing: Writing,
    delimiter: char,
    /// The fewest cells that a complete row has. Some programs end each row with a delimiter.
    width: usize,
    /// The tax column holds only small whole numbers.
    pub(super) tax_may_be_rate: bool,
    /// It has QuickBooks' headings or types, in which an invoice is always a sale.
    pub(super) is_quickbooks: bool,
    /// The type column names kinds of paper, and is not a category such as "Flour".
    pub(super) has_kinds: bool,
    /// The meaning of each text that occurs as a type, as a status and as a date.
    types: HashMap<&'a str, RowType>,
    statuses: HashMap<&'a str, Status>,
    dates: HashMap<&'a str, Option<WrittenDate>>,
}

/// An amount of money that a cell gives.
pub(super) struct Money {
    pub(super) value: Decimal,
    pub(super) currency: Currency,
    pub(super) assumed: Option<String>,
}

/// The filled cells of some columns.
pub(super) fn cells(
    rows: &[Row],
    columns: impl Iterator<Item = usize>,
) -> impl Iterator<Item = &str> {
    columns.flat_map(move |column| rows.iter().filter_map(move |row| cell(row, Some(column))))
}

fn meanings<'a, T>(
    texts: impl Iterator<Item = &'a str>,
    meaning: impl Fn(&str) -> T,
) -> HashMap<&'a str, T> {
    let mut meanings = HashMap::new();
    for text in texts {
        meanings.entry(text).or_insert_with(|| meaning(text));
    }
    meanings
}

impl<'a> List<'a> {
    pub(super) fn new(
        section: &'a Section,
        topic: Topic,
        writing: Writing,
        hints: &'a Hints,
    ) -> Self {
        let Section { columns, rows, .. } = section;
        let under = |role| cells(rows, columns.all(role));
        let headed = columns.headings.len();
        let complete = rows.iter().map(|row| row.cells.len()).filter(|width| *width >= headed);
        let could_be_rate = |text: &str| text.parse::<u8>().is_ok_and(|rate| rate <= 27);

        let has_type = |name| under(Role::Kind).any(|text| text.eq_ignore_ascii_case(name));
        let has_names = columns.has_any(&[Role::Party, Role::Customer, Role::Supplier]);
        let is_headed_so = has_names && columns.has(Role::Kind) && columns.has_heading("num");
        let is_typed_so = has_type("bill") && has_type("invoice");
        let has_only_suppliers = columns.has(Role::Supplier) && !columns.has(Role::Customer);
        let is_quickbooks =
            (is_headed_so || is_typed_so) && !(has_only_suppliers && has_type("invoice"));
        let types = meanings(under(Role::Kind), |text| RowType::of(text, is_quickbooks));
        Self {
            columns,
            rows,
            hints,
            topic,
            writing,
            delimiter: section.delimiter,
            width: complete.min().unwrap_or(headed),
            tax_may_be_rate: columns.tax_role() == Some(Role::Tax)
                && columns.all(Role::Tax).all(|column| columns.headings[column].rate.is_none())
                && under(Role::Tax).all(could_be_rate),
            is_quickbooks,
            has_kinds: types.values().any(|it| it.paper.is_some()),
            types,
            statuses: meanings(under(Role::Status), Status::of),
            dates: meanings(cells(rows, columns.dates()), WrittenDate::parse_cell),
        }
    }

    /// The first filled cell of a row under a role.
    pub(super) fn text<'r>(&self, row: &'r Row, role: Role) -> Option<&'r str> {
        self.columns.all(role).find_map(|column| cell(row, Some(column)))
    }

    /// The same for the lines of one invoice, of which only one may give it.
    pub(super) fn shared_text<'r>(&self, rows: &[&'r Row], role: Role) -> Option<&'r str> {
        rows.iter().find_map(|row| self.text(row, role))
    }

    pub(super) fn type_of(&self, row: &Row) -> RowType {
        let texts = self.columns.all(Role::Kind).filter_map(|column| cell(row, Some(column)));
        let mut types = texts.filter_map(|text| self.types.get(text));
        RowType {
            paper: types.clone().next().and_then(|it| it.paper),
            side: types.find_map(|it| it.side),
        }
    }

    pub(super) fn has_rows_of(&self, paper: Paper) -> bool {
        self.types.values().any(|it| it.paper == Some(paper))
    }

    /// Each status of a row, with its text.
    pub(super) fn statuses<'r>(&self, row: &'r Row) -> impl Iterator<Item = (&'r str, Status)> {
        let texts = self.columns.all(Role::Status).filter_map(|column| cell(row, Some(column)));
        texts.filter_map(|text| Some((text, *self.statuses.get(text)?)))
    }

    pub(super) fn is_date(&self, text: &str) -> bool {
        match self.dates.get(text) {
            Some(known) => known.is_some(),
            None => WrittenDate::parse_cell(text).is_some(),
        }
    }

    pub(super) fn date(&self, text: Option<&str>) -> Result<Issued, Doubt> {
        let text = text.ok_or_else(|| "it has no date".to_owned())?;
        let settle = |written: Option<&WrittenDate>| {
            let written = written.ok_or_else(|| {
                format!("\"{}\" is not a date; write it as year-month-day", excerpt(text))
            })?;
            written.settle(self.writing.orders, self.hints.date_order)
        };
        match self.dates.get(text) {
            Some(known) => settle(known.as_ref()),
            None => settle(WrittenDate::parse_cell(text).as_ref()),
        }
    }

    pub(super) fn day(&self, text: Option<&str>) -> Option<Date> {
        Some(self.date(Some(text?)).ok()?.day(&TimeZone::UTC))
    }

    /// A reference such as "Rent" is no invoice's number, nor is what a spreadsheet has rounded
    /// to 2.02603E+11.
    pub(super) fn number<'r>(&self, row: &'r Row) -> Option<&'r str> {
        let role = self.columns.number_role()?;
        let text = self.text(row, role)?;
        let has_digit = text.contains(|c: char| c.is_ascii_digit());
        let is_words = || role == Role::Reference || matches!(&*fold(text), "" | "na" | "none");
        (!text.contains("E+") && (has_digit || !is_words())).then_some(text)
    }

    /// What a row and a column's heading say of the currency, besides the amount's own signs.
    pub(super) fn signs(&self, row: &Row, column: usize) -> Result<Vec<Sign>, String> {
        let named = self.text(row, Role::Currency).map(|text| {
            Sign::parse(text).ok_or_else(|| {
                format!("\"{}\" is not a currency; write its code, such as EUR", excerpt(text))
            })
        });
        let headed = self.columns.headings[column].currency.clone();
        Ok(named.transpose()?.into_iter().chain(headed).collect())
    }

    /// The amount in a filled cell of `row`. `head` is the first line of the same invoice.
    pub(super) fn money(&self, row: &Row, head: &Row, column: usize) -> Result<Money, String> {
        let amount = parse_amount(&row.cells[column])?;
        let naming = if self.text(row, Role::Currency).is_some() { row } else { head };
        let others = self.signs(naming, column)?;
        let signs: Vec<&Sign> = amount.signs.iter().chain(&others).collect();
        let (currency, assumed) = currency::settle(&signs, self.hints.currency)?;
        Ok(Money { value: amount.value(self.writing.notation, currency)?, currency, assumed })
    }

    /// An amount that goes with a total in `currency`, such as its tax.
    pub(super) fn value(&self, text: &str, currency: Currency) -> Result<Decimal, String> {
        let amount = parse_amount(text)?;
        if !amount.signs.iter().all(|sign| sign.may_mean(currency)) {
            return Err(format!("\"{}\" is not in {currency}, as its total is", excerpt(text)));
        }
        amount.value(self.writing.notation, currency)
    }

    /// The sum of a row's cells under a role. Nothing, if they are empty or not all amounts.
    pub(super) fn sum(&self, row: &Row, role: Role, currency: Currency) -> Option<Decimal> {
        let mut sum = None;
        for column in self.columns.all(role) {
            let Some(text) = cell(row, Some(column)) else { continue };
            let headed = self.columns.headings[column].currency.as_ref();
            if headed.is_none_or(|sign| sign.may_mean(currency)) {
                *sum.get_or_insert(Decimal::ZERO) += self.value(text, currency).ok()?;
            }
        }
        sum
    }

    /// A sum or a note among the rows, which has no date of its own.
    pub(super) fn is_remark(&self, row: &Row, date: Option<usize>) -> bool {
        if cell(row, date).is_some_and(|text| self.is_date(text)) {
            return false;
        }
        let is_sum = |text: &String| {
            let sums = [Label::Total, Label::Gross, Label::Net, Label::Amount];
            let first_word = text.split(' ').next().unwrap_or(text).trim_end_matches(['s', 'S']);
            [text, first_word].into_iter().filter_map(Label::of).any(|label| sums.contains(&label))
        };
        let mut filled = row.cells.iter().filter(|text| !text.is_empty());
        let opens_with_sum = filled.next().is_some_and(is_sum);
        // A row that was pasted in with another delimiter is also one cell, but is no note.
        let is_note = filled.next().is_none()
            && !row.cells.iter().any(|text| text.matches([',', ';', '\t', '|', '\n']).count() > 1);
        opens_with_sum || is_note
    }

    pub(super) fn check_shape(&self, row: &Row) -> Result<(), String> {
        let (headed, delimiter) = (self.columns.headings.len(), self.delimiter);
        let holds_a_row = |line: &str| {
            line.matches(delimiter).count() + 1 >= headed
                && line
                    .split(delimiter)
                    .any(|text| WrittenDate::parse(text.trim_matches('"')).is_some())
        };
        let swallowed = row.cells.iter().flat_map(|text| text.lines().skip(1)).any(holds_a_row);
        if swallowed {
            let last =
                row.line + row.cells.iter().map(|text| text.matches('\n').count()).sum::<usize>();
            return Err(format!(
                "a quotation mark is not closed, which hides the rows up to line {last}; close it"
            ));
        }
        if row.cells.len() > self.width
            || row.cells.iter().skip(headed).any(|text| !text.is_empty())
        {
            return Err(format!(
                "it has {} cells under {headed} headings; put quotation marks around any value that \
                 holds \"{delimiter}\"",
                row.cells.len()
            ));
        }
        Ok(())
    }
}

pub(super) fn parse_amount(text: &str) -> Result<Amount, String> {
    Amount::parse(text)
        .ok_or_else(|| format!("\"{}\" is not an amount; write it as 1234.50", excerpt(text)))
}
