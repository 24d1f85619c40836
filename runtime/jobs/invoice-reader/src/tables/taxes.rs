//! The net amount, the tax and the rate of a row. What does not agree with the total is not kept.

use ngari_books::Currency;
use ngari_books::invoice::Tax;
use ngari_documents::Row;
use rust_decimal::Decimal;

use super::cell;
use super::headings::{Role, per_cent_in};
use super::lines::ROUNDING;
use super::list::List;

impl List<'_> {
    /// The taxes of an invoice whose total is given once. `totalled` is the row that gives it.
    pub(super) fn taxes_of_whole(
        &self,
        rows: &[&Row],
        totalled: &Row,
        total: Decimal,
        currency: Currency,
    ) -> Vec<Tax> {
        let has_lines = rows.len() > 1 || self.line_role().is_some();
        if has_lines && let Some(taxes) = self.taxes_of_lines(rows, total, currency) {
            return taxes;
        }
        let Some(role) = self.columns.tax_role().filter(|_| rows.len() > 1) else {
            return self.taxes_of_row(totalled, total, currency);
        };
        // A tax that differs from row to row is that of each line.
        let taxes: Vec<_> = rows.iter().filter_map(|row| self.sum(row, role, currency)).collect();
        if taxes.windows(2).any(|pair| pair[0] != pair[1]) {
            let tax: Decimal = taxes.iter().sum();
            let part = Tax { rate: None, net: total - tax, tax };
            return Vec::from_iter((!self.tax_may_be_rate).then_some(part));
        }
        // An equal tax on every row may be the invoice's or each line's, unless its net sum tells.
        match role == Role::TaxTotal || taxes.len() == 1 || self.columns.has(Role::Net) {
            true => self.taxes_of_row(totalled, total, currency),
            false => Vec::new(),
        }
    }

    /// The taxes of the lines, if these add up to the total with or without them.
    fn taxes_of_lines(
        &self,
        rows: &[&Row],
        total: Decimal,
        currency: Currency,
    ) -> Option<Vec<Tax>> {
        let line_role = self.likely_line_role()?;
        let tax_role = self.columns.first_role(&[Role::TaxAmount, Role::Tax])?;
        let of_line = |row: &&Row| {
            let net = self.sum(row, line_role, currency).unwrap_or_default();
            (net, self.sum(row, tax_role, currency))
        };
        let lines: Vec<_> = rows.iter().map(of_line).collect();
        let amounts: Decimal = lines.iter().map(|(amount, _)| amount).sum();
        let tax = lines.iter().filter_map(|(_, tax)| *tax).reduce(|sum, tax| sum + tax)?;
        let stated = self.sum(rows[0], Role::TaxTotal, currency);
        let is_added = (amounts + tax - total).abs() <= ROUNDING;
        let is_included = amounts == total && !self.tax_may_be_rate;
        if !(is_added || is_included) || stated.is_some_and(|it| (it - tax).abs() > ROUNDING) {
            return None;
        }
        let parts = rows.iter().zip(lines).map(|(row, (amount, tax))| {
            let tax = tax.unwrap_or_default();
            let net = if is_added { amount } else { amount - tax };
            Tax { rate: self.rate(row, net, tax), net, tax }
        });
        Some(by_rate(parts, currency))
    }

    /// The taxes of a row that has a total of its own.
    pub(super) fn taxes_of_row(&self, row: &Row, total: Decimal, currency: Currency) -> Vec<Tax> {
        if self.columns.tax_role().is_none() && !self.columns.has(Role::TaxRate) {
            return Vec::new();
        }
        let parts = self.taxes_by_column(row, total, currency);
        let parts = parts.or_else(|| Some(vec![self.tax_of_row(row, total, currency)?]));
        by_rate(parts.into_iter().flatten(), currency)
    }

    /// For a table with a net amount and a tax for each rate: "Net 7%", "VAT 7%", "Net 19%".
    fn taxes_by_column(&self, row: &Row, total: Decimal, currency: Currency) -> Option<Vec<Tax>> {
        let rate_of = |column: usize| self.columns.headings[column].rate;
        let value = |column| match cell(row, column) {
            Some(text) => self.value(text, currency).ok(),
            None => Some(Decimal::ZERO),
        };
        let mut parts = Vec::new();
        for column in self.columns.all(Role::Net) {
            let rate = Some(rate_of(column)?);
            let taxed = self.columns.all(self.columns.tax_role()?).find(|it| rate_of(*it) == rate);
            parts.push(Tax { rate, net: value(Some(column))?, tax: value(taxed)? });
        }
        parts.retain(|part| !part.net.is_zero() || !part.tax.is_zero());
        let sum: Decimal = parts.iter().map(|part| part.net + part.tax).sum();
        (!parts.is_empty() && (sum - total).abs() <= ROUNDING).then_some(parts)
    }

    fn tax_of_row(&self, row: &Row, total: Decimal, currency: Currency) -> Option<Tax> {
        // Some programs write only the total of a credit note as negative.
        let signed = |value: Decimal| if total.is_sign_negative() { -value.abs() } else { value };
        let sum = |role| self.sum(row, role, currency).map(signed);
        let is_line = self.line_role().is_none();
        let net = sum(Role::LineNet).filter(|_| is_line).or_else(|| sum(Role::Net));
        let stated = self.columns.tax_role().and_then(sum);
        let adds_up = |net: Decimal, tax: Decimal| (net + tax - total).abs() <= ROUNDING;
        let is_given = |role| self.figure(row, role).is_some_and(|value| !value.is_zero());

        let (net, tax) = match (net, stated) {
            (Some(net), Some(tax)) if adds_up(net, tax) => (total - tax, tax),
            (Some(net), Some(tax)) if is_given(Role::Withheld) => (net, tax),
            (Some(_), Some(tax)) if is_given(Role::Adjustment) && !self.tax_may_be_rate => {
                (total - tax, tax)
            }
            // The rate, or an empty cell for the tax, must explain the difference.
            (Some(net), _) => {
                let is_untaxed = stated.is_none() && net == total;
                if !is_untaxed {
                    self.rate(row, net, total - net)?;
                }
                (net, total - net)
            }
            (None, Some(tax)) if tax.is_zero() || !self.tax_may_be_rate => (total - tax, tax),
            (None, Some(_)) => return None,
            (None, None) => {
                // A rate below one may be a fraction, and beside lines it is that of one line.
                let is_plain = |rate: &Decimal| rate.is_zero() || *rate >= Decimal::ONE;
                let rate = self.stated_rates(row).find(is_plain).filter(|_| is_line)?;
                let tax = included_tax(total, rate, currency);
                (total - tax, tax)
            }
        };
        (tax.abs() <= total.abs()).then(|| Tax { rate: self.rate(row, net, tax), net, tax })
    }

    /// The rates that a row states: in a column of rates, or in the heading over its tax.
    fn stated_rates(&self, row: &Row) -> impl Iterator<Item = Decimal> {
        let roles = [Role::TaxRate, Role::Tax, Role::TaxAmount];
        let columns = roles.into_iter().flat_map(|role| self.columns.all(role));
        columns.filter_map(|column| {
            let (heading, text) = (&self.columns.headings[column], cell(row, Some(column))?);
            let may_be_bare = match heading.role {
                Some(Role::TaxRate) => !heading.folded.ends_with("code"),
                Some(Role::Tax) => self.tax_may_be_rate || self.columns.tax_role() != heading.role,
                _ => false,
            };
            let bare = || text.replace(',', ".").parse::<Decimal>().ok().filter(|_| may_be_bare);
            let rate = heading.rate.or_else(|| per_cent_in(text)).or_else(bare)?;
            (Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(&rate).then_some(rate)
        })
    }

    /// The stated rate that gives this tax. A spreadsheet may hold 20% as 0.2.
    fn rate(&self, row: &Row, net: Decimal, tax: Decimal) -> Option<Decimal> {
        let gives_the_tax = |rate: &Decimal| {
            (net.saturating_mul(*rate) / Decimal::ONE_HUNDRED - tax).abs() <= ROUNDING
        };
        // A small whole number under "VAT" that is the tax's amount states no rate.
        let is_the_amount = |rate: &Decimal| self.tax_may_be_rate && *rate == tax.abs();
        let stated = self.stated_rates(row);
        let stated = stated.filter(|rate| !is_the_amount(rate) || self.columns.has(Role::TaxRate));
        let mut rates = stated.flat_map(|rate| [rate, rate * Decimal::ONE_HUNDRED]);
        rates.find(gives_the_tax).map(|rate| rate.normalize())
    }
}

/// The tax that a gross amount includes at a rate in per cent.
pub(super) fn included_tax(gross: Decimal, rate: Decimal, currency: Currency) -> Decimal {
    currency.round(gross * rate / (Decimal::ONE_HUNDRED + rate))
}

/// Adds up the parts that have the same rate.
pub(super) fn by_rate(parts: impl IntoIterator<Item = Tax>, currency: Currency) -> Vec<Tax> {
    let mut parts = Vec::from_iter(parts);
    parts.sort_by_key(|part| part.rate);
    parts.dedup_by(|part, sum| {
        let is_same = part.rate == sum.rate;
        if is_same {
            sum.net += part.net;
            sum.tax += part.tax;
        }
        is_same
    });
    for part in &mut parts {
        (part.net, part.tax) = (currency.round(part.net), currency.round(part.tax));
    }
    parts
}
