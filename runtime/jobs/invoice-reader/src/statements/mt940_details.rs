//! Field 86 of MT940, which describes a payment. SWIFT leaves its structure to each country's banks.

use std::sync::LazyLock;

use ngari_books::words::excerpt;
use regex::Regex;

use super::values::joined;

/// The width at which banks break the field, in the middle of a word if need be.
const LINE_WIDTH: usize = 65;

pub(super) struct Details {
    pub(super) party: Option<String>,
    pub(super) account: Option<String>,
    pub(super) text: String,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[0-9A-Z]?[0-9]{3})?([?~^<>])[0-9]{2}"));
static CODE_WORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "/(TRTP|CNTP|NAME|IBAN|BIC|REMI|EREF|MARF|CSID|PREF|ORDP|BENM|ADDR|ISDT|RTRN|PURP|ULTC|ULTD|ID)/",
    )
});
static SEPA_KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(EREF|KREF|MREF|CRED|DEBT|SVWZ|ABWA|ABWE)\+(NOTPROVIDED)?"));

impl Details {
    pub(super) fn parse(field: &str) -> Self {
        let unbroken = field.replace('\n', "");
        if let Some(found) = NUMBERED.captures(&unbroken) {
            Self::numbered(&unbroken, &found[1])
        } else if unbroken.starts_with('/') && CODE_WORD.is_match(&unbroken) {
            Self::with_code_words(&unbroken)
        } else {
            let mut text = String::new();
            for line in field.lines() {
                text.push_str(line);
                if line.chars().count() != LINE_WIDTH {
                    text.push(' ');
                }
            }
            Self { party: None, account: None, text }
        }
    }

    /// The German form, `166?00GUTSCHRIFT?20purpose?31account?32name`, and its relatives.
    fn numbered(field: &str, separator: &str) -> Self {
        let (mut kind, mut purpose, mut name, mut account) = ("", String::new(), String::new(), "");
        for part in field.split(separator).skip(1) {
            let number = part.get(..2).and_then(|digits| digits.parse::<u8>().ok());
            match number {
                Some(0) => kind = &part[2..],
                Some(20..=29 | 60..=65) => {
                    // A part that is not full ends a word. Full ones are 27 characters long.
                    purpose.push_str(&part[2..]);
                    if part.chars().count() < 2 + 27 {
                        purpose.push(' ');
                    }
                }
                // Elsewhere than in Germany, part 31 may be the owner's own account.
                Some(31) if separator == "?" => account = &part[2..],
                Some(38) => account = &part[2..],
                Some(32 | 33) => name.push_str(&part[2..]),
                Some(_) => {}
                None => purpose.push_str(part),
            }
        }
        let text = joined([&*SEPA_KEY.replace_all(&purpose, " "), kind]);
        Self { party: filled(&name), account: filled(account), text }
    }

    /// The Dutch form, `/NAME/name/REMI/purpose`.
    fn with_code_words(field: &str) -> Self {
        let mut details = Self { party: None, account: None, text: String::new() };
        let mut texts = Vec::new();
        let mut values = CODE_WORD.split(field);
        texts.extend(values.next());
        for (word, value) in CODE_WORD.captures_iter(field).zip(values) {
            match &word[1] {
                "NAME" => details.party = details.party.or(filled(value.trim_matches('/'))),
                "IBAN" => details.account = filled(value.trim_matches('/')),
                // It holds the account, the bank, the name and the town.
                "CNTP" => {
                    details.account = value.split('/').next().and_then(filled);
                    details.party = value.split('/').nth(2).and_then(filled);
                }
                "REMI" | "EREF" | "TRTP" | "PREF" if value != "NOTPROVIDED" => {
                    let value = value.trim_start_matches("USTD/").trim_start_matches("STRD/CUR/");
                    texts.push(value.trim_matches('/'));
                }
                _ => {}
            }
        }
        Self { text: joined(texts), ..details }
    }
}

fn filled(text: &str) -> Option<String> {
    Some(excerpt(text.trim())).filter(|text| !text.is_empty())
}
