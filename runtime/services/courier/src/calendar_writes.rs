//! Makes an approved change to the calendar account.
//!
//! The calendar is read first, so a request goes only to an address that the server itself has just
//! listed, and only for an event that is still as the approval describes it. `If-Match` and
//! `If-None-Match` cover the moment in between. A write is never repeated: if its answer is lost,
//! the calendar is read again to see what became of it.

use jiff::Timestamp;
use ngari_approvals::Delivery;
use ngari_audit::{Entry, Value};
use ngari_calendar::content_lines::{folded, unfolded};
use ngari_calendar::write::{CalendarWrite, Change};
use ngari_channel::Answer;
use ngari_courier_api::accounts::EventResource;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_http_client::said;
use tokio::task::spawn_blocking;
use url::Url;

use crate::Courier;
use crate::caldav::{Account, Calendar, Events};
use crate::dav::Failure;
use crate::errors::CalendarWriteError as Error;
use crate::multistatus::{Resource, children};

/// Whether the owner may write events to a calendar. A server that does not say is taken to allow it.
pub(crate) fn takes_events(calendar: Resource) -> bool {
    let may_write = calendar.property("current-user-privilege-set").is_none_or(|privileges| {
        let mut names = privileges.descendants().map(|it| it.tag_name().name());
        names.any(|name| ["all", "write", "write-content", "bind"].contains(&name))
    });
    let holds_events = calendar.property("supported-calendar-component-set").is_none_or(|kinds| {
        children(kinds, "comp").any(|kind| kind.attribute("name") == Some("VEVENT"))
    });
    may_write && holds_events
}

impl Courier {
    /// `entry` builds the log entries of this send.
    pub(crate) async fn write_calendar(
        &self,
        approval: &str,
        write: CalendarWrite,
        entry: impl Fn(AuditEvent) -> Entry,
    ) -> Answer<Delivery> {
        let accounts = self.accounts()?;
        let is_the_same = accounts.calendar_account().as_ref() == Some(&write.account);
        let account = self.calendar_account(&accounts).await?.filter(|_| is_the_same);
        let account = account.ok_or(Error::AccountChanged)?;
        let uid = format!("ngari-{approval}-{}", ngari_random::random_hex(8)?);
        self.log
            .append(entry(AuditEvent::SendStarted).with("route", Value::public("caldav")))
            .await?;
        let carry_out = move || match Request::prepare(&account, &write, &uid) {
            Ok(request) => request.send(),
            Err(fault) => Delivery::Failed(fault),
        };
        let interrupted = |_| Delivery::Unknown(Error::Interrupted.into());
        Ok(spawn_blocking(carry_out).await.unwrap_or_else(interrupted))
    }
}

/// The one request that makes a change.
struct Request<'a> {
    account: &'a Account,
    write: &'a CalendarWrite,
    calendar: Calendar,
    url: Url,
    /// `None` deletes the resource.
    body: Option<String>,
}

fn lines_of(resource: &EventResource, events: &Events) -> Vec<String> {
    unfolded(&events.ics[resource.bytes.clone()])
}

