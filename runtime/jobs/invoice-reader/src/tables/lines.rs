//! Finds the rows that are lines of one invoice, and whether their totals repeat or add up.

use std::collections::{HashMap, HashSet};

use ngari_books::amount::Amount;
use ngari_documents::Row;
use rust_decimal::Decimal;

use super::accounts::Account;
use super::cell;
use super::headings::Role;
use super::list::List;
use super::sum_rows::names_a_sum;

/// The rows of one invoice, in their order.
pub(super) struct Lines<'a> {
    pub(super) rows: Vec<&'a Row>,
    pub(super) totals: Totals,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Totals {
    /// The invoice's total stands on one row, or is repeated on each.
    Once,
    /// Each row gives its own part of the total.
    Parts,
    /// Nothing shows which of the two it is.
    Unclear,
}

/// The cells in which all lines of one invoice agree.
type Key<'a> = [Option<&'a str>; 10];

/// The cells in which one line of an invoice differs from another.
const OF_A_LINE: [Role; 5] =
    [Role::Description, Role::Quantity, Role::UnitPrice, Role::TaxRate, Role::Account];

/// How far rounding on each line may take a sum from its total.
pub(super) const ROUNDING: Decimal = Decimal::from_parts(2, 0, 0, false, 2);

impl<'a> List<'a> {
    /// The role of the amounts of single lines, if they stand beside the invoice's total.
    pub(super) fn line_role(&self) -> Option<Role> {
        self.columns
            .first_role(&[Role::LineNet, Role::LineTotal])
            .filter(|_| !self.has_only_lines())
    }

    /// The same, or else the role of amounts that may be those of single lines.
    pub(super) fn likely_line_role(&self) -> Option<Role> {
        let has_totals = self.columns.has_any(&[Role::Gross, Role::Total]);
        let likely = self.columns.first_role(&[Role::Amount, Role::Net]).filter(|_| has_totals);
        self.line_role().or(likely)
    }

    fn has_only_lines(&self) -> bool {
        matches!(self.columns.total_role(), Some(Role::LineTotal | Role::LineNet))
    }

