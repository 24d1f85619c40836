//! Fetches the calendar account for `agent`. Each calendar is fetched separately, so that one which
//! is refused or slow does not affect the others.

use std::collections::HashMap;
use std::io::{Seek, Write};
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use ngari_channel::Descriptor;
use ngari_courier_api::accounts::{CalendarAccount, CalendarState, RemoteCalendar};
use ngari_error::{Fault, OrFault};
use ngari_http_client::said;
use tokio::task::spawn_blocking;

use crate::background::Background;
use crate::caldav::{Account, Calendar, Directory, Events};
use crate::errors::AccountError;

/// How many calendars are fetched at the same time.
const MAX_CONCURRENT_FETCHES: usize = 6;
/// How many of the owner's addresses are passed on. They must fit in a job's small message.
const MAX_ADDRESSES: usize = 20;
const LATE: &str = "it has not answered yet";

/// What has been fetched under the present settings.
#[derive(Default)]
pub(crate) struct Calendars(Background<Fetched>);

#[derive(Default)]
struct Fetched {
    /// Counts the fetches, to tell the current fetch's answers from older ones.
    round: u64,
    directory: Option<Directory>,
    /// Why this round could not list the calendars.
    failure: Option<Fault>,
    /// Keyed by each calendar's link.
    answers: HashMap<String, Answered>,
}

struct Answered {
    round: u64,
    at: Timestamp,
    events: Result<Events, String>,
}

fn disconnected(cause: &str) -> Fault {
    AccountError::CalendarDisconnected { cause: cause.into() }.into()
}

impl Calendars {
    /// Fetches the account again. A calendar that does not answer in time is returned as it was
    /// last fetched.
    pub(crate) async fn read(self: Arc<Self>, account: Account) -> Result<CalendarAccount, Fault> {
        if self.0.begin() {
            self.0.update(|fetched| {
                fetched.round += 1;
                fetched.failure = None;
            });
            let calendars = self.clone();
            tokio::spawn(async move {
                calendars.fetch(Arc::new(account)).await;
                calendars.0.finish();
            });
        }
        self.0.wait().await;
        self.0.read(Fetched::for_the_agent)
    }

    async fn fetch(&self, account: Arc<Account>) {
        let asked = account.clone();
        let find = move || asked.directory().map_err(|failure| asked.dav.disconnected(failure));
        let mut directory = match spawn_blocking(find).await.cannot("list the calendars").flatten()
        {
            Ok(directory) => directory,
            Err(fault) => return self.0.update(|fetched| fetched.failure = Some(fault)),
        };
        let calendars = directory.calendars.clone();
        // The answers keep a feed's text.
        directory.calendars.iter_mut().for_each(|calendar| calendar.feed = None);
        self.0.update(|fetched| {
            fetched.answers.retain(|link, _| calendars.iter().any(|it| it.link == *link));
            fetched.directory = Some(directory);
        });
        let fetch_one = |calendar| self.fetch_one(account.clone(), calendar);
        stream::iter(calendars).for_each_concurrent(MAX_CONCURRENT_FETCHES, fetch_one).await;
    }

    async fn fetch_one(&self, account: Arc<Account>, calendar: Calendar) {
        let link = calendar.link.clone();
        let events =
            spawn_blocking(move || account.events(&calendar)).await.map_err(said).flatten();
        self.0.update(|fetched| {
            let answered = Answered { round: fetched.round, at: Timestamp::now(), events };
            fetched.answers.insert(link, answered);
        });
    }
}

impl Fetched {
    /// It fails if no calendar at all could be read.
    fn for_the_agent(&self) -> Result<CalendarAccount, Fault> {
        if let Some(fault) = &self.failure {
            return Err(fault.clone());
        }
        let directory = self.directory.as_ref().ok_or(AccountError::CalendarLate)?;
        let mut file = crate::accounts::in_memory()?;
        let mut calendars = Vec::new();
        for Calendar { link, name, takes_events, .. } in &directory.calendars {
            let offset = file.stream_position().cannot("keep the calendar")? as usize;
            let mut resources = Vec::new();
            let state = match self.answers.get(link) {
                Some(Answered { round, at, events: Ok(events) }) => {
                    file.write_all(events.ics.as_bytes()).cannot("keep the calendar")?;
                    resources.clone_from(&events.resources);
                    let stale_since = (*round != self.round).then_some(*at);
                    CalendarState::Read { missing: events.missing.clone(), stale_since }
                }
                Some(Answered { round, events: Err(cause), .. }) if *round == self.round => {
                    CalendarState::Failed { cause: cause.clone() }
                }
                _ if directory.is_a_file => return Err(AccountError::CalendarLate.into()),
                _ => CalendarState::Failed { cause: LATE.into() },
            };
            calendars.push(RemoteCalendar {
                name: name.clone(),
                link: link.clone(),
                takes_events: *takes_events,
                state,
                offset,
                resources,
            });
        }
        let failures = calendars.iter().map(|calendar| match &calendar.state {
            CalendarState::Failed { cause } if directory.is_a_file => Some(cause.clone()),
            CalendarState::Failed { cause } => Some(format!("\"{}\": {cause}", calendar.name)),
            CalendarState::Read { .. } => None,
        });
        if let Some(causes) = failures.collect::<Option<Vec<_>>>() {
            return Err(disconnected(&causes.join("; ")));
        }
        file.rewind().cannot("keep the calendar")?;
        let addresses = directory.addresses.iter().take(MAX_ADDRESSES).cloned().collect();
        Ok(CalendarAccount { ics: Descriptor(file.into()), calendars, addresses })
    }
}
