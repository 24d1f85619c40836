//! Finds the servers of a mail address: in the built-in table, by the domain's MX record, in its
//! autoconfig file, or in its SRV records.
//!
//! Only `approval` can ask for this, for the owner. No request here carries a secret, and what is
//! found is only shown. DNS can be forged, so the owner is told if it names a server elsewhere.

mod autoconfig;
mod dns;

use std::io;
use std::time::Duration;

use ngari_audit::Value;
use ngari_courier_api::connecting::{FoundAccount, Servers, Source};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_http_client::said;
use ngari_mail::Address;
use tokio::task::spawn_blocking;
use ureq::http::{Request, Response};
use ureq::{Agent, Body};
use url::{Host, Url};

use crate::Courier;
use crate::errors::ConnectError;
use crate::providers::{MICROSOFT_HAS_NO_DAV, Provider, escaped, is_within, parts_of};

/// How long one request may take. A domain's web server often does not answer these at all.
const TIMEOUT: Duration = Duration::from_secs(5);
const MAX_REQUESTS: usize = 4;
const LONGEST_FILE: u64 = 256 << 10;

pub(crate) struct MailServers {
    pub(crate) provider: Option<&'static Provider>,
    source: Source,
    servers: Servers,
}

/// A name that can be a public server's, in lower case. An IP address is none.
fn host_name(text: &str) -> Option<String> {
    let Ok(Host::Domain(name)) = Host::parse(text.trim_end_matches('.')) else { return None };
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    (name.contains('.') && name.chars().all(is_plain)).then_some(name)
}

fn host_in(url: &str) -> Option<String> {
    Url::parse(url).ok()?.host_str().map(String::from)
}

fn mail_url(protocol: &str, has_tls_at_once: bool, user: &str, host: &str, port: u16) -> String {
    let ending = if has_tls_at_once { "s" } else { "" };
    format!("{protocol}{ending}://{}@{host}:{port}", escaped(user))
}

fn is_public_https(url: &Url) -> bool {
    url.scheme() == "https" && url.host_str().and_then(host_name).is_some()
}

fn dav_url(mut url: Url, user: &str) -> Option<String> {
    url.set_password(None).ok()?;
    url.set_username(&escaped(user)).ok()?;
    is_public_https(&url).then(|| url.into())
}

/// Sends a request without a body, and follows redirects for as long as they stay on HTTPS.
fn fetch(method: &str, mut url: Url) -> Option<(Url, Response<Body>)> {
    let config = ngari_http_client::config().max_redirects(0).allow_non_standard_methods(true);
    let agent = Agent::from(config.timeout_global(Some(TIMEOUT)).build());
    for _ in 0..MAX_REQUESTS {
        let request = Request::builder().method(method).uri(url.as_str()).header("depth", "0");
        let response = agent.run(request.body(()).ok()?).ok()?;
        if !response.status().is_redirection() {
            return Some((url, response));
        }
        let location = response.headers().get("location")?.to_str().ok()?;
        url = url.join(location).ok().filter(is_public_https)?;
    }
    None
}

fn from_autoconfig(address: &Address) -> Option<Servers> {
    autoconfig::urls(address).into_iter().find_map(|url| {
        let (_, response) = fetch("GET", url).filter(|(_, it)| it.status().is_success())?;
        let body = response.into_body().into_with_config().limit(LONGEST_FILE);
        autoconfig::servers(&body.lossy_utf8(true).read_to_string().ok()?, address)
    })
}

/// RFC 6186, with the preference of RFC 8314 for TLS from the start.
fn from_srv(address: &Address) -> io::Result<Option<Servers>> {
    let find = |protocol, with_tls, with_starttls| -> io::Result<Option<String>> {
        for (service, has_tls_at_once) in [(with_tls, true), (with_starttls, false)] {
            let name = format!("_{service}._tcp.{}", parts_of(address).1);
            if let Some(dns::Target { host, port }) = dns::service(&name)? {
                return Ok(Some(mail_url(
                    protocol,
                    has_tls_at_once,
                    address.as_str(),
                    &host,
                    port,
                )));
            }
        }
        Ok(None)
    };
    let Some(imap) = find("imap", "imaps", "imap")? else { return Ok(None) };
    let smtp = find("smtp", "submissions", "submission")?;
    Ok(Some(Servers { imap, smtp, calendar: None, contacts: None }))
}

