//! Where credential profiles are kept, and which one serves a path.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use ngari_audit::Hash;
use ngari_error::{Fault, OrFault};
use ngari_vault::VaultPath;
use rustix::fs::{Mode, OFlags};

use crate::Profile;
use crate::error::ProfileError;

const LARGEST: u64 = 16 << 10;

pub struct Profiles {
    /// In the order in which they are looked at.
    roots: Vec<PathBuf>,
    /// Where a new one goes.
    chosen: PathBuf,
    legacy: PathBuf,
}

pub struct Found {
    pub file: PathBuf,
    /// Or why it cannot be used.
    pub profile: Result<Profile, String>,
}

fn deployment(base: &str) -> String {
    format!("sha256-{}", Hash::of(base))
}

fn must_be_private(path: &Path, metadata: io::Result<Metadata>) -> Result<(), String> {
    let flaw = match metadata.map_err(|error| error.to_string())? {
        it if it.is_symlink() => "is a link",
        it if it.uid() != rustix::process::geteuid().as_raw() => "belongs to another account",
        it if it.mode() & 0o077 != 0 => "is open to other accounts",
        _ => return Ok(()),
    };
    Err(format!("{} {flaw}", path.display()))
}

/// The deployment's folder, and the one that holds it.
fn must_be_in_private(folder: &Path) -> Result<(), String> {
    folder.ancestors().take(2).try_for_each(|it| must_be_private(it, it.symlink_metadata()))
}

fn read(file: &Path) -> Result<Profile, String> {
    must_be_private(file, file.symlink_metadata())?;
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let (open, mut text) = (
        File::from(rustix::fs::open(file, flags, Mode::empty()).map_err(|it| it.to_string())?),
        String::new(),
    );
    must_be_private(file, open.metadata())?;
    open.take(LARGEST).read_to_string(&mut text).map_err(|error| error.to_string())?;
    Some(Profile::parse(&text)?)
        .filter(|it| it.expires_at > Timestamp::now())
        .ok_or("it has expired".into())
}

fn entries(folder: &Path) -> BTreeSet<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn found_in(folder: &Path) -> Vec<Found> {
    let found = |file: PathBuf| {
        let is_in_place =
            |it: &Profile| file.ends_with(format!("{}/{}.env", deployment(&it.base), it.space));
        let profile = must_be_in_private(folder).and_then(|()| read(&file));
        let profile = profile.and_then(|it| {
            Some(it).filter(is_in_place).ok_or("it is filed under another name".into())
        });
        Found { file, profile }
    };
    entries(folder)
        .into_iter()
        .filter(|it| it.extension() == Some("env".as_ref()))
        .map(found)
        .collect()
}

impl Profiles {
    /// `explicit` is `NABU_CREDENTIALS_DIR`.
    pub fn new(explicit: Option<PathBuf>, home: &Path) -> Self {
        let runtimes = [".codex", ".hermes"].map(|name| home.join(name));
        let inside = |runtime: &PathBuf| runtime.join("secrets/nabu");
        let installed = inside(runtimes.iter().find(|it| it.is_dir()).unwrap_or(&runtimes[0]));
        Self {
            roots: explicit
                .clone()
                .map_or_else(|| runtimes.iter().map(inside).collect(), |it| vec![it]),
            chosen: explicit.unwrap_or(installed),
            legacy: home.join(".hermes/secrets/nabu.env"),
        }
    }

