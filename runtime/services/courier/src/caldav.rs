//! Reads every event of a CalDAV account, or one published `.ics` file. It never asks for a period,
//! because a model chooses the period, and the server must learn nothing that a model chose.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use ngari_http_client::{said, text_of};
use percent_encoding::percent_decode_str;
use roxmltree::Document;
use ureq::Agent;
use ureq::http::Request;
use url::Url;

use crate::multistatus::{self, Resource, children};

const PROPFIND_BODY: &str = r#"<propfind xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><prop>
<resourcetype/><displayname/><current-user-principal/><c:calendar-home-set/>
<c:calendar-user-address-set/></prop></propfind>"#;
const ALL_EVENTS: &str = r#"<calendar-query xmlns="urn:ietf:params:xml:ns:caldav" xmlns:d="DAV:">
<d:prop><calendar-data/></d:prop><filter><comp-filter name="VCALENDAR"><comp-filter name="VEVENT"/>
</comp-filter></filter></calendar-query>"#;
/// The limit on redirects, and on the steps from the configured address to its calendars.
const MAX_STEPS: usize = 4;
const NO_CALDAV: &str = "it does not speak CalDAV";

pub(crate) struct Account {
    agent: Agent,
    home: Url,
    user: String,
    authorization: Option<String>,
}

/// The calendars of an account.
#[derive(Clone, Default)]
pub(crate) struct Directory {
    /// Whether the address is one published `.ics` file rather than a CalDAV account.
    pub(crate) is_a_file: bool,
    pub(crate) calendars: Vec<Calendar>,
    /// The mail addresses by which the server knows its user.
    pub(crate) addresses: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Calendar {
    /// The `href` as the server gives it, which is unique within an account.
    pub(crate) link: String,
    pub(crate) name: String,
    /// The calendar's URL, or the reason why it cannot be fetched.
    url: Result<Url, String>,
}

/// The events of one calendar.
#[derive(Default)]
pub(crate) struct Events {
    /// One `VCALENDAR` after another.
    pub(crate) ics: String,
    /// What the server has withheld, in words.
    pub(crate) missing: Vec<String>,
}

fn refusal(status: u16) -> String {
    match status {
        401 | 403 => format!("the server refused access (HTTP status {status})"),
        _ => format!("it answered with HTTP status {status}"),
    }
}

fn path_of(url: &Url) -> String {
    percent_decode_str(url.path()).decode_utf8_lossy().trim_end_matches('/').to_owned()
}

/// Whether `resource` is the one at `url`, and not something inside it.
fn is_at(resource: Resource, url: &Url) -> bool {
    resource.links().any(|link| url.join(link).is_ok_and(|it| path_of(&it) == path_of(url)))
}

enum Failure {
    Status(u16),
    Other(String),
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self::Other(cause)
    }
}

impl Failure {
    fn of_the_account(self) -> String {
        match self {
            Self::Status(401 | 403) => "the login was refused".into(),
            other => other.of_a_calendar(),
        }
    }

    fn of_a_calendar(self) -> String {
        match self {
            Self::Status(status) => refusal(status),
            Self::Other(cause) => cause,
        }
    }
}

