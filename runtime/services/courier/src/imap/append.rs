//! Puts a mail that has been sent into the sent folder. It is the only change that the node makes
//! to a mailbox.

use super::{Error, Folder};

/// The name that the folder gets in an account that has none.
const SENT: &str = "Sent";

impl Folder {
    /// Some providers file what their SMTP server has taken, so it first looks for the mail.
    /// `message_id` is the node's own, and so needs no escaping.
    pub(crate) async fn append_once(&mut self, message_id: &str, mail: &[u8]) -> Result<(), Error> {
        let found = self.search(&format!("HEADER Message-ID \"{message_id}\"")).await?;
        if found.is_some_and(|uids| !uids.is_empty()) {
            return Ok(());
        }
        match self.session.append(&self.encoded_name, Some("(\\Seen)"), None, mail).await {
            // The library drops the server's words if they come before the mail has been sent.
            Err(async_imap::error::Error::Append) => {
                Err(Error::Refused("it takes no mail, as when the mailbox is full".into()))
            }
            outcome => Ok(outcome?),
        }
    }

    pub(crate) async fn create_sent_folder(&mut self) -> Result<(), Error> {
        self.others = None;
        self.run(&format!("CREATE {SENT}"), |_| {}).await?;
        self.run(&format!("SUBSCRIBE {SENT}"), |_| {}).await
    }
}
