//! Copies a bundle to where nobody else can change it, and checks the whole copy.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use ngari_audit::{Hash, Value};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_rendering::one_line;
use ngari_update_api::installs::Bundle;
use semver::Version;
use sha2::{Digest, Sha256};
use tokio::task::spawn_blocking;

use crate::Updater;
use crate::errors::BundleError;

const MAX_BUNDLE_BYTES: u64 = 8 << 30;

/// Accepts only a bundle for this board whose version is at least `floor`.
pub(crate) fn admit(bundle: &Bundle, board: &str, floor: &Version) -> Result<(), BundleError> {
    if bundle.compatible != board {
        return Err(BundleError::WrongBoard {
            compatible: one_line(&bundle.compatible),
            board: board.into(),
        });
    }
    let Ok(version) = bundle.version.parse::<Version>() else {
        return Err(BundleError::BadVersion { version: one_line(&bundle.version) });
    };
    if version.cmp_precedence(floor).is_lt() {
        return Err(BundleError::TooOld { version: version.to_string(), floor: floor.to_string() });
    }
    Ok(())
}

pub(crate) fn copy_and_hash(mut from: impl Read, mut to: impl Write) -> io::Result<Hash> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 20]);
    while let length @ 1.. = from.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
        to.write_all(&buffer[..length])?;
    }
    Ok(Hash(hasher.finalize().into()))
}

impl Updater {
    pub(crate) fn staged(&self, sha256: Hash) -> PathBuf {
        self.setup.cache.updates().join(format!("{sha256}.raucb"))
    }

    /// Copies and checks a bundle. If it passes, it replaces any bundle that was staged before.
    pub(crate) async fn stage_bundle(&self, file: File) -> Result<Bundle, Fault> {
        let folder = self.setup.cache.updates();
        let copy = folder.join("incoming.raucb");
        let bundle = match self.check(file, &copy).await {
            Ok(bundle) => bundle,
            Err(fault) => {
                let _ = fs::remove_file(&copy);
                self.log.append(AuditEvent::UpdateRefused.entry()).await?;
                return Err(fault);
            }
        };
        let keep = || {
            let others = folder.read_dir()?.flatten().map(|it| it.path()).filter(|it| *it != copy);
            others.collect::<Vec<_>>().into_iter().try_for_each(fs::remove_file)?;
            fs::rename(&copy, self.staged(bundle.sha256))
        };
        keep().cannot("keep the bundle")?;
        let entry =
            AuditEvent::UpdateChecked.entry().with("version", Value::public(&bundle.version));
        self.log.append(entry.with("sha256", Value::public(bundle.sha256))).await?;
        Ok(bundle)
    }

    async fn check(&self, file: File, copy: &Path) -> Result<Bundle, Fault> {
        let about = file.metadata().cannot("read the bundle")?;
        // An upload comes through a socket.
        if !(about.is_file() || about.file_type().is_socket()) || about.len() > MAX_BUNDLE_BYTES {
            return Err(BundleError::NotABundleFile { limit_gib: MAX_BUNDLE_BYTES >> 30 }.into());
        }
        let out = File::create(copy).cannot("copy the bundle")?;
        let copying = spawn_blocking(move || {
            let sha256 = copy_and_hash(file.take(MAX_BUNDLE_BYTES), &out)?;
            out.sync_all().map(|()| sha256)
        });
        let sha256 = copying.await.cannot("copy the bundle")?.cannot("copy the bundle")?;

        let manifest = self
            .rauc
            .inspect(copy)
            .await?
            .map_err(|cause| BundleError::NotSigned { cause: cause.to_string() })?;
        let bundle = Bundle { compatible: manifest.compatible, version: manifest.version, sha256 };
        admit(&bundle, &self.rauc.board().await?, &self.floor()?)?;

        let content = File::open(copy).cannot("read the bundle")?;
        let checked = spawn_blocking(move || manifest.tree.covers(content)).await;
        match checked.cannot("read the bundle")?.cannot("read the bundle")? {
            true => Ok(bundle),
            false => Err(BundleError::Altered.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_boards_bundles_from_the_floor_up_are_admitted() {
        let verdict = |compatible: &str, version: &str| {
            let (compatible, version) = (compatible.into(), version.into());
            let bundle = Bundle { compatible, version, sha256: Hash::default() };
            admit(&bundle, "orin", &Version::new(1, 9, 0))
        };
        for version in ["1.9.0", "1.10.0", "2.0.0-rc.1", "1.9.0+rebuilt"] {
            verdict("orin", version).unwrap();
        }
        for version in ["1.8.99", "1.9.0-rc.1"] {
            assert!(
                matches!(verdict("orin", version), Err(BundleError::TooOld { .. })),
                "{version}"
            );
        }
        assert!(matches!(verdict("orin", ""), Err(BundleError::BadVersion { .. })));
        assert!(matches!(verdict("orin-agx", "2.0.0"), Err(BundleError::WrongBoard { .. })));
    }
}
