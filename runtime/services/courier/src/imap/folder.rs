//! Lists and fetches the mail of one open folder.
//!
//! async-imap's own `uid_search` and `uid_fetch` end quietly at a `NO` or when the line drops, so
//! that a failure looks like an empty answer. The commands here succeed only on a tagged `OK`.

use std::collections::BTreeSet;

use async_imap::imap_proto::{AttributeValue, MailboxDatum, NameAttribute, Response, Status};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use ngari_courier_api::accounts::Mailbox;
use ngari_courier_api::mailbox::{FolderId, FolderRole};
use ngari_http_client::said;
use ngari_mail::Server;

use super::connection::{self, Session};
use super::{Error, Login};

/// How many mails one listing may hold.
const MAX_LISTED: usize = 1_000_000;
/// What mail programs call the folder of sent mail, in IMAP's own UTF-7.
const SENT_FOLDERS: [&str; 12] = [
    "Sent",
    "Sent Items",
    "Sent Messages",
    "Sent Mail",
    "Gesendet",
    "Gesendete Elemente",
    "Gesendete Objekte",
    "Envoy&AOk-s",
    "&AMk-l&AOk-ments envoy&AOk-s",
    "Enviados",
    "Posta inviata",
    "Verzonden items",
];
/// The same, for the archive.
const ARCHIVE_FOLDERS: [&str; 6] =
    ["Archive", "Archives", "Archiv", "Archivo", "Archivio", "Archief"];
/// Gmail has no archive, but a folder of all mail. This leaves what no other folder has.
const ARCHIVED_IN_GMAIL: &str = r#" X-GM-RAW "-in:inbox -in:sent -in:drafts""#;

pub(crate) struct Folder {
    pub(super) session: Session,
    /// As the server has it.
    pub(super) encoded_name: String,
    /// What the server has listed, once it has been asked on this connection.
    pub(super) others: Option<OtherFolders>,
    /// Search keys that narrow a listing of this folder.
    filter: &'static str,
    pub(crate) id: FolderId,
    is_empty: bool,
}

/// The names of an account's special folders, as the server has them.
#[derive(Clone)]
pub(super) struct OtherFolders {
    sent: Option<String>,
    archive: Option<String>,
    /// Gmail's "All Mail".
    all: Option<String>,
}

/// What the server says of a mail without sending it.
pub(crate) struct Summary {
    pub(crate) bytes: u32,
    pub(crate) received: Option<Timestamp>,
}

impl Folder {
    pub(crate) async fn open(mailbox: &Mailbox, login: Login) -> Result<Self, Error> {
        let session = connection::log_in(&mailbox.server, login).await?;
        let encoded = utf7_imap::encode_utf7_imap(mailbox.folder.clone());
        Self::examine(session, &mailbox.server, &mailbox.folder, &encoded).await
    }

    /// `name` goes into the folder's id, and `encoded` is the name as the server has it.
    async fn examine(
        mut session: Session,
        server: &Server,
        name: &str,
        encoded: &str,
    ) -> Result<Self, Error> {
        let opened = session.examine(encoded).await?;
        let address = format!("{:?}@{server}/{name}", server.user);
        let id = FolderId { address, uid_validity: opened.uid_validity };
        Ok(Self {
            session,
            encoded_name: encoded.into(),
            others: None,
            filter: "",
            id,
            // An answer that has no UIDVALIDITY may lack its count too, which then reads as 0.
            is_empty: opened.exists == 0 && opened.uid_validity.is_some(),
        })
    }

