//! The table of settings, and what each may be. No I/O.

use jiff::SignedDuration;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use ngari_approval_api::vault_rules::canonical_base;
use ngari_book_types::{Currency, DateOrder};
use ngari_error::Fault;
use ngari_mail::Address;
use ngari_rendering::one_line;
use ngari_vault::VaultPath;

use crate::accounts;
use crate::mail_url::{IMAP, MailUrl, SMTP};

/// All that is kept here of a secret.
pub(crate) const SET: &str = "(set)";
const LONGEST_LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);

macro_rules! settings {
    ($($key:ident $name:literal $about:literal;)+) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Key { $($key),+ }

        impl Key {
            pub(crate) const ALL: &[Self] = &[$(Self::$key),+];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$key => $name),+ }
            }

            pub(crate) fn about(self) -> &'static str {
                match self { $(Self::$key => $about),+ }
            }
        }
    };
}

settings! {
    Email "owner.email" "Your address: who \"me\" is";
    Timezone "owner.timezone" "Such as Europe/Rome; the machine's by default";
    Business "owner.business" "Your name on invoices, to tell issued from received";
    Smtp "mail.smtp" "smtps://user@host for TLS, smtp://user@host for STARTTLS";
    Password "mail.password" "The password for mail.smtp; never shown";
    From "mail.from" "The sender; owner.email by default";
    Imap "mail.imap" "imaps://user@host, or with /FOLDER: the mail that is read";
    ImapPassword "mail.imap_password" "The password for mail.imap; never shown";
    MailSince "mail.since" "The first day whose mail is read; 90 days back by default";
    OauthUrl "mail.oauth_url" "For XOAUTH2: the token endpoint";
    OauthClient "mail.oauth_client" "For XOAUTH2: the client's id";
    OauthSecret "mail.oauth_secret" "For XOAUTH2: the client's secret; never shown";
    OauthToken "mail.oauth_token" "For XOAUTH2: a refresh token; never shown";
    Calendar "calendar.url" "https://user@host/path, of CalDAV or of an .ics file";
    CalendarPassword "calendar.password" "The password for calendar.url; never shown";
    Providers "market.provider" "ecb, twelvedata, or both";
    Watch "market.watch" "The symbols that are fetched, such as EUR/USD, IBM";
    MarketToken "market.key" "The key for Twelve Data; never shown";
    Mirror "market.mirror" "A server to ask in the providers' place";
    Expiry "approval.expiry" "How long an approval waits, such as 90m; 24h by default";
    ButtonOnly "approval.button_only" "true: only the button approves, settings too";
    DateOrder "invoices.date_order" "day-first or month-first, where a file does not show it";
    Currency "invoices.currency" "Such as EUR, where a file names none";
    CheckpointMail "audit.checkpoint_mail" "An address that is mailed checkpoints, unasked";
    CheckpointFolder "audit.checkpoint_folder" "A folder that checkpoints are copied to";
    CheckpointEvery "audit.checkpoint_every" "How often, such as 7d; 24h by default";
    Base "console.url" "The base of the vault's links, such as https://box.example/ngari";
    RawMarkdown "vault.agent_raw_markdown" "true: agents need not send a whole document";
    PublishingGuide "vault.publishing_guide" "PATH@VERSION: agents read it before they write";
    EngineeringFolder "vault.engineering_folder" "Agents read its entrypoints before the rest";
    EngineeringEntrypoints "vault.engineering_entrypoints" "Notes in that folder, with commas";
    EngineeringGuide "vault.engineering_guide" "What an agent says once it has read them";
    ContinuityFolder "vault.continuity_folder" "In it, an agent changes only its own notes";
    CollaboratorQuota "vault.collaborator_quota" "MiB that one shared folder's collaborators may store; 256 by default";
}

