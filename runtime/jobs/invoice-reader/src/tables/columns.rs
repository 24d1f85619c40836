//! Recognises a row of headings, and finds the column that holds each thing.

use ngari_books::amount::Amount;
use ngari_documents::Row;

use super::cell;
use super::headings::{Heading, Role};
use crate::date::WrittenDate;

#[derive(Clone)]
pub(crate) struct Columns {
    pub(crate) headings: Vec<Heading>,
    /// The columns of each role, from left to right.
    by_role: Vec<Vec<usize>>,
}

const DATES: [Role; 2] = [Role::IssueDate, Role::Date];
const TOTALS: [Role; 7] =
    [Role::Gross, Role::Total, Role::Amount, Role::LineTotal, Role::Net, Role::LineNet, Role::Due];
const TAXES: [Role; 3] = [Role::TaxTotal, Role::TaxAmount, Role::Tax];
const NUMBERS: [Role; 6] = [
    Role::InvoiceNumber,
    Role::Invoice,
    Role::CreditNumber,
    Role::InvoiceId,
    Role::Number,
    Role::Reference,
];

impl Columns {
    pub(super) fn new(headings: Vec<Heading>) -> Self {
        let mut by_role = vec![Vec::new(); Role::COUNT];
        for (column, heading) in headings.iter().enumerate() {
            if let Some(role) = heading.role {
                by_role[role as usize].push(column);
            }
        }
        Self { headings, by_role }
    }

    pub(crate) fn headed_by(row: &Row) -> Self {
        Self::new(row.cells.iter().map(|cell| Heading::parse(cell)).collect())
    }

    /// The row's columns, if it is a heading row.
    pub(super) fn of(row: &Row) -> Option<Self> {
        // Headings hold no figures, and this spares the work on every other row.
        if row.cells.iter().filter(|cell| is_figure(cell)).nth(1).is_some() {
            return None;
        }
        Some(Self::headed_by(row)).filter(Self::has_date_and_amount)
    }

    /// The columns under two rows, if these are headings together. An upper heading reaches as far
    /// as the next, as a merged cell does.
    pub(super) fn of_two_rows(upper: &Row, lower: &Row) -> Option<Self> {
        let has_only_words = |row: &Row| {
            row.cells.iter().all(|text| {
                let has_digit = text.contains(|c: char| c.is_ascii_digit());
                !text.ends_with(':') && (!has_digit || text.contains('%'))
            })
        };
        if upper.line + 1 != lower.line || !has_only_words(upper) || !has_only_words(lower) {
            return None;
        }
        // A text in the first column alone is a title.
        if upper.cells.iter().skip(1).all(String::is_empty) {
            return None;
        }
        let (mut headings, mut reaching, mut known_below) = (Vec::new(), "", 0);
        for column in 0..upper.cells.len().max(lower.cells.len()) {
            let (above, below) = (cell(upper, Some(column)), cell(lower, Some(column)));
            reaching = above.unwrap_or(reaching);
            let heading = match below {
                Some(below) if below != reaching => Heading::of_two_rows(reaching, below),
                _ => Heading::parse(above.unwrap_or_default()),
            };
            known_below += usize::from(below.is_some() && heading.role.is_some());
            headings.push(heading);
        }
        Some(Self::new(headings)).filter(|it| known_below >= 2 && it.has_date_and_amount())
    }

    fn has_date_and_amount(&self) -> bool {
        let has_amount = self.has_any(&TOTALS);
        let of_invoices = self.date().is_some() && (has_amount || self.are_of_a_journal());
        let has_payment = has_amount || self.has_any(&[Role::Applied, Role::Paid]);
        of_invoices || (self.are_of_payments() && has_payment)
    }

    /// Whether the headings alone show that the rows are payments of invoices.
    pub(super) fn are_of_payments(&self) -> bool {
        let names_invoices = self.has_any(&[Role::InvoiceNumber, Role::Invoice]);
        let is_marked = self.has_any(&[Role::Applied, Role::OfPayments])
            && !self.has_any(&[Role::DueDate, Role::Due]);
        match self.date() {
            Some(_) => is_marked && self.payment_date().is_some(),
            None => self.has(Role::PaidDate) && (is_marked || names_invoices),
        }
    }

