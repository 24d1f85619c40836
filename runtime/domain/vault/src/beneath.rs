//! Changes and opens files one name at a time from the root, following no link on the way.
//!
//! Each step holds its folder open, so a link that is swapped in meanwhile is never passed.
//! `openat2` would do it in one call, but the appliance's `RestrictSUIDSGID` turns that off.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::OwnedFd;

use rustix::fs::{AtFlags, CWD, Mode, OFlags, RenameFlags};
use rustix::fs::{fsync, mkdirat, openat, renameat_with, unlinkat};
use rustix::io::Errno;

use crate::{INCOMING, Vault, VaultPath};

pub(crate) fn open(folder: &OwnedFd, name: &str, flags: OFlags) -> io::Result<OwnedFd> {
    let flags = flags | OFlags::NOFOLLOW | OFlags::CLOEXEC | OFlags::NONBLOCK;
    openat(folder, name, flags, Mode::empty()).map_err(|error| match error {
        Errno::LOOP => io::Error::new(ErrorKind::NotFound, "it is a link, which is not followed"),
        other => other.into(),
    })
}

/// Whether it is new.
fn make(parent: &OwnedFd, name: &str) -> io::Result<bool> {
    match mkdirat(parent, name, Mode::RWXU) {
        Ok(()) => Ok(fsync(parent).map(|()| true)?),
        Err(Errno::EXIST) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

impl Vault {
    /// The folder that holds `path`, and its name there. With `create`, missing folders are made.
    pub(crate) fn parent<'a>(&self, path: &'a str, create: bool) -> io::Result<(OwnedFd, &'a str)> {
        let (mut folder, mut names) = (OwnedFd::from(File::open(&self.root)?), path.split('/'));
        let last = names.next_back().unwrap_or_default();
        for name in names {
            if create {
                make(&folder, name)?;
            }
            folder = open(&folder, name, OFlags::DIRECTORY)?;
        }
        Ok((folder, last))
    }

    pub fn read(&self, path: &VaultPath) -> io::Result<File> {
        let (folder, name) = self.parent(path.as_str(), false)?;
        let file = File::from(open(&folder, name, OFlags::RDONLY)?);
        match file.metadata()?.is_file() {
            true => Ok(file),
            false => Err(io::Error::new(ErrorKind::NotFound, "it is not a file")),
        }
    }

    /// Whole or not at all. Unless `replace` is set, a name that is taken is an error.
    pub fn write(&self, path: &VaultPath, content: &mut dyn Read, replace: bool) -> io::Result<()> {
        let mut draft = tempfile::Builder::new().prefix(INCOMING).tempfile_in(&self.root)?;
        io::copy(content, &mut draft)?;
        draft.as_file().sync_all()?;
        let (folder, name) = self.parent(path.as_str(), true)?;
        let flags = if replace { RenameFlags::empty() } else { RenameFlags::NOREPLACE };
        renameat_with(CWD, draft.path(), &folder, name, flags)?;
        draft.disable_cleanup(true);
        Ok(fsync(folder)?)
    }

    /// Moves `from` to `to`. Fails if `to` exists, so that nothing is ever replaced.
    pub fn rename(&self, from: &VaultPath, to: &VaultPath) -> io::Result<()> {
        let ((old, old_name), (new, new_name)) =
            (self.parent(from.as_str(), false)?, self.parent(to.as_str(), true)?);
        renameat_with(&old, old_name, &new, new_name, RenameFlags::NOREPLACE)?;
        Ok(fsync(new).and(fsync(old))?)
    }

    pub fn remove_file(&self, path: &VaultPath) -> io::Result<()> {
        self.unlink(path.as_str(), AtFlags::empty())
    }

    /// Removes a folder. Fails unless it is empty.
    pub fn remove_folder(&self, path: &VaultPath) -> io::Result<()> {
        self.unlink(path.as_str(), AtFlags::REMOVEDIR)
    }

    pub(crate) fn unlink(&self, path: &str, flags: AtFlags) -> io::Result<()> {
        let (folder, name) = self.parent(path, false)?;
        Ok(unlinkat(&folder, name, flags).and_then(|()| fsync(&folder))?)
    }

    /// Whether it is new.
    pub fn make_folder(&self, path: &VaultPath) -> io::Result<bool> {
        let (parent, name) = self.parent(path.as_str(), true)?;
        let is_new = make(&parent, name)?;
        open(&parent, name, OFlags::DIRECTORY).map(|_| is_new)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn no_link_is_followed_by_any_operation() {
        let root = tempfile::tempdir().unwrap();
        let (vault, path) =
            (Vault::open(root.path().into()).unwrap(), |it| VaultPath::parse(it).unwrap());
        vault.write(&path("private/a"), &mut &b"secret"[..], false).unwrap();
        vault.write(&path("shared/b"), &mut &b"open"[..], false).unwrap();
        symlink("../private", root.path().join("shared/folder")).unwrap();
        symlink("../private/a", root.path().join("shared/file")).unwrap();

        let behind = path("shared/folder/a");
        assert!(vault.read(&behind).is_err() && vault.read(&path("shared/file")).is_err());
        assert!(vault.write(&behind, &mut &b"x"[..], true).is_err());
        assert!(vault.rename(&behind, &path("shared/c")).is_err());
        assert!(vault.rename(&path("shared/b"), &path("shared/folder/b")).is_err());
        assert!(
            vault.remove_file(&behind).is_err()
                && vault.make_folder(&path("shared/folder")).is_err()
        );
        vault.write(&path("shared/file"), &mut &b"x"[..], true).unwrap();
        assert_eq!(fs::read(root.path().join("private/a")).unwrap(), b"secret");
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 2);
    }
}
