//! Lists the owner's mailbox for `agent`, and hands over one mail at a time.
//!
//! `agent` alone remembers what has been fetched. All that is kept here is the open connection.

use std::io::{Seek, Write};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use ngari_channel::Descriptor;
use ngari_courier_api::accounts::{Accounts, Mailbox};
use ngari_courier_api::mailbox::{
    Fetched, FolderId, FolderRole, LARGEST_MAIL_BYTES, Listing, MailWindow,
};
use ngari_error::{Fault, OrFault};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::Courier;
use crate::accounts::in_memory;
use crate::errors::AccountError;
use crate::imap::{self, Folder, Login, Summary};

/// How many days of mail the first check fetches, unless `mail.since` is set.
const FIRST_DAYS: i32 = 90;
/// These two limits stop a server that keeps sending and never finishes. Each is a little shorter
/// than the time for which `agent` waits.
const LONGEST_LISTING: Duration = Duration::from_secs(590);
const LONGEST_FETCH: Duration = Duration::from_secs(3590);

#[derive(Default)]
pub(crate) struct MailboxConnection {
    /// The connection, which stays open from a check's listing to its last fetch.
    idle: Mutex<Option<Folder>>,
    /// Signals each change to the settings or secrets of the mail account.
    settings: watch::Sender<()>,
}

impl MailboxConnection {
    fn replace(&self, folder: Option<Folder>) -> Option<Folder> {
        std::mem::replace(&mut self.idle.lock().unwrap_or_else(PoisonError::into_inner), folder)
    }

    pub(crate) fn close(&self) {
        if let Some(folder) = self.replace(None) {
            tokio::spawn(timeout(Duration::from_secs(10), folder.close()));
        }
    }

    /// Breaks off whatever is under way with the earlier settings.
    pub(crate) fn settings_have_changed(&self) {
        self.close();
        self.settings.send_replace(());
    }

    pub(crate) async fn next_change(&self) {
        // The sender lives as long as `self`.
        let _ = self.settings.subscribe().changed().await;
    }
}

fn disconnected(mailbox: &Mailbox, error: imap::Error) -> Fault {
    let server = mailbox.server.to_string();
    match error {
        imap::Error::Login(_) => {
            AccountError::MailLoginRefused { server, cause: error.into_cause() }
        }
        _ => AccountError::MailUnreachable { server, cause: error.into_cause() },
    }
    .into()
}

impl Courier {
    pub(crate) async fn open_inbox(
        &self,
        accounts: &Accounts,
        mailbox: &Mailbox,
    ) -> Result<Folder, imap::Error> {
        // Try the cached token first, since only the server knows whether it has expired.
        if let Some(token) = self.access_token() {
            match Folder::open(mailbox, Login::Token(token)).await {
                Err(imap::Error::Login(_)) => {}
                outcome => return outcome,
            }
        }
        let login = self.fresh_login(accounts).await.map_err(imap::Error::Login)?;
        Folder::open(mailbox, login).await
    }

    /// The sent folder is opened on the connection that has just read the inbox, if there is one.
    async fn open_folder(
        &self,
        accounts: &Accounts,
        mailbox: &Mailbox,
        role: FolderRole,
    ) -> Result<Option<Folder>, imap::Error> {
        let open = match role {
            FolderRole::Inbox => {
                self.mailbox.close();
                return self.open_inbox(accounts, mailbox).await.map(Some);
            }
            // An owner who names one folder means the node to read no other.
            FolderRole::Sent if !mailbox.folder.eq_ignore_ascii_case("INBOX") => return Ok(None),
            FolderRole::Sent => match self.mailbox.replace(None) {
                Some(open) => open,
                None => self.open_inbox(accounts, mailbox).await?,
            },
        };
        open.switch_to_sent(&mailbox.server).await
    }

    pub(crate) async fn list_mailbox(
        &self,
        role: FolderRole,
        earlier: Option<MailWindow>,
    ) -> Result<Listing, Fault> {
        let accounts = self.accounts()?;
        let Some(mailbox) = &accounts.mailbox else { return Ok(Listing::NoFolder) };
        let list = async {
            let Some(mut folder) = self.open_folder(&accounts, mailbox, role).await? else {
                return Ok(Listing::NoFolder);
            };
            let earlier = earlier.filter(|window| window.folder.address == folder.id.address);
            let since = accounts.mail_since.or(earlier.map(|window| window.since));
            let today = TimeZone::UTC.to_datetime(Timestamp::now()).date();
            let since = since.unwrap_or(today.saturating_sub(FIRST_DAYS.days()));
            let uids = folder.list(since).await?;
            let window = MailWindow { folder: folder.id.clone(), since };
            self.mailbox.replace(Some(folder));
            Ok(Listing::Listed { window, uids })
        };
        tokio::select! {
            biased;
            () = self.mailbox.next_change() => Ok(Listing::Outdated),
            listed = timeout(LONGEST_LISTING, list) => {
                listed.unwrap_or(Err(imap::Error::silent())).map_err(|it| disconnected(mailbox, it))
            }
        }
    }

    /// An error means that the server cannot be reached, so no other mail can be fetched either.
    pub(crate) async fn fetch_from_mailbox(
        &self,
        role: FolderRole,
        id: FolderId,
        uid: u32,
    ) -> Result<Fetched, Fault> {
        let accounts = self.accounts()?;
        let Some(mailbox) = &accounts.mailbox else { return Ok(Fetched::Outdated) };
        let fetch = async {
            let folder = match self.mailbox.replace(None) {
                Some(folder) => Ok(Some(folder)),
                None => self.open_folder(&accounts, mailbox, role).await,
            };
            match folder.map_err(|error| disconnected(mailbox, error))? {
                Some(folder) if folder.id == id => self.download(folder, uid).await,
                _ => Ok(Fetched::Outdated),
            }
        };
        tokio::select! {
            biased;
            () = self.mailbox.next_change() => Ok(Fetched::Outdated),
            fetched = timeout(LONGEST_FETCH, fetch) => fetched.unwrap_or_else(|_| {
                Ok(Fetched::Withheld { received: None, cause: "the server sends it too slowly".into() })
            }),
        }
    }

    async fn download(&self, mut folder: Folder, uid: u32) -> Result<Fetched, Fault> {
        let Summary { bytes, received } = match folder.summary(uid).await {
            Ok(summary) => summary,
            Err(error) => return Ok(self.withheld(folder, None, error)),
        };
        let content = if bytes > LARGEST_MAIL_BYTES {
            None
        } else {
            match folder.content(uid).await {
                Ok(content) => Some(content),
                Err(error) => return Ok(self.withheld(folder, received, error)),
            }
        };
        self.mailbox.replace(Some(folder));

        let received = received.unwrap_or_else(Timestamp::now);
        let Some(content) = content else { return Ok(Fetched::TooLarge { received, bytes }) };
        let mut file = in_memory()?;
        file.write_all(&content).and_then(|()| file.rewind()).cannot("hold the mail in memory")?;
        let fingerprint = imap::fingerprint(&content);
        Ok(Fetched::Whole { received, content: Descriptor(file.into()), fingerprint })
    }

    /// Reports a mail that could not be fetched. The connection is kept, unless it is what failed.
    fn withheld(&self, folder: Folder, received: Option<Timestamp>, error: imap::Error) -> Fetched {
        if matches!(error, imap::Error::Refused(_)) {
            self.mailbox.replace(Some(folder));
        }
        Fetched::Withheld {
            received,
            cause: format!("the server was asked, and {}", error.into_cause()),
        }
    }
}