    /// Whether each row may be one side of a double entry.
    pub(super) fn are_of_a_journal(&self) -> bool {
        let has_sides = self.has(Role::Debit) && self.has(Role::Credit);
        self.has(Role::Account) && (has_sides || self.has(Role::Entry))
    }

    /// Corrects the roles that the cells show to be wrong: "Due" may head an amount, and a list of
    /// purchases may name the customer to whom each is passed on.
    pub(super) fn checked_against(mut self, rows: &[Row]) -> Self {
        let of_purchases = self.has(Role::Supplier)
            && self.headings.iter().any(|it| ["billid", "expensedate"].contains(&&*it.folded));
        for (column, heading) in self.headings.iter_mut().enumerate() {
            let mut cells = rows.iter().filter_map(|row| cell(row, Some(column)));
            let is_amount = |text| {
                Amount::parse(text).is_some_and(|it| !it.is_bare() || it.figure().is_zero())
                    && WrittenDate::parse_cell(text).is_none()
            };
            match heading.role {
                Some(Role::DueDate)
                    if heading.folded == "due" && cells.next().is_some_and(is_amount) =>
                {
                    heading.role = Some(Role::Due);
                }
                Some(Role::Customer) if of_purchases => heading.role = None,
                _ => {}
            }
        }
        Self::new(self.headings)
    }

    /// The column with the earliest of `roles` that any column has.
    pub(crate) fn first(&self, roles: &[Role]) -> Option<usize> {
        roles.iter().find_map(|role| self.all(*role).next())
    }

    /// The earliest of `roles` that any column has.
    pub(super) fn first_role(&self, roles: &[Role]) -> Option<Role> {
        roles.iter().copied().find(|role| self.has(*role))
    }

    pub(super) fn all(&self, role: Role) -> impl Iterator<Item = usize> + Clone {
        self.by_role[role as usize].iter().copied()
    }

    pub(super) fn has(&self, role: Role) -> bool {
        !self.by_role[role as usize].is_empty()
    }

    pub(super) fn has_any(&self, roles: &[Role]) -> bool {
        self.first_role(roles).is_some()
    }

    pub(super) fn has_heading(&self, folded: &str) -> bool {
        self.headings.iter().any(|heading| heading.folded == folded)
    }

    pub(crate) fn date(&self) -> Option<usize> {
        self.first(&DATES)
    }

    pub(super) fn payment_date(&self) -> Option<usize> {
        self.first(&[Role::PaidDate, Role::Date])
    }

    pub(super) fn number_role(&self) -> Option<Role> {
        self.first_role(&NUMBERS)
    }

    /// The role of the columns that the totals come from.
    pub(super) fn total_role(&self) -> Option<Role> {
        let lacks_tax = self.tax_role().is_none() && self.has(Role::Due);
        let is_usable = |role: &Role| !(lacks_tax && matches!(role, Role::Net | Role::LineNet));
        TOTALS.into_iter().filter(is_usable).find(|role| self.has(*role))
    }

    /// The role of the columns that add up to a row's tax. A total of taxes stands for its parts.
    pub(super) fn tax_role(&self) -> Option<Role> {
        self.first_role(&TAXES)
    }

    pub(super) fn amounts(&self) -> impl Iterator<Item = usize> {
        let others = [Role::Applied, Role::Debit, Role::Credit];
        let paid = Some(Role::Paid).filter(|_| !self.has_any(&TOTALS));
        TOTALS.into_iter().chain(TAXES).chain(others).chain(paid).flat_map(|role| self.all(role))
    }

    pub(super) fn dates(&self) -> impl Iterator<Item = usize> {
        let others = [Role::DueDate, Role::PaidDate, Role::OtherDate];
        DATES.into_iter().chain(others).flat_map(|role| self.all(role))
    }
}

/// Whether a cell is a date, an amount or a number rather than a word.
pub(super) fn is_figure(text: &str) -> bool {
    let digits = || text.bytes().filter(u8::is_ascii_digit).count();
    text.starts_with(|c: char| c.is_ascii_digit())
        || digits() > text.chars().filter(|c| c.is_alphabetic()).count()
}
