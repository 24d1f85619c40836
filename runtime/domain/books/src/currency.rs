//! The signs that stand for currencies.

use std::collections::HashMap;
use std::sync::LazyLock;

pub use ngari_book_types::Currency;

/// What is written for a currency, and the currencies that it can mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sign {
    pub written: String,
    meanings: Vec<Currency>,
}

const SIGNS: &[(&str, &str)] = &[
    ("€ e euro euros", "EUR"),
    ("£ pounds", "GBP"),
    ("$ dollar dollars", "USD CAD AUD NZD SGD HKD MXN ARS CLP COP TWD"),
    ("us$ u$s", "USD"),
    ("c$ ca$ can$", "CAD"),
    ("a$ au$", "AUD"),
    ("nz$", "NZD"),
    ("s$", "SGD"),
    ("hk$", "HKD"),
    ("r$", "BRL"),
    ("¥ ￥", "JPY CNY"),
    ("円", "JPY"),
    ("元 rmb", "CNY"),
    ("₹", "INR"),
    ("rs rupees", "INR PKR LKR NPR"),
    ("kr", "SEK NOK DKK ISK"),
    ("fr sfr", "CHF"),
    ("zł", "PLN"),
    ("kč", "CZK"),
    ("₩", "KRW"),
    ("₪", "ILS"),
    ("₺", "TRY"),
    ("₦", "NGN"),
    ("₱", "PHP"),
    ("rm", "MYR"),
    ("rp", "IDR"),
    ("fcfa", "XOF XAF"),
    ("฿", "THB"),
    ("₫", "VND"),
    ("₽", "RUB"),
    ("₴", "UAH"),
    ("s/", "PEN"),
    ("ksh", "KES"),
    ("kz", "AOA"),
    ("dh dhs", "MAD AED"),
];

/// The length of the longest currency sign, in bytes.
const LONGEST_SIGN: usize = "dollars".len();

/// The currencies that each sign can mean, by the sign in lower case.
static MEANINGS: LazyLock<HashMap<&str, Vec<Currency>>> = LazyLock::new(|| {
    let mut meanings = HashMap::new();
    for (signs, codes) in SIGNS {
        let currencies: Vec<_> = codes.split(' ').filter_map(Currency::from_code).collect();
        meanings.extend(signs.split(' ').map(|sign| (sign, currencies.clone())));
    }
    meanings
});

impl Sign {
    pub fn parse(text: &str) -> Option<Self> {
        let written = text.trim().trim_end_matches('.');
        // `USD$`
        let written = written
            .strip_suffix('$')
            .filter(|it| it.len() == 3 && Currency::from_code(it).is_some())
            .unwrap_or(written);
        if written.len() > LONGEST_SIGN {
            return None;
        }
        let meanings = match MEANINGS.get(written.to_lowercase().as_str()) {
            Some(meanings) => meanings.clone(),
            None if written.len() == 3 => vec![Currency::from_code(written)?],
            None => return None,
        };
        Some(Self { written: written.into(), meanings })
    }

    /// Whether the sign is also a common word or abbreviation, as in "PHP training" and "CAD
    /// drawing".
    pub fn is_also_a_word(&self) -> bool {
        ["PHP", "CAD", "AMD", "BSD", "BHD", "RON", "BAM", "ERN", "RM"].contains(&&*self.written)
    }

    pub fn may_mean(&self, currency: Currency) -> bool {
        self.meanings.contains(&currency)
    }

    /// A sign among other words, where `all` and `top` are words and not codes.
    pub fn in_prose(word: &str) -> Option<Self> {
        let word = word.trim_matches(|c: char| "()[],:;*".contains(c));
        let mut also_words =
            "all top try cup mad pen gel sos bob mop rub kgs xxx fr rs e".split(' ');
        Self::parse(word).filter(|_| !also_words.any(|it| it.eq_ignore_ascii_case(word)))
    }
}

/// The one currency that all of `signs` can mean, and a note if it had to be assumed.
pub fn settle(
    signs: &[&Sign],
    setting: Option<Currency>,
) -> Result<(Currency, Option<String>), String> {
    const SET: &str = "`ngari config set invoices.currency CODE`";
    let Some((first, others)) = signs.split_first() else {
        let unnamed = || format!("it names no currency; add one, or run {SET}");
        return Ok((setting.ok_or_else(unnamed)?, None));
    };
    let fits = |currency: &&Currency| others.iter().all(|sign| sign.meanings.contains(currency));
    let possible: Vec<Currency> = first.meanings.iter().filter(fits).copied().collect();
    match (&possible[..], setting) {
        ([], _) => {
            let mut written: Vec<&str> = signs.iter().map(|sign| &*sign.written).collect();
            written.sort();
            written.dedup();
            Err(format!("it names several currencies ({}); keep one", written.join(", ")))
        }
        ([only], _) => Ok((*only, None)),
        (_, Some(setting)) if possible.contains(&setting) => Ok((setting, None)),
        ([usual, ..], _) if usual.code() == "USD" => {
            Ok((*usual, Some(format!("\"$\" was taken as USD. For another dollar, run {SET}."))))
        }
        _ => Err(format!(
            "\"{}\" can be several currencies; write its code, or run {SET}",
            first.written
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled(signs: &[&str], setting: &str) -> Option<&'static str> {
        let signs: Vec<Sign> = signs.iter().map(|sign| Sign::parse(sign).unwrap()).collect();
        let outcome = settle(&signs.iter().collect::<Vec<_>>(), Currency::from_code(setting));
        outcome.ok().map(|(currency, _)| currency.code())
    }

    #[test]
    fn every_sign_is_read_with_all_its_meanings() {
        for (signs, codes) in SIGNS {
            for sign in signs.split(' ') {
                let meanings = Sign::parse(&sign.to_uppercase()).unwrap().meanings;
                assert!(meanings.iter().map(|it| it.code()).eq(codes.split(' ')), "{sign}");
            }
        }
    }

    #[test]
    fn the_file_decides_before_the_setting_and_nothing_else_is_guessed() {
        assert_eq!(settled(&["€"], "USD"), Some("EUR"));
        assert_eq!(settled(&["$", "cad"], "AUD"), Some("CAD"));
        assert_eq!(settled(&["$"], "AUD"), Some("AUD"));
        assert_eq!(settled(&["$"], "EUR"), Some("USD"));
        assert_eq!(settled(&[], "EUR"), Some("EUR"));
        assert_eq!(settled(&["€", "USD"], "EUR"), None);
        assert_eq!(settled(&["kr."], ""), None);
        assert_eq!(settled(&[], ""), None);
    }
}
