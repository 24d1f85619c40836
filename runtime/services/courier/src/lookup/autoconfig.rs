//! Reads a domain's `config-v1.1.xml`, in the format that Thunderbird defined. No I/O.

use ngari_courier_api::connecting::Servers;
use ngari_mail::Address;
use roxmltree::{Document, Node};
use url::Url;

use super::{dav_url, host_name, mail_url};
use crate::multistatus::children;
use crate::providers::parts_of;

/// Where a domain may publish the file. Only HTTPS is asked, since it says where a password goes.
pub(super) fn urls(address: &Address) -> Vec<Url> {
    let domain = parts_of(address).1;
    let places = [format!("autoconfig.{domain}"), format!("{domain}/.well-known/autoconfig")];
    let url = |place: &String| {
        let url = format!("https://{place}/mail/config-v1.1.xml");
        Url::parse_with_params(&url, [("emailaddress", address.as_str())]).ok()
    };
    places.iter().filter_map(url).collect()
}

/// `None` unless the file names an IMAP server with encryption.
pub(super) fn servers(xml: &str, address: &Address) -> Option<Servers> {
    let document = Document::parse(xml.trim_start_matches('\u{feff}').trim_start()).ok()?;
    let (name, domain) = parts_of(address);
    let value = |node: Node, field| {
        let text = children(node, field).next()?.text()?.trim();
        let text = text.replace("%EMAILDOMAIN%", domain).replace("%EMAILLOCALPART%", name);
        Some(text.replace("%EMAILADDRESS%", address.as_str()))
    };
    let user = |node| value(node, "username").unwrap_or_else(|| address.to_string());
    let of_type = |element: &'static str, kind: &'static str| {
        let is_meant = move |node: &Node| {
            node.tag_name().name() == element && node.attribute("type") == Some(kind)
        };
        document.descendants().filter(is_meant)
    };
    let mail = |element, protocol| {
        let encrypted = of_type(element, protocol).filter_map(|node| {
            let has_tls_at_once = match &*value(node, "socketType")?.to_uppercase() {
                "SSL" | "TLS" => true,
                "STARTTLS" => false,
                _ => return None,
            };
            let host = host_name(&value(node, "hostname")?)?;
            let port = value(node, "port")?.parse().ok()?;
            Some((has_tls_at_once, mail_url(protocol, has_tls_at_once, &user(node), &host, port)))
        });
        // RFC 8314 prefers TLS from the start.
        encrypted.min_by_key(|(has_tls_at_once, _)| !has_tls_at_once).map(|(_, url)| url)
    };
    let dav = |element, protocol| {
        of_type(element, protocol).find_map(|node| {
            let url = value(node, "serverURL").or_else(|| value(node, "url"))?;
            dav_url(Url::parse(&url).ok()?, &user(node))
        })
    };
    Some(Servers {
        imap: mail("incomingServer", "imap")?,
        smtp: mail("outgoingServer", "smtp"),
        calendar: dav("calendar", "caldav"),
        contacts: dav("addressBook", "carddav").or_else(|| dav("addressbook", "carddav")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn server(element: &str, kind: &str, host: &str, port: u16, socket: &str) -> String {
        format!(
            "<{element} type=\"{kind}\"><hostname>{host}</hostname><port>{port}</port>\
             <socketType>{socket}</socketType><username>%EMAILLOCALPART%</username></{element}>"
        )
    }

    fn read(parts: &[String]) -> Option<Servers> {
        let xml = format!(
            "\u{feff}\r\n<?xml version=\"1.0\"?><clientConfig><emailProvider>{}</emailProvider>\
             </clientConfig>",
            parts.concat()
        );
        servers(&xml, &Address::parse("jo+shop@bakery.example").unwrap())
    }

    #[test]
    fn tls_from_the_start_is_preferred_and_the_placeholders_are_filled() {
        let found = read(&[
            server("incomingServer", "pop3", "pop.bakery.example", 995, "SSL"),
            server("incomingServer", "imap", "mail.%EMAILDOMAIN%", 143, "STARTTLS"),
            server("incomingServer", "imap", " Mail.%EMAILDOMAIN% ", 993, "SSL"),
            server("outgoingServer", "smtp", "mail.bakery.example", 587, "STARTTLS"),
            "<calendar type=\"caldav\"><serverURL>https://dav.bakery.example/a</serverURL></calendar>\
             <addressBook type=\"carddav\"><serverURL>http://dav.bakery.example/</serverURL></addressBook>"
                .into(),
        ]);
        let expected = Servers {
            imap: "imaps://jo%2Bshop@mail.bakery.example:993".into(),
            smtp: Some("smtp://jo%2Bshop@mail.bakery.example:587".into()),
            calendar: Some("https://jo%2Bshop%40bakery.example@dav.bakery.example/a".into()),
            contacts: None,
        };
        assert_eq!(found, Some(expected));
    }

    #[test]
    fn a_server_without_encryption_or_without_a_plain_name_is_never_offered() {
        for (host, socket) in [
            ("mail.bakery.example", "plain"),
            ("localhost", "STARTTLS"),
            ("127.0.0.1", "STARTTLS"),
            ("mail.bakery.example@other.example", "SSL"),
            ("other.example/mail.bakery.example", "SSL"),
        ] {
            assert_eq!(
                read(&[server("incomingServer", "imap", host, 143, socket)]),
                None,
                "{host}"
            );
        }
    }
}
