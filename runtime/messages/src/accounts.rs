//! `agent` to `courier`: read from the owner's accounts. No call carries a byte that a model chose.

use jiff::Timestamp;
use jiff::civil::Date;
use ngari_channel::Descriptor;
use serde::{Deserialize, Serialize};

use crate::{MIB, Server};

ngari_channel::protocol! {
    peer "the courier", limit MIB;
    /// The next few that follow `after`. Nothing, if no mailbox is set.
    fn mail(after: Option<Cursor>) -> Option<Letters>, within 300;
    /// All of it, as iCalendar text. Nothing, if no calendar is set.
    fn calendar() -> Option<Descriptor>, within 300;
    /// One for each symbol on the watch list.
    fn quotes() -> Vec<(String, Result<Quote, String>)>, within 300;
}

/// What the owner has set. `approval` keeps the settings, and tells `courier` of each change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Accounts {
    pub mailbox: Option<Mailbox>,
    /// How far back a first reading goes.
    pub mail_since: Option<Date>,
    /// The token endpoint, and the client's id.
    pub oauth: Option<(String, String)>,
    /// With the user's name in it.
    pub calendar: Option<String>,
    pub providers: Vec<Provider>,
    pub watch: Vec<String>,
    /// Stands in for the providers' own addresses.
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
    MarketKey,
}

impl Secret {
    pub const ALL: [Self; 5] = [
        Self::MailPassword,
        Self::OauthSecret,
        Self::OauthToken,
        Self::CalendarPassword,
        Self::MarketKey,
    ];
}

impl Accounts {
    /// Who gets a secret, or what it opens. It is forgotten when that changes.
    pub fn destination(&self, secret: Secret) -> Option<String> {
        let mailbox = self.mailbox.as_ref().map(|it| format!("{:?}", it.server));
        match secret {
            Secret::MailPassword => mailbox,
            Secret::OauthSecret | Secret::OauthToken => {
                Some(format!("{} {:?}", mailbox?, self.oauth.as_ref()?))
            }
            Secret::CalendarPassword => {
                let url = url::Url::parse(self.calendar.as_ref()?).ok()?;
                Some(format!("{} {}", url.origin().ascii_serialization(), url.username()))
            }
            Secret::MarketKey => Some(format!("{:?}", self.mirror)),
        }
    }
}

/// How far a mailbox has been read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    /// The account, the folder and its UIDVALIDITY. If any differs, reading starts anew.
    pub mailbox: String,
    pub since: Date,
    pub uid: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Letters {
    pub letters: Vec<Letter>,
    /// Their bytes, one after another.
    pub contents: Descriptor,
    pub cursor: Cursor,
    pub remaining: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Letter {
    pub uid: u32,
    pub received: Timestamp,
    /// Nothing if it is too large to fetch.
    pub length: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Quote {
    pub price: String,
    pub currency: String,
    pub source: String,
    /// Of the price, and not of the request.
    pub time: Timestamp,
}