impl Key {
    /// The value in the form in which it is stored and shown.
    pub(crate) fn check(self, text: &str) -> Result<String, Fault> {
        let bad = |what: &str, example: &str| {
            Fault::new(
                format!("\"{}\" is not {what}", one_line(text)),
                format!("Give a value such as {example}."),
            )
        };
        match self {
            Self::Email | Self::From | Self::CheckpointMail => {
                Ok(Address::parse(text)?.to_string())
            }
            Self::Timezone => TimeZone::get(text)
                .ok()
                .and_then(|zone| zone.iana_name().map(String::from))
                .ok_or_else(|| bad("a time zone", "Europe/Rome or America/New_York")),
            Self::Business | Self::OauthClient => Ok(one_line(text)),
            Self::Smtp => Ok(MailUrl::parse(&SMTP, text)?.without_password()),
            Self::Imap => Ok(MailUrl::parse(&IMAP, text)?.without_password()),
            Self::Password
            | Self::ImapPassword
            | Self::OauthSecret
            | Self::OauthToken
            | Self::CalendarPassword
            | Self::MarketToken => Ok(SET.into()),
            Self::MailSince => text
                .parse()
                .map(|day: Date| day.to_string())
                .map_err(|_| bad("a date", "2026-01-01")),
            Self::OauthUrl | Self::Calendar | Self::Mirror => accounts::web_address(self, text),
            Self::Providers => accounts::providers(text)
                .map(|_| text.to_lowercase())
                .ok_or_else(|| bad("a provider", "ecb or twelvedata")),
            Self::Watch => accounts::symbols(text)
                .map(|all| all.join(", "))
                .ok_or_else(|| bad("a list of up to 50 symbols", "EUR/USD, IBM")),
            Self::CheckpointFolder => (text.starts_with('/') && one_line(text) == text)
                .then(|| text.into())
                .ok_or_else(|| bad("a full path", "/media/stick/checkpoints")),
            Self::Expiry | Self::CheckpointEvery => lifetime(text)
                .map(|time| format!("{time:#}"))
                .ok_or_else(|| bad("a time from 1 second to 30 days", "90m, 24h or 7d")),
            Self::Base => canonical_base(text)
                .ok_or_else(|| bad("an https address with no query", "https://box.example/ngari")),
            Self::PublishingGuide | Self::EngineeringGuide => {
                (text.contains('@') && text.is_ascii() && one_line(text) == text)
                    .then(|| text.into())
                    .ok_or_else(|| {
                        bad("a name and a version, in ASCII", "guides/writing.md@2026-07-31")
                    })
            }
            Self::EngineeringFolder | Self::ContinuityFolder => VaultPath::parse(text)
                .map(|it| it.to_string())
                .map_err(|_| bad("a folder in the vault", "company/notes")),
            Self::CollaboratorQuota => text
                .parse::<std::num::NonZeroU32>()
                .map(|mebibytes| mebibytes.to_string())
                .map_err(|_| bad("a whole number of mebibytes above 0", "256 or 1024")),
            Self::EngineeringEntrypoints => {
                let paths =
                    text.split(',').map(|it| VaultPath::parse(it.trim()).map(|it| it.to_string()));
                let paths: Result<Vec<_>, _> = paths.collect();
                paths
                    .map(|it| it.join(", "))
                    .map_err(|_| bad("a list of notes", "README.md, backend.md"))
            }
            Self::ButtonOnly | Self::RawMarkdown => text
                .to_lowercase()
                .parse::<bool>()
                .map(|on| on.to_string())
                .map_err(|_| bad("true or false", "true")),
            Self::DateOrder => DateOrder::parse(text)
                .map(|order| order.as_str().into())
                .ok_or_else(|| bad("an order", "day-first or month-first")),
            Self::Currency => Currency::from_code(text)
                .map(|currency| currency.to_string())
                .ok_or_else(|| bad("a currency code", "EUR or USD")),
        }
    }
}

pub(crate) fn lifetime(text: &str) -> Option<SignedDuration> {
    let span: jiff::Span = text.parse().ok()?;
    let time = span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?;
    (SignedDuration::from_secs(1)..=LONGEST_LIFETIME).contains(&time).then_some(time)
}
