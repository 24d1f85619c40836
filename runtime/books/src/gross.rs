//! Picks an invoice's total from the sums on its pages, and checks it against the others.

use rust_decimal::Decimal;

use crate::Currency;
use crate::amount::{Amount, Notation};
use crate::currency::{self, Sign};
use crate::fields::Field;
use crate::labels::Label;

const TOTALS: [Label; 4] = [Label::Gross, Label::Total, Label::Due, Label::Amount];

pub(crate) struct Gross {
    pub(crate) total: Decimal,
    pub(crate) currency: Currency,
    pub(crate) assumed: Option<String>,
}

/// `words` are all of the invoice's words, which may show its currency and its decimal mark.
pub(crate) fn gross(
    fields: &[Field],
    words: &[&str],
    setting: Option<Currency>,
) -> Result<Gross, String> {
    let amounts = |label| -> Vec<Amount> {
        let all = fields.iter().filter(|field| field.label == label).filter_map(Field::amount);
        let (bare, money): (Vec<_>, Vec<_>) = all.partition(Amount::is_bare);
        if money.is_empty() { bare } else { money }
    };
    let (label, totals) = TOTALS
        .into_iter()
        .map(|label| (label, amounts(label)))
        .find(|(_, amounts)| !amounts.is_empty())
        .ok_or("no total was found on it; add a CSV row for it")?;
    let (currency, assumed) = currency_of(&totals, fields, words, setting)?;

    // Only what has a currency or two decimals is surely money, and not a date or a weight.
    let is_money = |word: &&&str| word.rfind(['.', ',']).is_some_and(|at| word.len() - at == 3);
    let mut seen: Vec<Amount> =
        words.iter().filter(is_money).filter_map(|word| Amount::parse(word)).collect();
    seen.extend(fields.iter().filter_map(Field::amount).filter(|amount| !amount.signs.is_empty()));
    let notation = Notation::of(&seen);
    let values = |label| -> Result<Vec<Decimal>, String> {
        let mut values = Vec::new();
        for amount in amounts(label) {
            let value = amount.value(notation, currency)?;
            if !values.contains(&value) {
                values.push(value);
            }
        }
        Ok(values)
    };

    let sums = Sums {
        totals: values(label)?,
        due: values(Label::Due).unwrap_or_default(),
        net: values(Label::Net).unwrap_or_default(),
        tax: values(Label::Tax).unwrap_or_default(),
        adjusted: !amounts(Label::Adjustment).is_empty(),
        part_paid: values(Label::Paid).is_ok_and(|paid| paid.iter().any(|sum| !sum.is_zero())),
    };
    Ok(Gross { total: sums.total(label)?, currency, assumed })
}

fn currency_of(
    totals: &[Amount],
    fields: &[Field],
    words: &[&str],
    setting: Option<Currency>,
) -> Result<(Currency, Option<String>), String> {
    let stated = fields.iter().filter(|field| field.label == Label::Currency);
    let mut signs: Vec<Sign> = stated.filter_map(|field| Sign::parse(&field.text()?)).collect();
    signs.extend(totals.iter().flat_map(|amount| amount.signs.clone()));
    let settle = |signs: &[Sign]| currency::settle(&signs.iter().collect::<Vec<_>>(), setting);

    // Elsewhere on the page, only capitals make a code: "all amounts in CAD".
    let is_sign = |word: &&&str| !word.contains(char::is_lowercase);
    let elsewhere = words.iter().filter(is_sign).filter_map(|word| {
        Sign::in_prose(word.trim_matches(|c: char| c.is_ascii_digit() || ".,-".contains(c)))
    });
    let all: Vec<Sign> = signs.iter().cloned().chain(elsewhere).collect();
    settle(&all).or_else(|doubt| if signs.is_empty() { Err(doubt) } else { settle(&signs) })
}

/// The distinct values under each kind of label.
struct Sums {
    totals: Vec<Decimal>,
    due: Vec<Decimal>,
    net: Vec<Decimal>,
    tax: Vec<Decimal>,
    adjusted: bool,
    part_paid: bool,
}

impl Sums {
    fn total(&self, label: Label) -> Result<Decimal, String> {
        const WAY_OUT: &str = "check it, and add a CSV row for it";
        let largest = |values: &[Decimal]| values.iter().copied().max_by_key(Decimal::abs);
        let total = largest(&self.totals).unwrap_or_default();
        if self.totals.iter().any(|other| *other != total && !self.adds_up(*other, total)) {
            let all: Vec<String> = self.totals.iter().take(4).map(Decimal::to_string).collect();
            return Err(format!("it gives several totals ({}); {WAY_OUT}", all.join(", ")));
        }
        if let Some(due) = largest(&self.due).filter(|due| due.abs() > total.abs()) {
            // "Total 100, VAT 20, Amount due 120". Otherwise the rest is owed from before.
            return match label {
                _ if self.adds_up(total, due) => Ok(due),
                Label::Gross => Ok(total),
                _ => Err(format!("its total is {total} but {due} is due; {WAY_OUT}")),
            };
        }
        let checked = self.net.iter().any(|net| *net == total || self.adds_up(*net, total));
        if label == Label::Due && self.part_paid && !checked {
            return Err(format!("it gives what is left to pay and no total; {WAY_OUT}"));
        }
        if !checked && !self.adjusted && !self.net.is_empty() && !self.tax.is_empty() {
            return Err(format!(
                "its net sum and tax do not add up to its total of {total}; {WAY_OUT}"
            ));
        }
        Ok(total)
    }

    /// With one of the taxes, all of them, or two equal halves, to within rounding.
    fn adds_up(&self, net: Decimal, total: Decimal) -> bool {
        let all: Decimal = self.tax.iter().sum();
        let cent = Decimal::new(1, total.scale());
        let fits =
            |tax: &Decimal| (net.abs() + tax.abs() - total.abs()).abs() <= cent * Decimal::TWO;
        !self.tax.is_empty() && self.tax.iter().chain([&all, &(all + all)]).any(fits)
    }
}
