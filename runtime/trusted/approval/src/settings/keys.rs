//! The table of the settings that choose a destination or a way of approving. No I/O.

use ngari_courier_api::accounts::Secret;

use super::kinds::Kind;
use super::mail_url::{IMAP, SMTP};

macro_rules! settings {
    ($($key:ident: $name:literal, $kind:expr, $about:literal;)+) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Key { $($key),+ }

        impl Key {
            pub(crate) const ALL: &[Self] = &[$(Self::$key),+];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$key => $name),+ }
            }

            pub(crate) fn kind(self) -> Kind {
                match self { $(Self::$key => $kind),+ }
            }

            pub(crate) fn about(self) -> &'static str {
                match self { $(Self::$key => $about),+ }
            }
        }
    };
}

settings! {
    Email: "owner.email", Kind::Address,
        "Your address: who \"me\" is";
    Smtp: "mail.smtp", Kind::MailUrl(&SMTP),
        "smtps://user@host for TLS, smtp://user@host for STARTTLS";
    Password: "mail.password", Kind::SmtpPassword,
        "The password for mail.smtp; never shown";
    From: "mail.from", Kind::Address,
        "The sender; owner.email by default";
    Imap: "mail.imap", Kind::MailUrl(&IMAP),
        "imaps://user@host, or with /FOLDER: the mail that is read";
    ImapPassword: "mail.imap_password", Kind::AccountSecret(Secret::MailPassword),
        "The password for mail.imap; never shown";
    MailSince: "mail.since", Kind::Date,
        "The first day whose mail is read; 90 days back by default";
    OauthUrl: "mail.oauth_url", Kind::WebAddress,
        "For XOAUTH2: the token endpoint";
    OauthClient: "mail.oauth_client", Kind::Text,
        "For XOAUTH2: the client's id";
    OauthHosts: "mail.oauth_hosts", Kind::Hosts,
        "For XOAUTH2: the hosts that get the token, besides that of mail.imap";
    OauthSecret: "mail.oauth_secret", Kind::AccountSecret(Secret::OauthSecret),
        "For XOAUTH2: the client's secret; never shown";
    OauthToken: "mail.oauth_token", Kind::AccountSecret(Secret::OauthToken),
        "For XOAUTH2: a refresh token; never shown";
    Calendar: "calendar.url", Kind::WebAddress,
        "https://user@host/path, of CalDAV or of an .ics file";
    CalendarPassword: "calendar.password", Kind::AccountSecret(Secret::CalendarPassword),
        "The password for calendar.url; never shown";
    CalendarHosts: "calendar.other_hosts", Kind::Hosts,
        "The hosts to which calendar.url may lead; they get its password too";
    Contacts: "contacts.url", Kind::WebAddress,
        "https://user@host/path, of CardDAV";
    ContactsPassword: "contacts.password", Kind::AccountSecret(Secret::ContactsPassword),
        "The password for contacts.url; never shown";
    ContactsHosts: "contacts.other_hosts", Kind::Hosts,
        "The hosts to which contacts.url may lead; they get its password too";
    MicrosoftClient: "signin.microsoft_client", Kind::Text,
        "The client id for signing in to Microsoft; the image's by default";
    GoogleClient: "signin.google_client", Kind::Text,
        "The client id for signing in to Google; the image's by default";
    GoogleSecret: "signin.google_secret", Kind::AccountSecret(Secret::GoogleSecret),
        "The secret of signin.google_client; never shown";
    Providers: "market.provider", Kind::Providers,
        "ecb, twelvedata, or both";
    Watch: "market.watch", Kind::Symbols,
        "The symbols that are fetched, such as EUR/USD, IBM";
    MarketToken: "market.key", Kind::AccountSecret(Secret::MarketKey),
        "The key for Twelve Data; never shown";
    Mirror: "market.mirror", Kind::WebAddress,
        "A server to ask in the providers' place";
    Expiry: "approval.expiry", Kind::Duration,
        "How long an approval waits, such as 90m; 24h by default";
    ButtonOnly: "approval.button_only", Kind::Boolean,
        "true: only the button approves, settings too";
    CheckpointMail: "audit.checkpoint_mail", Kind::Address,
        "An address that is mailed checkpoints, unasked";
    CheckpointFolder: "audit.checkpoint_folder", Kind::FullPath,
        "A folder that checkpoints are copied to";
    CheckpointEvery: "audit.checkpoint_every", Kind::Duration,
        "How often, such as 7d; 24h by default";
}

impl Key {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.name() == name)
    }

    /// The secrets of the accounts that `courier` reads, each with its setting.
    pub(crate) fn account_secrets() -> impl Iterator<Item = (Self, Secret)> {
        Self::ALL.iter().filter_map(|key| match key.kind() {
            Kind::AccountSecret(secret) => Some((*key, secret)),
            _ => None,
        })
    }
}
