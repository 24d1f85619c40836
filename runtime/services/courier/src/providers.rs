//! The built-in table of mail providers: their servers, their sign-ins, and what each wants of its
//! users. No I/O.

use ngari_courier_api::connecting::Servers;
use ngari_mail::Address;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

pub(crate) struct Provider {
    pub(crate) name: &'static str,
    /// The domains of its own addresses, separated by spaces.
    domains: &'static str,
    /// The domains in which its servers lie, those of its MX records included.
    server_domains: &'static str,
    /// In these URLs `{address}` stands for the address, and `{name}` for its part before the `@`.
    imap: &'static str,
    smtp: &'static str,
    calendar: Option<&'static str>,
    contacts: Option<&'static str>,
    passwords: Passwords,
    pub(crate) sign_in: Option<&'static SignInService>,
    /// What it wants before it takes a password.
    pub(crate) password_advice: &'static str,
}

#[derive(PartialEq, Eq)]
enum Passwords {
    ForAll,
    OnlyForMail,
    Never,
}

/// Whose client id a sign-in needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Issuer {
    Microsoft,
    Google,
}

pub(crate) struct SignInService {
    pub(crate) issuer: Issuer,
    /// For the device flow (RFC 8628), if that may ask for mail.
    pub(crate) device_url: Option<&'static str>,
    pub(crate) authorization_url: &'static str,
    pub(crate) token_url: &'static str,
    /// The box has no public address, so the code flow ends on the browser's own loopback address
    /// (RFC 8252), where nothing listens. PKCE makes the code useless to anything that does.
    pub(crate) redirect_url: &'static str,
    pub(crate) parameters: &'static [(&'static str, &'static str)],
    pub(crate) mail_scopes: &'static [&'static str],
    pub(crate) calendar_scope: Option<&'static str>,
    pub(crate) contacts_scope: Option<&'static str>,
    /// Why its sign-ins end.
    pub(crate) ending_advice: &'static str,
    /// What it wants if a server refuses a fresh token: for reading mail, for sending it, and for
    /// calendars and contacts.
    pub(crate) reading_advice: &'static str,
    pub(crate) sending_advice: &'static str,
    pub(crate) dav_advice: &'static str,
}

pub(crate) const MICROSOFT_HAS_NO_DAV: &str = "Microsoft has no CalDAV or CardDAV. To show its \
    calendar here, publish it in Outlook, and give the ICS link as the calendar's address.";

static MICROSOFT: SignInService = SignInService {
    issuer: Issuer::Microsoft,
    device_url: Some("https://login.microsoftonline.com/common/oauth2/v2.0/devicecode"),
    authorization_url: "https://login.microsoftonline.com/common/oauth2/v2.0/authorize",
    token_url: "https://login.microsoftonline.com/common/oauth2/v2.0/token",
    redirect_url: "http://localhost:47811",
    parameters: &[],
    mail_scopes: &[
        "https://outlook.office.com/IMAP.AccessAsUser.All",
        "https://outlook.office.com/SMTP.Send",
        "offline_access",
    ],
    calendar_scope: None,
    contacts_scope: None,
    ending_advice: "Microsoft ends a sign-in when you or an administrator revoke it, and after 90 \
        days without use.",
    reading_advice: "Microsoft wants IMAP turned on for the mailbox, and the sign-in made as that \
        same address. Check both, and connect the account again.",
    sending_advice: "Microsoft 365 wants \"Authenticated SMTP\" turned on for the mailbox, which an \
        administrator does. The sign-in must be made as that same address.",
    dav_advice: MICROSOFT_HAS_NO_DAV,
};

const SAME_GOOGLE_ADDRESS: &str = "Google wants the sign-in made as that same address, and a \
    Workspace administrator must allow mail programs. Check both, and connect the account again.";

static GOOGLE: SignInService = SignInService {
    issuer: Issuer::Google,
    // Google's device flow refuses the scopes of mail.
    device_url: None,
    authorization_url: "https://accounts.google.com/o/oauth2/v2/auth",
    token_url: "https://oauth2.googleapis.com/token",
    redirect_url: "http://127.0.0.1:47811",
    // Without these, a second sign-in gives no refresh token.
    parameters: &[("access_type", "offline"), ("prompt", "consent")],
    mail_scopes: &["https://mail.google.com/"],
    calendar_scope: Some("https://www.googleapis.com/auth/calendar"),
    contacts_scope: Some("https://www.googleapis.com/auth/carddav"),
    ending_advice: "Google ends a sign-in when you revoke it or change your password, and after \
        seven days while its client is still in testing.",
    reading_advice: SAME_GOOGLE_ADDRESS,
    sending_advice: SAME_GOOGLE_ADDRESS,
    dav_advice: "Google wants the CalDAV and CardDAV APIs enabled for the client, and access to \
        both allowed in the sign-in. Check that, and connect the account again.",
};

