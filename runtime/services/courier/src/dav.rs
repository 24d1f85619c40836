//! The requests that CalDAV and CardDAV share. Each of them blocks.
//!
//! A request goes only to the server that the owner has set, or to another host that they have
//! named for it, however the server redirects or links.

use base64::prelude::{BASE64_STANDARD, Engine};
use ngari_courier_api::accounts::{Accounts, Secret};
use ngari_error::Fault;
use ngari_formats::is_safe_url;
use ngari_http_client::{said, text_of};
use percent_encoding::percent_decode_str;
use ureq::http::{Request, Response};
use ureq::{Agent, Body};
use url::Url;

use crate::Courier;
use crate::credentials::Credential;
use crate::errors::AccountError;
use crate::multistatus::Resource;
use crate::refusals::Use;

/// The limit on redirects, and on the steps from the configured address to its collections.
pub(crate) const MAX_STEPS: usize = 4;
const XML: (&str, &str) = ("content-type", "application/xml");

pub(crate) struct Client {
    agent: Agent,
    /// The address that the owner has set, without its user.
    pub(crate) home: Url,
    pub(crate) user: String,
    credential: Option<Credential>,
    other_hosts: Vec<String>,
    purpose: Use,
}

#[derive(Clone)]
pub(crate) enum Failure {
    Status(u16),
    /// The server leads to this host, which the owner has not named.
    Elsewhere(String),
    /// The sign-in gives no token, so nothing was sent.
    NoToken(Fault),
    /// No whole answer came.
    Unreachable(String),
    /// The answer is not what was asked for.
    Unexpected(String),
}

pub(crate) fn refusal(status: u16) -> String {
    match status {
        401 | 403 => format!("the server refused access (HTTP status {status})"),
        _ => format!("it answered with HTTP status {status}"),
    }
}

impl From<Failure> for String {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Status(status) => refusal(status),
            Failure::Elsewhere(host) => format!("it leads to another server, {host}"),
            Failure::NoToken(fault) => fault.message,
            Failure::Unreachable(cause) | Failure::Unexpected(cause) => cause,
        }
    }
}

fn unexpected(error: impl ToString) -> Failure {
    Failure::Unexpected(said(error))
}

fn path_of(url: &Url) -> String {
    percent_decode_str(url.path()).decode_utf8_lossy().trim_end_matches('/').to_owned()
}

/// Whether `resource` is the one at `url`, and not something inside it.
pub(crate) fn is_at(resource: Resource, url: &Url) -> bool {
    resource.links().any(|link| url.join(link).is_ok_and(|it| path_of(&it) == path_of(url)))
}

impl Courier {
    /// The client for the calendar or for the contacts, if the owner has set their address.
    pub(crate) async fn dav_client(
        &self,
        accounts: &Accounts,
        purpose: Use,
    ) -> Result<Option<Client>, Fault> {
        let (address, secret, other_hosts) = match purpose {
            Use::Contacts => {
                (&accounts.contacts, Secret::ContactsPassword, &accounts.contacts_hosts)
            }
            _ => (&accounts.calendar, Secret::CalendarPassword, &accounts.calendar_hosts),
        };
        let Some(mut home) = address.as_ref().and_then(|it| Url::parse(it).ok()) else {
            return Ok(None);
        };
        let user = percent_decode_str(home.username()).decode_utf8_lossy().into_owned();
        let _ = home.set_username("");
        let password = self.credentials.secret(accounts, secret).await?;
        let host = home.host_str().unwrap_or_default();
        let credential = self.credentials.for_host(accounts, host, password)?;
        let (agent, other_hosts) = (ngari_http_client::for_an_account(), other_hosts.clone());
        Ok(Some(Client { agent, home, user, credential, other_hosts, purpose }))
    }
}

impl Client {
    pub(crate) fn has_credential(&self) -> bool {
        self.credential.is_some()
    }

    fn check_host(&self, url: &Url) -> Result<(), Failure> {
        let host = url.host_str().unwrap_or_default();
        if url.origin() == self.home.origin() {
            Ok(())
        } else if !is_safe_url(url) || (url.scheme() != "https" && self.home.scheme() == "https") {
            Err(unexpected(format!("it leads to {host} without encryption")))
        } else if self.other_hosts.iter().any(|named| named == host) {
            Ok(())
        } else {
            Err(Failure::Elsewhere(said(host)))
        }
    }

    /// The URL that a link in the answer from `from` stands for.
    pub(crate) fn follow(&self, from: &Url, link: &str) -> Result<Url, Failure> {
        let url = from.join(link.trim()).map_err(unexpected)?;
        self.check_host(&url).map(|()| url)
    }

