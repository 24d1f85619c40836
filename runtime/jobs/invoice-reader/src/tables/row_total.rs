//! Picks a row's gross total from its amounts.

use ngari_documents::Row;
use rust_decimal::Decimal;

use super::cell;
use super::headings::Role;
use super::list::{List, Money};

impl List<'_> {
    /// The row's cell under the heading that the totals come from.
    pub(super) fn total_text<'r>(&self, row: &'r Row) -> Option<&'r str> {
        self.text(row, self.columns.total_role()?)
    }

    /// `head` is the first line of the same invoice, or the row itself.
    pub(super) fn gross(&self, row: &Row, head: &Row) -> Result<Money, String> {
        let role = self.columns.total_role().ok_or("it has no amount")?;
        let mut filled = self.columns.all(role).filter(|column| cell(row, Some(*column)).is_some());
        let column = filled.next().ok_or("it has no amount")?;
        if filled.any(|other| row.cells[other] != row.cells[column]) {
            return Err(
                "two columns give different totals; keep one, or head the right one Gross".into()
            );
        }
        let money = self.money(row, head, column)?;
        if matches!(role, Role::Gross | Role::Due) {
            return Ok(money);
        }
        let (value, currency) = (money.value, money.currency);

        let figure = |text: &String| self.value(text, currency).ok();
        let sum = |role| self.sum(row, role, currency);
        let tax_role = self.columns.tax_role();
        let tax = tax_role.and_then(sum).unwrap_or_default();
        let net = || sum(Role::LineNet).or_else(|| sum(Role::Net));
        let is_taxed = || {
            !tax.is_zero()
                || self.columns.headings.iter().zip(&row.cells).any(|(heading, text)| {
                    heading.about_tax
                        && !text.is_empty()
                        && figure(text).is_none_or(|it| !it.is_zero())
                })
        };
        let is_net = || {
            let has = |wanted| row.cells.iter().filter_map(figure).any(|it| it == wanted);
            !tax.is_zero()
                && self.line_role().is_none()
                && net() != Some(value - tax)
                && has(value + tax)
                && !has(value - tax)
        };
        // What is paid and what is left to pay always include the tax.
        let is_all_to_pay = || {
            let left = sum(Role::Due).or_else(|| sum(Role::Balance));
            left.is_some_and(|left| left + sum(Role::Paid).unwrap_or_default() == value)
        };
        let is_gross = || match net() {
            Some(net) => tax.is_zero() || net != value,
            None => !is_taxed() || is_all_to_pay(),
        };
        let value = match role {
            // "Total, VAT, Total due": the arithmetic shows which one is gross.
            Role::Total | Role::Amount if is_net() => value + tax,
            Role::Net | Role::LineNet => value + self.tax_to_add(row, &money)?,
            Role::Amount | Role::LineTotal if !is_gross() => {
                return Err(
                    "its amount may or may not include its tax; head that column Gross or Net"
                        .into(),
                );
            }
            _ => value,
        };
        Ok(Money { value, ..money })
    }

    /// The tax of a row that gives its net amount and no total.
    fn tax_to_add(&self, row: &Row, net: &Money) -> Result<Decimal, String> {
        let is_adjusted = self.columns.has_any(&[Role::Adjustment, Role::Withheld]);
        let role = self.columns.tax_role().filter(|_| !is_adjusted);
        let role = role.ok_or("it gives a net amount and no total; add a column Total")?;
        let texts = self.columns.all(role).filter_map(|column| cell(row, Some(column)));
        let tax: Decimal =
            texts.map(|text| self.value(text, net.currency)).sum::<Result<_, _>>()?;
        if self.tax_may_be_rate && !tax.is_zero() {
            return Err("its tax may be a rate or an amount; add a column Total".into());
        }
        Ok(tax)
    }
}
