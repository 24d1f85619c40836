//! Invoices from a table: one to a row.

use std::collections::{HashMap, HashSet};

use jiff::tz::TimeZone;
use ngari_books::Doubt;
use ngari_books::amount::{Amount, Notation};
use ngari_books::invoice::sides;
use ngari_books::words::excerpt;
use ngari_books::words::fold;
use ngari_books::{Direction, Hints, Invoice, Reading};
use ngari_documents::{Delimited, Row};

use crate::columns::Columns;
use crate::date::{Orders, WrittenDate};
use crate::kinds::{self, Kind};
use crate::labels::Label;
use crate::sum_rows::{RunningSums, unless_a_sum};

/// How far down the headings may stand, below titles and notes.
const TITLE_ROWS: usize = 50;

/// The rows under one row of headings.
pub(crate) struct Section<'a> {
    pub(crate) columns: Columns,
    rows: Vec<Row>,
    delimiter: char,
    pub(crate) hints: &'a Hints,
}

/// What a section's rows show together about how to read each of them.
pub(crate) struct Habits {
    orders: Orders,
    pub(crate) notation: Notation,
    /// The fewest cells that a complete row has. Some programs end each row with a delimiter.
    width: usize,
    /// The tax column holds only small whole numbers.
    pub(crate) tax_may_be_rate: bool,
    /// The type column names kinds of paper, and is not a category such as "Flour".
    has_kinds: bool,
}

/// Nothing, if no delimiter shows a row of headings.
pub(crate) fn read(_name: &str, table: &Delimited, hints: &Hints) -> Option<Reading> {
    let has_headings = |delimiter: &u8| {
        table.rows(*delimiter).take(TITLE_ROWS).any(|row| Columns::of(&row).is_some())
    };
    let delimiter = Delimited::DELIMITERS.into_iter().find(has_headings)?;

    let mut sections: Vec<Section> = Vec::new();
    for row in table.rows(delimiter) {
        match (Columns::of(&row), sections.last_mut()) {
            (Some(columns), _) if is_timesheet(&row, &columns) => {
                let cause =
                    "it looks like a timesheet; if it lists invoices, head a column Invoice number";
                return Some(Reading::unreadable(cause));
            }
            (Some(columns), _) => {
                sections.push(Section {
                    columns,
                    rows: Vec::new(),
                    delimiter: delimiter.into(),
                    hints,
                });
            }
            (None, Some(section)) => section.rows.push(row),
            (None, None) => {}
        }
    }

    let dates =
        sections.iter().flat_map(|s| s.cells(s.columns.dates())).filter_map(WrittenDate::parse);
    let orders = Orders::of(&dates.collect::<Vec<_>>());
    let amounts =
        sections.iter().flat_map(|s| s.cells(s.columns.amounts())).filter_map(Amount::parse);
    let notation = Notation::of(&amounts.collect::<Vec<_>>());

    let mut reading = Reading::default();
    let mut sums = RunningSums::default();
    for section in &sections {
        section.add_to(&mut reading, &mut sums, &section.habits(orders, notation));
    }
    Some(reading)
}

fn is_timesheet(head: &Row, columns: &Columns) -> bool {
    let hours = ["hours", "hoursworked", "stunden", "heures", "ore", "horas", "uren"];
    head.cells.iter().any(|text| hours.contains(&&*fold(text)))
        && columns.number().or(columns.first(&[Label::Supplier, Label::Customer])).is_none()
}

/// It may be a list of invoices under headings that are not known.
pub(crate) fn has_dated_amounts(table: &Delimited) -> bool {
    let rows = Delimited::DELIMITERS.into_iter().map(|it| table.rows(it).take(20 * TITLE_ROWS));
    rows.flatten().any(|row| {
        let (dates, rest): (Vec<_>, Vec<_>) =
            row.cells.iter().partition(|it| WrittenDate::parse(it).is_some());
        !dates.is_empty() && rest.iter().any(|text| Amount::parse(text).is_some())
    })
}

pub(crate) fn cell(row: &Row, column: Option<usize>) -> Option<&str> {
    row.cells.get(column?).map(String::as_str).filter(|text| !text.is_empty())
}

