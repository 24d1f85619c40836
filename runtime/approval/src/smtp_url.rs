//! The value of `mail.smtp`.

use std::net::IpAddr;

use ngari_channel::Fault;
use ngari_messages::{Security, Server};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::{Host, Url};

pub(crate) struct SmtpUrl {
    pub(crate) server: Server,
    pub(crate) password: Option<String>,
}

impl SmtpUrl {
    /// No error repeats the text, which may hold a password.
    pub(crate) fn parse(text: &str) -> Result<Self, Fault> {
        let bad = |cause: &str| {
            Fault::new(
                format!("mail.smtp {cause}"),
                "Write it as smtps://USER@HOST for TLS or smtp://USER@HOST:587 for STARTTLS, and \
                 give the password with `ngari config set mail.password`.",
            )
        };
        let url = Url::parse(text).map_err(|_| bad("is not a URL"))?;
        if !matches!(url.scheme(), "smtp" | "smtps") {
            return Err(bad("does not start with smtp:// or smtps://"));
        }
        let host = match url.host_str().map(Host::parse) {
            Some(Ok(Host::Ipv6(address))) => address.to_string(),
            Some(Ok(host)) => host.to_string(),
            _ => return Err(bad("names no host")),
        };
        if !matches!(url.path(), "" | "/") || url.fragment().is_some() {
            return Err(bad("has something after its host and port"));
        }
        let is_loopback =
            host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        let (security, usual_port) = match (url.scheme(), url.query()) {
            (_, Some(query)) if query != "tls=required" => {
                return Err(bad("takes no option but ?tls=required"));
            }
            ("smtps", _) => (Security::Tls, 465),
            (_, None) if is_loopback => (Security::Plain, 25),
            _ => (Security::StartTls, 587),
        };
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let user = Some(decode(url.username())).filter(|user| !user.is_empty());
        let password = url.password().map(decode);
        if password.is_some() && user.is_none() {
            return Err(bad("has a password and no user"));
        }
        let port = url.port().unwrap_or(usual_port);
        Ok(Self { server: Server { host, port, security, user }, password })
    }

    pub(crate) fn without_password(&self) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
        let user = match &self.server.user {
            Some(user) => format!("{}@", utf8_percent_encode(user, ESCAPED)),
            None => String::new(),
        };
        match self.server.security {
            Security::Tls => format!("smtps://{user}{}", self.server),
            Security::StartTls => format!("smtp://{user}{}?tls=required", self.server),
            Security::Plain => format!("smtp://{user}{}", self.server),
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
            let parsed = SmtpUrl::parse(url).unwrap();
            assert_eq!((parsed.server.security, parsed.server.port), (security, port), "{url}");
            assert_eq!(SmtpUrl::parse(&parsed.without_password()).unwrap().server, parsed.server);
        }
    }

    #[test]
    fn a_user_may_be_an_address_and_the_password_is_not_kept_in_the_url() {
        let url = SmtpUrl::parse("smtps://me@example.com:p%2Fw@mail.example.com").unwrap();
        assert_eq!(url.server.user.as_deref(), Some("me@example.com"));
        assert_eq!(url.password.as_deref(), Some("p/w"));
        assert_eq!(url.without_password(), "smtps://me%40example.com@mail.example.com:465");
    }

    #[test]
    fn an_error_never_repeats_the_password() {
        for url in ["http://u:secret@h", "smtp://u:secret/x@h", "smtp://u:secret@h?tls=no", "h:25"]
        {
            assert!(!SmtpUrl::parse(url).err().unwrap().to_string().contains("secret"));
        }
    }
}
