//! Picks an invoice's total from the sums on its pages, and checks it against the others.

mod signs;
mod sums;

use std::borrow::Cow;
use std::sync::LazyLock;

use ngari_books::Currency;
use ngari_books::amount::{Amount, Notation};
use ngari_books::words::fold;
use ngari_documents::{Cell, Line, Page};
use regex::{Captures, Regex};
use rust_decimal::Decimal;
pub(crate) use signs::currency_of;
use sums::Sums;

use crate::fields::Field;
use crate::labels::Label;

/// The surest first.
const TOTALS: [Label; 6] =
    [Label::Gross, Label::Total, Label::Due, Label::Amount, Label::SomeTotal, Label::Net];
const OTHER_SUMS: [&str; 12] = [
    "deposit",
    "advance",
    "prepaid",
    "previous",
    "last",
    "forward",
    "anzahlung",
    "acompte",
    "acconto",
    "anticipo",
    "aanbetaling",
    "voorschot",
];
/// Words which say that no tax is charged.
const EXEMPT: [&str; 7] = [
    "nonapplicable",
    "293b",
    "kleinunternehmer",
    "19ustg",
    "reversecharge",
    "autoliquidation",
    "btwverlegd",
];

pub(crate) struct Gross {
    pub(crate) total: Decimal,
    pub(crate) currency: Currency,
    pub(crate) assumed: Option<String>,
    /// The values under the labels for a net sum, for tax and for what is left to pay.
    pub(crate) net: Vec<Decimal>,
    pub(crate) tax: Vec<Decimal>,
    pub(crate) due: Vec<Decimal>,
    pub(crate) is_exempt: bool,
    /// The paper brings an earlier balance forward.
    pub(crate) carries_over: bool,
    notation: Notation,
}

impl Gross {
    /// For a total that was found without the labels of the other sums.
    pub(crate) fn of_total(total: Decimal, currency: Currency, assumed: Option<String>) -> Self {
        Self {
            total: currency.round(total),
            currency,
            assumed,
            net: Vec::new(),
            tax: Vec::new(),
            due: Vec::new(),
            is_exempt: false,
            carries_over: false,
            notation: Notation::default(),
        }
    }

    pub(crate) fn value(&self, amount: &Amount) -> Option<Decimal> {
        amount.value(self.notation, self.currency).ok()
    }

    /// The sums of money on a line, from left to right.
    pub(crate) fn figures_in(&self, line: &Line) -> Vec<Decimal> {
        let of_cell = |cell: &Cell| {
            // A whole cell may be one amount with spaces in it, as in "- 1 234,50 €".
            let whole = Amount::parse(&cell.text).filter(|it| !it.is_bare());
            whole.map_or_else(
                || money_among(&joined_thousands(&cell.text).split(' ').collect::<Vec<_>>()),
                |it| vec![it],
            )
        };
        line.cells.iter().flat_map(of_cell).filter_map(|amount| self.value(&amount)).collect()
    }
}

/// Takes out the spaces that part thousands, so that an amount is one word.
fn joined_thousands(text: &str) -> Cow<'_, str> {
    static GROUPED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(^|[^0-9.,/-])([0-9]{1,3}(?:\s[0-9]{3})+),([0-9]{2})\b")
            .expect("a fixed pattern")
    });
    GROUPED.replace_all(text, |it: &Captures| {
        format!("{}{},{}", &it[1], it[2].replace(char::is_whitespace, ""), &it[3])
    })
}

pub(crate) fn words_from<'a>(line: usize, pages: &[&'a Page]) -> Vec<&'a str> {
    let cells = pages.iter().flat_map(|page| &page.lines).skip(line).flat_map(|line| &line.cells);
    cells.flat_map(|cell| cell.text.split_whitespace()).collect()
}

