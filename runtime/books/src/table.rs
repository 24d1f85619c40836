//! Invoices from a table: one to a row.

use ngari_documents::{Delimited, Row};
use rust_decimal::Decimal;

use crate::amount::{Amount, Notation};
use crate::columns::Columns;
use crate::currency::{self, Sign};
use crate::date::{Orders, WrittenDate};
use crate::invoice::{Doubt, excerpt, sides};
use crate::labels::{Label, fold};
use crate::{Currency, Direction, Hints, Invoice, Reading};

/// How far down the headings may stand, below titles and notes.
const TITLE_ROWS: usize = 50;

/// The rows under one row of headings.
struct Section<'a> {
    columns: Columns,
    rows: Vec<Row>,
    delimiter: char,
    hints: &'a Hints,
}

/// What a section's rows show together about how to read each of them.
struct Habits {
    orders: Orders,
    notation: Notation,
    /// The fewest cells that a complete row has. Some programs end each row with a delimiter.
    width: usize,
    /// The tax column holds only small whole numbers.
    tax_may_be_rate: bool,
}

/// Nothing, if no delimiter shows a row of headings.
pub(crate) fn read(name: &str, table: &Delimited, hints: &Hints) -> Option<Reading> {
    let has_headings = |delimiter: &u8| {
        table.rows(*delimiter).take(TITLE_ROWS).any(|row| Columns::of(&row).is_some())
    };
    let delimiter = Delimited::DELIMITERS.into_iter().find(has_headings)?;

    let mut sections: Vec<Section> = Vec::new();
    for row in table.rows(delimiter) {
        match (Columns::of(&row), sections.last_mut()) {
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
    if sections.iter().any(|section| section.columns.is_bank_statement(name)) {
        let cause =
            "it looks like a bank statement; if it lists invoices, head a column Invoice number";
        return Some(Reading::unreadable(cause));
    }

    let dates =
        sections.iter().flat_map(|s| s.cells(s.columns.dates())).filter_map(WrittenDate::parse);
    let orders = Orders::of(&dates.collect::<Vec<_>>());
    let amounts =
        sections.iter().flat_map(|s| s.cells(s.columns.amounts())).filter_map(Amount::parse);
    let notation = Notation::of(&amounts.collect::<Vec<_>>());

    let mut reading = Reading::default();
    for section in &sections {
        let habits = section.habits(orders, notation);
        for row in section.rows.iter().filter(|row| !section.is_remark(row)) {
            reading.add(Some(format!("line {}", row.line)), section.invoice(row, &habits));
        }
    }
    Some(reading)
}

fn cell(row: &Row, column: Option<usize>) -> Option<&str> {
    row.cells.get(column?).map(String::as_str).filter(|text| !text.is_empty())
}

fn says(text: Option<&str>, words: &str) -> bool {
    text.map(fold).is_some_and(|text| words.split_whitespace().any(|word| word == text))
}

impl Section<'_> {
    fn cells(&self, columns: impl Iterator<Item = usize>) -> impl Iterator<Item = &str> {
        columns.flat_map(|column| self.rows.iter().filter_map(move |row| cell(row, Some(column))))
    }

    fn labelled<'r>(&self, row: &'r Row, label: Label) -> Option<&'r str> {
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
        let void = "void voided cancelled canceled deleted draft storniert entwurf annulee annullata payment";
        for mark in [kind, status].into_iter().flatten() {
            if says(Some(mark), void) || Label::of(mark) == Some(Label::OtherPaper) {
                return Err(doubt(format!("it is marked \"{}\"", excerpt(mark))));
            }
        }
        let (total, currency, assumed) = self.gross(row, habits).map_err(&doubt)?;
        let is_credit = kind.and_then(Label::of) == Some(Label::CreditNote)
            || says(kind, "credit refund cn vendorcredit suppliercredit");

        let (direction, party) = self.other_side(row, kind);
        let number = cell(row, self.columns.number()).filter(|text| !says(Some(text), "na none"));
        Ok(Invoice {
            place: None,
            number: number.filter(|text| !fold(text).is_empty()).map(excerpt),
            issued,
            party: party.map(excerpt),
            party_is_guess: false,
            direction,
            total: if is_credit { currency.round(-total.abs()) } else { total },
            currency,
            assumed,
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

    fn other_side<'r>(
        &self,
        row: &'r Row,
        kind: Option<&str>,
    ) -> (Option<Direction>, Option<&'r str>) {
        let supplier = self.labelled(row, Label::Supplier);
        let customer = self.labelled(row, Label::Customer);
        let kinds =
            || self.columns.all(Label::Kind).map(|column| cell(row, Some(column))).chain([kind]);
        let has = |label| self.columns.first(&[label]).is_some();
        let (direction, party) = if kinds()
            .any(|k| says(k, "issued sale sales salesinvoice outgoing receivable accrec"))
        {
            (Some(Direction::Issued), customer)
        } else if kinds()
            .any(|k| says(k, "received purchase purchaseinvoice bill incoming payable accpay"))
        {
            (Some(Direction::Received), supplier)
        } else if has(Label::Customer) && !has(Label::Supplier) {
            (Some(Direction::Issued), customer)
        } else {
            sides(supplier, customer, self.hints)
        };
        (direction, party.or(self.labelled(row, Label::Party)))
    }

    fn gross(
        &self,
        row: &Row,
        habits: &Habits,
    ) -> Result<(Decimal, Currency, Option<String>), String> {
        let has = |label| self.columns.first(&[label]).is_some();
        let label = [Label::Gross, Label::Total, Label::Amount, Label::Net, Label::Due]
            .into_iter()
            .find(|label| {
                has(*label) && (*label != Label::Net || has(Label::Tax) || !has(Label::Due))
            })
            .ok_or("it has no amount")?;
        let mut filled =
            self.columns.all(label).filter(|column| cell(row, Some(*column)).is_some());
        let column = filled.next().ok_or("it has no amount")?;
        if filled.any(|other| row.cells[other] != row.cells[column]) {
            return Err(
                "two columns give different totals; keep one, or head the right one Gross".into()
            );
        }

        let parse = |text: &str| {
            Amount::parse(text).ok_or_else(|| {
                format!("\"{}\" is not an amount; write it as 1234.50", excerpt(text))
            })
        };
        let amount = parse(&row.cells[column])?;
        let named = self.labelled(row, Label::Currency).map(|text| {
            Sign::parse(text).ok_or_else(|| {
                format!("\"{}\" is not a currency; write its code, such as EUR", excerpt(text))
            })
        });
        let named = named.transpose()?;
        let signs =
            amount.signs.iter().chain(&named).chain(&self.columns.headings[column].currency);
        let (currency, assumed) =
            currency::settle(&signs.collect::<Vec<_>>(), self.hints.currency)?;
        let value = amount.value(habits.notation, currency)?;

        let sum_of = |label| -> Result<Decimal, String> {
            let cells = self.columns.all(label).filter_map(|column| cell(row, Some(column)));
            cells.map(|text| parse(text)?.value(habits.notation, currency)).sum()
        };
        let total = match label {
            Label::Net if !has(Label::Tax) || has(Label::Adjustment) => {
                return Err("it gives a net amount and no total; add a column Total".into());
            }
            Label::Net if habits.tax_may_be_rate && !sum_of(Label::Tax)?.is_zero() => {
                return Err("its tax may be a rate or an amount; add a column Total".into());
            }
            Label::Net => value + sum_of(Label::Tax)?,
            Label::Amount
                if !has(Label::Net) && !sum_of(Label::Tax).is_ok_and(|tax| tax.is_zero()) =>
            {
                return Err(
                    "its amount may or may not include its tax; head that column Gross or Net"
                        .into(),
                );
            }
            _ => value,
        };
        Ok((total, currency, assumed))
    }
}
