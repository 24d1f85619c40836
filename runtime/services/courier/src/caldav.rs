//! Reads every event of a CalDAV account, or of one published feed. It never asks for a period,
//! because a model chooses the period, and the server must learn nothing that a model chose.

use std::collections::BTreeMap;
use std::sync::Arc;

use ngari_courier_api::accounts::EventResource;
use ngari_http_client::said;
use percent_encoding::percent_decode_str;
use roxmltree::Document;
use url::Url;

use crate::calendar_writes::takes_events;
use crate::dav::{self, Failure, MAX_STEPS, is_at, refusal};
use crate::multistatus::{self, Resource, children};

const PROPFIND_BODY: &str = r#"<propfind xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><prop>
<resourcetype/><displayname/><current-user-principal/><c:calendar-home-set/>
<c:calendar-user-address-set/><current-user-privilege-set/><c:supported-calendar-component-set/>
</prop></propfind>"#;
const ALL_EVENTS: &str = r#"<calendar-query xmlns="urn:ietf:params:xml:ns:caldav" xmlns:d="DAV:">
<d:prop><d:getetag/><calendar-data/></d:prop>
<filter><comp-filter name="VCALENDAR"><comp-filter name="VEVENT"/>
</comp-filter></filter></calendar-query>"#;

fn no_caldav() -> Failure {
    Failure::Unexpected("it does not speak CalDAV, and is no published calendar".into())
}

pub(crate) struct Account {
    pub(crate) dav: dav::Client,
}

/// The calendars of an account.
#[derive(Clone, Default)]
pub(crate) struct Directory {
    /// Whether the address is one published feed rather than a CalDAV account.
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
    /// The text of a published feed, which is fetched to see that it is one.
    pub(crate) feed: Option<Arc<str>>,
    /// The calendar's URL, or the reason why it cannot be fetched.
    pub(crate) url: Result<Url, String>,
    pub(crate) takes_events: bool,
}

/// The events of one calendar.
#[derive(Default)]
pub(crate) struct Events {
    /// One `VCALENDAR` after another.
    pub(crate) ics: String,
    /// What the server has withheld, in words.
    pub(crate) missing: Vec<String>,
    /// Where in `ics` each resource lies. A published file has none.
    pub(crate) resources: Vec<EventResource>,
}

/// Nextcloud's feeds end in `?export`.
fn looks_like_a_feed(url: &Url) -> bool {
    url.path().to_lowercase().ends_with(".ics") || url.query_pairs().any(|(key, _)| key == "export")
}

impl Account {
    /// Finds the calendars: at the configured address, which may be a feed of any name, or else at
    /// the server's `/.well-known/caldav`.
    pub(crate) fn directory(&self) -> Result<Directory, Failure> {
        let Self { dav } = self;
        let mut directory = if looks_like_a_feed(&dav.home) {
            self.feed()?
        } else {
            self.search(dav.home.clone()).or_else(|failure| {
                let may_be_a_feed = dav.may_be_the_wrong_place(&failure) && dav.home.path() != "/";
                match may_be_a_feed.then(|| self.feed()) {
                    Some(Ok(feed)) => Ok(feed),
                    Some(Err(elsewhere @ Failure::Elsewhere(_))) if dav.user.is_empty() => {
                        Err(elsewhere)
                    }
                    _ => dav.try_well_known("caldav", failure, |start| self.search(start)),
                }
            })?
        };
        directory.addresses.splice(..0, dav.user.contains('@').then(|| dav.user.clone()));
        Ok(directory)
    }

    fn feed(&self) -> Result<Directory, Failure> {
        let text = self.dav.get(self.dav.home.clone())?;
        let first_line = text.trim_start_matches('\u{feff}').trim_start().lines().next();
        if !first_line.is_some_and(|line| line.trim().eq_ignore_ascii_case("BEGIN:VCALENDAR")) {
            return Err(Failure::Unexpected("what it publishes is no calendar".into()));
        }
        let calendar = Calendar {
            link: String::new(),
            // The file's own name may be a secret.
            name: "the published file".into(),
            feed: Some(text.into()),
            url: Ok(self.dav.home.clone()),
            takes_events: false,
        };
        Ok(Directory { is_a_file: true, calendars: vec![calendar], addresses: Vec::new() })
    }

    /// Goes from `start` to the calendars, by way of the user's principal and its calendar home.
    fn search(&self, start: Url) -> Result<Directory, Failure> {
        let mut directory = Directory::default();
        let (mut next, mut is_home) = (start, false);
        for step in 0..MAX_STEPS {
            let (url, text) = self.dav.explore(next, PROPFIND_BODY, is_home)?;
            let answer = Document::parse(text.trim_start()).map_err(|_| no_caldav())?;
            let mut resources = multistatus::resources(&answer).ok_or_else(no_caldav)?;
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
                if let Some(principal) = link("current-user-principal").filter(|_| step == 0) {
                    directory
                        .addresses
                        .extend(self.addresses_of(&url, principal).unwrap_or_default());
                }
                break;
            }
            is_home = link("calendar-home-set").is_some();
            match link("calendar-home-set").or_else(|| link("current-user-principal")) {
                Some(way) => next = self.dav.follow(&url, way)?,
                None => break,
            }
        }
        if directory.calendars.is_empty() {
            return Err(Failure::Unexpected("it has no calendar".into()));
        }
        Ok(directory)
    }

    fn addresses_of(&self, base: &Url, principal: &str) -> Option<Vec<String>> {
        let (url, text) =
            self.dav.ask("PROPFIND", self.dav.follow(base, principal).ok()?, PROPFIND_BODY).ok()?;
        let answer = Document::parse(text.trim_start()).ok()?;
        let own = multistatus::resources(&answer)?.into_iter().find(|it| is_at(*it, &url))?;
        Some(mail_addresses(own).collect())
    }

    fn calendar(&self, resource: Resource, parent: &Url) -> Option<Calendar> {
        let link = resource.links().next()?;
        let url = match (is_calendar(resource), resource.failure_for("resourcetype")) {
            (true, _) => self.dav.follow(parent, link).map_err(String::from),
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
        Some(Calendar {
            link: link.into(),
            name,
            feed: None,
            url,
            takes_events: takes_events(resource),
        })
    }

    pub(crate) fn events(&self, calendar: &Calendar) -> Result<Events, String> {
        if let Some(feed) = &calendar.feed {
            return Ok(Events { ics: feed.to_string(), ..Events::default() });
        }
        let (url, text) = self.dav.ask("REPORT", calendar.url.clone()?, ALL_EVENTS)?;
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
    let mut events = Events { ics, ..Events::default() };
    let mut withheld = BTreeMap::<String, Vec<&str>>::new();
    for resource in resources {
        let data = resource.property("calendar-data").and_then(|it| it.text()).map(str::trim);
        let is_whole = |data: &str| {
            data.lines().last().is_some_and(|it| it.eq_ignore_ascii_case("END:VCALENDAR"))
        };
        let cause = match (data, resource.failure()) {
            (Some(data), None) if is_whole(data) => {
                let etag = resource.property("getetag").and_then(|it| it.text()).map(str::trim);
                events.resources.push(EventResource {
                    link: resource.links().next().unwrap_or_default().into(),
                    etag: etag.map(String::from),
                    bytes: events.ics.len()..events.ics.len() + data.len(),
                });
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
