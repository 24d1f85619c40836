//! Reads each row of a section as it is written. Its sign is settled later, with all the others.

use std::collections::HashMap;

use jiff::civil::Date;
use ngari_books::amount::Notation;
use ngari_books::currency::{Sign, settle};
use ngari_books::statement::Transaction;
use ngari_books::words::{excerpt, fold};
use ngari_books::{Currency, Hints};
use ngari_documents::Row;
use rust_decimal::Decimal;

use super::columns::cell;
use super::dates::{Days, is_date};
use super::figures::{Figure, Numbers};
use super::headings::Role;
use super::sections::{Section, Source};
use super::words::{self, Summary};
use super::{paypal, stripe};
use crate::statements::flow::{Flow, NO_DIRECTION, Signs};
use crate::statements::values::{joined, leading_day};

/// A payment whose amount and balance still have the signs that the file gave them.
#[derive(Clone)]
pub(super) struct Entry {
    pub(super) row: Transaction,
    pub(super) mark: Option<Flow>,
    /// It has a word where others have their mark, and that word is not known.
    pub(super) has_unknown_mark: bool,
    pub(super) payer: Option<String>,
    pub(super) payee: Option<String>,
}

/// What tells the statements of one file apart.
#[derive(Default)]
pub(super) struct Account {
    pub(super) number: Option<String>,
    pub(super) name: Option<String>,
    pub(super) currency: Option<Currency>,
}

impl Account {
    /// Equal for one account, whatever the case and the spaces in its number and name.
    pub(super) fn key(&self) -> (Option<String>, Option<String>, Option<Currency>) {
        (self.number.as_deref().map(fold), self.name.as_deref().map(fold), self.currency)
    }
}

pub(super) enum Outcome {
    Payment(Account, Box<Entry>),
    Balance(Summary, Decimal),
    /// More of the description of the row above.
    Continuation(String),
    Nothing,
}

pub(super) struct RowReader<'a> {
    section: &'a Section,
    days: &'a Days<'a>,
    hints: &'a Hints,
    /// The currency that the preamble names.
    stated_currency: Option<&'a Sign>,
    preferred: HashMap<Role, usize>,
    dates: Vec<usize>,
    notation: Notation,
    /// The number of cells that most rows have.
    width: usize,
    /// The signs that each of two columns of amounts has.
    sides: [(Role, Flow, Signs); 2],
    paypal: paypal::Filter,
    stripe: stripe::Extras,
}

impl<'a> RowReader<'a> {
    pub(super) fn new(
        section: &'a Section,
        days: &'a Days<'a>,
        stated_currency: Option<&'a Sign>,
        hints: &'a Hints,
    ) -> Self {
        let columns = &section.columns;
        let figures = |role| {
            let column = columns.first(role);
            let parsed = move |row| Some(Figure::parse(cell(row, column)?)?.amount);
            section.rows.iter().filter_map(parsed)
        };
        let roles = [Role::Amount, Role::MoneyIn, Role::MoneyOut, Role::Balance, Role::Fee];
        let amounts: Vec<_> = roles.into_iter().flat_map(figures).collect();
        let mut widths = HashMap::<usize, usize>::new();
        for row in section.rows.iter().filter(|row| row.cells.len() >= columns.headings.len()) {
            *widths.entry(row.cells.len()).or_default() += 1;
        }
        let usual = widths.into_iter().max_by_key(|(width, rows)| (*rows, usize::MAX - width));
        let side = |role, flow| (role, flow, Signs::of(figures(role).map(|it| it.figure())));
        let roles = columns.headings.iter().filter_map(|heading| heading.role);
        Self {
            section,
            days,
            hints,
            stated_currency,
            preferred: roles.filter_map(|role| Some((role, columns.first(role)?))).collect(),
            dates: columns.dates(),
            notation: Notation::of(&amounts),
            width: usual.map_or(columns.headings.len(), |(width, _)| width),
            sides: [side(Role::MoneyIn, Flow::In), side(Role::MoneyOut, Flow::Out)],
            paypal: paypal::Filter::new(columns),
            stripe: stripe::Extras::new(columns),
        }
    }

