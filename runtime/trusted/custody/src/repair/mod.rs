//! `ngari repair`: finds what is wrong with the log and the stores of a stopped node, and mends it.
//!
//! No damaged file is deleted: it stays beside its replacement. A repair that loses nothing voids
//! nothing, and one that loses anything is a restore. It can be cut short and run again.

pub(crate) mod log;
mod stores;

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use log::ExaminedLog;
use ngari_audit::{Log, Value};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_keys::{Keyring, TpmAccess};
use ngari_service::setbacks::{Cause, Loss, SERVICES_WITH_A_STORE};
use ngari_service::{StateFolder, make_folder};
use nix::unistd::geteuid;
use rustix::fs::{CWD, RenameFlags, renameat_with};
use serde::Serialize;
use stores::ExaminedStore;

use crate::error::RepairError;
use crate::store_marks::StoresNote;
use crate::{Custody, folder, log_file};

/// What is wrong with one file, and what a repair makes of it.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// Within the state folder.
    pub file: PathBuf,
    pub cause: Cause,
    pub keeps: Vec<String>,
    pub loses: Vec<String>,
    /// Where the damaged file is now, within the state folder.
    pub set_aside: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Report {
    /// The files in which nothing is wrong.
    pub whole: Vec<PathBuf>,
    pub findings: Vec<Finding>,
    /// The cache of what was read from the vault is damaged. The node makes it again by itself.
    pub has_damaged_readings: bool,
}

impl Report {
    /// Whether the repair is a restore, and voids what a restore does.
    pub fn is_a_restore(&self) -> bool {
        self.findings.iter().any(|finding| !finding.loses.is_empty())
    }

    fn add(&mut self, state: &StateFolder, path: &Path, finding: Option<Finding>) {
        match finding {
            Some(finding) => self.findings.push(finding),
            None => self.whole.push(within(state, path)),
        }
    }
}

fn within(state: &StateFolder, path: &Path) -> PathBuf {
    path.strip_prefix(&state.0).unwrap_or(path).into()
}

fn examine_stores(
    state: &StateFolder,
    log: Option<&Log>,
) -> Result<(StoresNote, Vec<ExaminedStore>), Fault> {
    let note =
        StoresNote::of(state, log).map_err(|error| folder::explain(state, "read", &error))?;
    let mut stores = Vec::new();
    for service in SERVICES_WITH_A_STORE {
        stores.extend(ExaminedStore::of(service, state, &note, log)?);
    }
    Ok((note, stores))
}

/// Says what a repair would do, and changes nothing.
pub fn examine(state: &StateFolder) -> Result<Report, Fault> {
    let _lock = folder::lock_existing(state)?;
    report_on(state, &ExaminedLog::of(state)?)
}

fn report_on(state: &StateFolder, examined: &ExaminedLog) -> Result<Report, Fault> {
    let mut report = Report::default();
    report.add(state, &state.audit_log(), examined.finding.clone());
    let log = log_file::open_to_read(&state.audit_log()).ok();
    for store in examine_stores(state, log.as_ref())?.1 {
        report.add(state, &state.store(store.found.service), store.finding);
    }
    let readings = state.readings();
    report.has_damaged_readings = readings.exists() && ngari_store::check(&readings).is_err();
    Ok(report)
}

/// `tpm_device` is where the TPM is, if not where the key's file says.
pub fn repair(state: &StateFolder, tpm_device: Option<String>) -> Result<Report, Fault> {
    let lock = folder::lock_existing(state)?;
    let mut log = ExaminedLog::of(state)?;
    let planned = report_on(state, &log)?;
    if planned.findings.is_empty() {
        return Ok(planned);
    }
    refuse_another_account(state)?;

    let mut losses = Vec::new();
    if log.finding.is_some() {
        let mut keys = Keyring::unlock(&state.keys(), tpm_device.as_deref(), &TpmAccess::Direct)?;
        losses.extend(log.mend(state, &mut keys)?);
    }
    let custody = Custody::open(state, lock, tpm_device, TpmAccess::Direct)?;
    if losses.is_empty() {
        losses.extend(custody.log_loss());
    }
    // Anew, since a mended log says more of them.
    let (note, mut stores) = examine_stores(state, Some(&custody.log))?;
    for store in &mut stores {
        store.write_replacement(state)?;
        losses.extend(store.loss.clone());
    }
    let found = stores.iter().map(|store| store.found);
    custody.accept_stores(note, &Vec::from_iter(found), losses)?;

    let mut report =
        Report { has_damaged_readings: planned.has_damaged_readings, ..Report::default() };
    report.add(state, &state.audit_log(), log.finding);
    for mut store in stores {
        store.put_replacement_in_place(state)?;
        report.add(state, &state.store(store.found.service), store.finding);
    }
    for finding in report.findings.iter().filter(|finding| finding.cause != Cause::Behind) {
        let name = finding.file.file_name().unwrap_or_default().to_string_lossy();
        let status = if finding.loses.is_empty() { "whole" } else { "partial" };
        custody.record(
            AuditEvent::StoreRepaired.entry().with("store", Value::public(name)).status(status),
        )?;
    }
    custody.checkpoint()?;
    Ok(report)
}

/// The node could not open the files that another account, such as root, had written.
fn refuse_another_account(state: &StateFolder) -> Result<(), Fault> {
    let owner = state.0.metadata().cannot(format!("read {}", state.0.display()))?.uid();
    if owner == geteuid().as_raw() {
        return Ok(());
    }
    Err(RepairError::AnotherAccount { folder: state.0.display().to_string() }.into())
}

/// Where the replacement of `path` is written, in a folder that this process may write to.
fn replacement_of(path: &Path) -> Result<PathBuf, Fault> {
    let folder = path.parent().unwrap_or(path);
    make_folder(folder)?;
    // On the appliance the folder is its service's, and goes back to it when the node starts.
    let take_over = || match folder.metadata()?.uid() == geteuid().as_raw() {
        true => Ok(()),
        false => lchown(folder, Some(geteuid().as_raw()), None),
    };
    take_over().cannot(format!("write to {}", folder.display()))?;
    Ok(path.with_added_extension("repaired"))
}

/// A name beside `path` that no file has yet.
fn aside(path: &Path) -> PathBuf {
    let time = Timestamp::now().strftime("%Y%m%dT%H%M%S%.3fZ");
    path.with_added_extension(format!("damaged-{time}"))
}

/// Returns where the damaged file is now, if there was one. No crash leaves `path` without a file.
fn put_in_place(replacement: &Path, path: &Path) -> Result<Option<PathBuf>, Fault> {
    let exchange = || -> io::Result<_> {
        let set_aside = path.try_exists()?.then(|| aside(path));
        match &set_aside {
            Some(set_aside) => {
                fs::rename(replacement, set_aside)?;
                renameat_with(CWD, set_aside, CWD, path, RenameFlags::EXCHANGE)?;
            }
            None => fs::rename(replacement, path)?,
        }
        File::open(path.parent().unwrap_or(path))?.sync_all()?;
        Ok(set_aside)
    };
    exchange().cannot(format!("replace {}", path.display()))
}

/// What a repair says of `loss`.
fn losses_in_words(loss: Option<&Loss>) -> Vec<String> {
    loss.map(Loss::items).unwrap_or_default()
}