impl<'a> Request<'a> {
    fn prepare(account: &'a Account, write: &'a CalendarWrite, uid: &str) -> Result<Self, Fault> {
        let not_read = |cause| Error::NotRead { cause };
        let directory = account.directory().map_err(|failure| account.dav.disconnected(failure))?;
        let mut calendars = directory.calendars.into_iter();
        let calendar = calendars
            .find(|it| it.link == write.calendar_link && it.name == write.calendar)
            .ok_or_else(|| Error::CalendarGone { calendar: said(&write.calendar) })?;
        let events = account.events(&calendar).map_err(not_read)?;
        let folder = calendar.url.clone().map_err(not_read)?;
        let link = match write.change.target() {
            Some(target) => {
                let listed = events.resources.iter().find(|it| it.link == target.link);
                let listed = listed.ok_or_else(|| match events.missing.first() {
                    Some(cause) => not_read(cause.clone()),
                    None => Error::EventGone,
                })?;
                if listed.etag.as_ref() != Some(&target.etag) {
                    return Err(Error::EventChanged.into());
                }
                if !write.change.is_true_of(&lines_of(listed, &events)) {
                    return Err(Error::NotAsDescribed.into());
                }
                listed.link.clone()
            }
            None if events.resources.iter().any(|it| write.shows_in(&lines_of(it, &events))) => {
                return Err(Error::AlreadyThere.into());
            }
            None => format!("{}/{uid}.ics", folder.path().trim_end_matches('/')),
        };
        let url = account.dav.follow(&folder, &link).map_err(|failure| not_read(failure.into()))?;
        let body = write.lines(uid, Timestamp::now()).map(|lines| folded(&lines));
        Ok(Self { account, write, calendar, url, body })
    }

    fn send(&self) -> Delivery {
        let error = match self.status() {
            // A 207 reports a failure of some part.
            Ok(200..=204) => return self.done(),
            Ok(401) => Error::LoginRefused,
            Ok(status @ (403 | 405)) => {
                Error::Forbidden { calendar: self.calendar.name.clone(), status }
            }
            Ok(404 | 410) if self.write.change.target().is_some() => Error::EventGone,
            Ok(412) if self.write.change.target().is_some() => Error::EventChanged,
            Ok(507) => Error::Full,
            Ok(status @ (207 | 300..=499 | 501 | 503)) => Error::Refused { status },
            // The server, or a proxy before it, may have failed after the change was stored.
            Ok(status) => return self.look_afterwards(format!("HTTP status {status}")),
            Err(Failure::NoToken(fault)) => return Delivery::Failed(fault),
            Err(failure) => return self.look_afterwards(failure.into()),
        };
        Delivery::Failed(error.into())
    }

    fn status(&self) -> Result<u16, Failure> {
        let condition = match self.write.change.target() {
            Some(target) => ("if-match", target.etag.as_str()),
            None => ("if-none-match", "*"),
        };
        let (method, headers) = match self.body {
            Some(_) => ("PUT", vec![condition, ("content-type", "text/calendar; charset=utf-8")]),
            None => ("DELETE", vec![condition]),
        };
        let response = self.account.dav.send(method, &self.url, &headers, self.body.as_deref())?;
        Ok(response.status().as_u16())
    }

    /// A change that cannot be seen may still be on its way, so this never reports a failure.
    fn look_afterwards(&self, cause: String) -> Delivery {
        let is_seen = self.account.events(&self.calendar).is_ok_and(|events| {
            let is_its =
                |it: &&EventResource| self.url.join(&it.link).is_ok_and(|it| it == self.url);
            match (events.resources.iter().find(is_its), self.write.change.target()) {
                (None, _) => self.body.is_none() && events.missing.is_empty(),
                (Some(_), None) => true,
                (Some(now), Some(before)) => {
                    now.etag.as_ref() != Some(&before.etag)
                        && self.write.shows_in(&lines_of(now, &events))
                }
            }
        });
        if is_seen { self.done() } else { Delivery::Unknown(Error::Unconfirmed { cause }.into()) }
    }

    fn done(&self) -> Delivery {
        let (zone, calendar) = (self.write.time_zone(), &self.calendar.name);
        let news = match &self.write.change {
            Change::Add(details) | Change::Move { to: details, .. } => {
                format!("now has {}", details.in_words(&zone))
            }
            Change::Cancel { target, lines: None } if target.repeats => {
                format!("no longer has any \"{}\" of that series", target.details.title)
            }
            Change::Cancel { target, .. } => {
                format!("no longer has {}", target.details.in_words(&zone))
            }
        };
        Delivery::Done(ngari_rendering::one_line(&format!("The calendar \"{calendar}\" {news}.")))
    }
}
