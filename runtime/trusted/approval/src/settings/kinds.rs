//! The kinds of value that a setting can have: how each is checked, and how a form shows it. No I/O.

use jiff::SignedDuration;
use jiff::civil::Date;
use ngari_approval_api::errors::SettingValueError;
use ngari_courier_api::accounts::Secret;
use ngari_error::Fault;
use ngari_mail::Address;
use ngari_rendering::one_line;

use super::accounts;
use super::mail_url::{MailUrl, Protocol};

/// All that is stored here of a secret. `courier` has the secret itself.
pub(crate) const SET: &str = "(set)";
const LONGEST_LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Text,
    Boolean,
    Date,
    /// From one second to 30 days.
    Duration,
    /// A mail address.
    Address,
    /// It may hold a password, which is taken out of it.
    MailUrl(&'static Protocol),
    SmtpPassword,
    AccountSecret(Secret),
    WebAddress,
    /// Names of hosts, with no scheme and no port.
    Hosts,
    Providers,
    Symbols,
    FullPath,
}

impl Kind {
    pub(crate) fn is_secret(self) -> bool {
        matches!(self, Self::SmtpPassword | Self::AccountSecret(_))
    }

    /// The values that a form offers. With none, it has a field to type in.
    pub(crate) fn choices(self) -> &'static [&'static str] {
        match self {
            Self::Boolean => &["true", "false"],
            _ => &[],
        }
    }

    /// The value in the form in which it is stored and shown. `name` is the setting's.
    pub(crate) fn check(self, name: &str, text: &str) -> Result<String, Fault> {
        let bad = |expected, example| {
            Fault::from(SettingValueError::Invalid { value: one_line(text), expected, example })
        };
        match self {
            Self::Address => Ok(Address::parse(text)?.to_string()),
            Self::Text => Ok(one_line(text)),
            Self::MailUrl(protocol) => Ok(MailUrl::parse(protocol, text)?.without_password()),
            Self::SmtpPassword | Self::AccountSecret(_) => Ok(SET.into()),
            Self::Date => text
                .parse()
                .map(|day: Date| day.to_string())
                .map_err(|_| bad("a date", "2026-01-01")),
            Self::WebAddress => accounts::web_address(name, text),
            Self::Hosts => accounts::hosts(text)
                .map(|all| all.join(", "))
                .ok_or_else(|| bad("a list of up to 10 hosts", "dav.example.com")),
            Self::Providers => accounts::providers(text)
                .map(|_| text.to_lowercase())
                .ok_or_else(|| bad("a provider", "ecb or twelvedata")),
            Self::Symbols => accounts::symbols(text)
                .map(|all| all.join(", "))
                .ok_or_else(|| bad("a list of up to 50 symbols", "EUR/USD, IBM")),
            Self::FullPath => (text.starts_with('/') && one_line(text) == text)
                .then(|| text.into())
                .ok_or_else(|| bad("a full path", "/media/stick/checkpoints")),
            Self::Duration => lifetime(text)
                .map(|time| format!("{time:#}"))
                .ok_or_else(|| bad("a time from 1 second to 30 days", "90m, 24h or 7d")),
            Self::Boolean => text
                .to_lowercase()
                .parse::<bool>()
                .map(|on| on.to_string())
                .map_err(|_| bad("true or false", "true")),
        }
    }
}

pub(crate) fn lifetime(text: &str) -> Option<SignedDuration> {
    let span: jiff::Span = text.parse().ok()?;
    let time = span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?;
    (SignedDuration::from_secs(1)..=LONGEST_LIFETIME).contains(&time).then_some(time)
}
