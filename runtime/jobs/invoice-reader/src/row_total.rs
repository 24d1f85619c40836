//! Picks a row's gross total from its amounts.

use ngari_books::Currency;
use ngari_books::amount::Amount;
use ngari_books::currency::{self, Sign};
use ngari_books::words::excerpt;
use ngari_documents::Row;
use rust_decimal::Decimal;

use crate::labels::Label;
use crate::table::{Habits, Section, cell};

impl Section<'_> {
    /// The label of the column that the totals come from.
    pub(crate) fn total_label(&self) -> Option<Label> {
        let has = |label| self.columns.first(&[label]).is_some();
        [Label::Gross, Label::Total, Label::Amount, Label::Net, Label::Due].into_iter().find(
            |label| has(*label) && (*label != Label::Net || has(Label::Tax) || !has(Label::Due)),
        )
    }

    pub(crate) fn gross(
        &self,
        row: &Row,
        habits: &Habits,
    ) -> Result<(Decimal, Currency, Option<String>), String> {
        let has = |label| self.columns.first(&[label]).is_some();
        let label = self.total_label().ok_or("it has no amount")?;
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
        let figure = |text: &String| Amount::parse(text)?.value(habits.notation, currency).ok();
        let tax = sum_of(Label::Tax).unwrap_or_default();
        let is_taxed = !tax.is_zero()
            || self.columns.headings.iter().zip(&row.cells).any(|(heading, text)| {
                heading.about_tax && figure(text).is_none_or(|it| !it.is_zero()) && !text.is_empty()
            });
        let is_net = || {
            let figures: Vec<Decimal> = row.cells.iter().filter_map(figure).collect();
            figures.contains(&(value + tax)) && !figures.contains(&(value - tax))
        };
        let total = match label {
            // "Total, VAT, Total due": the arithmetic shows which one is gross.
            Label::Total | Label::Amount if !tax.is_zero() && is_net() => value + tax,
            Label::Net if !has(Label::Tax) || has(Label::Adjustment) => {
                return Err("it gives a net amount and no total; add a column Total".into());
            }
            Label::Net if habits.tax_may_be_rate && !sum_of(Label::Tax)?.is_zero() => {
                return Err("its tax may be a rate or an amount; add a column Total".into());
            }
            Label::Net => value + sum_of(Label::Tax)?,
            Label::Amount if !has(Label::Net) && is_taxed => {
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
