//! Where fetched mail lies in the vault, and what its path says of it. No I/O.

use jiff::civil::{Date, DateTime};
use ngari_courier_api::mailbox::FolderRole;

pub(crate) const MAIL_FOLDER: &str = "mail";
const SENT_FOLDER: &str = "mail/sent";
/// How a file's name starts.
const MINUTE: &str = "%Y-%m-%d %H.%M";

/// Where a mail is filed. `arrival` is by the owner's clock.
pub(super) fn path_of(role: FolderRole, arrival: DateTime, uid: u32, ending: &str) -> String {
    let folder = match role {
        FolderRole::Inbox => MAIL_FOLDER,
        FolderRole::Sent => SENT_FOLDER,
    };
    format!("{folder}/{}/{} {uid}{ending}", arrival.strftime("%Y-%m"), arrival.strftime(MINUTE))
}

/// The file's name, if it lies in the folder of a month directly within `folder`. The owner may add
/// a folder of their own that is called `mail` too.
fn name_within<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let (month, name) = path.strip_prefix(folder)?.strip_prefix('/')?.split_once('/')?;
    (!name.contains('/') && format!("{month}-01").parse::<Date>().is_ok()).then_some(name)
}

/// Whether a file lies where mail from the inbox is filed.
pub(crate) fn is_fetched(path: &str) -> bool {
    name_within(MAIL_FOLDER, path).is_some()
}

/// Whether a file lies where mail from the account's sent folder is filed.
pub(crate) fn is_sent(path: &str) -> bool {
    name_within(SENT_FOLDER, path).is_some()
}

/// The last second of the minute in which a fetched mail reached the server, by the owner's clock.
pub(crate) fn arrival_of(path: &str) -> Option<DateTime> {
    let name = name_within(MAIL_FOLDER, path).or_else(|| name_within(SENT_FOLDER, path))?;
    let minute = DateTime::strptime(MINUTE, name.get(.."2026-03-04 09.15".len())?).ok()?;
    minute.with().second(59).build().ok()
}
