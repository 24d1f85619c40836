//! Opens a backup in a scratch folder, checks all of it, and only then makes it a node.

use std::fs::{self, File};
use std::path::Path;

use jiff::Timestamp;
use ngari_audit::Epoch;
use ngari_channel::{Fault, OrFault};
use ngari_identity::{Keyring, Place, RecoveryCode};
use ngari_messages::StateFolder;
use ngari_messages::custody::Identity;
use walkdir::WalkDir;

use crate::Custody;
use crate::folder::{make_folder, scratch_in};

/// What a backup was found to hold.
pub struct Opened {
    pub node_id: String,
    pub time: Timestamp,
    pub records: u64,
    pub files: u64,
    /// Why its log does not verify, if it does not.
    pub broken_log: Option<Fault>,
}

fn open(
    (backup, code, place): (&Path, &RecoveryCode, Place),
    draft: &StateFolder,
    wanted: impl Fn(&Path) -> bool,
) -> Result<(Opened, Custody, Keyring), Fault> {
    let (manifest, files) = ngari_backup::unpack(backup, &code.identity(), &draft.0, wanted)?;
    let keys = Keyring::recover(&draft.keys(), code, place)?;
    let found = WalkDir::new(&draft.0).max_depth(2).into_iter().flatten().map(|it| it.into_path());
    let mut stores = found.filter(|path| !path.starts_with(draft.vault()));
    stores.try_for_each(|path| match path.extension() {
        Some(ending) if ending == "redb" => ngari_store::check(&path),
        _ => Ok(()),
    })?;

    let custody = Custody::take(draft)?;
    let keys = custody.matched(keys)?;
    let verdict = custody.read(|log| log.verify(Some(&manifest.checkpoint)))?;
    let broken_log = verdict.broken.map(|broken| {
        Fault::new(
            format!("the backup's audit log is broken at record {}: {}", broken.seq, broken.reason),
            "It was broken when the backup was made. An earlier backup may hold it whole.",
        )
    });
    let (node_id, records) = (custody.identity()?.node_id, verdict.records);
    Ok((Opened { node_id, time: manifest.time, records, files, broken_log }, custody, keys))
}

/// Reads every byte. Only the stores are unpacked, into a temporary folder.
pub fn verify_backup(backup: &Path, code: &RecoveryCode) -> Result<Opened, Fault> {
    let scratch = scratch_in(&std::env::temp_dir())?;
    let draft = StateFolder(scratch.path().into());
    let is_plain =
        |path: &Path| path.starts_with(draft.vault()) || path.starts_with(draft.maildir());
    Ok(open((backup, code, Place::AsBefore), &draft, |name| !is_plain(&draft.0.join(name)))?.0)
}

/// A log that was broken before the backup stays broken, and the owner still gets the data back.
pub fn restore(
    backup: &Path,
    code: &RecoveryCode,
    place: Place,
    state: &StateFolder,
) -> Result<(Opened, Identity, Epoch), Fault> {
    let shown = state.0.display();
    if state.0.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Fault::new(
            format!("{shown} is not empty, and a restore replaces nothing"),
            "Stop its node and move that folder aside, or name a new one with --state.",
        ));
    }
    let target = state.0.canonicalize().unwrap_or_else(|_| state.0.clone());
    let nearby = target.ancestors().skip(1).find(|folder| folder.exists());
    let scratch = scratch_in(nearby.unwrap_or(Path::new("/")))?;
    let draft = StateFolder(scratch.path().into());

    let (opened, custody, keys) = open((backup, code, place), &draft, |_| true)?;
    let epoch = custody.write(|log| log.start_epoch(keys.secrets.signing_key()))?;
    let identity = custody.adopt(keys)?;
    drop(custody);

    let parent = target.parent().unwrap_or(Path::new("/"));
    make_folder(parent)?;
    let put_in_place = || {
        rustix::fs::syncfs(File::open(&draft.0)?)?;
        fs::rename(&draft.0, &target)?;
        File::open(parent)?.sync_all()
    };
    put_in_place().cannot(format!("write to {shown}"))?;
    Ok((opened, identity, epoch))
}
