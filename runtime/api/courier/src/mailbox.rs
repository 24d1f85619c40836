//! What `agent` and `courier` say to each other about the owner's mailbox.

use jiff::Timestamp;
use jiff::civil::Date;
use ngari_audit::Hash;
use ngari_channel::Descriptor;
use serde::{Deserialize, Serialize};

/// The largest mail that is fetched. `courier` holds a mail in memory more than once.
pub const LARGEST_MAIL_BYTES: u32 = 32 << 20;

/// The folders of an account that the node reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FolderRole {
    /// The inbox, or the folder that `mail.imap` names.
    Inbox,
    Sent,
    /// Where the owner puts mail that is dealt with. It may hold their own mail too.
    Archive,
}

/// A folder on a server, with its UIDVALIDITY. A UID is valid only together with this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FolderId {
    /// The user, the server and the folder's name.
    pub address: String,
    pub uid_validity: Option<u32>,
}

/// The part of a folder that the node reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MailWindow {
    pub folder: FolderId,
    /// The first day whose mail is read.
    pub since: Date,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Listing {
    /// The owner has set no mail account, or it has no such folder.
    NoFolder,
    /// The account's settings changed while the server was being asked.
    Outdated,
    /// Every mail that the server has in that window.
    Listed { window: MailWindow, uids: Vec<u32> },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Fetched {
    Whole {
        received: Timestamp,
        content: Descriptor,
        fingerprint: Hash,
        /// The address in its `From`, in lower case.
        sender: Option<String>,
    },
    TooLarge {
        received: Timestamp,
        bytes: u32,
    },
    /// The server did not deliver this mail. It may do so later, and other mails can still be
    /// fetched.
    Withheld {
        received: Option<Timestamp>,
        cause: String,
    },
    /// The settings or the folder's numbering have changed, so the folder must be listed again.
    Outdated,
}
