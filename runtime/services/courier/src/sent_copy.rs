//! Keeps a copy of each mail that has left, in the sent folder of the owner's account.

use std::time::Duration;

use ngari_courier_api::mailbox::FolderRole;
use ngari_mail::Server;
use tokio::time::timeout;

use crate::Courier;
use crate::imap::Error;

/// The owner waits for this, though the mail has gone already.
const LONGEST_COPY: Duration = Duration::from_secs(30);

/// These servers put what they send into the sent folder, a moment later. A copy would be a second.
const FILING_THEMSELVES: [&str; 4] =
    ["smtp.gmail.com", "smtp.googlemail.com", "smtp.office365.com", "smtp-mail.outlook.com"];

pub(crate) fn files_its_own_copy(smtp: &Server) -> bool {
    FILING_THEMSELVES.iter().any(|host| host.eq_ignore_ascii_case(&smtp.host))
}

impl Courier {
    /// Returns a sentence on what became of the copy. The mail counts as sent either way.
    pub(crate) async fn keep_copy(&self, server: &Server, message_id: &str, mail: &[u8]) -> String {
        match timeout(LONGEST_COPY, self.append_to_sent(server, message_id, mail)).await {
            Ok(Ok(())) => "A copy is in your sent folder.".into(),
            Ok(Err(Error::Connection(_))) | Err(_) => {
                format!("Your sent folder may lack a copy, since {server} did not confirm it.")
            }
            Ok(Err(refusal)) => {
                let cause = refusal.into_cause();
                format!("No copy could be put into your sent folder at {server}: {cause}.")
            }
        }
    }

    async fn append_to_sent(
        &self,
        server: &Server,
        message_id: &str,
        mail: &[u8],
    ) -> Result<(), Error> {
        let accounts = self.accounts().map_err(|fault| Error::Connection(fault.to_string()))?;
        let mailbox = accounts.mailbox.as_ref().filter(|mailbox| mailbox.server == *server);
        let mailbox = mailbox.ok_or(Error::Login("it is no longer your mail account".into()))?;
        let inbox = self.open_inbox(&accounts, mailbox).await?;
        let mut sent = match inbox.switch_to(FolderRole::Sent, server).await? {
            Ok(sent) => sent,
            Err(mut inbox) => {
                inbox.create_sent_folder().await?;
                let created = inbox.switch_to(FolderRole::Sent, server).await?;
                created.map_err(|_| Error::Refused("it has no such folder".into()))?
            }
        };
        sent.append_once(message_id, mail).await?;
        tokio::spawn(timeout(LONGEST_COPY, sent.close()));
        Ok(())
    }
}
