//! What is wrong with the audit log, and the log that takes its place.
//!
//! A log is a chain, so it is kept from its first record up to its first break.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use ngari_audit::{End, Error, Hash, Lineage, Log, UnbrokenStart};
use ngari_error::{Fault, OrFault};
use ngari_keys::Keyring;
use ngari_rendering::counted;
use ngari_service::setbacks::{Cause, Loss};
use ngari_service::{StateFolder, make_folder};
use ngari_store::Salvage;
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;

use super::{Finding, aside, losses_in_words, put_in_place, replacement_of, within};
use crate::folder::explain;
use crate::log_file::open_to_read;
use crate::store_marks::{NOTE, StoresNote, log_mark_file, loss_of_log};

const RECORDS: &str = "records";

#[derive(Default)]
pub(crate) struct ExaminedLog {
    /// What is wrong with the log, or `None` if it is intact and up to date.
    pub(crate) finding: Option<Finding>,
    loss: Option<Loss>,
    salvage: Option<Salvage>,
    /// How many records are kept, and the keys that those name.
    records: u64,
    keys: Option<Lineage>,
}

impl ExaminedLog {
    pub(crate) fn of(state: &StateFolder) -> Result<Self, Fault> {
        let path = state.audit_log();
        let read = open_to_read(&path).and_then(|log| {
            Ok((log.verify(None)?.broken, loss_of_log(state, &log)?, log.standing()?))
        });
        let (mut examined, cause) = match read {
            Ok((None, None, _)) => return Ok(Self::default()),
            Ok((None, loss, standing)) => {
                let (records, keys) = (standing.size, Some(standing.keys));
                (Self { loss, records, keys, ..Self::default() }, Cause::Behind)
            }
            Ok((Some(broken), ..)) => (Self::salvaged(state, Some(broken.seq))?, Cause::Damaged),
            Err(Error::Io(error)) if error.kind() == ErrorKind::NotFound => {
                let mut loss = Loss::new(None, Cause::Missing);
                loss.unreadable.push("all records of the log".into());
                (Self { loss: Some(loss), ..Self::default() }, Cause::Missing)
            }
            Err(error @ Error::Format(_)) => return Err(explain(state, "open", &error)),
            Err(_) => (Self::salvaged(state, None)?, Cause::Damaged),
        };
        let keeps = match (examined.records, &examined.loss) {
            (0, _) => Vec::new(),
            (_, None) => vec!["every record".into()],
            (records, Some(_)) => {
                vec![format!("the first {}", counted(records as usize, "record"))]
            }
        };
        let loses = losses_in_words(examined.loss.as_ref());
        examined.finding =
            Some(Finding { file: within(state, &path), cause, keeps, loses, set_aside: None });
        Ok(examined)
    }

    /// `broken_at` is the first record that is known to be false although its page is whole.
    fn salvaged(state: &StateFolder, broken_at: Option<u64>) -> Result<Self, Fault> {
        let path = state.audit_log();
        let mut salvage = Salvage::of(&path).cannot(format!("read {}", path.display()))?;
        let mut start = UnbrokenStart::default();
        salvage.each_row(RECORDS, |_, line| start.push(&String::from_utf8_lossy(line)));
        let records = start.records().min(broken_at.unwrap_or(u64::MAX));

        let table = salvage.tables.iter().find(|table| table.name == RECORDS);
        let has_all = table.is_some_and(|table| table.rows_lost == 0 && table.rows_kept == records);
        let mut loss = Loss::new(None, Cause::Damaged);
        if !has_all || !salvage.knows_all_tables || broken_at.is_some() {
            loss.unreadable.push(format!("the log from record {records} on"));
        }
        if records > 0 && salvage.meta::<Hash>("secret").is_none() {
            loss.unreadable.push("the salts by which a receipt discloses an earlier value".into());
        }
        Ok(Self {
            finding: None,
            loss: (!loss.unreadable.is_empty()).then_some(loss),
            salvage: Some(salvage),
            records,
            keys: start.keys_within(records),
        })
    }

