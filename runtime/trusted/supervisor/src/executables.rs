//! Which file each child runs.
//!
//! `cargo run` and `cargo install` give one program that can be any child. The image and the package
//! also have an executable for each, in `libexec/ngari` beside `bin`, which holds only its own code.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use crate::table::SERVICES;

pub(crate) const JOB: &str = "job";
pub(crate) const BACKUP: &str = "backup";

pub enum Executables {
    /// Every child is the running program again.
    OneProgram,
    /// Each child's executable, keyed by the child's name. The files are kept open, so that a node
    /// keeps running the release that it started with after an upgrade has replaced them.
    Packaged(BTreeMap<&'static str, File>),
}

/// The supervisor's executable, if `ngari` is installed with one.
pub(crate) fn packaged_supervisor(ngari: &Path) -> Option<PathBuf> {
    let supervisor = ngari.parent()?.parent()?.join("libexec/ngari/ngari-supervisor");
    supervisor.exists().then_some(supervisor)
}

impl Executables {
    pub(crate) fn beside_this_program() -> io::Result<Self> {
        let own = std::env::current_exe()?;
        let mut files = BTreeMap::new();
        for name in SERVICES.iter().map(|row| row.name.as_str()).chain([JOB, BACKUP]) {
            let path = own.with_file_name(format!("ngari-{name}"));
            let named = |e: io::Error| io::Error::new(e.kind(), format!("{}: {e}", path.display()));
            files.insert(name, File::open(&path).map_err(named)?);
        }
        Ok(Self::Packaged(files))
    }

    pub(crate) fn path_of(&self, name: &str) -> io::Result<PathBuf> {
        match self {
            // This path stays the running program even after an upgrade has replaced the file.
            Self::OneProgram => Ok("/proc/self/exe".into()),
            Self::Packaged(files) => {
                let file = files.get(name).ok_or(io::ErrorKind::NotFound)?;
                Ok(format!("/proc/self/fd/{}", file.as_raw_fd()).into())
            }
        }
    }
}