    /// For each role, the folder that the server marks so (RFC 6154), or else one with a usual name.
    async fn other_folders(&mut self) -> Result<OtherFolders, Error> {
        if let Some(known) = &self.others {
            return Ok(known.clone());
        }
        let [mut sent, mut archive, mut all, mut named_sent, mut named_archive] =
            [const { None }; 5];
        self.run(r#"LIST "" "*""#, |response| {
            let Response::MailboxData(MailboxDatum::List(listed)) = response else { return };
            let has = |attribute| listed.name_attributes.contains(&attribute);
            // A folder further down may be an old one, or somebody else's.
            let below_inbox = format!("INBOX{}", listed.delimiter.as_deref().unwrap_or_default());
            let own_name = listed.name.trim_start_matches(&below_inbox);
            let is_among =
                |names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(own_name));
            let place = match () {
                () if has(NameAttribute::NoSelect) => return,
                () if has(NameAttribute::Sent) => &mut sent,
                () if has(NameAttribute::Archive) => &mut archive,
                () if has(NameAttribute::All) => &mut all,
                () if is_among(&SENT_FOLDERS) => &mut named_sent,
                () if is_among(&ARCHIVE_FOLDERS) => &mut named_archive,
                () => return,
            };
            place.get_or_insert_with(|| listed.name.to_string());
        })
        .await?;
        // Another server's folder of all mail may hold spam and deleted mail too.
        if all.is_some() && !self.session.capabilities().await?.has_str("X-GM-EXT-1") {
            all = None;
        }
        let others =
            OtherFolders { sent: sent.or(named_sent), archive: archive.or(named_archive), all };
        Ok(self.others.insert(others).clone())
    }

    /// Opens the sent folder or the archive on this connection. If the account has no such folder,
    /// the inner error gives this one back.
    pub(crate) async fn switch_to(
        mut self,
        role: FolderRole,
        server: &Server,
    ) -> Result<Result<Self, Self>, Error> {
        let (name, filter) = match (role, self.other_folders().await?) {
            (FolderRole::Archive, OtherFolders { all: Some(all), .. }) => (all, ARCHIVED_IN_GMAIL),
            (FolderRole::Archive, OtherFolders { archive: Some(name), .. }) => (name, " UNDRAFT"),
            (FolderRole::Sent, OtherFolders { sent: Some(name), .. }) => (name, ""),
            _ => return Ok(Err(self)),
        };
        let opened = Self::examine(self.session, server, &name, &name).await?;
        Ok(Ok(Self { others: self.others, filter, ..opened }))
    }

    /// The UID of every mail that came on that day or later.
    pub(crate) async fn list(&mut self, since: Date) -> Result<Vec<u32>, Error> {
        let criteria = format!("UID 1:* SINCE {}{}", since.strftime("%d-%b-%Y"), self.filter);
        match self.search(&criteria).await? {
            Some(uids) => Ok(uids.into_iter().collect()),
            // Some servers send no list when nothing matches. That is believed only if it can be
            // confirmed.
            None if self.is_empty || self.last_mail_came_before(since).await? => Ok(Vec::new()),
            None => Err(Error::Refused("it does not list its mail".into())),
        }
    }

    async fn last_mail_came_before(&mut self, day: Date) -> Result<bool, Error> {
        let mut received = None;
        self.run("UID FETCH * (INTERNALDATE)", |response| {
            if let Response::Fetch(_, attributes) = response {
                received = attributes.iter().find_map(time_of_arrival).or(received);
            }
        })
        .await?;
        // The server counts days in its own time zone, so a mail from `day` in UTC may be from the
        // day before for the server.
        Ok(received.is_some_and(|time| TimeZone::UTC.to_datetime(time).date() <= day))
    }

    /// `None` if the server sent no list at all.
    pub(super) async fn search(&mut self, criteria: &str) -> Result<Option<BTreeSet<u32>>, Error> {
        let mut found: Option<Vec<u32>> = None;
        self.run(&format!("UID SEARCH {criteria}"), |response| {
            if let Response::MailboxData(MailboxDatum::Search(uids)) = response {
                let found = found.get_or_insert_default();
                let room = (MAX_LISTED + 1).saturating_sub(found.len());
                found.extend(uids.iter().take(room));
            }
        })
        .await?;
        // They are counted before any repeats are dropped, so that a list which was cut is refused.
        if found.as_ref().is_some_and(|uids| uids.len() > MAX_LISTED) {
            return Err(Error::Refused(format!(
                "it lists more than {MAX_LISTED} mails; give mail.since a later day"
            )));
        }
        // A set is built far sooner from a whole list than one UID at a time.
        Ok(found.map(BTreeSet::from_iter))
    }

    pub(crate) async fn summary(&mut self, uid: u32) -> Result<Summary, Error> {
        let mut bytes = None;
        let mut received = None;
        self.fetch(uid, "(RFC822.SIZE INTERNALDATE)", |attribute| match attribute {
            AttributeValue::Rfc822Size(size) => bytes = Some(*size),
            other => received = time_of_arrival(other).or(received),
        })
        .await?;
        Ok(Summary { bytes: bytes.ok_or_else(nothing_sent)?, received })
    }

    /// Some servers only estimate a mail's size. A mail that is shorter than stated is therefore
    /// fetched again, and is accepted if it then has the stated size or the same bytes.
    pub(crate) async fn content(&mut self, uid: u32) -> Result<Vec<u8>, Error> {
        let (first, stated_bytes) = self.content_and_size(uid).await?;
        if first.len() >= stated_bytes {
            return Ok(first);
        }
        let (second, _) = self.content_and_size(uid).await?;
        if second.len() < stated_bytes && second != first {
            return Err(Error::Refused("it sent only a part".into()));
        }
        Ok(second)
    }

    async fn content_and_size(&mut self, uid: u32) -> Result<(Vec<u8>, usize), Error> {
        let mut content = Vec::new();
        let mut stated_bytes = 0;
        self.fetch(uid, "(RFC822.SIZE BODY.PEEK[])", |attribute| match attribute {
            AttributeValue::BodySection { section: None, data: Some(bytes), .. } => {
                content = bytes.to_vec();
            }
            AttributeValue::Rfc822Size(size) => stated_bytes = *size as usize,
            _ => {}
        })
        .await?;
        if content.is_empty() { Err(nothing_sent()) } else { Ok((content, stated_bytes)) }
    }

    pub(crate) async fn close(mut self) {
        // A failed logout does no harm.
        let _ = self.session.logout().await;
    }

    /// Calls `take` with each attribute of that mail. A server may report on others unasked.
    async fn fetch(
        &mut self,
        uid: u32,
        items: &str,
        mut take: impl FnMut(&AttributeValue),
    ) -> Result<(), Error> {
        let names_another =
            |it: &AttributeValue| matches!(it, AttributeValue::Uid(other) if *other != uid);
        self.run(&format!("UID FETCH {uid} {items}"), |response| {
            if let Response::Fetch(_, attributes) = response
                && !attributes.iter().any(names_another)
            {
                attributes.iter().for_each(&mut take);
            }
        })
        .await
    }

    /// Calls `take` with each untagged response.
    pub(super) async fn run(
        &mut self,
        command: &str,
        mut take: impl FnMut(&Response),
    ) -> Result<(), Error> {
        let own_tag = self.session.run_command(command).await?;
        loop {
            let response = self.session.read_response().await?.ok_or_else(Error::hung_up)?;
            match response.parsed() {
                Response::Done { tag, status: Status::Ok, .. } if *tag == own_tag => return Ok(()),
                Response::Done { tag, outcome, .. } if *tag == own_tag => {
                    let words = said(outcome.information.as_deref().unwrap_or("NO"));
                    return Err(Error::Refused(format!("it refused with \"{words}\"")));
                }
                Response::Data { status: Status::Bye, outcome } => {
                    let words = said(outcome.information.as_deref().unwrap_or("BYE"));
                    return Err(Error::Connection(format!("it hung up with \"{words}\"")));
                }
                other => take(other),
            }
        }
    }
}

fn time_of_arrival(attribute: &AttributeValue) -> Option<Timestamp> {
    let AttributeValue::InternalDate(text) = attribute else { return None };
    Timestamp::strptime("%d-%b-%Y %H:%M:%S %z", text.trim()).ok()
}

fn nothing_sent() -> Error {
    Error::Refused("it sent nothing".into())
}