    /// The folder for that vault's profiles, made if need be.
    pub(crate) fn prepare(&self, base: &str) -> Result<PathBuf, Fault> {
        let folder = self.chosen.join(deployment(base));
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&folder)
            .cannot(format!("make {}", folder.display()))?;
        must_be_in_private(&folder).map_err(|flaw| ProfileError::FolderNotPrivate { flaw })?;
        Ok(folder)
    }

    pub(crate) fn save(&self, profile: &Profile) -> Result<PathBuf, Fault> {
        let folder = self.prepare(&profile.base)?;
        let file = folder.join(format!("{}.env", profile.space));
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(&folder)?;
            draft.write_all(profile.to_text().as_bytes())?;
            draft.as_file().sync_all()?;
            draft.persist(&file)?;
            File::open(&folder)?.sync_all()
        };
        write().cannot(format!("write {}", file.display()))?;
        read(&file).map_err(|flaw| ProfileError::UnusableOnceSaved { flaw })?;
        Ok(file)
    }

    pub fn all(&self) -> Vec<Found> {
        self.roots.iter().flat_map(|root| entries(root)).flat_map(|it| found_in(&it)).collect()
    }

    /// The one vault that there are profiles for.
    pub fn only_base(&self) -> Result<String, Fault> {
        let profiles = self.all().into_iter().map(|it| it.profile).chain([read(&self.legacy)]);
        match &Vec::from_iter(BTreeSet::from_iter(profiles.flatten().map(|it| it.base)))[..] {
            [base] => Ok(base.clone()),
            [] => Err(ProfileError::NoneUsable.into()),
            bases => Err(ProfileError::SeveralVaults { bases: bases.to_vec() }.into()),
        }
    }

    /// The older single file is taken over only where that vault has no profile at all.
    pub fn of(&self, base: &str) -> Result<Vec<Found>, Fault> {
        let structured = || {
            self.roots
                .iter()
                .map(|root| found_in(&root.join(deployment(base))))
                .find(|it| !it.is_empty())
        };
        if let (None, Ok(legacy)) = (structured(), read(&self.legacy))
            && legacy.base == base
        {
            self.save(&legacy)?;
        }
        Ok(structured().unwrap_or_default())
    }

    /// The deepest that holds `path` and allows enough. With no path, there must be only one.
    pub fn select(
        &self,
        base: &str,
        path: Option<&VaultPath>,
        to_write: bool,
    ) -> Result<Profile, Fault> {
        let found = self.of(base)?;
        let serves =
            |it: &&Profile| (it.writes || !to_write) && path.is_none_or(|path| it.holds(path));
        let depth = |it: &Profile| path.map(|_| it.root.split('/').count());
        let eligible = found.iter().flat_map(|it| &it.profile).filter(serves);
        let deepest = eligible.clone().map(depth).max();
        match &Vec::from_iter(eligible.filter(|it| Some(depth(it)) == deepest))[..] {
            [only] => Ok((*only).clone()),
            [] => {
                let flaws = found.iter().filter_map(|it| it.profile.clone().err()).collect();
                Err(ProfileError::NoneAllows { base: base.into(), flaws }.into())
            }
            several => {
                let spaces = several.iter().map(|it| format!("{} ({})", it.space, it.root));
                Err(ProfileError::Ambiguous { spaces: spaces.collect() }.into())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    const BASE: &str = "https://box.example:8443/base";

    fn profile(space: &str, root: &str, permissions: &str) -> Profile {
        Profile::from_values([
            "2",
            BASE,
            space,
            root,
            permissions,
            "2999-01-01T00:00:00Z",
            "sesame",
        ])
        .unwrap()
    }

    fn chosen(profiles: &Profiles, path: &str, to_write: bool) -> String {
        let selected = profiles.select(BASE, Some(&VaultPath::parse(path).unwrap()), to_write);
        selected.map_or_else(|fault| fault.message, |it| it.space)
    }

    #[test]
    fn the_deepest_profile_that_allows_enough_is_chosen_and_a_tie_stops() {
        let home = tempfile::tempdir().unwrap();
        let profiles = Profiles::new(None, home.path());
        profiles.save(&profile("wide", "a", "read,write")).unwrap();
        profiles.save(&profile("narrow", "a/b", "read")).unwrap();
        let cases = [("a/b/c.md", false), ("a/b/c.md", true), ("a/b-private/c.md", false)];
        assert_eq!(
            cases.map(|(path, to_write)| chosen(&profiles, path, to_write)),
            ["narrow", "wide", "wide"]
        );
        profiles.save(&profile("twin", "a/b", "read")).unwrap();
        assert!(chosen(&profiles, "a/b/c.md", false).contains("fit equally"));
        profiles
            .save(&Profile { base: "https://other.example".into(), ..profile("far", "a", "read") })
            .unwrap();
        assert!(profiles.only_base().unwrap_err().message.contains("several vaults"));
    }

    #[test]
    fn a_profile_that_is_open_linked_or_expired_is_not_used() {
        let home = tempfile::tempdir().unwrap();
        let profiles = Profiles::new(Some(home.path().join("own")), home.path());
        let file = profiles.save(&profile("one", "a", "read")).unwrap();
        for (path, open, closed) in [(&*file, 0o640, 0o600), (file.parent().unwrap(), 0o755, 0o700)]
        {
            fs::set_permissions(path, fs::Permissions::from_mode(open)).unwrap();
            assert!(chosen(&profiles, "a", false).contains("open to other accounts"));
            fs::set_permissions(path, fs::Permissions::from_mode(closed)).unwrap();
            assert_eq!(chosen(&profiles, "a", false), "one");
        }
        fs::write(&file, fs::read_to_string(&file).unwrap().replace("2999", "1999")).unwrap();
        assert!(chosen(&profiles, "a", false).contains("expired"));
        fs::rename(&file, home.path().join("away"))
            .and_then(|()| symlink(home.path().join("away"), &file))
            .unwrap();
        assert!(chosen(&profiles, "a", false).contains("is a link"));
    }

    #[test]
    fn the_older_single_file_is_taken_over_only_where_there_is_no_other() {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir_all(home.path().join(".hermes/secrets")).unwrap();
        let profiles = Profiles::new(None, home.path());
        for space in ["first", "second"] {
            fs::write(&profiles.legacy, profile(space, "a", "read").to_text()).unwrap();
            fs::set_permissions(&profiles.legacy, fs::Permissions::from_mode(0o600)).unwrap();
            assert_eq!(chosen(&profiles, "a", false), "first");
        }
        assert!(profiles.all()[0].file.starts_with(home.path().join(".hermes/secrets/nabu")));
    }
}