impl Account {
    pub(crate) fn new(address: &str, password: Option<String>) -> Result<Self, String> {
        let mut home = Url::parse(address).map_err(said)?;
        let user = percent_decode_str(home.username()).decode_utf8_lossy().into_owned();
        let authorization =
            password.map(|it| format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{it}"))));
        let _ = home.set_username("");
        Ok(Self { agent: ngari_http_client::for_an_account(), home, user, authorization })
    }

    fn is_a_file(&self) -> bool {
        self.home.path().ends_with(".ics")
    }

    fn follow(&self, from: &Url, link: &str) -> Result<Url, String> {
        let url = from.join(link.trim()).map_err(said)?;
        match url.origin() == self.home.origin() {
            true => Ok(url),
            false => Err(format!("it leads to another server, {}", said(url))),
        }
    }

    /// Sends a request, and follows redirects. Returns the final URL and the body.
    fn ask(&self, method: &str, mut url: Url, body: &str) -> Result<(Url, String), Failure> {
        for _ in 0..MAX_STEPS {
            let mut request = Request::builder().method(method).uri(url.as_str());
            if let Some(value) = &self.authorization {
                request = request.header("authorization", value);
            }
            let response = match body {
                "" => self.agent.run(request.body(()).map_err(said)?),
                _ => self.agent.run(
                    request
                        .header("depth", "1")
                        .header("content-type", "application/xml")
                        .body(body)
                        .map_err(said)?,
                ),
            };
            let response = response.map_err(said)?;
            let location = response.headers().get("location").and_then(|it| it.to_str().ok());
            match (response.status().as_u16(), location) {
                (200..300, _) => return Ok((url, text_of(response)?)),
                (300..=399, Some(location)) => url = self.follow(&url, location)?,
                (status, _) => return Err(Failure::Status(status)),
            }
        }
        Err(Failure::Other("it redirects too often".into()))
    }

    /// Finds the calendars, by way of the user's principal and its calendar home.
    pub(crate) fn directory(&self) -> Result<Directory, String> {
        let mut directory = Directory { is_a_file: self.is_a_file(), ..Directory::default() };
        directory.addresses.extend(self.user.contains('@').then(|| self.user.clone()));
        if self.is_a_file() {
            // The file's own name may be a secret.
            let name = "the published file".into();
            directory.calendars.push(Calendar {
                link: String::new(),
                name,
                url: Ok(self.home.clone()),
            });
            return Ok(directory);
        }
        let mut next = self.home.clone();
        for _ in 0..MAX_STEPS {
            let (url, text) =
                self.ask("PROPFIND", next, PROPFIND_BODY).map_err(Failure::of_the_account)?;
            let answer = Document::parse(text.trim_start()).map_err(|_| NO_CALDAV)?;
            let mut resources = multistatus::resources(&answer).ok_or(NO_CALDAV)?;
            let own = resources.iter().copied().find(|resource| is_at(*resource, &url));
            if let Some(calendar) = own.filter(|own| is_calendar(*own)) {
                // The URL is itself a calendar, so the other resources are its events.
                resources = vec![calendar];
            }
            // A resource that the server refuses to describe may be a calendar, so it is listed as
            // one that failed.
            let found: Vec<_> =
                resources.iter().filter_map(|it| self.calendar(*it, &url)).collect();
            if !found.is_empty() {
                directory.calendars = found;
            }
            let link = |name| resources.iter().find_map(|it| it.links_in(name).next());
            directory.addresses.extend(own.into_iter().flat_map(mail_addresses));
            if resources.iter().any(|resource| is_calendar(*resource)) {
                // The configured address may lead straight to the calendars, so the principal has
                // not been asked for the user's addresses yet.
                if let Some(principal) = link("current-user-principal").filter(|_| url == self.home)
                {
                    directory
                        .addresses
                        .extend(self.addresses_of(&url, principal).unwrap_or_default());
                }
                break;
            }
            match link("calendar-home-set").or_else(|| link("current-user-principal")) {
                Some(way) => next = self.follow(&url, way)?,
                None => break,
            }
        }
        if directory.calendars.is_empty() {
            return Err("it has no calendar".into());
        }
        Ok(directory)
    }

    fn addresses_of(&self, base: &Url, principal: &str) -> Option<Vec<String>> {
        let (url, text) =
            self.ask("PROPFIND", self.follow(base, principal).ok()?, PROPFIND_BODY).ok()?;
        let answer = Document::parse(text.trim_start()).ok()?;
        let own = multistatus::resources(&answer)?.into_iter().find(|it| is_at(*it, &url))?;
        Some(mail_addresses(own).collect())
    }

    fn calendar(&self, resource: Resource, parent: &Url) -> Option<Calendar> {
        let link = resource.links().next()?;
        let url = match (is_calendar(resource), resource.failure_for("resourcetype")) {
            (true, _) => self.follow(parent, link),
            // A 404 for one property means only that the resource lacks that property.
            (false, Some(status)) if status != 404 || resource.failure().is_some() => {
                Err(refusal(status))
            }
            (false, _) => return None,
        };
        let stated = resource.property("displayname").and_then(|name| name.text());
        let last_part = link.trim_end_matches('/').rsplit('/').next().unwrap_or(link);
        let name = match stated.filter(|name| !name.trim().is_empty()) {
            Some(name) => said(name),
            None => said(percent_decode_str(last_part).decode_utf8_lossy()),
        };
        Some(Calendar { link: link.into(), name, url })
    }

    pub(crate) fn events(&self, calendar: &Calendar) -> Result<Events, String> {
        let url = calendar.url.clone()?;
        if self.is_a_file() {
            let (_, ics) = self.ask("GET", url, "").map_err(Failure::of_the_account)?;
            return Ok(Events { ics, missing: Vec::new() });
        }
        let (url, text) = self.ask("REPORT", url, ALL_EVENTS).map_err(Failure::of_a_calendar)?;
        events_in(&text, &url)
    }
}

fn is_calendar(resource: Resource) -> bool {
    resource.property("resourcetype").is_some_and(|kind| children(kind, "calendar").count() > 0)
}

fn mail_addresses(principal: Resource) -> impl Iterator<Item = String> {
    let links = principal.links_in("calendar-user-address-set").filter_map(|it| it.split_once(':'));
    links
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("mailto"))
        .map(|(_, address)| said(address))
}