/// What most providers have in common.
const USUAL: Provider = Provider {
    name: "",
    domains: "",
    server_domains: "",
    imap: "",
    smtp: "",
    calendar: None,
    contacts: None,
    passwords: Passwords::ForAll,
    sign_in: None,
    password_advice: "",
};

const MICROSOFT_365: Provider = Provider {
    name: "Microsoft 365",
    domains: "onmicrosoft.com",
    server_domains: "office365.com mail.protection.outlook.com mx.microsoft",
    imap: "imaps://{address}@outlook.office365.com:993",
    smtp: "smtp://{address}@smtp.office365.com:587",
    passwords: Passwords::Never,
    sign_in: Some(&MICROSOFT),
    password_advice: "Microsoft takes no passwords from mail programs, not even app passwords. \
        Connect the account with a sign-in.",
    ..USUAL
};

const GMX: Provider = Provider {
    name: "GMX",
    domains: "gmx.net gmx.de gmx.at gmx.ch gmx.eu gmx.biz gmx.org gmx.info",
    server_domains: "gmx.net",
    imap: "imaps://{address}@imap.gmx.net:993",
    smtp: "smtps://{address}@mail.gmx.net:465",
    password_advice: "GMX keeps IMAP off until you turn it on, in its mail settings under \"POP3 & \
        IMAP\". With two-factor login it wants an app password.",
    ..USUAL
};

static PROVIDERS: [Provider; 12] = [
    Provider {
        name: "Google",
        domains: "gmail.com googlemail.com",
        server_domains: "gmail.com google.com googlemail.com googleapis.com googleusercontent.com",
        imap: "imaps://{address}@imap.gmail.com:993",
        smtp: "smtps://{address}@smtp.gmail.com:465",
        calendar: Some("https://{address}@apidata.googleusercontent.com/caldav/v2/{address}/user"),
        contacts: Some("https://{address}@www.googleapis.com/.well-known/carddav"),
        passwords: Passwords::OnlyForMail,
        sign_in: Some(&GOOGLE),
        password_advice: "Google does not take your usual password. It wants a sign-in, or for mail \
            alone an app password from myaccount.google.com/apppasswords. Its calendar and its \
            contacts take only a sign-in.",
    },
    MICROSOFT_365,
    Provider {
        name: "Outlook.com",
        domains: "outlook.com hotmail.com live.com msn.com outlook.de hotmail.de live.de \
            hotmail.co.uk live.co.uk outlook.fr hotmail.fr live.fr",
        server_domains: "outlook.com",
        smtp: "smtp://{address}@smtp-mail.outlook.com:587",
        ..MICROSOFT_365
    },
    Provider {
        name: "iCloud",
        domains: "icloud.com me.com mac.com",
        server_domains: "icloud.com me.com",
        imap: "imaps://{name}@imap.mail.me.com:993",
        smtp: "smtp://{address}@smtp.mail.me.com:587",
        calendar: Some("https://{address}@caldav.icloud.com/"),
        contacts: Some("https://{address}@contacts.icloud.com/"),
        password_advice: "iCloud wants your iCloud address, and an app-specific password from \
            account.apple.com, under \"Sign-In and Security\".",
        ..USUAL
    },
    Provider {
        name: "Fastmail",
        domains: "fastmail.com fastmail.fm",
        server_domains: "fastmail.com messagingengine.com",
        imap: "imaps://{address}@imap.fastmail.com:993",
        smtp: "smtps://{address}@smtp.fastmail.com:465",
        calendar: Some("https://{address}@caldav.fastmail.com/"),
        contacts: Some("https://{address}@carddav.fastmail.com/"),
        password_advice: "Fastmail wants an app password with access to mail, contacts and \
            calendars, from its settings under \"Privacy & Security\".",
        ..USUAL
    },
    GMX,
    Provider {
        domains: "gmx.com gmx.us gmx.co.uk gmx.es gmx.fr gmx.it",
        server_domains: "gmx.com",
        imap: "imaps://{address}@imap.gmx.com:993",
        smtp: "smtps://{address}@mail.gmx.com:465",
        ..GMX
    },
    Provider {
        name: "WEB.DE",
        domains: "web.de",
        server_domains: "web.de",
        imap: "imaps://{name}@imap.web.de:993",
        smtp: "smtps://{name}@smtp.web.de:465",
        password_advice: "WEB.DE keeps IMAP off until you turn it on, in its mail settings under \
            \"POP3/IMAP\". With two-factor login it wants an app password.",
        ..USUAL
    },
    Provider {
        name: "AOL",
        domains: "aol.com aim.com aol.de aol.co.uk",
        server_domains: "aol.com mail.gm0.yahoodns.net",
        imap: "imaps://{address}@imap.aol.com:993",
        smtp: "smtps://{address}@smtp.aol.com:465",
        password_advice: "AOL wants an app password, from your account's security page.",
        ..USUAL
    },
    Provider {
        name: "Yahoo",
        domains: "yahoo.com ymail.com yahoo.de yahoo.co.uk yahoo.fr",
        server_domains: "yahoo.com am0.yahoodns.net",
        imap: "imaps://{address}@imap.mail.yahoo.com:993",
        smtp: "smtps://{address}@smtp.mail.yahoo.com:465",
        password_advice: "Yahoo wants an app password, from your account's security page.",
        ..USUAL
    },
    Provider {
        name: "Telekom",
        domains: "t-online.de magenta.de",
        server_domains: "secureimap.t-online.de securesmtp.t-online.de",
        imap: "imaps://{address}@secureimap.t-online.de:993",
        smtp: "smtps://{address}@securesmtp.t-online.de:465",
        password_advice: "Telekom wants a password for mail programs, which you set in its customer \
            centre. The one for its web site does not work.",
        ..USUAL
    },
    Provider {
        name: "Posteo",
        domains: "posteo.de posteo.net posteo.eu",
        server_domains: "posteo.de",
        imap: "imaps://{address}@posteo.de:993",
        smtp: "smtps://{address}@posteo.de:465",
        password_advice: "Posteo wants your password, or an app password if you have made one.",
        ..USUAL
    },
];

