//! Picks an invoice's total from the sums on its pages, and checks it against the others.

use ngari_documents::Page;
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

fn words_from<'a>(line: usize, pages: &[&'a Page]) -> Vec<&'a str> {
    let cells = pages.iter().flat_map(|page| &page.lines).skip(line).flat_map(|line| &line.cells);
    cells.flat_map(|cell| cell.text.split_whitespace()).collect()
}

/// Only what has two decimals is surely money, and not a date or a weight.
fn money_among(words: &[&str]) -> Vec<Amount> {
    let is_money = |word: &&&str| {
        let figure = word.trim_end_matches(|c: char| !c.is_ascii_digit() && c != '%');
        figure.rfind(['.', ',']).is_some_and(|at| figure.len() - at == 3)
    };
    words.iter().filter(is_money).filter_map(|word| Amount::parse(word)).collect()
}

pub(crate) fn gross(
    fields: &[Field],
    pages: &[&Page],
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
    let words = words_from(0, pages);
    let (currency, assumed) = currency_of(&totals, fields, &words, setting)?;

    let mut seen = money_among(&words);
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

    let not_zero =
        |label| values(label).into_iter().flatten().filter(|it| !it.is_zero()).collect::<Vec<_>>();
    let figures =
        |all: &[Amount]| all.iter().filter_map(|it| it.value(notation, currency).ok()).collect();
    let last = fields.iter().rfind(|field| field.label == label && field.amount().is_some());
    let sums = Sums {
        totals: values(label)?,
        due: values(Label::Due).unwrap_or_default(),
        net: values(Label::Net).unwrap_or_default(),
        tax: values(Label::Tax).unwrap_or_default(),
        adjustments: not_zero(Label::Adjustment),
        paid: not_zero(Label::Paid),
        carries_over: !not_zero(Label::Carried).is_empty(),
        all: figures(&seen),
        below: figures(&money_among(&words_from(last.map_or(0, |field| field.line + 1), pages))),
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
    adjustments: Vec<Decimal>,
    paid: Vec<Decimal>,
    carries_over: bool,
    /// Every sum of money on the invoice, and those that stand below its total.
    all: Vec<Decimal>,
    below: Vec<Decimal>,
}

impl Sums {
    /// A label alone does not make a total. The arithmetic must agree with it, or else nothing on
    /// the page may speak against it.
    fn total(&self, label: Label) -> Result<Decimal, String> {
        let doubt = |cause: String| Err(format!("{cause}; check it, and add a CSV row for it"));
        let largest = |values: &[Decimal]| values.iter().copied().max_by_key(Decimal::abs);
        let total = largest(&self.totals).unwrap_or_default();
        if self.totals.iter().any(|other| *other != total && !self.adds_up(*other, total)) {
            let all: Vec<String> = self.totals.iter().take(4).map(Decimal::to_string).collect();
            return doubt(format!("it gives several totals ({})", all.join(", ")));
        }
        let exceeds = |other: &&Decimal| other.abs() > total.abs();
        // "Total 100, VAT 20", then 120 under whatever label.
        let mut later = self.below.iter().chain(&self.due).filter(exceeds);
        if let Some(gross) = later.clone().find(|gross| self.adds_up(total, **gross))
            && label != Label::Gross
            && !self.net.iter().any(|net| *net != total && self.adds_up(*net, total))
        {
            return Ok(*gross);
        }
        if label == Label::Due
            && let Some(gross) =
                self.paid.iter().map(|paid| total + paid.abs()).find(|it| self.explains(*it))
        {
            return Ok(gross);
        }
        if self.explains(total) {
            return Ok(total);
        }

        let untaxed = self.tax.is_empty() && self.net.contains(&total);
        let lessened = !self.paid.is_empty()
            || total.is_zero()
            || self.all.iter().any(|other| exceeds(&other) || other.is_sign_negative());
        match later.next() {
            _ if untaxed => Ok(total),
            Some(larger) if label != Label::Gross => {
                doubt(format!("its total is {total}, but {larger} stands further down"))
            }
            _ if self.carries_over && label != Label::Gross => {
                doubt("its total may include what was owed before".into())
            }
            _ if label == Label::Due && lessened => {
                doubt("it gives what is left to pay and no total".into())
            }
            _ if self.net.is_empty() || self.tax.is_empty() || self.net.contains(&total) => {
                Ok(total)
            }
            _ if !self.adjustments.is_empty() && label != Label::Due => Ok(total),
            _ => doubt(format!("its net sum and tax do not add up to its total of {total}")),
        }
    }

    /// A net sum and tax come to it, alone or with an adjustment.
    fn explains(&self, total: Decimal) -> bool {
        let shifts = self.adjustments.iter().flat_map(|it| [*it, -*it]).chain([Decimal::ZERO]);
        shifts.into_iter().any(|shift| self.net.iter().any(|net| self.adds_up(*net + shift, total)))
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
