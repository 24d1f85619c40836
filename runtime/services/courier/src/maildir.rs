//! Writes approved mail to a local Maildir, while no SMTP server is set.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use lettre::Message;
use ngari_approvals::Delivery;
use ngari_error::Fault;
use ngari_mail::Addresses;

pub(crate) fn deliver(
    maildir: &Path,
    approval: &str,
    to: &Addresses,
    message: &Message,
) -> Delivery {
    match write(maildir, approval, &message.formatted()) {
        Ok(path) => Delivery::Done(format!(
            "No mail server was set when the mail to {to} was written, so it did not leave this \
             machine. It is in the Maildir, at {}. To send it, set mail.smtp and ask again.",
            path.display()
        )),
        Err(error) => {
            Delivery::Failed(Fault::io(format!("write to {}", maildir.display()), &error))
        }
    }
}

fn write(maildir: &Path, approval: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    for folder in ["tmp", "new", "cur"] {
        fs::create_dir_all(maildir.join(folder))?;
    }
    let mut file = tempfile::NamedTempFile::new_in(maildir.join("tmp"))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    let seconds = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let path = maildir.join("new").join(format!("{seconds}.{approval}.ngari"));
    file.persist_noclobber(&path)?;
    File::open(maildir.join("new"))?.sync_all()?;
    Ok(path)
}
