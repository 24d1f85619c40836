//! Says which paths have changed, so that an index of the vault need look only at those.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::time::Instant;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, Reader};
use rustix::fs::{Dir, OFlags};

use crate::beneath::open;
use crate::watch::{CHANGES, TRUSTED_FOR};
use crate::{Stamp, Vault, VaultPath};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Folder,
    File(Stamp),
    /// A link or a device.
    Other,
}

pub struct Follower {
    queue: Option<OwnedFd>,
    folders: HashMap<i32, String>,
    /// When it last asked for all to be looked at. Nothing, if it may have missed a change since.
    since: Option<Instant>,
}

impl Default for Follower {
    fn default() -> Self {
        let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok();
        Self { queue, folders: HashMap::new(), since: None }
    }
}

fn joined(folder: &str, name: &str) -> Option<String> {
    let path = if folder.is_empty() { name.into() } else { format!("{folder}/{name}") };
    VaultPath::parse(&path).is_ok_and(|parsed| parsed.as_str() == path).then_some(path)
}

impl Follower {
    /// Each stands for all that is under it too. The empty path is the whole vault.
    pub fn changed(&mut self) -> BTreeSet<String> {
        let (mut changed, mut buffer) = (BTreeSet::new(), [MaybeUninit::uninit(); 8192]);
        let mut events = self.queue.as_ref().map(|queue| Reader::new(queue, &mut buffer));
        while let Some(Ok(event)) = events.as_mut().map(Reader::next) {
            let name = event.file_name().and_then(|name| name.to_str().ok());
            changed
                .extend(self.folders.get(&event.wd()).zip(name).and_then(|it| joined(it.0, it.1)));
            if event.events().contains(ReadFlags::QUEUE_OVERFLOW) {
                self.since = None;
            } else if event.events().contains(ReadFlags::IGNORED) {
                self.folders.remove(&event.wd());
            }
        }
        if self.since.is_none_or(|since| since.elapsed() > TRUSTED_FOR) {
            self.since = Some(Instant::now());
            changed.insert(String::new());
        }
        changed
    }

    /// `path` and all under it that is not hidden. Its folders are followed from now on.
    pub fn walk(&mut self, vault: &Vault, path: &str) -> Vec<(String, Kind)> {
        let mut found = Vec::new();
        if let Ok((parent, name)) = vault.parent(path, false) {
            let _ = self.visit(
                vault,
                (&parent, if name.is_empty() { "." } else { name }),
                path,
                &mut found,
            );
        }
        found
    }

    /// What is gone or closed by the time it is looked at is left out.
    fn visit(
        &mut self,
        vault: &Vault,
        (parent, name): (&OwnedFd, &str),
        path: &str,
        found: &mut Vec<(String, Kind)>,
    ) -> io::Result<()> {
        let metadata = File::from(open(parent, name, OFlags::PATH)?).metadata()?;
        if !metadata.is_dir() {
            let kind =
                if metadata.is_file() { Kind::File(Stamp::of(&metadata)) } else { Kind::Other };
            found.push((path.into(), kind));
            return Ok(());
        }
        let folder = open(parent, name, OFlags::DIRECTORY)?;
        found.push((path.into(), Kind::Folder));
        match self.queue.as_ref().map(|it| inotify::add_watch(it, vault.root.join(path), CHANGES)) {
            Some(Ok(watch)) => _ = self.folders.insert(watch, path.into()),
            _ => self.since = None,
        }
        let names = Dir::read_from(&folder)?.flatten().map(|it| it.file_name().to_owned());
        for name in Vec::from_iter(names.filter_map(|name| name.into_string().ok())) {
            if let Some(path) = joined(path, &name) {
                let _ = self.visit(vault, (&folder, &name), &path, found);
            }
        }
        Ok(())
    }
}
