//! Amounts as people write them, and what settles whether `1.234` is about one or about a thousand.

use std::sync::LazyLock;

use regex::Regex;
use rust_decimal::Decimal;

use crate::Currency;
use crate::currency::Sign;
use crate::words::excerpt;

/// More digits than any invoice has, and few enough that no sum of them overflows.
const MOST_DIGITS: usize = 15;

#[derive(Clone, Debug)]
pub struct Amount {
    written: String,
    pub signs: Vec<Sign>,
    number: Number,
}

#[derive(Clone, Copy, Debug)]
enum Number {
    /// With the decimal mark that it shows its writer to use.
    Certain(Decimal, Option<char>),
    /// An ambiguous number such as `1,234`, with a single mark before exactly three digits. Holds
    /// the value that it has if the mark is a decimal mark, and the mark.
    Either(Decimal, char),
}

/// What the other amounts of a file show about how it writes numbers.
#[derive(Clone, Copy, Default)]
pub struct Notation {
    point: bool,
    comma: bool,
    three_decimals: bool,
}

impl Notation {
    /// Returns the notation of a writer who uses `mark` as the decimal mark.
    pub fn with(mark: char) -> Self {
        Self { point: mark == '.', comma: mark == ',', three_decimals: false }
    }

    pub fn of<'a>(amounts: impl IntoIterator<Item = &'a Amount>) -> Self {
        let mut notation = Self::default();
        for amount in amounts {
            if let Number::Certain(value, mark) = amount.number {
                notation.point |= mark == Some('.');
                notation.comma |= mark == Some(',');
                notation.three_decimals |= value.scale() == 3;
            }
        }
        notation
    }
}

static PARTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([^0-9]*?)((?:[0-9][0-9.,' ]*)?[0-9]|[.,][0-9]+)(?:[.,/]-+|\.)?([^0-9]*)$")
        .expect("a fixed pattern")
});

impl Amount {
    pub fn parse(written: &str) -> Option<Self> {
        let is_digit = |c: char| c.is_ascii_digit();
        if !written.contains(is_digit) {
            return None;
        }
        // Most cells of a long table are such plain figures, which need no pattern.
        if written.starts_with(is_digit)
            && written.ends_with(is_digit)
            && written.chars().all(|c| is_digit(c) || matches!(c, '.' | ','))
        {
            return Some(Self {
                written: written.into(),
                signs: Vec::new(),
                number: number(written)?,
            });
        }
        let text: String = written.trim().chars().map(plain).collect();
        let parts = PARTS.captures(&text)?;
        let (mut before, mut digits, after) = (parts[1].to_owned(), &parts[2], &parts[3]);
        // In `Rs.50` the point ends the sign.
        if before.ends_with(char::is_alphabetic) && digits.starts_with('.') {
            before.push('.');
            digits = &digits[1..];
        }
        let around = format!("{before} {after}");
        let bracketed = before.contains('(') && after.contains(')');
        let mut negative = bracketed || around.matches('-').count() == 1;
        let mut signs = Vec::new();
        for word in around.split([' ', '-', '+', '(', ')']).filter(|word| !word.is_empty()) {
            match word {
                "CR" | "Cr" => negative = true,
                word => signs.push(Sign::parse(word)?),
            }
        }
        let signed = |value: Decimal| if negative { -value } else { value };
        let number = match number(digits)? {
            Number::Certain(value, mark) => Number::Certain(signed(value), mark),
            Number::Either(value, mark) => Number::Either(signed(value), mark),
        };
        Some(Self { written: written.into(), signs, number })
    }

    /// A whole number with no mark and no currency, which may as well be a count or a rate.
    pub fn is_bare(&self) -> bool {
        self.signs.is_empty() && matches!(self.number, Number::Certain(_, None))
    }

    pub fn is_negative(&self) -> bool {
        self.figure() < Decimal::ZERO
    }

    /// Only for comparing it with others that are written alike.
    pub fn figure(&self) -> Decimal {
        let (Number::Certain(value, _) | Number::Either(value, _)) = self.number;
        value
    }

    pub fn value(&self, notation: Notation, currency: Currency) -> Result<Decimal, String> {
        self.exact(notation, currency).map(|value| currency.round(value))
    }

    /// Returns the amount's value without rounding it. `notation` and `currency` decide how an
    /// ambiguous number such as `1,234` is read.
    pub fn exact(&self, notation: Notation, currency: Currency) -> Result<Decimal, String> {
        let value = match self.number {
            Number::Certain(value, _) => value,
            Number::Either(small, mark) => {
                let large = (small * Decimal::ONE_THOUSAND).normalize();
                let (as_decimal, as_group) = match mark {
                    '.' => (notation.point, notation.comma),
                    _ => (notation.comma, notation.point),
                };
                let thousandths = notation.three_decimals || currency.decimals() == 3;
                match (as_decimal, as_group) {
                    (false, true) => large,
                    (false, false) if currency.decimals() == 0 => large,
                    (true, false) if thousandths => small,
                    _ => {
                        return Err(format!(
                            "the amount \"{}\" is ambiguous: it may be {large} or {small}; write it \
                             with its decimals, as {large}.00",
                            excerpt(&self.written)
                        ));
                    }
                }
            }
        };
        Ok(value)
    }
}

/// The ASCII form of the spaces, dashes and apostrophes that typesetting brings.
fn plain(c: char) -> char {
    match c {
        '−' | '–' | '—' | '‑' => '-',
        '’' => '\'',
        c if c.is_whitespace() => ' ',
        c => c,
    }
}

fn number(digits: &str) -> Option<Number> {
    let other = |mark| if mark == '.' { ',' } else { '.' };
    let Some(at) = digits.rfind(['.', ',']) else {
        return Some(Number::Certain(decimal(digits, "")?, None));
    };
    let (whole, mark, fraction) =
        (&digits[..at], char::from(digits.as_bytes()[at]), &digits[at + 1..]);
    if whole.contains(mark) {
        let grouped = decimal(digits, "").filter(|_| !digits.contains(other(mark)))?;
        return Some(Number::Certain(grouped, Some(other(mark))));
    }
    let value = decimal(whole, fraction)?;
    let could_group =
        fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    Some(if could_group { Number::Either(value, mark) } else { Number::Certain(value, Some(mark)) })
}

/// Groups have three digits, or two before the last one as in India.
fn decimal(whole: &str, fraction: &str) -> Option<Decimal> {
    let groups: Vec<&str> = whole.split(['.', ',', '\'', ' ']).collect();
    let well_grouped = match &groups[..] {
        [first, middle @ .., last] => {
            let all = |size| middle.iter().all(|group| group.len() == size);
            (1..=3).contains(&first.len()) && last.len() == 3 && (all(3) || all(2))
        }
        _ => true,
    };
    let whole = groups.concat();
    if !well_grouped || whole.len() > MOST_DIGITS || !fraction.bytes().all(|b| b.is_ascii_digit()) {
        return None;
    }
    format!("0{whole}.{fraction}").trim_end_matches('.').parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str, others: &[&str], currency: &str) -> Option<String> {
        let others: Vec<_> = others.iter().map(|text| Amount::parse(text).unwrap()).collect();
        let currency = Currency::from_code(currency).unwrap();
        Some(Amount::parse(text)?.value(Notation::of(&others), currency).ok()?.to_string())
    }

    #[test]
    fn each_countrys_way_of_writing_gives_the_same_amount() {
        for text in [
            "1234.5",
            "1.234,50 EUR",
            "EUR 1,234.50",
            "€1 234,50",
            "1\u{202F}234,50\u{A0}€",
            "1’234.50",
            "+1234,5",
            "1234.4999999999998",
            "1234.500",
        ] {
            assert_eq!(value(text, &[], "EUR").unwrap(), "1234.50", "{text}");
        }
        assert_eq!(value("Rs.1,23,456", &[], "INR").unwrap(), "123456.00");
        assert_eq!(value("Rs.50", &[], "INR").unwrap(), "50.00");
        assert_eq!(value("120,-", &[], "EUR").unwrap(), "120.00");
        assert_eq!(value("$.50", &[], "USD").unwrap(), "0.50");
    }

    #[test]
    fn each_way_of_writing_a_credit_is_negative() {
        for text in ["-5.00", "−5,00 €", "(5.00)", "5.00-", "€-5", "-€5", "($5.00)", "5.00 CR"]
        {
            assert_eq!(value(text, &[], "EUR").unwrap(), "-5.00", "{text}");
        }
    }

    #[test]
    fn one_mark_before_three_digits_needs_something_to_settle_it() {
        assert_eq!(value("1.234", &[], "EUR"), None);
        assert_eq!(value("1.234", &["5,00"], "EUR").unwrap(), "1234.00");
        assert_eq!(value("1,234", &["5.00"], "EUR").unwrap(), "1234.00");
        assert_eq!(value("1.234", &["5.00"], "EUR"), None);
        assert_eq!(value("1.234", &["5.00", "5,00"], "EUR"), None);
        assert_eq!(value("1.234", &["0.500"], "KWD").unwrap(), "1.234");
        assert_eq!(value("1,234", &[], "JPY").unwrap(), "1234");
    }

    #[test]
    fn what_is_not_one_amount_is_not_read_as_one() {
        for text in
            ["", "n/a", "1,2,3", "12 34", "19%", "1.2E+3", "5-6", "2026-03-04", "5k", "1.2.2026"]
        {
            assert!(Amount::parse(text).is_none(), "{text}");
        }
        assert!(Amount::parse(&"9".repeat(16)).is_none());
    }
}
