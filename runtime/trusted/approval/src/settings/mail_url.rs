//! The values of `mail.smtp` and `mail.imap`.

use std::net::IpAddr;

use ngari_error::Fault;
use ngari_mail::{Security, Server};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::{Host, Url};

use crate::errors::SettingError;

pub(crate) struct Protocol {
    name: &'static str,
    password_key: &'static str,
    /// For TLS, for STARTTLS, and in the clear.
    ports: [u16; 3],
    has_folders: bool,
}

pub(crate) const SMTP: Protocol = Protocol {
    name: "smtp",
    password_key: "mail.password",
    ports: [465, 587, 25],
    has_folders: false,
};
pub(crate) const IMAP: Protocol = Protocol {
    name: "imap",
    password_key: "mail.imap_password",
    ports: [993, 143, 143],
    has_folders: true,
};

pub(crate) struct MailUrl {
    scheme: &'static str,
    pub(crate) folder: Option<String>,
    pub(crate) server: Server,
    pub(crate) password: Option<String>,
}

impl MailUrl {
    /// No error repeats the text, which may hold a password.
    pub(crate) fn parse(protocol: &Protocol, text: &str) -> Result<Self, Fault> {
        let Protocol { name, password_key, ports, has_folders } = *protocol;
        let bad = |cause: &str| {
            Fault::from(SettingError::InvalidMailUrl {
                scheme: name,
                flaw: cause.into(),
                password_key,
            })
        };
        let url = Url::parse(text).map_err(|_| bad("is not a URL"))?;
        if !matches!(url.scheme().strip_prefix(name), Some("" | "s")) {
            return Err(bad(&format!("does not start with {name}:// or {name}s://")));
        }
        let host = match url.host_str().map(Host::parse) {
            Some(Ok(Host::Ipv6(address))) => address.to_string(),
            Some(Ok(host)) => host.to_string(),
            _ => return Err(bad("names no host")),
        };
        let folder = Some(url.path().trim_matches('/')).filter(|path| !path.is_empty());
        if (folder.is_some() && !has_folders) || url.fragment().is_some() {
            return Err(bad("has something after its host and port"));
        }
        let is_loopback =
            host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        let (security, usual_port) = match (url.scheme(), url.query()) {
            (_, Some(query)) if query != "tls=required" => {
                return Err(bad("takes no option but ?tls=required"));
            }
            (scheme, _) if scheme != name => (Security::Tls, ports[0]),
            (_, None) if is_loopback => (Security::Plain, ports[2]),
            _ => (Security::StartTls, ports[1]),
        };
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let user = Some(decode(url.username())).filter(|user| !user.is_empty());
        let password = url.password().map(decode);
        if user.is_none() && (password.is_some() || has_folders) {
            return Err(bad(if has_folders {
                "names no user"
            } else {
                "has a password and no user"
            }));
        }
        let port = url.port().unwrap_or(usual_port);
        Ok(Self {
            scheme: name,
            folder: folder.map(decode),
            server: Server { host, port, security, user },
            password,
        })
    }

    pub(crate) fn without_password(&self) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
        let user = match &self.server.user {
            Some(user) => format!("{}@", utf8_percent_encode(user, ESCAPED)),
            None => String::new(),
        };
        let folder = self.folder.iter().map(|it| format!("/{}", utf8_percent_encode(it, ESCAPED)));
        let (scheme, rest) =
            (self.scheme, format!("{user}{}{}", self.server, folder.collect::<String>()));
        match self.server.security {
            Security::Tls => format!("{scheme}s://{rest}"),
            Security::StartTls => format!("{scheme}://{rest}?tls=required"),
            Security::Plain => format!("{scheme}://{rest}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_goes_without_tls() {
        for (url, security, port) in [
            ("smtp://127.0.0.1:2525", Security::Plain, 2525),
            ("smtp://[::1]", Security::Plain, 25),
            ("smtp://LOCALHOST/", Security::Plain, 25),
            ("smtp://localhost?tls=required", Security::StartTls, 587),
            ("smtp://127.0.0.1.example.com", Security::StartTls, 587),
            ("smtp://192.168.1.4:25", Security::StartTls, 25),
            ("smtps://mail.example.com", Security::Tls, 465),
        ] {
            let parsed = MailUrl::parse(&SMTP, url).unwrap();
            assert_eq!((parsed.server.security, parsed.server.port), (security, port), "{url}");
            assert_eq!(
                MailUrl::parse(&SMTP, &parsed.without_password()).unwrap().server,
                parsed.server
            );
        }
    }

    #[test]
    fn a_user_may_be_an_address_and_the_password_is_not_kept_in_the_url() {
        let url = MailUrl::parse(&SMTP, "smtps://me@example.com:p%2Fw@mail.example.com").unwrap();
        assert_eq!(url.server.user.as_deref(), Some("me@example.com"));
        assert_eq!(url.password.as_deref(), Some("p/w"));
        assert_eq!(url.without_password(), "smtps://me%40example.com@mail.example.com:465");
    }

    #[test]
    fn an_error_never_repeats_the_password() {
        for url in ["http://u:secret@h", "smtp://u:secret/x@h", "smtp://u:secret@h?tls=no", "h:25"]
        {
            assert!(!MailUrl::parse(&SMTP, url).err().unwrap().to_string().contains("secret"));
        }
    }
}
