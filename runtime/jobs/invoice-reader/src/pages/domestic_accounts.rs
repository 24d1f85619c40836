//! Bank accounts as countries write them that use no IBAN at home: a bank's code and a number.
//!
//! Neither part has check digits that could be relied on, so each must follow its label.

use std::sync::LazyLock;

use regex::Regex;

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?ix){text}")).expect("a fixed pattern")
}

/// A British or Irish sort code, an Australian BSB, or an American routing number.
static BANK_CODE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?: (?:sort[\s-]*code | s/c | bsb) \D{0,24}? (?<six>(?:[0-9][\ .\u{2013}-]{0,3}){5}[0-9])
              | (?:routing | aba) \D{0,24}? (?<nine>(?:[0-9][\ -]?){8}[0-9]) )\b",
    )
});

static ACCOUNT_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:account | acct? | a/c) \b \D{0,24}?
          (?<number>[0-9]{6,17} | [0-9]{2,5}(?:[\ -][0-9]{2,5}){1,3})\b",
    )
});

/// How many bytes may lie between a bank's code and the account's number.
const NEAR: usize = 120;

/// Each as "CODE NUMBER", in digits. The number is the one nearest to the code, since an invoice may
/// also give the customer's account number with the supplier.
pub(super) fn domestic_accounts_in(text: &str) -> Vec<String> {
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    let account = |found: regex::Captures| {
        let (whole, code) = (found.get(0)?, found.name("six").or(found.name("nine"))?);
        let before =
            &text[text.floor_char_boundary(whole.start().saturating_sub(NEAR))..whole.start()];
        let after = &text[whole.end()..text.floor_char_boundary(whole.end() + NEAR)];
        let earlier = ACCOUNT_NUMBER
            .captures_iter(before)
            .filter_map(|it| Some((before.len() - it.get(0)?.end(), digits(&it["number"]))));
        let later = ACCOUNT_NUMBER
            .captures_iter(after)
            .filter_map(|it| Some((it.get(0)?.start(), digits(&it["number"]))));
        let numbers = later.chain(earlier).filter(|(_, number)| number.len() >= 6);
        let (_, number) = numbers.min_by_key(|(distance, _)| *distance)?;
        Some(format!("{} {number}", digits(code.as_str())))
    };
    BANK_CODE.captures_iter(text).filter_map(account).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_account_is_read_in_either_order_and_however_it_is_spaced() {
        for text in [
            "Sort code: 20-20-15  Account number: 55555555",
            "Account No. 5555 5555\nSort Code 20 20 15",
            "our new sort code is 202015 and the account is 55555555.",
            "S/C 20 - 20 - 15, A/C 55555555",
            "Your account 990011. Bank: Quay Bank. Sort code 20-20-15 Acc 55555555",
            "BSB 202-015 Account name: Mill Pty Account 55555555",
        ] {
            assert_eq!(domestic_accounts_in(text), ["202015 55555555"], "{text}");
        }
        let american = "Routing number (ACH): 021000021, Account #123456789012";
        assert_eq!(domestic_accounts_in(american), ["021000021 123456789012"]);
    }

    #[test]
    fn one_part_alone_is_no_account() {
        for text in
            ["Account number 55555555", "Sort code 20-20-15", "Routing by 9, account 1234567"]
        {
            assert_eq!(domestic_accounts_in(text), [""; 0], "{text}");
        }
    }
}