    /// Sends one request with the account's credentials, and follows no redirect. If the server
    /// refuses a token, it has done nothing, so the request is sent once more with a new one.
    pub(crate) fn send(
        &self,
        method: &str,
        url: &Url,
        headers: &[(&str, &str)],
        body: Option<&str>,
    ) -> Result<Response<Body>, Failure> {
        self.check_host(url)?;
        let run = |authorization: Option<String>| {
            let mut request = Request::builder().method(method).uri(url.as_str());
            let authorization = authorization.as_deref().map(|value| ("authorization", value));
            for (name, value) in headers.iter().copied().chain(authorization) {
                request = request.header(name, value);
            }
            let response = match body {
                Some(body) => self.agent.run(request.body(body).map_err(unexpected)?),
                None => self.agent.run(request.body(()).map_err(unexpected)?),
            };
            response.map_err(|error| Failure::Unreachable(said(error)))
        };
        match &self.credential {
            None => run(None),
            Some(Credential::Password(password)) => {
                let pair = BASE64_STANDARD.encode(format!("{}:{password}", self.user));
                run(Some(format!("Basic {pair}")))
            }
            Some(Credential::SignIn(sign_in)) => {
                let token = |refused| {
                    let token = sign_in.blocking_token(refused);
                    token.map_err(|it| Failure::NoToken(self.purpose.without_token(sign_in, it)))
                };
                let first = token(None)?;
                match run(Some(format!("Bearer {first}")))? {
                    refused if refused.status() == 401 => {
                        run(Some(format!("Bearer {}", token(Some(first))?)))
                    }
                    response => Ok(response),
                }
            }
        }
    }

    /// Sends a request that changes nothing, and follows redirects. Returns the final URL and the body.
    fn read(
        &self,
        method: &str,
        mut url: Url,
        headers: &[(&str, &str)],
        body: Option<&str>,
    ) -> Result<(Url, String), Failure> {
        for _ in 0..MAX_STEPS {
            let response = self.send(method, &url, headers, body)?;
            let location = response.headers().get("location").and_then(|it| it.to_str().ok());
            match (response.status().as_u16(), location) {
                (200..300, _) => {
                    return Ok((url, text_of(response).map_err(Failure::Unreachable)?));
                }
                (300..=399, Some(location)) => url = self.follow(&url, location)?,
                (status, _) => return Err(Failure::Status(status)),
            }
        }
        Err(unexpected("it redirects too often"))
    }

    pub(crate) fn get(&self, url: Url) -> Result<String, Failure> {
        self.read("GET", url, &[], None).map(|(_, text)| text)
    }

    /// A `PROPFIND` or a `REPORT` on a resource and its members.
    pub(crate) fn ask(&self, method: &str, url: Url, xml: &str) -> Result<(Url, String), Failure> {
        self.read(method, url, &[("depth", "1"), XML], Some(xml))
    }

    /// A `PROPFIND` on the way to the user's collections. A server need not let its root or its
    /// principals be listed, so anything but the user's home may be asked only about itself.
    pub(crate) fn explore(
        &self,
        url: Url,
        xml: &str,
        is_home: bool,
    ) -> Result<(Url, String), Failure> {
        match self.ask("PROPFIND", url.clone(), xml) {
            Err(Failure::Status(400 | 403)) if !is_home => {
                self.read("PROPFIND", url, &[("depth", "0"), XML], Some(xml))
            }
            outcome => outcome,
        }
    }

    /// For a search from the configured address that has ended in `failure`: searches again from the
    /// server's `/.well-known` (RFC 6764, section 5). `protocol` is `caldav` or `carddav`.
    pub(crate) fn try_well_known<T>(
        &self,
        protocol: &str,
        failure: Failure,
        search: impl FnOnce(Url) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let start = self.follow(&self.home, &format!("/.well-known/{protocol}"))?;
        if start == self.home || !self.may_be_the_wrong_place(&failure) {
            return Err(failure);
        }
        search(start).map_err(|second| match second {
            Failure::Status(401) | Failure::Elsewhere(_) if !self.user.is_empty() => second,
            Failure::NoToken(_) | Failure::Unreachable(_) => second,
            _ => failure,
        })
    }

    /// Whether another request is worth trying. More of them with a wrong password could lock the account.
    pub(crate) fn may_be_the_wrong_place(&self, failure: &Failure) -> bool {
        match failure {
            Failure::Status(401) => !self.has_credential(),
            Failure::NoToken(_) | Failure::Unreachable(_) => false,
            Failure::Status(_) | Failure::Elsewhere(_) | Failure::Unexpected(_) => true,
        }
    }

    /// The error for an account of which nothing could be read.
    pub(crate) fn disconnected(&self, failure: Failure) -> Fault {
        let is_contacts = self.purpose == Use::Contacts;
        let usual = |cause| match is_contacts {
            true => AccountError::ContactsDisconnected { cause }.into(),
            false => AccountError::CalendarDisconnected { cause }.into(),
        };
        match failure {
            Failure::NoToken(fault) => fault,
            Failure::Elsewhere(host) => {
                let setting =
                    if is_contacts { "contacts.other_hosts" } else { "calendar.other_hosts" };
                let hosts = [&self.other_hosts[..], std::slice::from_ref(&host)].concat().join(",");
                AccountError::LeadsElsewhere {
                    failure: self.purpose.failure(),
                    host,
                    setting,
                    hosts,
                }
                .into()
            }
            Failure::Status(401 | 403) => {
                let (host, cause) =
                    (self.home.host_str().unwrap_or_default(), "the login was refused");
                let of_provider =
                    self.purpose.refused_by(host, self.credential.as_ref(), cause.into());
                of_provider.unwrap_or_else(|| usual(cause.into()))
            }
            other => usual(other.into()),
        }
    }
}
