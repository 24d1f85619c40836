//! Brings new mail into the vault's folder `mail`, each as the file that it is.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::civil::Date;
use ngari_audit::Entry;
use ngari_channel::Fault;
use ngari_messages::accounts::{Cursor, Letters};
use ngari_store::Table;

use crate::grants::Sight;
use crate::jobs::in_memory;
use crate::library::vault_path;
use crate::{Agent, capitalised};

const CURSOR: Table<Cursor> = Table::new("cursor");
const ONLY: &str = "mail";
const BETWEEN_READINGS: Duration = Duration::from_secs(300);
/// How long a question waits for mail to be read.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, PartialEq)]
pub(crate) enum Standing {
    NotSet,
    Read { since: Date },
    Behind { remaining: usize },
    Disconnected(Fault),
}

#[derive(Default)]
pub(crate) struct Mailbox {
    /// Held while a batch is read.
    reading: tokio::sync::Mutex<()>,
    last: std::sync::Mutex<Option<(Instant, Standing)>>,
}

impl Standing {
    /// Why an answer may lack something.
    pub(crate) fn warning(&self) -> Option<String> {
        match self {
            Self::NotSet | Self::Read { .. } => None,
            Self::Behind { remaining } => {
                Some(format!("{remaining} mails have not been read yet."))
            }
            Self::Disconnected(fault) => Some(capitalised(fault.to_string())),
        }
    }

    pub(crate) fn gap_in(&self, period: ngari_books::Period) -> Option<String> {
        match self {
            Self::Read { since } if period.from < *since => Some(format!(
                "Mail from before {since} has not been read. The setting mail.since changes that."
            )),
            _ => None,
        }
    }

    /// An empty answer must not pass for "there is none".
    pub(crate) fn vouch_for_nothing(&self) -> Result<(), Fault> {
        match self {
            Self::Disconnected(fault) => Err(fault.clone()),
            Self::Behind { remaining } => Err(Fault::new(
                format!("{remaining} mails have not been read yet"),
                "Ask again in a few minutes.",
            )),
            _ => Ok(()),
        }
    }
}

impl Mailbox {
    fn last(&self) -> Option<(Instant, Standing)> {
        self.last.lock().ok()?.clone()
    }

    pub(crate) fn warning(&self) -> Option<String> {
        self.last()?.1.warning()
    }
}

impl Agent {
    /// How mail stands is no business of a caller who does not see it.
    pub(crate) async fn read_mail_for(&self, sight: &Sight, fresh: Duration) -> Standing {
        match sight {
            Sight::Folder(_) if sight.narrowed("mail") == Sight::NoDocuments => Standing::NotSet,
            _ => self.read_mail(fresh).await,
        }
    }

    /// Unless all was read within `fresh`.
    pub(crate) async fn read_mail(&self, fresh: Duration) -> Standing {
        if let Some((at, read @ Standing::Read { .. })) = self.mailbox.last()
            && at.elapsed() < fresh
        {
            return read;
        }
        let began = Instant::now();
        loop {
            let _reading = self.mailbox.reading.lock().await;
            let standing = self.read_batch().await.unwrap_or_else(Standing::Disconnected);
            let is_down = |it: &Standing| matches!(it, Standing::Disconnected(_));
            if self.mailbox.last().is_some_and(|it| is_down(&it.1)) != is_down(&standing) {
                let event =
                    if is_down(&standing) { "mail_disconnected" } else { "mail_reconnected" };
                let _ = self.log.append(Entry::new(event)).await;
            }
            self.mailbox
                .last
                .lock()
                .iter_mut()
                .for_each(|it| **it = Some((Instant::now(), standing.clone())));
            if !matches!(standing, Standing::Behind { .. }) || began.elapsed() > PATIENCE {
                return standing;
            }
        }
    }

    async fn read_batch(&self) -> Result<Standing, Fault> {
        let before = self.store.get(&CURSOR, ONLY)?;
        let Some(Letters { letters, contents, cursor, remaining }) =
            self.accounts.mail(before.clone()).await?
        else {
            return Ok(Standing::NotSet);
        };
        let (contents, (zone, hints)) = (File::from(contents.0), self.preferences().await?);
        if !letters.is_empty() {
            // So that one which was stored and not read is known as a duplicate.
            drop(self.library(&hints).await?);
        }
        for letter in letters {
            let received = zone.to_datetime(letter.received);
            let name = format!("mail/{} {}", received.strftime("%Y-%m/%Y-%m-%d %H.%M"), letter.uid);
            // A file that cannot be read is named in each summary, until the owner removes it.
            let (name, content) = match letter.length {
                Some(length) => (format!("{name}.eml"), in_memory((&contents).take(length))?),
                None => (format!("{name}, too large to fetch"), in_memory(name.as_bytes())?),
            };
            let added = self.file("mail", (vault_path(&name)?, false), content, &hints).await?;
            if added.is_handoff {
                self.queue_handoff(&added.path)?;
            }
        }
        // After a crash before this, the same mails come again, and are duplicates.
        if before.as_ref() != Some(&cursor) {
            self.store.put(&CURSOR, ONLY, &cursor)?;
        }
        Ok(if remaining > 0 {
            Standing::Behind { remaining }
        } else {
            Standing::Read { since: cursor.since }
        })
    }

    pub(crate) async fn read_mail_forever(self: Arc<Self>) {
        loop {
            if !matches!(self.mailbox.last(), Some((_, Standing::Behind { .. }))) {
                tokio::time::sleep(BETWEEN_READINGS).await;
            }
            self.read_mail(Duration::ZERO).await;
        }
    }
}