/// RFC 6764: the SRV record, or else the domain's `/.well-known`. `protocol` is `caldav` or `carddav`.
fn dav_server(address: &Address, protocol: &str) -> Option<String> {
    let domain = parts_of(address).1;
    let name = format!("_{protocol}s._tcp.{domain}");
    let url = match dns::service(&name).ok().flatten() {
        Some(dns::Target { host, port }) => {
            let mut url = Url::parse(&format!("https://{host}:{port}/")).ok()?;
            url.set_path(&dns::path(&name).ok().flatten().unwrap_or_default());
            url
        }
        None => {
            let start = Url::parse(&format!("https://{domain}/.well-known/{protocol}")).ok()?;
            // A web site answers any address somehow. Only a DAV server wants a login for this one.
            fetch("PROPFIND", start).filter(|(_, it)| matches!(it.status().as_u16(), 207 | 401))?.0
        }
    };
    dav_url(url, address.as_str())
}

fn search(address: &Address) -> Result<MailServers, ConnectError> {
    let domain = parts_of(address).1;
    let known = |provider: &'static Provider, source| MailServers {
        provider: Some(provider),
        source,
        servers: provider.servers(address),
    };
    let not_found = || ConnectError::NothingFound { domain: domain.into() };
    let failed =
        |error: io::Error| ConnectError::LookupFailed { domain: domain.into(), cause: said(error) };
    if let Some(provider) = Provider::of_domain(domain) {
        return Ok(known(provider, Source::Table));
    }
    host_name(domain).ok_or_else(not_found)?;
    // This comes before autoconfig, which a web host often serves for a domain whose mail has moved.
    let exchangers = dns::mail_exchangers(domain).map_err(failed)?;
    if let Some(provider) = exchangers.first().and_then(|host| Provider::of_server(host)) {
        return Ok(known(provider, Source::Mx));
    }
    let (source, servers) = match from_autoconfig(address) {
        Some(servers) => (Source::Autoconfig, servers),
        None => (Source::Srv, from_srv(address).map_err(failed)?.ok_or_else(not_found)?),
    };
    Ok(match host_in(&servers.imap).and_then(|host| Provider::of_server(&host)) {
        Some(provider) => known(provider, source),
        None => MailServers { provider: None, source, servers },
    })
}

pub(crate) async fn mail_servers(address: &Address) -> Result<MailServers, Fault> {
    let address = address.clone();
    Ok(spawn_blocking(move || search(&address)).await.cannot("look the address up")??)
}

async fn or_lookup(
    known: Option<String>,
    address: &Address,
    protocol: &'static str,
) -> Option<String> {
    if known.is_some() {
        return known;
    }
    let address = address.clone();
    spawn_blocking(move || dav_server(&address, protocol)).await.ok().flatten()
}

fn notes_on(servers: &Servers, domain: &str) -> Vec<String> {
    let Servers { imap, smtp, calendar, contacts } = servers;
    let urls = [imap].into_iter().chain(smtp).chain(calendar).chain(contacts);
    let mut elsewhere: Vec<String> =
        urls.filter_map(|url| host_in(url)).filter(|host| !is_within(host, domain)).collect();
    elsewhere.sort();
    elsewhere.dedup();
    let mut notes = Vec::new();
    if !elsewhere.is_empty() {
        notes.push(format!(
            "Your password would go outside {domain}, to {}. Go on only if that is your provider.",
            elsewhere.join(" and ")
        ));
    }
    if smtp.is_none() {
        notes.push("No server for sending was found, so that must be set by hand.".into());
    }
    notes
}

impl Courier {
    pub(crate) async fn look_up(&self, address: Address) -> Result<FoundAccount, Fault> {
        let entry = AuditEvent::AccountLookedUp.entry().by("owner");
        self.log.append(entry.with("address", Value::private(address.as_str()))).await?;
        let MailServers { provider, source, servers } = mail_servers(&address).await?;
        let mut found = FoundAccount {
            address: address.to_string(),
            provider: provider.map(|provider| provider.name.into()),
            source,
            with_password: None,
            password_advice: None,
            with_sign_in: None,
            notes: Vec::new(),
        };
        let Some(provider) = provider else {
            let (calendar, contacts) = tokio::join!(
                or_lookup(servers.calendar, &address, "caldav"),
                or_lookup(servers.contacts, &address, "carddav"),
            );
            let servers = Servers { calendar, contacts, ..servers };
            found.notes = notes_on(&servers, parts_of(&address).1);
            return Ok(FoundAccount { with_password: Some(servers), ..found });
        };

        found.with_password = provider.servers_for_a_password(&address);
        if found.with_password.is_some() {
            found.password_advice = Some(provider.password_advice.into());
        }
        if let Some(service) = provider.sign_in {
            if service.calendar_scope.is_none() {
                found.notes.push(MICROSOFT_HAS_NO_DAV.into());
            }
            let no_client = || Fault::from(ConnectError::no_client(provider, service));
            match self.client_for(service).await? {
                Some(_) => found.with_sign_in = Some(servers),
                None if found.with_password.is_none() => return Err(no_client()),
                None => found.notes.push(format!("For a sign-in, {}.", no_client().message)),
            }
        }
        Ok(found)
    }
}
