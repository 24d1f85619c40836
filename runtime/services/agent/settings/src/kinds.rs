//! The kinds of value that the agent's settings have: how each is checked, and how a form shows it.

use std::num::NonZeroU32;

use jiff::tz::TimeZone;
use ngari_approval_api::errors::SettingValueError;
use ngari_book_types::{Currency, DateOrder};
use ngari_books::invoice::is_iban;
use ngari_calendar::hours::WorkingHours;
use ngari_rendering::one_line;
use ngari_sales::Language;
use ngari_vault::VaultPath;
use ngari_vault_api::rules::canonical_base;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Text,
    /// A few lines. They are stored as one, with a bar between them.
    Lines,
    Boolean,
    Mebibytes,
    TimeZone,
    WorkingHours,
    Currency,
    DateOrder,
    /// Text that has room on an invoice.
    ShortText,
    Percentage,
    Days,
    Iban,
    Language,
    InvoiceNumber,
    /// The URL with which the vault's links begin.
    BaseUrl,
    VaultFolder,
    VaultPaths,
    /// `NAME@VERSION`.
    GuideVersion,
}

impl Kind {
    /// The values that a form offers. With none, it has a field to type in.
    pub(crate) fn choices(self) -> &'static [&'static str] {
        match self {
            Self::Boolean => &["true", "false"],
            Self::DateOrder => &["day-first", "month-first"],
            Self::Language => &Language::CODES,
            _ => &[],
        }
    }

    /// The value in the form in which it is stored and shown.
    pub(crate) fn check(self, text: &str) -> Result<String, SettingValueError> {
        let invalid = |expected, example| SettingValueError::Invalid {
            value: one_line(text),
            expected,
            example,
        };
        let vault_path = |text: &str| VaultPath::parse(text.trim()).ok().map(|it| it.to_string());
        match self {
            Self::Text => Ok(one_line(text)),
            Self::Lines => Ok(Vec::from_iter(text.split(['\n', '|']).map(one_line)).join(" | ")),
            Self::Boolean => text
                .to_lowercase()
                .parse::<bool>()
                .map(|on| on.to_string())
                .map_err(|_| invalid("true or false", "true")),
            Self::Mebibytes => text
                .parse::<NonZeroU32>()
                .map(|mebibytes| mebibytes.to_string())
                .map_err(|_| invalid("a whole number of mebibytes above 0", "256 or 1024")),
            Self::TimeZone => TimeZone::get(text)
                .ok()
                .and_then(|zone| zone.iana_name().map(String::from))
                .ok_or_else(|| invalid("a time zone", "Europe/Rome or America/New_York")),
            Self::WorkingHours => WorkingHours::parse(text)
                .map(|hours| hours.to_string())
                .ok_or_else(|| invalid("days with their hours", "Mon-Fri 7-12, 13-18; Sat 8-13")),
            Self::Currency => Currency::from_code(text)
                .map(|currency| currency.to_string())
                .ok_or_else(|| invalid("a currency code", "EUR or USD")),
            Self::DateOrder => DateOrder::parse(text)
                .map(|order| order.as_str().into())
                .ok_or_else(|| invalid("an order", "day-first or month-first")),
            Self::ShortText => ngari_sales::checked_text(text, "it", 300).map_err(|_| {
                invalid("a text of at most 300 characters", "1 Quay St, Bristol BS1 4ST")
            }),
            Self::Percentage => ngari_sales::parse_rate(text)
                .map(|rate| format!("{rate}%"))
                .map_err(|_| invalid("a rate in per cent", "20 or 5.5")),
            Self::Days => ngari_sales::parse_days(text)
                .map(|days| days.to_string())
                .map_err(|_| invalid("a number of days up to 365", "14 or 30")),
            Self::Iban => Some(text.split_whitespace().collect::<String>().to_uppercase())
                .filter(|iban| is_iban(iban))
                .ok_or_else(|| {
                    invalid("an IBAN with the right check digits", "GB33 BUKB 2020 1555 5555 55")
                }),
            Self::Language => Language::from_code(&text.to_lowercase())
                .map(|language| language.code().into())
                .ok_or_else(|| invalid("a language's code", "en, de, fr or es")),
            Self::InvoiceNumber => ngari_sales::checked_text(text, "it", 40)
                .ok()
                .filter(|number| number.contains(|c: char| c.is_ascii_digit()))
                .ok_or_else(|| invalid("an invoice's number", "1042 or 2026-042")),
            Self::BaseUrl => canonical_base(text).ok_or_else(|| {
                invalid("an https address with no query", "https://box.example/ngari")
            }),
            Self::VaultFolder => {
                vault_path(text).ok_or_else(|| invalid("a folder in the vault", "company/notes"))
            }
            Self::VaultPaths => text
                .split(',')
                .map(vault_path)
                .collect::<Option<Vec<_>>>()
                .map(|paths| paths.join(", "))
                .ok_or_else(|| invalid("a list of notes", "README.md, backend.md")),
            Self::GuideVersion => (text.contains('@') && text.is_ascii() && one_line(text) == text)
                .then(|| text.into())
                .ok_or_else(|| {
                    invalid("a name and a version, in ASCII", "guides/writing.md@2026-07-31")
                }),
        }
    }
}
