//! The amounts in a statement's cells.

use ngari_books::Currency;
use ngari_books::amount::{Amount, Notation};
use ngari_books::words::excerpt;
use rust_decimal::Decimal;

use super::words;
use crate::statements::flow::Flow;

/// An amount with the debit or credit mark beside it, as in `12.50 CR` or `12,50 S`.
pub(super) struct Figure {
    pub(super) amount: Amount,
    pub(super) mark: Option<Flow>,
}

impl Figure {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let undotted = text.trim_end_matches('.');
        let before_letters = undotted.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let (first_word, after_word) = text.split_once(' ').unwrap_or_default();
        let mark_of = |word: &str| {
            Some(word).filter(|word| word.contains(char::is_alphabetic)).and_then(words::mark)
        };
        let (rest, mark) = match (mark_of(&undotted[before_letters.len()..]), mark_of(first_word)) {
            (Some(mark), _) => (before_letters, Some(mark)),
            // "S/" and "C$" are currencies.
            (None, Some(mark)) if first_word.chars().all(char::is_alphabetic) => {
                (after_word, Some(mark))
            }
            _ => (text, None),
        };
        Some(Self { amount: Amount::parse(rest.trim())?, mark })
    }

    pub(super) fn read(text: &str) -> Result<Self, String> {
        Self::parse(text).ok_or_else(|| format!("\"{}\" is not an amount", excerpt(text)))
    }
}

/// What settles the value of a number such as `1,234`.
#[derive(Clone, Copy)]
pub(super) struct Numbers {
    pub(super) notation: Notation,
    pub(super) currency: Option<Currency>,
}

impl Numbers {
    /// The value as it is written, without regard to its mark.
    pub(super) fn value(self, figure: &Figure) -> Result<Decimal, String> {
        // An unknown currency is taken to have two decimals, as the euro has.
        let currency = self.currency.or(Currency::from_code("EUR"));
        figure.amount.value(self.notation, currency.ok_or("it has no currency")?)
    }

    /// The value of a balance, which is negative if it is marked as a debit.
    pub(super) fn balance(self, figure: &Figure) -> Option<Decimal> {
        let value = self.value(figure).ok()?;
        Some(figure.mark.map_or(value, |mark| mark.signed(value.abs())))
    }
}