pub(crate) fn is_within(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// The parts before and after the `@`.
pub(crate) fn parts_of(address: &Address) -> (&str, &str) {
    address.as_str().rsplit_once('@').unwrap_or_default()
}

/// A user's name, as it stands in a URL.
pub(crate) fn escaped(user: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(user, ESCAPED).to_string()
}

impl Provider {
    pub(crate) fn of_domain(domain: &str) -> Option<&'static Self> {
        PROVIDERS.iter().find(|it| it.domains.split(' ').any(|own| is_within(domain, own)))
    }

    pub(crate) fn of_server(host: &str) -> Option<&'static Self> {
        PROVIDERS.iter().find(|it| it.server_domains.split(' ').any(|own| is_within(host, own)))
    }

    /// All of its servers.
    pub(crate) fn servers(&self, address: &Address) -> Servers {
        let (name, whole) = (escaped(parts_of(address).0), escaped(address.as_str()));
        let fill = |url: &str| url.replace("{address}", &whole).replace("{name}", &name);
        Servers {
            imap: fill(self.imap),
            smtp: Some(fill(self.smtp)),
            calendar: self.calendar.map(fill),
            contacts: self.contacts.map(fill),
        }
    }

    pub(crate) fn servers_for_a_password(&self, address: &Address) -> Option<Servers> {
        let all = self.servers(address);
        match self.passwords {
            Passwords::ForAll => Some(all),
            Passwords::OnlyForMail => Some(Servers { calendar: None, contacts: None, ..all }),
            Passwords::Never => None,
        }
    }
}

impl SignInService {
    pub(crate) fn with_token_url(url: &str) -> Option<&'static Self> {
        let host = |url| url::Url::parse(url).ok()?.host_str().map(String::from);
        [&MICROSOFT, &GOOGLE].into_iter().find(|it| host(it.token_url) == host(url))
    }

    pub(crate) fn scopes(&self) -> impl Iterator<Item = &'static str> {
        self.mail_scopes.iter().copied().chain(self.calendar_scope).chain(self.contacts_scope)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_by_any_server_of_the_table_gets_its_own_providers_advice() {
        let address = Address::parse("o'neil+shop@example.com").unwrap();
        for provider in &PROVIDERS {
            let Servers { imap, smtp, calendar, contacts } = provider.servers(&address);
            for url in [Some(imap), smtp, calendar, contacts].into_iter().flatten() {
                let url = url::Url::parse(&url).unwrap();
                let found = Provider::of_server(url.host_str().unwrap()).unwrap();
                assert_eq!(found.password_advice, provider.password_advice, "{url}");
                assert!(url.username().starts_with("o%27neil%2Bshop"), "{url}");
            }
        }
    }

    #[test]
    fn a_provider_is_known_by_whole_labels() {
        let name = |host| Provider::of_server(host).map(|it| it.name);
        assert_eq!(name("shop-example.mail.protection.outlook.com"), Some("Microsoft 365"));
        assert_eq!(name("eur.olc.protection.outlook.com"), Some("Outlook.com"));
        assert_eq!(name("aspmx.l.google.com"), Some("Google"));
        assert_eq!([name("notgoogle.com"), name("google.com.example")], [None, None]);
        assert!(Provider::of_domain("acme.com").is_none());
    }
}