/// Only what has two decimals is surely money, and not a date or a weight.
pub(crate) fn money_among(words: &[&str]) -> Vec<Amount> {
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
    local: Option<Currency>,
    is_credit: bool,
) -> Result<Gross, String> {
    let amounts = |label| -> Vec<Amount> {
        let all = fields.iter().filter(|field| field.label == label).filter_map(Field::amount);
        let (bare, money): (Vec<_>, Vec<_>) = all.partition(Amount::is_bare);
        if money.is_empty() { bare } else { money }
    };
    let words = words_from(0, pages);
    let text = fold(&words.concat());
    let is_exempt = EXEMPT.iter().any(|it| text.contains(it));
    let mut lines = pages.iter().flat_map(|page| &page.lines);
    let speaks_of_other_sums = lines.any(|line| {
        let words: Vec<&str> = line.cells.iter().flat_map(|cell| cell.text.split(' ')).collect();
        words.iter().any(|word| OTHER_SUMS.contains(&&*fold(word)))
            && money_among(&words).iter().any(|it| !it.figure().is_zero())
    });
    let (label, totals) = TOTALS
        .into_iter()
        .map(|label| (label, amounts(label)))
        .find(|(_, amounts)| !amounts.is_empty())
        .ok_or("no total was found on it")?;
    let (currency, assumed) = currency_of(&totals, fields, &words, setting, local)?;

    let mut seen = money_among(&words);
    seen.extend(fields.iter().filter_map(Field::amount).filter(|amount| !amount.signs.is_empty()));
    let sums_in = |notation| {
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

        let not_zero = |label| {
            values(label).into_iter().flatten().filter(|it| !it.is_zero()).collect::<Vec<_>>()
        };
        let figures = |all: &[Amount]| {
            all.iter().filter_map(|it| it.value(notation, currency).ok()).collect()
        };
        let last = fields.iter().rfind(|field| field.label == label && field.amount().is_some());
        Ok::<_, String>(Sums {
            totals: values(label)?,
            plain: values(Label::Total).unwrap_or_default(),
            due: values(Label::Due).unwrap_or_default(),
            net: values(Label::Net).unwrap_or_default(),
            tax: values(Label::Tax).unwrap_or_default(),
            adjustments: not_zero(Label::Adjustment),
            paid: not_zero(Label::Paid),
            is_exempt,
            speaks_of_other_sums,
            carries_over: !not_zero(Label::Carried).is_empty(),
            carried: not_zero(Label::Carried),
            notation,
            all: figures(&seen),
            below: figures(&money_among(&words_from(
                last.map_or(0, |field| field.line + 1),
                pages,
            ))),
        })
    };
    // In "1,000 + 100 = 1,100" it is the arithmetic that shows what a comma means.
    let holds = |sums: &Sums| {
        sums.totals.iter().any(|total| sums.explains(*total) && !sums.net.contains(total))
    };
    let by_sums =
        || ['.', ','].into_iter().filter_map(|mark| sums_in(Notation::with(mark)).ok()).find(holds);
    let by_currency = || sums_in(Notation::with('.')).ok().filter(|_| currency.has_decimal_point());
    let sums = sums_in(Notation::of(&seen))
        .or_else(|doubt| by_sums().or_else(by_currency).ok_or(doubt))?;
    let total = sums.total(label)?;
    // A transaction's or an order's number may stand where a total's value would.
    let is_confirmed = sums.explains(total) || sums.all.contains(&total);
    if totals.iter().all(Amount::is_bare) && !seen.is_empty() && !is_confirmed {
        return Err("no total was found on it".into());
    }
    let has_minus = |it: &Decimal| it.is_sign_negative();
    if has_minus(&total)
        && !is_credit
        && !sums.all.iter().any(|it| has_minus(it) && *it != total)
        && !sums.net.contains(&total)
    {
        return Err(format!("its total reads as {total}, and nothing else on it is negative"));
    }
    let Sums { net, tax, due, carries_over, notation, .. } = sums;
    Ok(Gross { total, currency, assumed, net, tax, due, is_exempt, carries_over, notation })
}
