//! Lists the owner's mailbox for `agent`, and hands over one mail at a time.
//!
//! `agent` alone remembers what has been fetched. All that is kept here is the open connection.

use std::io::{Seek, Write};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use ngari_channel::Descriptor;
use ngari_courier_api::accounts::{Accounts, Mailbox, Secret};
use ngari_courier_api::mailbox::{
    Fetched, FolderId, FolderRole, LARGEST_MAIL_BYTES, Listing, MailWindow,
};
use ngari_error::{Fault, OrFault};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::Courier;
use crate::accounts::in_memory;
use crate::credentials::Credential;
use crate::errors::AccountError;
use crate::imap::{self, Folder, Login, Summary};
use crate::refusals::Use;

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
        imap::Error::Account(fault) => return fault,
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
        let credential = self.mailbox_credential(accounts).await?;
        let outcome = match &credential {
            Credential::Password(password) => {
                Folder::open(mailbox, Login::Password(password.clone())).await
            }
            Credential::SignIn(sign_in) => {
                let token = async |refused| {
                    let no_token = |error| Use::ReadingMail.without_token(sign_in, error);
                    sign_in.token(refused).await.map_err(|it| imap::Error::Account(no_token(it)))
                };
                let first = token(None).await?;
                match Folder::open(mailbox, Login::Token(first.clone())).await {
                    // Only the server knows whether a token has been revoked.
                    Err(imap::Error::Login(_)) => {
                        Folder::open(mailbox, Login::Token(token(Some(first)).await?)).await
                    }
                    outcome => outcome,
                }
            }
        };
        outcome.map_err(|error| match &error {
            // Exchange accepts the login of someone who may not read the mailbox, and refuses later.
            imap::Error::Login(cause) | imap::Error::Refused(cause)
                if matches!(error, imap::Error::Login(_)) || cause.contains("not connected") =>
            {
                let (server, credential) = (&mailbox.server, Some(&credential));
                Use::ReadingMail
                    .refused_by(&server.host, credential, format!("{server}: {cause}"))
                    .map_or(error, imap::Error::Account)
            }
            _ => error,
        })
    }

    async fn mailbox_credential(&self, accounts: &Accounts) -> Result<Credential, imap::Error> {
        let failed = |fault: Fault| imap::Error::Login(fault.message);
        if let Some(sign_in) = self.credentials.sign_in(accounts).map_err(failed)? {
            return Ok(Credential::SignIn(sign_in));
        }
        let password = self.credentials.secret(accounts, Secret::MailPassword).await;
        let key = if accounts.oauth.is_some() { "mail.oauth_token" } else { "mail.imap_password" };
        let unset = || imap::Error::Login(format!("{key} is not set"));
        password.map_err(failed)?.map(Credential::Password).ok_or_else(unset)
    }

    /// The other folders are opened on the connection that has just read the inbox, if there is one.
    async fn open_folder(
        &self,
        accounts: &Accounts,
        mailbox: &Mailbox,
        role: FolderRole,
    ) -> Result<Option<Folder>, imap::Error> {
        if role == FolderRole::Inbox {
            self.mailbox.close();
            return self.open_inbox(accounts, mailbox).await.map(Some);
        }
        // An owner who names one folder means the node to read no other.
        if !mailbox.folder.eq_ignore_ascii_case("INBOX") {
            return Ok(None);
        }
        let open = match self.mailbox.replace(None) {
            Some(open) => open,
            None => self.open_inbox(accounts, mailbox).await?,
        };
        match open.switch_to(role, &mailbox.server).await? {
            Ok(folder) => Ok(Some(folder)),
            Err(still_open) => {
                self.mailbox.replace(Some(still_open));
                Ok(None)
            }
        }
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
        let sender = imap::sender(&content);
        Ok(Fetched::Whole { received, content: Descriptor(file.into()), fingerprint, sender })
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