    /// Sorts `rows` into invoices, in the order of their first rows.
    pub(super) fn lines(&self, rows: Vec<&'a Row>) -> Vec<Lines<'a>> {
        let may_have_lines = self.columns.has_any(&OF_A_LINE)
            || self.columns.has_any(&[Role::LineTotal, Role::LineNet]);
        if !may_have_lines {
            return rows.into_iter().map(Lines::single).collect();
        }
        let groups = self.alike(rows);
        let totals_differ = |rows: &Vec<&Row>| {
            rows.len() > 1
                && self.is_numbered(rows[0])
                && !self.has_one_total(rows)
                && self.are_distinct(rows)
        };
        let has_parts = self.line_role().is_none() && groups.iter().any(totals_differ);
        let mut invoices = Vec::with_capacity(groups.len());
        for rows in groups {
            match rows[..] {
                [_] => invoices.push(Lines { rows, totals: Totals::Once }),
                _ if self.is_numbered(rows[0]) => self.add_numbered(rows, has_parts, &mut invoices),
                _ => self.add_unnumbered(rows, &mut invoices),
            }
        }
        if !invoices.is_sorted_by_key(|lines| lines.rows[0].line) {
            invoices.sort_by_key(|lines| lines.rows[0].line);
        }
        invoices
    }

    fn is_numbered(&self, row: &Row) -> bool {
        self.number(row).or(self.text(row, Role::InvoiceId)).is_some()
    }

    fn key(&self, row: &'a Row) -> Key<'a> {
        let text = |role| self.text(row, role);
        [
            self.number(row),
            text(Role::InvoiceId),
            text(Role::CreditNumber),
            cell(row, self.columns.date()),
            text(Role::Supplier),
            text(Role::Customer),
            text(Role::Party),
            text(Role::Currency),
            text(Role::Kind),
            text(Role::Status),
        ]
    }

    /// Gathers the rows that agree in their key: anywhere in the table if they have a number, and
    /// next to each other if they have none.
    fn alike(&self, rows: Vec<&'a Row>) -> Vec<Vec<&'a Row>> {
        let mut groups: Vec<Vec<&Row>> = Vec::new();
        let mut numbered = HashMap::<Key, usize>::with_capacity(rows.len());
        let mut above: Option<usize> = None;
        for row in rows {
            let (key, new) = (self.key(row), groups.len());
            let group = match above {
                Some(above) if self.continues(row, groups[above][0]) => above,
                _ if self.is_numbered(row) => *numbered.entry(key).or_insert(new),
                Some(above) if self.key(groups[above][0]) == key => above,
                _ => new,
            };
            match groups.get_mut(group) {
                Some(rows) => rows.push(row),
                None => groups.push(vec![row]),
            }
            above = Some(group);
        }
        groups
    }

    /// Whether a row leaves out what the first line of its invoice has already given.
    fn continues(&self, row: &'a Row, head: &'a Row) -> bool {
        let (has_date, has_total) =
            (cell(row, self.columns.date()).is_some(), self.total_text(row).is_some());
        if has_date && has_total {
            return false;
        }
        let agrees = |(own, heads): (Option<&str>, Option<&str>)| own.is_none() || own == heads;
        let is_described = self.text(row, Role::Description).is_some();
        let is_a_line = match has_total {
            true => self.has_only_lines(),
            false => self.likely_line_role().is_some_and(|role| self.text(row, role).is_some()),
        };
        self.key(row).into_iter().zip(self.key(head)).all(agrees)
            && (self.is_numbered(row) || (is_described && is_a_line))
    }

    fn has_one_total(&self, rows: &[&Row]) -> bool {
        let mut totals = rows.iter().filter_map(|row| self.total_text(row));
        let first = totals.next();
        totals.all(|total| Some(total) == first)
    }

    /// Whether no row is a copy, or another version, of another.
    fn are_distinct(&self, rows: &[&Row]) -> bool {
        let mut seen = HashSet::new();
        rows.iter().all(|row| {
            let columns = OF_A_LINE.into_iter().flat_map(|role| self.columns.all(role));
            let texts: Vec<_> = columns.map(|column| cell(row, Some(column))).collect();
            texts.iter().any(Option::is_some) && seen.insert(texts)
        })
    }

    fn add_numbered(&self, mut rows: Vec<&'a Row>, has_parts: bool, invoices: &mut Vec<Lines<'a>>) {
        // The row on the customer's or the supplier's account holds the total, and the others are
        // the same money again.
        let is_on_account = |row: &&Row| {
            self.text(row, Role::Account).is_some_and(|name| Account::named(name).side().is_some())
        };
        if rows.iter().copied().filter(is_on_account).count() == 1 {
            rows.retain(is_on_account);
            return invoices.push(Lines { rows, totals: Totals::Once });
        }
        if let [parts @ .., last] = &rows[..]
            && self.text(last, Role::Description).is_some_and(names_a_sum)
            && self.total_of(last) == parts.iter().map(|row| self.total_of(row)).sum()
        {
            rows.pop();
        }
        let filled = rows.iter().filter(|row| self.total_text(row).is_some()).count();
        let has_line_amounts = self.line_role().is_some();
        let is_amount = self.columns.total_role() == Some(Role::Amount) && !has_line_amounts;
        let totals = if self.has_only_lines() {
            Totals::Parts
        } else if filled <= 1 {
            Totals::Once
        } else if !self.are_distinct(&rows) {
            if !has_line_amounts || !self.has_one_total(&rows) {
                // The ledger counts copies once, and leaves out versions that disagree.
                return invoices.extend(rows.into_iter().map(Lines::single));
            }
            Totals::Once
        } else if rows.iter().all(|row| self.is_whole_line(row)) {
            Totals::Parts
        } else if !self.has_one_total(&rows) {
            if has_line_amounts { Totals::Unclear } else { Totals::Parts }
        } else if is_amount {
            Totals::Parts
        } else if has_parts {
            Totals::Unclear
        } else {
            Totals::Once
        };
        invoices.push(Lines { rows, totals });
    }

    /// Without a number, an invoice ends where its lines have added up to its total.
    fn add_unnumbered(&self, rows: Vec<&'a Row>, invoices: &mut Vec<Lines<'a>>) {
        if self.has_only_lines() {
            return invoices.push(Lines { rows, totals: Totals::Parts });
        }
        let Some(line_role) = self.likely_line_role() else {
            return invoices.extend(rows.into_iter().map(Lines::single));
        };
        let mut begun: Vec<&Row> = Vec::new();
        let (mut total, mut net, mut tax) = (None, Decimal::ZERO, Decimal::ZERO);
        for row in rows {
            let own_total = self.total_of(row);
            if total.is_some() && own_total.is_some() && own_total != total {
                self.add_unfinished(std::mem::take(&mut begun), invoices);
            }
            if begun.is_empty() {
                (total, net, tax) = (None, Decimal::ZERO, Decimal::ZERO);
            }
            begun.push(row);
            total = total.or(own_total);
            net += self.figure(row, line_role).unwrap_or_default();
            tax += self.line_tax_figure(row);
            let whole_tax = self.figure(row, Role::TaxTotal).unwrap_or_default();
            let is_total = |sum: Decimal| total.is_some_and(|it| (it - sum).abs() <= ROUNDING);
            if [net, net + tax, net + whole_tax].into_iter().any(is_total) {
                invoices.push(Lines { rows: std::mem::take(&mut begun), totals: Totals::Once });
            }
        }
        self.add_unfinished(begun, invoices);
    }

    /// Rows with one total and no number, whose lines do not add up to that total.
    fn add_unfinished(&self, rows: Vec<&'a Row>, invoices: &mut Vec<Lines<'a>>) {
        match rows.iter().filter(|row| self.total_text(row).is_some()).count() {
            1 => invoices.push(Lines { rows, totals: Totals::Once }),
            2.. if self.line_role().is_some() => {
                invoices.push(Lines { rows, totals: Totals::Unclear });
            }
            _ => invoices.extend(rows.into_iter().map(Lines::single)),
        }
    }

    /// Whether a row's total is just that of its own line.
    fn is_whole_line(&self, row: &Row) -> bool {
        let priced =
            || self.figure(row, Role::Quantity)?.checked_mul(self.figure(row, Role::UnitPrice)?);
        let line = self.line_role().and_then(|role| self.figure(row, role)).or_else(priced);
        line.zip(self.total_of(row)).is_some_and(|(line, total)| {
            let sums = [line, line.saturating_add(self.line_tax_figure(row))];
            sums.iter().any(|sum| total.saturating_sub(*sum).abs() <= ROUNDING)
        })
    }

    fn total_of(&self, row: &Row) -> Option<Decimal> {
        self.figure(row, self.columns.total_role()?)
    }

    fn line_tax_figure(&self, row: &Row) -> Decimal {
        let role = self.columns.first_role(&[Role::TaxAmount, Role::Tax]);
        role.and_then(|role| self.figure(row, role)).unwrap_or_default()
    }

    /// A cell's number, only for comparing it with others that are written alike.
    pub(super) fn figure(&self, row: &Row, role: Role) -> Option<Decimal> {
        Some(Amount::parse(self.text(row, role)?)?.figure())
    }
}

impl<'a> Lines<'a> {
    fn single(row: &'a Row) -> Self {
        Self { rows: vec![row], totals: Totals::Once }
    }
}