impl Section<'_> {
    fn cells(&self, columns: impl Iterator<Item = usize>) -> impl Iterator<Item = &str> {
        columns.flat_map(|column| self.rows.iter().filter_map(move |row| cell(row, Some(column))))
    }

    pub(crate) fn labelled<'r>(&self, row: &'r Row, label: Label) -> Option<&'r str> {
        cell(row, self.columns.first(&[label]))
    }

    fn habits(&self, orders: Orders, notation: Notation) -> Habits {
        let headed = self.columns.headings.len();
        let complete = self.rows.iter().map(|row| row.cells.len()).filter(|width| *width >= headed);
        let could_be_rate = |text: &str| text.parse::<u8>().is_ok_and(|rate| rate <= 27);
        Habits {
            orders,
            notation,
            width: complete.min().unwrap_or(headed),
            tax_may_be_rate: self.cells(self.columns.all(Label::Tax)).all(could_be_rate),
            has_kinds: self
                .cells(self.columns.all(Label::Kind))
                .any(|it| Kind::of_type(it).is_some()),
        }
    }

    /// A sum or a note below the invoices, which has no date of its own.
    fn is_remark(&self, row: &Row) -> bool {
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
        cell(row, self.columns.date()).and_then(WrittenDate::parse_cell).is_none()
            && (opens_with_sum || is_note)
    }

    fn invoice(&self, row: &Row, habits: &Habits) -> Result<Invoice, Doubt> {
        self.check_shape(row, habits)?;
        let written = cell(row, self.columns.date()).ok_or("it has no date".to_owned())?;
        let issued = WrittenDate::parse_cell(written)
            .ok_or_else(|| {
                format!("\"{}\" is not a date; write it as year-month-day", excerpt(written))
            })?
            .settle(habits.orders, self.hints.date_order)?;
        let doubt = Doubt::on(issued);

        let (kind, status) = (self.labelled(row, Label::Kind), self.labelled(row, Label::Status));
        let paper = kind.and_then(Kind::of_type);
        let marks = [(kind, paper), (status, status.and_then(Kind::of_status))];
        if let Some((Some(mark), Some(found))) =
            marks.into_iter().find(|(_, found)| matches!(found, Some(Kind::Void | Kind::Other)))
        {
            let marked = doubt(format!("it is marked \"{}\"", excerpt(mark)));
            let kind = if found == Kind::Void {
                ngari_books::DoubtKind::Void
            } else {
                ngari_books::DoubtKind::NoInvoice
            };
            return Err(marked.of_kind(kind).knowing(ngari_books::Correction {
                number: self.number(row),
                ..Default::default()
            }));
        }
        if let Some(kind) = kind.filter(|_| habits.has_kinds && paper.is_none()) {
            let kind = excerpt(kind);
            return Err(doubt(format!(
                "its type \"{kind}\" is unknown; write Invoice or Credit note"
            )));
        }
        let (total, currency, assumed) = self.gross(row, habits).map_err(&doubt)?;
        let is_credit = paper == Some(Kind::Credit);

        let due = self.labelled(row, Label::DueDate).and_then(WrittenDate::parse_cell);
        let (direction, party) = self.other_side(row);
        Ok(Invoice {
            place: None,
            number: self.number(row),
            issued,
            due: due
                .and_then(|it| it.settle(habits.orders, self.hints.date_order).ok())
                .map(|it| it.day(&TimeZone::UTC)),
            party: party.map(excerpt),
            party_is_guess: false,
            direction,
            total: if is_credit { currency.round(-total.abs()) } else { total },
            currency,
            assumed,
            ..Invoice::new(issued, total, currency)
        })
    }

    fn check_shape(&self, row: &Row, habits: &Habits) -> Result<(), String> {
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
        if row.cells.len() > habits.width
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

    /// A reference such as "Rent" is no invoice's number, nor is what a spreadsheet has rounded
    /// to 2.02603E+11.
    fn number(&self, row: &Row) -> Option<String> {
        let column = self.columns.number()?;
        let (text, label) = (cell(row, Some(column))?, self.columns.headings[column].label);
        let is_words =
            label == Some(Label::Reference) && !text.contains(|c: char| c.is_ascii_digit());
        (!is_words && !text.contains("E+") && !matches!(&*fold(text), "" | "na" | "none"))
            .then(|| excerpt(text))
    }

    fn other_side<'r>(&self, row: &'r Row) -> (Option<Direction>, Option<&'r str>) {
        let supplier = self.labelled(row, Label::Supplier);
        let customer = self.labelled(row, Label::Customer);
        let mut types = self.columns.all(Label::Kind).filter_map(|column| cell(row, Some(column)));
        let has = |label| self.columns.first(&[label]).is_some();
        let (direction, party) = match types.find_map(kinds::direction) {
            Some(Direction::Issued) => (Some(Direction::Issued), customer),
            Some(Direction::Received) => (Some(Direction::Received), supplier),
            None if has(Label::Customer) && !has(Label::Supplier) => {
                (Some(Direction::Issued), customer)
            }
            None => sides(supplier, customer, self.hints),
        };
        (direction, party.or(self.labelled(row, Label::Party)))
    }

    /// Under `Amount`, rows that differ in their item and in nothing else are lines of one invoice.
    fn add_to(&self, reading: &mut Reading, sums: &mut RunningSums, habits: &Habits) {
        let has_lines = self.total_label() == Some(Label::Amount);
        let mut begun = HashMap::<_, (usize, HashSet<&str>)>::new();
        for row in self.rows.iter().filter(|row| !self.is_remark(row)) {
            let is_numbered = self.columns.number().is_some();
            let outcome = match self.invoice(row, habits) {
                Ok(invoice) => unless_a_sum(row, invoice, &reading.invoices, sums, is_numbered),
                doubt => Some(doubt),
            };
            let Some(outcome) = outcome else { continue };
            if let (true, Some(item), Ok(line @ Invoice { number: Some(number), .. })) =
                (has_lines, self.labelled(row, Label::Item), &outcome)
            {
                let kind = self.labelled(row, Label::Kind);
                let key = (number.clone(), line.party.clone(), line.issued, line.currency, kind);
                let (first, items) =
                    begun.entry(key).or_insert((reading.invoices.len(), [item].into()));
                match reading.invoices.get_mut(*first) {
                    Some(invoice) if items.insert(item) => {
                        invoice.total += line.total;
                        sums.forget_from(*first);
                        continue;
                    }
                    _ => {}
                }
            }
            reading.add(Some(format!("line {}", row.line)), outcome);
        }
    }
}
