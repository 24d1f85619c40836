//! The tax ids, bank accounts and mail addresses in a line of text.

use std::sync::LazyLock;

use ngari_books::invoice::{Identifier, is_iban};
use regex::Regex;

use super::domestic_accounts::domestic_accounts_in;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

static IBAN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]){11,30}"));
static MAIL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[A-Za-z0-9._+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"));
static TAX_ID: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)\b(?i:vat|gst|hst|ust|uid|tva|iva|btw|nif|cif|abn|ein|tax\ id|siret|siren|steuernummer)
          [^0-9%@]{0,28}?\b([A-Z]{0,3}\ ?[0-9](?:[\ /-]?[0-9]){6,14}[A-Z]?)",
    )
});

/// Without spaces.
fn plain_ibans_in(text: &str) -> impl Iterator<Item = String> {
    IBAN.find_iter(text).filter_map(|it| iban(it.as_str()))
}

/// The bank accounts in any text.
pub fn accounts_in(text: &str) -> Vec<String> {
    [ibans_in(text), domestic_accounts_in(text)].concat()
}

/// The IBANs in any text, in capitals and without spaces. Those in lower case or with dashes count
/// only with their country's length, since the codes in a link have the right check digits by chance.
fn ibans_in(text: &str) -> Vec<String> {
    const LENGTHS: &str = "AD24 AE23 AT20 BE16 BG22 CH21 CY28 CZ24 DE22 DK18 EE20 ES24 FI18 FR27 GB22 GI23 GR27 HR21 \
        HU28 IE22 IS26 IT27 LI21 LT20 LU20 LV21 MC27 MT31 NL18 NO15 PL28 PT25 RO24 SE24 SI19 SK24 SM27 TR26 UA29";
    let has_its_length = |iban: &String| LENGTHS.contains(&format!("{}{}", &iban[..2], iban.len()));
    let tidied = text.to_ascii_uppercase().replace(['-', '.', '\u{a0}', '–'], " ");
    let tidied = tidied.split_whitespace().collect::<Vec<_>>().join(" ");
    plain_ibans_in(text).chain(plain_ibans_in(&tidied).filter(has_its_length)).collect()
}

pub(super) fn identifiers_in(text: &str) -> Vec<Identifier> {
    let accounts = plain_ibans_in(text).map(|it| Identifier::account(&it));
    let tax_ids = TAX_ID.captures_iter(text).map(|it| Identifier::tax_id(&it[1]));
    let domains = MAIL.find_iter(text).filter_map(|it| Identifier::mail_domain(it.as_str()));
    accounts.chain(tax_ids).chain(domains).collect()
}

/// Each tax id with its text, which may go on where the identifier ends, as `NL123456789B01` does.
pub(crate) fn tax_ids_as_written(text: &str) -> impl Iterator<Item = (Identifier, String)> {
    TAX_ID.captures_iter(text).filter_map(|found| found.get(1)).map(|id| {
        let rest = text[id.end()..].chars().take_while(char::is_ascii_alphanumeric);
        (Identifier::tax_id(id.as_str()), id.as_str().trim().chars().chain(rest).collect())
    })
}

/// The IBAN with which `text` starts. Other words may follow it, so its check digits decide where it ends.
fn iban(text: &str) -> Option<String> {
    let mut account = String::new();
    for group in text.split(' ') {
        account.push_str(group);
        if is_iban(&account) {
            return Some(account);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_iban_ends_where_its_check_digits_say_and_a_wrong_one_is_not_taken() {
        let account = Identifier::account("DE89370400440532013000");
        assert_eq!(identifiers_in("IBAN DE89 3704 0044 0532 0130 00 BIC COBADEFF"), [account]);
        assert_eq!(identifiers_in("IBAN DE88 3704 0044 0532 0130 00"), []);
    }

    #[test]
    fn an_iban_in_a_mail_may_be_in_lower_case_or_have_dashes() {
        for text in ["pay de89 3704 0044 0532 0130 00 now", "DE89-3704-0044-0532-0130-00."] {
            assert_eq!(ibans_in(text), ["DE89370400440532013000"], "{text}");
        }
    }

    #[test]
    fn a_tax_id_is_the_same_with_or_without_its_country_and_an_amount_is_none() {
        assert_eq!(identifiers_in("VAT No. GB 123 4567 89"), identifiers_in("VAT reg: 123456789"));
        assert_eq!(identifiers_in("VAT reg: 123456789"), [Identifier::tax_id("123456789")]);
        assert_eq!(identifiers_in("VAT 20% 1 234 567.00"), []);
    }
}
