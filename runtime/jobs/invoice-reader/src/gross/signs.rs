//! Which currency a page's total is in.

use ngari_books::Currency;
use ngari_books::amount::Amount;
use ngari_books::currency::{self, Sign};
use ngari_books::words::fold;

use super::{TOTALS, money_among};
use crate::fields::Field;
use crate::labels::Label;

/// Determines the invoice's currency, and returns it with a note if it had to be assumed. `local`
/// is the currency that the addresses on the invoice suggest.
pub(crate) fn currency_of(
    totals: &[Amount],
    fields: &[Field],
    words: &[&str],
    setting: Option<Currency>,
    local: Option<Currency>,
) -> Result<(Currency, Option<String>), String> {
    let stated = fields.iter().filter(|field| field.label == Label::Currency);
    let mut signs: Vec<Sign> = stated.filter_map(|field| Sign::parse(&field.text()?)).collect();
    signs.extend(totals.iter().flat_map(|amount| amount.signs.clone()));
    // It may be named there in words.
    let is_stated = fields.iter().any(|field| field.label == Label::Currency && field.set_off);
    let local = local.filter(|_| !is_stated);
    let settle = |signs: &[Sign]| {
        let plain = currency::settle(&signs.iter().collect::<Vec<_>>(), setting);
        // What the paper shows goes before the owner's setting.
        let is_open =
            !matches!(currency::settle(&signs.iter().collect::<Vec<_>>(), None), Ok((_, None)))
                && !matches!(plain, Ok((currency, None)) if Some(currency) == local);
        match (signs.first(), local) {
            (None, Some(local)) if is_open => Ok((
                local,
                Some(format!(
                    "An invoice that names no currency was taken to be in {local}, going by its address."
                )),
            )),
            (Some(sign), Some(local)) if is_open && signs.iter().all(|it| it.may_mean(local)) => {
                let note =
                    format!("\"{}\" was taken as {local}, going by an address.", sign.written);
                Ok((local, Some(note)))
            }
            _ => plain,
        }
    };

    // Elsewhere on the page, only capitals make a code: "all amounts in CAD".
    let is_code = |word: &str| word.len() > 8 && word.chars().all(|c| c.is_ascii_alphanumeric());
    let is_sign = |word: &&str| !word.contains(char::is_lowercase) && !is_code(word);
    let is_about_sums = |at: usize| {
        let before = words[..at].last().map(|it| fold(it)).unwrap_or_default();
        ["in", "currency"].contains(&&*before)
            || Label::of(&before).is_some_and(|it| TOTALS.contains(&it))
            || !money_among(&words[at..words.len().min(at + 2)]).is_empty()
    };
    let parts =
        words.iter().enumerate().flat_map(|(at, word)| word.split('/').map(move |it| (at, it)));
    let elsewhere = parts.filter(|it| is_sign(&it.1)).filter_map(|(at, word)| {
        Sign::in_prose(word.trim_matches(|c: char| c.is_ascii_digit() || ".,-".contains(c)))
            .filter(|sign| !sign.is_also_a_word() || word.starts_with('(') || is_about_sums(at))
    });
    let mut all: Vec<Sign> = signs.iter().cloned().chain(elsewhere).collect();
    if all.is_empty() {
        let names = words.iter().map(|word| fold(word));
        let names =
            names.filter(|it| ["euro", "euros", "rs", "rupees", "dollars"].contains(&&**it));
        all.extend(names.filter_map(|it| Sign::parse(&it)));
    }
    let surer: Vec<Sign> = match signs.is_empty() {
        true => all.iter().filter(|it| !it.is_also_a_word()).cloned().collect(),
        false => signs,
    };
    settle(&all).or_else(|doubt| if surer.is_empty() { Err(doubt) } else { settle(&surer) })
}
