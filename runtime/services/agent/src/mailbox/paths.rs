//! Where fetched mail lies in the vault, and what its path says of it. No I/O.

use jiff::civil::{Date, DateTime};
use ngari_courier_api::mailbox::FolderRole;

pub(crate) const MAIL_FOLDER: &str = "mail";
const SENT_FOLDER: &str = "mail/sent";
const ARCHIVE_FOLDER: &str = "mail/archive";
/// For mail in the account's archive that has the owner as its sender. Anyone can write that, so it
/// lies apart from the sent folder's.
const OWN_ARCHIVE_FOLDER: &str = "mail/archive/own";
/// How a file's name starts.
const MINUTE: &str = "%Y-%m-%d %H.%M";

/// Where a mail is filed. `arrival` is by the owner's clock.
pub(super) fn path_of(
    role: FolderRole,
    is_own: bool,
    arrival: DateTime,
    uid: u32,
    ending: &str,
) -> String {
    let folder = match role {
        FolderRole::Inbox => MAIL_FOLDER,
        FolderRole::Sent => SENT_FOLDER,
        FolderRole::Archive if is_own => OWN_ARCHIVE_FOLDER,
        FolderRole::Archive => ARCHIVE_FOLDER,
    };
    format!("{folder}/{}/{} {uid}{ending}", arrival.strftime("%Y-%m"), arrival.strftime(MINUTE))
}

/// The file's name, if it lies in the folder of a month directly within `folder`. The owner may add
/// a folder of their own that is called `mail` too.
fn name_within<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let (month, name) = path.strip_prefix(folder)?.strip_prefix('/')?.split_once('/')?;
    (!name.contains('/') && format!("{month}-01").parse::<Date>().is_ok()).then_some(name)
}

/// Whether a file lies where received mail is filed, from the inbox or from the archive.
pub(crate) fn is_fetched(path: &str) -> bool {
    name_within(MAIL_FOLDER, path).is_some() || is_archived(path)
}

/// Whether a file lies where received mail from the account's archive is filed.
pub(crate) fn is_archived(path: &str) -> bool {
    name_within(ARCHIVE_FOLDER, path).is_some()
}

/// Whether a file lies where the owner's own mail is filed, from the sent folder or from the archive.
pub(crate) fn is_sent(path: &str) -> bool {
    is_from_sent_folder(path) || name_within(OWN_ARCHIVE_FOLDER, path).is_some()
}

pub(crate) fn is_from_sent_folder(path: &str) -> bool {
    name_within(SENT_FOLDER, path).is_some()
}

/// The last second of the minute in which a fetched mail reached the server, by the owner's clock.
pub(crate) fn arrival_of(path: &str) -> Option<DateTime> {
    let folders = [MAIL_FOLDER, SENT_FOLDER, ARCHIVE_FOLDER, OWN_ARCHIVE_FOLDER];
    let name = folders.into_iter().find_map(|folder| name_within(folder, path))?;
    let minute = DateTime::strptime(MINUTE, name.get(.."2026-03-04 09.15".len())?).ok()?;
    minute.with().second(59).build().ok()
}