/// Parses the answer to a `REPORT` on the calendar at `url`.
fn events_in(report: &str, url: &Url) -> Result<Events, String> {
    const TRUNCATED: u16 = 507;
    let answer = Document::parse(report.trim_start()).map_err(|_| "its answer is damaged")?;
    let resources = multistatus::resources(&answer).ok_or("its answer is no list of events")?;
    // Start with an empty calendar, so that the result is valid iCalendar even with no events.
    let ics = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n".into();
    let mut events = Events { ics, missing: Vec::new() };
    let mut withheld = BTreeMap::<String, Vec<&str>>::new();
    for resource in resources {
        let data = resource.property("calendar-data").and_then(|it| it.text()).map(str::trim);
        let is_whole = |data: &str| {
            data.lines().last().is_some_and(|it| it.eq_ignore_ascii_case("END:VCALENDAR"))
        };
        let cause = match (data, resource.failure()) {
            (Some(data), None) if is_whole(data) => {
                events.ics.extend([data, "\r\n"]);
                continue;
            }
            (_, Some(TRUNCATED)) if is_at(resource, url) => {
                let cause =
                    format!("the server gave only some of its events (HTTP status {TRUNCATED})");
                events.missing.push(cause);
                continue;
            }
            (_, Some(status)) if is_at(resource, url) => return Err(refusal(status)),
            // Some servers list the calendar itself, which has no data.
            _ if is_at(resource, url) => match resource.failure_for("calendar-data") {
                Some(status) if status != 404 => return Err(refusal(status)),
                _ => continue,
            },
            _ => match resource.failure_for("calendar-data") {
                Some(status) => format!("HTTP status {status}"),
                None => "empty or cut short".into(),
            },
        };
        withheld.entry(cause).or_default().extend(resource.links());
    }
    for (cause, links) in withheld {
        let names = links.iter().take(3).map(|link| said(link.rsplit('/').next().unwrap_or(link)));
        let names = names.collect::<Vec<_>>().join(", ");
        let more = if links.len() > 3 { " and others" } else { "" };
        let count = ngari_rendering::counted(links.len(), "event");
        events.missing.push(format!("the server did not give {count} ({cause}): {names}{more}"));
    }
    Ok(events)
}