    fn cell<'r>(&self, row: &'r Row, role: Role) -> Option<&'r str> {
        cell(row, self.preferred.get(&role).copied())
    }

    /// The row's day in the preferred column that has one.
    pub(super) fn day(&self, row: &Row) -> Option<Date> {
        self.dates.iter().find_map(|column| self.days.get(cell(row, Some(*column))?))
    }

    fn amount_cells<'r>(&self, row: &'r Row) -> impl Iterator<Item = &'r str> {
        let roles = [Role::Amount, Role::MoneyIn, Role::MoneyOut];
        roles.map(|role| self.cell(row, role)).into_iter().flatten()
    }

    pub(super) fn read(&self, row: &Row) -> Result<Outcome, String> {
        if let Some(summary) = self.summary(row) {
            return Ok(self.stated_balance(row, summary, true));
        }
        if !self.is_booked(row) {
            return Ok(Outcome::Nothing);
        }
        let has_amount = self.amount_cells(row).any(|text| text.contains(char::is_numeric));
        if !has_amount && self.day(row).is_none() {
            return self.remark(row);
        }
        self.check_shape(row)?;
        if self.amount_cells(row).next().is_none() && self.repeats_a_balance(row) {
            return Ok(Outcome::Nothing);
        }
        let date = match cell(row, Some(self.dates[0])) {
            Some(text) => {
                self.days.get(text).ok_or_else(|| format!("\"{}\" is not a date", excerpt(text)))?
            }
            None => self.day(row).ok_or("it has no date")?,
        };
        let account = self.account(row)?;
        let entry = self.entry(row, date, self.numbers(account.currency))?;
        Ok(Outcome::Payment(account, Box::new(entry)))
    }

    /// Whether the row has the balance of a neighbour, as a notice among the payments does.
    fn repeats_a_balance(&self, row: &Row) -> bool {
        let rows = &self.section.rows;
        let at = rows.partition_point(|other| other.line < row.line);
        let mut neighbours = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| rows.get(at));
        let balance = self.cell(row, Role::Balance);
        balance.is_some() && neighbours.any(|other| self.cell(other, Role::Balance) == balance)
    }

    fn numbers(&self, currency: Option<Currency>) -> Numbers {
        Numbers { notation: self.notation, currency: currency.or(self.hints.currency) }
    }

    fn is_booked(&self, row: &Row) -> bool {
        match self.section.source {
            Source::PayPal => self.paypal.moves_money(row),
            Source::Stripe => self.stripe.moves_money(row),
            Source::Headings | Source::Values | Source::Owner => {
                let instead_of_date = cell(row, Some(self.dates[0]))
                    .filter(|text| text.starts_with(char::is_alphabetic));
                let status = self.cell(row, Role::Status);
                // A card's row has the day of the purchase at once, and its booking day later.
                let awaits_booking = self.preferred.contains_key(&Role::BookingDate)
                    && self
                        .cell(row, Role::BookingDate)
                        .or(self.cell(row, Role::Balance))
                        .is_none()
                    && status.is_none()
                    && self.cell(row, Role::Date).is_some_and(is_date);
                !awaits_booking
                    && !status.into_iter().chain(instead_of_date).any(words::is_unbooked)
            }
        }
    }

    fn summary(&self, row: &Row) -> Option<Summary> {
        let mut labels = row.cells.iter().filter(|text| text.starts_with(char::is_alphabetic));
        let (label, summary) = labels.find_map(|text| Some((text, words::summary(text)?)))?;
        // A payment may go to a firm named Total, or have "Balance" as its reference.
        let is_payment = self.day(row).is_some() && self.amount_cells(row).next().is_some();
        let is_never_a_payment = || {
            let folded = fold(label);
            ["saldododia", "tagessaldo", "dailybalance", "turnover"].contains(&folded.as_str())
                || label.starts_with("S A L D O")
        };
        let has_party = self.cell(row, Role::Party).is_some_and(|party| party != label);
        (!is_payment || !has_party && (summary != Summary::Other || is_never_a_payment()))
            .then_some(summary)
    }

    /// Reads the opening or closing balance that a row states, in the table or above it.
    pub(super) fn stated_balance(&self, row: &Row, summary: Summary, is_in_table: bool) -> Outcome {
        let currency = self.account(row).ok().and_then(|account| account.currency);
        let numbers = self.numbers(currency);
        let in_column = |role| Figure::parse(self.cell(row, role).filter(|_| is_in_table)?);
        let as_debit = |figure| Figure { mark: Some(Flow::Out), ..figure };
        let marked = |figure: Figure| {
            let mark =
                self.cell(row, Role::Indicator).filter(|_| is_in_table).and_then(words::mark);
            Figure { mark: figure.mark.or(mark), ..figure }
        };
        let anywhere = || {
            let label = row.cells.iter().position(|text| words::summary(text) == Some(summary))?;
            let behind_colon = row.cells[label].split_once(':').map(|(_, rest)| rest.trim());
            let after = row.cells[label + 1..].iter().map(String::as_str);
            behind_colon.into_iter().chain(after).find_map(Figure::parse)
        };
        let figure = in_column(Role::Balance)
            .or_else(|| {
                in_column(Role::MoneyOut).filter(|it| !it.amount.figure().is_zero()).map(as_debit)
            })
            .or_else(|| anywhere().map(marked));
        match figure.and_then(|figure| numbers.balance(&figure)) {
            Some(value) if summary != Summary::Other => Outcome::Balance(summary, value),
            _ => Outcome::Nothing,
        }
    }

    /// Reads a row that has neither a date nor an amount where they belong.
    fn remark(&self, row: &Row) -> Result<Outcome, String> {
        let filled: Vec<&String> = row.cells.iter().filter(|text| !text.is_empty()).collect();
        let pieces = || filled.iter().flat_map(|text| text.split([',', ';', '\t', '|']));
        let is_amount = |text| Figure::parse(text).is_some();
        if pieces().count() > 2
            && pieces().any(|text| is_date(text.trim_matches('"')) && !is_amount(text))
            && pieces().any(|text| is_amount(text.trim_matches('"')))
        {
            return Err("its cells do not stand under their headings".into());
        }
        Ok(match (self.cell(row, Role::Text), filled.len()) {
            (Some(text), 1) if row.cells[0].is_empty() => Outcome::Continuation(text.into()),
            _ => Outcome::Nothing,
        })
    }

    fn check_shape(&self, row: &Row) -> Result<(), String> {
        let headed = self.section.columns.headings.len();
        let holds_a_row = |line: &str| {
            let mut pieces = line.split([',', ';', '\t', '|']);
            pieces.clone().count() >= headed && pieces.any(|text| is_date(text.trim_matches('"')))
        };
        if row.cells.iter().flat_map(|text| text.lines().skip(1)).any(holds_a_row) {
            return Err("a quotation mark is not closed, which hides the rows below it".into());
        }
        let is_last = self.section.rows.last().is_some_and(|last| last.line == row.line);
        let others = || self.section.rows.iter().rev().skip(1);
        if row.cells.len() > self.width
            || row.cells.iter().skip(headed).any(|text| !text.is_empty())
        {
            Err(format!("it has {} cells under {headed} headings", row.cells.len()))
        } else if is_last
            && row.cells.len() < headed
            && others().next().is_some()
            && others().all(|other| other.cells.len() >= headed)
        {
            Err("the file ends in the middle of this row".into())
        } else {
            Ok(())
        }
    }

    pub(super) fn account(&self, row: &Row) -> Result<Account, String> {
        let mut signs = Vec::from_iter(self.section.columns.currency().cloned());
        if let (true, Some(text)) = (signs.is_empty(), self.cell(row, Role::Currency)) {
            let unknown = || format!("its currency \"{}\" is not known", excerpt(text));
            signs.push(Sign::parse(text).ok_or_else(unknown)?);
        }
        let stated = self.stated_currency.filter(|_| signs.is_empty());
        let figures = self.amount_cells(row).filter_map(Figure::parse);
        signs.extend(figures.flat_map(|figure| figure.amount.signs).chain(stated.cloned()));
        let currency = match settle(&Vec::from_iter(&signs), self.hints.currency) {
            _ if signs.is_empty() => None,
            // Only a dollar sign is assumed to be USD. With no setting, it is the owner's dollar.
            Ok((_, Some(_))) if self.hints.currency.is_none() => None,
            Ok((currency, _)) => Some(currency),
            Err(_) => return Err("it does not show which currency it is in".into()),
        };
        Ok(Account {
            number: self.cell(row, Role::OwnAccount).map(excerpt),
            name: self.cell(row, Role::AccountName).map(excerpt),
            currency,
        })
    }

    fn entry(&self, row: &Row, date: Date, numbers: Numbers) -> Result<Entry, String> {
        let columns = &self.section.columns;
        let indicator = self.preferred.get(&Role::Indicator).and_then(|it| row.cells.get(*it));
        let word = indicator.map(String::as_str).or(self.cell(row, Role::Type)).unwrap_or_default();
        let (amount, mark) = match self.cell(row, Role::Amount) {
            Some(text) => {
                let figure = Figure::read(text)?;
                (numbers.value(&figure)?, figure.mark.or_else(|| words::mark(word)))
            }
            None => (self.two_sided_amount(row, numbers)?, None),
        };
        let fee = self.cell(row, Role::Fee).map(|text| numbers.value(&Figure::read(text)?));
        let fee = match self.section.source {
            // PayPal writes a fee as negative, and one that it gives back as positive.
            Source::PayPal => Decimal::ZERO - fee.transpose()?.unwrap_or_default(),
            Source::Stripe => fee.transpose()?.unwrap_or_default(),
            _ => fee.and_then(Result::ok).unwrap_or_default().abs(),
        };
        let id = self.cell(row, Role::Id).filter(|id| !id.contains("E+"));
        let is_payout = self.section.source == Source::Stripe && id.is_some_and(stripe::is_payout);
        let texts = columns.all(Role::Text).chain(columns.all(Role::Type));
        let texts = texts.filter_map(|column| cell(row, Some(column)));
        let party = match self.section.source {
            Source::Stripe => {
                let named = columns.all(Role::Party).filter(|it| cell(row, Some(*it)).is_some());
                cell(row, named.min_by_key(|column| columns.headings[*column].rank))
            }
            _ => self.cell(row, Role::Party),
        };
        let balance = self.cell(row, Role::Balance).and_then(Figure::parse);
        let row_as_written = Transaction {
            line: row.line as u32,
            date,
            amount: if is_payout { -amount } else { amount },
            fee,
            party: party.map(excerpt),
            account: self.cell(row, Role::PartyAccount).map(excerpt),
            text: joined(texts.filter(|text| words::mark(text).is_none())),
            id: id.map(|id| joined([id])),
            balance: balance.and_then(|figure| numbers.balance(&figure)),
        };
        Ok(Entry {
            row: row_as_written,
            mark,
            has_unknown_mark: mark.is_none() && !word.is_empty(),
            payer: self.cell(row, Role::Payer).map(excerpt),
            payee: self.cell(row, Role::Payee).map(excerpt),
        })
    }

    /// A bank writes each column with one sign, and a reversal with the other.
    fn two_sided_amount(&self, row: &Row, numbers: Numbers) -> Result<Decimal, String> {
        let mut amounts = Vec::new();
        for (role, flow, signs) in self.sides {
            let Some(text) = self.cell(row, role) else { continue };
            let value = numbers.value(&Figure::read(text)?)?;
            if signs.negative == signs.positive && !value.is_zero() {
                return Err(NO_DIRECTION.into());
            }
            amounts.push(flow.signed(if signs.negative > signs.positive { -value } else { value }));
        }
        match amounts[..] {
            [] => Err("it has no amount".into()),
            [one, other] if !one.is_zero() && !other.is_zero() => {
                Err("it has amounts for both money in and money out".into())
            }
            _ => Ok(amounts.iter().sum()),
        }
    }

    /// The refund that Stripe notes on the row of its `payment`, as a row of its own.
    pub(super) fn refund(
        &self,
        row: &Row,
        account: &Account,
        payment: &Entry,
    ) -> Result<Option<Entry>, String> {
        let written =
            cell(row, self.stripe.refunded).filter(|_| self.section.source == Source::Stripe);
        let Some(written) = written else { return Ok(None) };
        let refunded = self.numbers(account.currency).value(&Figure::read(written)?)?;
        if refunded.is_zero() {
            return Ok(None);
        }
        let undated =
            || format!("{refunded} of this payment was refunded, on a day that is not given");
        let mut refund = payment.clone();
        refund.row.date =
            cell(row, self.stripe.refund_date).and_then(leading_day).ok_or_else(undated)?;
        refund.row.amount = -refunded.abs();
        refund.row.fee = Decimal::ZERO;
        refund.row.id = payment.row.id.as_ref().map(|id| format!("{id}/refund"));
        Ok(Some(refund))
    }
}
