//! What a paper's addresses and tax numbers suggest of how it writes dates, and of its currency.

use std::sync::LazyLock;

use ngari_books::Currency;
use ngari_books::DateOrder::{self, DayFirst, MonthFirst};
use regex::Regex;

/// What marks a place, its order of day and month, and its currency if that has a shared sign.
const PLACES: &[(&str, Option<DateOrder>, &str)] = &[
    (
        r"\b(A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI
            |S[CD]|T[NX]|UT|V[AT]|W[AIVY]),?\s[0-9]{5}(-[0-9]{4})?(,|\n|\sU)
        |\p{Lu}\p{Ll}+,\s\p{Lu}\p{Ll}+(\s\p{Lu}\p{Ll}+)?,?\s[0-9]{5}(-[0-9]{4})?\n
        |\b(USA|United\sStates)\b",
        Some(MonthFirst),
        "USD",
    ),
    // Canada writes both orders.
    (r"\b((Canada|Qu[eé]bec)\n|[A-Z][0-9][A-Z]\s[0-9][A-Z][0-9]\b|(HST|QST|TVQ)\b)", None, "CAD"),
    (r"\b(ABN\b|Australia\n|(NSW|VIC|QLD)\s[0-9]{4})", Some(DayFirst), "AUD"),
    (r"\bNew\sZealand\n", Some(DayFirst), "NZD"),
    (r"\bPakistan\n", Some(DayFirst), "PKR"),
    (r"\b(UEN\b|Singapore\s[0-9]{6})", Some(DayFirst), "SGD"),
    (r"\b(RFC|CFDI)\b", Some(DayFirst), "MXN"),
    (r"\bCUIT\b", Some(DayFirst), "ARS"),
    (r"\bDIAN\b", Some(DayFirst), "COP"),
    (r"\bSII\b", Some(DayFirst), "CLP"),
    (r"\b(GSTIN|[CSI]GST|IFSC|HSN|India|INDIA)\b|₹", Some(DayFirst), "INR"),
    (
        r"\b(IBAN|SIRET|KvK|(AT|BE|DE|ES|FR|GB|IE|IT|LU|NL|PT)U?\s?[0-9]{8,}
            |[A-Z]{1,2}[0-9][0-9A-Z]?\s[0-9][A-Z]{2}|United\sKingdom|UK|England|Ireland|Germany|France
            |Spain|Italy|Belgium|Netherlands|Austria|Switzerland)\b",
        Some(DayFirst),
        "",
    ),
];

/// Tax numbers that only a business in a country with that currency has.
const TAX_NUMBERS: [(&str, &str); 3] = [
    (
        r"\b((AT|BE|DE|ES|FR|IE|IT|LU|NL|PT)U?\s?[0-9]{8,12}(B[0-9]{2})?\b|P\.?\s?IVA\b|(?i:partita\siva|siret)\b)",
        "EUR",
    ),
    (r"\bGB\s?[0-9]{3}\s?[0-9]{4}\s?[0-9]{2}\b", "GBP"),
    (r"\bCHE-?[0-9]{3}", "CHF"),
];

/// The currency on which all such numbers in a text agree.
fn currency_by_tax_number(text: &str) -> Option<Currency> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        TAX_NUMBERS.map(|(pattern, _)| Regex::new(pattern).expect("a fixed pattern"))
    });
    let found = PATTERNS.iter().zip(TAX_NUMBERS).filter(|(pattern, _)| pattern.is_match(text));
    agreed(&Vec::from_iter(found.map(|(_, (_, code))| Currency::from_code(code))))
}

static MARKS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    PLACES.iter().map(|it| Regex::new(&format!("(?x){}", it.0)).expect("a fixed pattern")).collect()
});

/// Each is what all the places that the paper names agree on.
pub(crate) struct Origin {
    pub(crate) date_order: Option<DateOrder>,
    pub(crate) currency: Option<Currency>,
}

impl Origin {
    /// Of a text with each cell on a line of its own. `buyers` is the buyer's address in that form.
    /// It says nothing of the currency, since a seller bills in its own.
    pub(super) fn of(text: &str, buyers: &str) -> Self {
        let named = |text: &str| {
            Vec::from_iter(
                PLACES.iter().zip(&*MARKS).filter(|it| it.1.is_match(text)).map(|it| it.0),
            )
        };
        let sellers = buyers
            .lines()
            .fold(text.to_owned(), |text, line| text.replacen(&format!("{line}\n"), "", 1));
        let currencies =
            |text: &str| Vec::from_iter(named(text).iter().map(|it| Currency::from_code(it.2)));
        let by_seller = Some(currencies(&sellers)).filter(|all| !all.is_empty());
        Self {
            date_order: agreed(&Vec::from_iter(named(text).iter().map(|it| it.1))),
            currency: agreed(&by_seller.unwrap_or_else(|| currencies(text)))
                .or_else(|| currency_by_tax_number(&sellers)),
        }
    }
}

fn agreed<T: Copy + PartialEq>(all: &[Option<T>]) -> Option<T> {
    all.first().copied().filter(|first| all.iter().all(|it| it == first))?
}
