//! `agent` to `courier`: read from the owner's accounts. No call carries any text that a model
//! chose.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use ngari_audit::Hash;
use ngari_channel::{Descriptor, MIB};
use ngari_error::Fault;
use ngari_mail::Server;
use serde::{Deserialize, Serialize};

use crate::mailbox::{Fetched, FolderId, FolderRole, Listing, MailWindow};

ngari_channel::protocol! {
    peer "the courier", limit 16 * MIB;
    /// Opens a mail folder and lists it. The listing starts on the same day as `earlier`, unless
    /// `mail.since` is set.
    fn list_mail(role: FolderRole, earlier: Option<MailWindow>) -> Listing, within 600;
    /// It fails only if the server cannot be reached at all.
    fn fetch_mail(role: FolderRole, folder: FolderId, uid: u32) -> Fetched, within 3600;
    fn close_mailbox() -> (), within 10;
    /// Returns true as soon as a setting of the mail account changes, or false after some minutes.
    fn wait_for_mail_settings() -> bool, within 600;
    /// `None` if no calendar is set. It fails if none of the account's calendars can be read.
    fn calendar() -> Option<CalendarAccount>, within 60;
    /// `None` if no address books are set. `known` is the version that the caller has.
    fn contacts(known: Option<Hash>) -> Option<ContactsAccount>, within 600;
    /// Returns the count of changes to the contacts' settings, as soon as it differs from `seen`, or
    /// after some minutes.
    fn wait_for_contacts_settings(seen: u64) -> u64, within 600;
    /// Logs in to the SMTP server, and sends nothing. `None` if no server with a user is set.
    fn check_sending() -> Option<Server>, within 300;
    /// A price, or the reason why there is none, for each symbol on the watch list.
    fn quotes() -> Vec<(String, Result<Quote, String>)>, within 60;
}

/// What the owner has set. `approval` keeps the settings, and tells `courier` of each change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Accounts {
    pub mailbox: Option<Mailbox>,
    /// The first day whose mail is fetched.
    pub mail_since: Option<Date>,
    /// The token endpoint, and the client's id.
    pub oauth: Option<(String, String)>,
    /// The hosts that get the sign-in's token, besides the mailbox's.
    #[serde(default)]
    pub oauth_hosts: Vec<String>,
    /// The SMTP server, if it has a user.
    pub sending: Option<Server>,
    /// The calendar's URL, including the user name.
    pub calendar: Option<String>,
    /// The other hosts to which the calendar's server may send the node.
    #[serde(default)]
    pub calendar_hosts: Vec<String>,
    /// The same two, for the address books.
    pub contacts: Option<String>,
    #[serde(default)]
    pub contacts_hosts: Vec<String>,
    /// The client ids for a new sign-in, if the owner has set their own.
    pub microsoft_client: Option<String>,
    pub google_client: Option<String>,
    pub providers: Vec<Provider>,
    pub watch: Vec<String>,
    /// A base URL that is used in place of the providers' own.
    pub mirror: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mailbox {
    pub server: Server,
    pub folder: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Provider {
    Ecb,
    TwelveData,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Secret {
    MailPassword,
    OauthSecret,
    OauthToken,
    CalendarPassword,
    ContactsPassword,
    GoogleSecret,
    MarketKey,
}

impl Secret {
    pub const ALL: [Self; 7] = [
        Self::MailPassword,
        Self::OauthSecret,
        Self::OauthToken,
        Self::CalendarPassword,
        Self::ContactsPassword,
        Self::GoogleSecret,
        Self::MarketKey,
    ];
}

impl Accounts {
    /// The calendar account's user and host, as an approval names them.
    pub fn calendar_account(&self) -> Option<String> {
        let url = url::Url::parse(self.calendar.as_ref()?).ok()?;
        let host = &url[url::Position::BeforeHost..url::Position::AfterPort];
        Some(match url.username() {
            "" => host.into(),
            user => format!("{} at {host}", user.replace("%40", "@")),
        })
    }

    /// The server that a secret is sent to, or the account that it opens. The secret is deleted
    /// when this changes.
    pub fn destination(&self, secret: Secret) -> Option<String> {
        let mailbox = self.mailbox.as_ref().map(|it| format!("{:?}", it.server));
        let sign_in = || Some(format!("{} {:?}", mailbox.as_ref()?, self.oauth.as_ref()?));
        let dav = |url: &Option<String>| {
            let url = url::Url::parse(url.as_ref()?).ok()?;
            Some(format!("{} {}", url.origin().ascii_serialization(), url.username()))
        };
        match secret {
            Secret::MailPassword => mailbox,
            Secret::OauthSecret => sign_in(),
            Secret::OauthToken => {
                Some([vec![sign_in()?], self.oauth_hosts.clone()].concat().join(" "))
            }
            Secret::CalendarPassword => dav(&self.calendar),
            Secret::ContactsPassword => dav(&self.contacts),
            Secret::GoogleSecret => self.google_client.clone(),
            Secret::MarketKey => Some(format!("{:?}", self.mirror)),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CalendarAccount {
    /// The events of all calendars that could be read, as iCalendar text.
    pub ics: Descriptor,
    pub calendars: Vec<RemoteCalendar>,
    /// The mail addresses by which the server knows the owner.
    pub addresses: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RemoteCalendar {
    pub name: String,
    /// Its `href`, as the server gives it.
    pub link: String,
    /// Whether the server lets the owner write events to it. A published feed never does.
    pub takes_events: bool,
    pub state: CalendarState,
    /// The byte of the account's text at which this calendar's text starts.
    pub offset: usize,
    pub resources: Vec<EventResource>,
}

/// One event with all its occurrences, as a CalDAV server keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EventResource {
    /// Its `href`, as the server gives it.
    pub link: String,
    pub etag: Option<String>,
    /// Its place in its calendar's text.
    pub bytes: Range<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum CalendarState {
    Read {
        /// What the server has withheld of it, in words.
        missing: Vec<String>,
        /// Set if the server has not answered in time. The events are then those that it gave at
        /// this time.
        stale_since: Option<Timestamp>,
    },
    Failed {
        cause: String,
    },
}

impl CalendarAccount {
    /// One line for each way in which the events are incomplete or old, with its calendar's name.
    pub fn shortcomings(&self, zone: &TimeZone) -> Vec<String> {
        let mut lines = Vec::new();
        for RemoteCalendar { name, state, .. } in &self.calendars {
            let mut add = |cause: &str| lines.push(format!("the calendar \"{name}\": {cause}"));
            match state {
                CalendarState::Failed { cause } => add(cause),
                CalendarState::Read { missing, stale_since } => {
                    missing.iter().for_each(|cause| add(cause));
                    if let Some(time) = stale_since {
                        let time = zone.to_datetime(*time).strftime("%Y-%m-%d %H:%M");
                        add(&format!(
                            "it has not answered yet, so changes since {time} are missing"
                        ));
                    }
                }
            }
        }
        lines
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ContactsAccount {
    /// Stands for the server and the user.
    pub id: Hash,
    pub cards: Result<AddressBooks, Fault>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum AddressBooks {
    /// They are still in the version that the caller has.
    Unchanged,
    /// Every card of the account, as vCard text. Without a version, the server does not tell when
    /// a card changes.
    Read { version: Option<Hash>, vcf: Descriptor, count: usize },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Quote {
    pub price: String,
    pub currency: String,
    pub source: String,
    /// The time at which the price was quoted, which may be long before it was fetched.
    pub time: Timestamp,
}
