//! Which column of a statement holds what.

use ngari_books::currency::Sign;
use ngari_books::words::fold;
use ngari_books::{ColumnRole, Layout};
use ngari_documents::Row;

use super::headings::{Heading, Role};
use crate::statements::values::is_among;

const DATES: [Role; 3] = [Role::BookingDate, Role::Date, Role::ValueDate];

#[derive(Clone)]
pub(super) struct Columns {
    pub(super) headings: Vec<Heading>,
}

/// The key of a table, under which the owner's layout for it is kept.
pub(super) fn key(headings: &Row) -> String {
    headings.cells.iter().map(|cell| fold(cell)).collect::<Vec<_>>().join("|")
}

pub(super) fn cell(row: &Row, column: Option<usize>) -> Option<&str> {
    let is_filled = |text: &&str| !matches!(*text, "" | "-" | "--" | "–");
    row.cells.get(column?).map(String::as_str).filter(is_filled)
}

impl Columns {
    pub(super) fn headed_by(row: &Row) -> Self {
        Self { headings: row.cells.iter().map(|text| Heading::parse(text)).collect() }
    }

    /// The columns as the owner has named them.
    pub(super) fn laid_out(row: &Row, layout: &Layout) -> Self {
        let mut columns = Self::headed_by(row);
        for (index, heading) in columns.headings.iter_mut().enumerate() {
            heading.rank = 0;
            heading.role = match layout.columns.get(index).copied().flatten() {
                Some(ColumnRole::Date) => Some(Role::Date),
                Some(ColumnRole::Party) => Some(Role::Party),
                Some(ColumnRole::Description | ColumnRole::Number) => Some(Role::Text),
                Some(ColumnRole::Total) => Some(Role::Amount),
                Some(ColumnRole::Currency) => Some(Role::Currency),
                Some(ColumnRole::Status) => Some(Role::Status),
                Some(ColumnRole::MoneyIn) => Some(Role::MoneyIn),
                Some(ColumnRole::MoneyOut) => Some(Role::MoneyOut),
                Some(ColumnRole::Balance) => Some(Role::Balance),
                Some(ColumnRole::Due | ColumnRole::Net | ColumnRole::Tax) => None,
                // The owner cannot name such a column, and without it every sign would be wrong.
                None => heading.role.filter(|role| *role == Role::Indicator),
            };
        }
        columns
    }

    /// Whether there are columns for a date and for an amount.
    pub(super) fn are_complete(&self) -> bool {
        !self.dates().is_empty() && (self.has(Role::Amount) || self.are_two_sided())
    }

    pub(super) fn are_two_sided(&self) -> bool {
        self.has(Role::MoneyIn) && self.has(Role::MoneyOut)
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.all(role).next().is_some()
    }

    pub(super) fn all(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.headings.len()).filter(move |index| self.headings[*index].role == Some(role))
    }

    /// The preferred column of that role. Beside `Amount`, `Amount in EUR` is what was booked.
    pub(super) fn first(&self, role: Role) -> Option<usize> {
        let preference = |index: &usize| {
            let heading = &self.headings[*index];
            (heading.currency.is_none(), heading.rank)
        };
        self.all(role).min_by_key(preference)
    }

    /// The first column whose folded heading is among `names`.
    pub(super) fn named(&self, names: &str) -> Option<usize> {
        self.headings.iter().position(|heading| is_among(&heading.folded, names))
    }

    /// The columns of dates, the preferred one first.
    pub(super) fn dates(&self) -> Vec<usize> {
        DATES.into_iter().filter_map(|role| self.first(role)).collect()
    }

    /// The currency that the heading of the amounts names.
    pub(super) fn currency(&self) -> Option<&Sign> {
        let roles = [Role::Amount, Role::MoneyOut, Role::MoneyIn];
        roles.into_iter().find_map(|role| self.headings[self.first(role)?].currency.as_ref())
    }

    /// Gives `role` to `column` alone.
    pub(super) fn assign(&mut self, role: Role, column: Option<usize>) {
        for (index, heading) in self.headings.iter_mut().enumerate() {
            if Some(index) == column {
                heading.role = Some(role);
            } else if heading.role == Some(role) {
                heading.role = None;
            }
        }
    }

    /// Settles the headings that have several meanings, by the `rows` below them.
    pub(super) fn refine(&mut self, rows: &[&Row]) {
        let values = |column| rows.iter().filter_map(move |row| cell(row, Some(column)));
        // "Valuta" heads currencies in Dutch and Italian, and value dates in German.
        for column in Vec::from_iter(self.all(Role::Currency)) {
            if values(column).any(|text| text.starts_with(|c: char| c.is_ascii_digit()))
                && self.headings[column].folded == "valuta"
            {
                self.headings[column].role = Some(Role::ValueDate);
            }
        }
        // An account that stands after the other side's name is theirs.
        let party = [Role::Party, Role::Payee, Role::Payer].map(|role| self.first(role));
        let party = party.into_iter().flatten().min();
        for column in Vec::from_iter(self.all(Role::Account)) {
            let is_theirs = !self.has(Role::PartyAccount)
                && (self.has(Role::OwnAccount) || party.is_some_and(|party| party < column));
            self.headings[column].role = match is_theirs {
                true => Some(Role::PartyAccount),
                false => (values(column).count() == rows.len()).then_some(Role::OwnAccount),
            };
        }
        for role in [Role::BookingDate, Role::Amount] {
            let is_unused = self.first(role).is_some_and(|it| values(it).next().is_none());
            let has_another = match role {
                Role::Amount => self.are_two_sided(),
                _ => self.has(Role::Date) && !self.has(Role::Status),
            };
            if is_unused && has_another {
                self.assign(role, None);
            }
        }
        // Beside two columns, a single one is used only if it has signs or is the converted amount.
        if let Some(amount) = self.first(Role::Amount).filter(|_| self.are_two_sided()) {
            let is_signed = values(amount).any(|text| text.contains('-'));
            if is_signed
                || self.headings[amount].currency.is_some() && self.all(Role::Amount).count() > 1
            {
                self.assign(Role::MoneyIn, None);
                self.assign(Role::MoneyOut, None);
            } else {
                self.assign(Role::Amount, None);
            }
        }
    }
}