    /// Leaves a log that opens and names the node's key. Returns what it has lost.
    pub(crate) fn mend(
        &mut self,
        state: &StateFolder,
        keys: &mut Keyring,
    ) -> Result<Option<Loss>, Fault> {
        let Some(mut finding) = self.finding.take() else { return Ok(None) };
        let names_the_key =
            self.keys.as_ref().is_some_and(|named| keys.secrets.settle_on(named.current_key().0));
        if names_the_key && finding.cause == Cause::Behind {
            self.finding = Some(finding);
            return Ok(self.loss.clone());
        }

        let path = state.audit_log();
        let replacement = replacement_of(&path)?;
        let _ = fs::remove_file(&replacement);
        let written = self.write_log(&replacement, keys, names_the_key);
        let node_id = written.map_err(|error| explain(state, "rebuild", &error))?;
        if !names_the_key {
            let loss = self.loss.get_or_insert_with(|| Loss::new(None, finding.cause));
            loss.unreadable = vec!["all records of the log".into()];
            let had_another_authority = set_aside_authority_unless_of(&node_id, state)?;
            if had_another_authority || self.keys.as_ref().is_some_and(|it| it.node_id() != node_id)
            {
                loss.unreadable.push(format!(
                    "the node's id and certificate, since its key was rotated: it is now {node_id}"
                ));
            }
            (finding.keeps, finding.loses) = (Vec::new(), loss.items());
        }
        if self.loss.is_some() {
            prepare_for_a_loss(state)?;
        }
        finding.set_aside = put_in_place(&replacement, &path)?.map(|path| within(state, &path));
        self.finding = Some(finding);
        Ok(self.loss.clone())
    }

    /// Records that do not lead to the node's key cannot be signed, so the log then begins anew.
    /// Returns the node's id.
    fn write_log(
        &mut self,
        path: &Path,
        keys: &Keyring,
        names_the_key: bool,
    ) -> Result<String, Error> {
        let key = keys.secrets.signing_key();
        let mut note = None;
        match &mut self.salvage {
            Some(salvage) if names_the_key => {
                note = salvage.meta::<StoresNote>(NOTE);
                let mut left = self.records;
                Log::rebuild(path, salvage.meta("secret"), key, |keep| {
                    salvage.each_row(RECORDS, |_, line| {
                        if left > 0 {
                            left -= 1;
                            keep(&String::from_utf8_lossy(line));
                        }
                    });
                })?;
            }
            _ => Log::create(path, key)?,
        }
        let log = Log::open(path)?;
        note.iter().try_for_each(|note| log.keep_note(NOTE, note))?;
        let node_id = log.standing()?.keys.node_id();
        fs::remove_file(path.with_extension("tail"))?;
        Ok(node_id)
    }
}

/// The node's CA may sign only for the id that it was made for, which stands in its certificate.
/// Returns whether there was one for another id. The node then makes a new one.
fn set_aside_authority_unless_of(node_id: &str, state: &StateFolder) -> Result<bool, Fault> {
    let path = state.certificates();
    let Ok(stored) = fs::read_to_string(&path) else { return Ok(false) };
    let stored: serde_json::Value = serde_json::from_str(&stored).unwrap_or_default();
    let names_it = |pem: &str| {
        CertificateDer::from_pem_slice(pem.as_bytes())
            .is_ok_and(|der| der.windows(node_id.len()).any(|bytes| bytes == node_id.as_bytes()))
    };
    if stored["authority"]["chain"].as_str().is_some_and(names_it) {
        return Ok(false);
    }
    fs::rename(&path, aside(&path)).cannot(format!("move {} aside", path.display()))?;
    Ok(true)
}

/// Keeps the newest records, which the next append would overwrite. The log is also given a mark that
/// it cannot have reached, so that the loss becomes a restore even if the repair is cut short.
fn prepare_for_a_loss(state: &StateFolder) -> Result<(), Fault> {
    let tail = state.audit_log().with_extension("tail");
    if tail.exists() {
        // Not `fs::copy`, which sets the copy's mode, as the confined backup helper may not.
        let copied = fs::read(&tail).and_then(|bytes| fs::write(aside(&tail), bytes));
        copied.cannot(format!("keep a copy of {}", tail.display()))?;
    }
    make_folder(&state.marks())?;
    let unreachable = End { size: 0, last: Hash::of("a log that has lost records") };
    log_mark_file(state).replace(Some(&unreachable)).cannot("mark the log")
}
