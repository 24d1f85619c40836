//! The habits of one company's papers. Each is chosen independently, and kept for all its papers.

use crate::country::Country;
use crate::random::Random;

/// Where the two parties stand on the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Head {
    LetterheadLeft,
    LetterheadRight,
    LetterheadCentred,
    /// The customer's address comes first, and the seller is named only in the footer.
    SellerInFooter,
    /// A small sender line stands above the customer's address.
    WindowEnvelope,
    FromAndTo,
    ToAndFrom,
}

/// How the number and the dates are labelled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Labels {
    Beside,
    /// They stand at the right, on the same lines as the customer's address.
    BesideAddress,
    Above,
    InTitle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Due {
    Date,
    Terms,
    DateAndTerms,
    Unstated,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Medium {
    Pdf,
    MailBody,
    MailAttachment,
    Ubl,
    Cii,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Columns {
    DescriptionFirst,
    QuantityFirst,
    Numbered,
    AmountOnly,
}

#[derive(Clone, Copy)]
pub(crate) enum DateFormat {
    Digits,
    ShortYear,
    MonthInWords,
    Iso,
}

#[derive(Clone)]
pub(crate) struct Numbering {
    /// In it, `{year}` stands for the year and `{count}` for the running number.
    pub(crate) pattern: &'static str,
    pub(crate) first: i64,
}

pub(crate) struct Style {
    pub(crate) medium: Medium,
    pub(crate) head: Head,
    pub(crate) labels: Labels,
    pub(crate) columns: Columns,
    pub(crate) due: Due,
    pub(crate) days_to_pay: i64,
    pub(crate) dates: DateFormat,
    pub(crate) numbering: Numbering,
    /// It seeds the choice between the wordings of each phrase.
    pub(crate) wording: u64,
    pub(crate) uses_currency_code: bool,
    pub(crate) groups_thousands: bool,
    pub(crate) is_typewritten: bool,
    pub(crate) has_name_in_capitals: bool,
    pub(crate) has_colons: bool,
    pub(crate) has_totals_in_a_row: bool,
    pub(crate) has_terms_page: bool,
    pub(crate) prints_customer_tax_id: bool,
    /// Otherwise a credit note prints positive amounts, and only its title says what it is.
    pub(crate) prints_credit_as_negative: bool,
    /// Otherwise a final invoice totals the whole job, and takes the deposit off below the total.
    pub(crate) deducts_deposit_as_line: bool,
    /// Otherwise a revision has a new number.
    pub(crate) keeps_number_on_revision: bool,
    pub(crate) numbers_receipts: bool,
}

impl Style {
    pub(crate) fn invent(country: Country, random: &mut Random) -> Self {
        let medium = match random.between(1, 100) {
            1..=12 => Medium::MailAttachment,
            13..=22 => Medium::MailBody,
            23..=32 if country != Country::UnitedStates => Medium::Ubl,
            33..=42 if country.uses_euro() => Medium::Cii,
            _ => Medium::Pdf,
        };
        let patterns = [
            "INV-{count}|{count}|SI{count}|{year}-{count}|A/{count}|00{count}",
            "RE-{year}-{count}|{count}|R{count}|{year}/{count}|AR-{count}",
            "F{year}-{count}|FA{count}|{count}|{year}-{count}|FAC-{count}",
            "A-{count}|{year}/{count}|F{year}-{count}|{count}|FV{count}",
        ];
        let digits = random.pick(&[100, 1000, 1000, 10000]);
        Self {
            medium,
            head: random.pick(&[
                Head::LetterheadLeft,
                Head::LetterheadRight,
                Head::LetterheadCentred,
                Head::SellerInFooter,
                Head::WindowEnvelope,
                Head::FromAndTo,
                Head::ToAndFrom,
            ]),
            labels: random.pick(&[
                Labels::Beside,
                Labels::BesideAddress,
                Labels::Above,
                Labels::InTitle,
            ]),
            columns: random.pick(&[
                Columns::DescriptionFirst,
                Columns::QuantityFirst,
                Columns::Numbered,
                Columns::AmountOnly,
            ]),
            due: match random.between(1, 20) {
                1..=9 => Due::Date,
                10..=15 => Due::Terms,
                16..=19 => Due::DateAndTerms,
                _ => Due::Unstated,
            },
            days_to_pay: random.pick(&[7, 10, 14, 14, 21, 30, 30, 30]),
            dates: match random.between(1, 10) {
                1..=5 => DateFormat::Digits,
                6 => DateFormat::ShortYear,
                7..=9 => DateFormat::MonthInWords,
                _ => DateFormat::Iso,
            },
            numbering: Numbering {
                pattern: random.pick(&country.wordings(patterns)),
                first: random.between(digits, digits * 8),
            },
            wording: random.between(0, i64::MAX) as u64,
            uses_currency_code: random.chance(25),
            groups_thousands: random.chance(85),
            is_typewritten: random.chance(15),
            has_name_in_capitals: random.chance(25),
            has_colons: random.chance(60),
            has_totals_in_a_row: random.chance(15),
            has_terms_page: random.chance(12),
            prints_customer_tax_id: country.uses_euro() && random.chance(45),
            prints_credit_as_negative: random.chance(50),
            deducts_deposit_as_line: random.chance(40),
            keeps_number_on_revision: random.chance(40),
            numbers_receipts: random.chance(70),
        }
    }
}
