//! What is wrong with a service's store, and the store that takes its place.

use std::fs::File;
use std::io::ErrorKind;
use std::path::PathBuf;

use ngari_audit::Log;
use ngari_error::{Fault, OrFault};
use ngari_rendering::counted;
use ngari_service::setbacks::{Cause, Loss};
use ngari_service::{ServiceName, StateFolder};
use ngari_store::{Error, Mark, SERVICE_FORMAT, Salvage};

use super::{Finding, losses_in_words, put_in_place, replacement_of, within};
use crate::error::RepairError;
use crate::folder::explain;
use crate::store_marks::{FoundStore, StoresNote, add_changes_since};

/// The owner's names for tables. Any other table goes by its own name.
const TABLES: [(&str, &str); 20] = [
    ("accounts", "the password for sending mail"),
    ("actions", "the texts of waiting approvals"),
    ("approvers", "the PIN and passkeys"),
    ("chats", "conversations"),
    ("corrections", "invoice corrections"),
    ("exchanges", "the turns of conversations"),
    ("lines", "the history on Somewhere"),
    ("meta", "the store's own description"),
    ("nonces", "the list of used handoffs"),
    ("open", "waiting approvals"),
    ("owner", "the console's password"),
    ("reading", "the accounts that are read"),
    ("secrets", "the accounts' passwords"),
    ("seeds", "the keys for Somewhere"),
    ("settled", "past approvals"),
    ("vault authors", "who wrote which file"),
    ("vault pdfs", "the lists of PDFs' versions"),
    ("vault secrets", "logins, links and tokens"),
    ("vault spaces", "shared folders"),
    ("vault untrusted", "which contents an agent wrote"),
];

fn described(table: &str) -> &str {
    TABLES.iter().find(|(name, _)| *name == table).map_or(table, |(_, words)| words)
}

/// All that a service's store holds.
fn contents(service: ServiceName) -> &'static str {
    match service {
        ServiceName::Agent => {
            "invoice corrections, memories, routines, conversations, the console's password, grants, \
             shares, who wrote which file, and which mail was fetched, so mail that you removed comes back"
        }
        ServiceName::Approval => "the settings, approvals, peers, the PIN and passkeys",
        ServiceName::Courier => "the accounts' passwords and the peers' tokens",
        ServiceName::Participant => "the node's keys, messages and jobs on Somewhere",
        _ => "the record of past updates",
    }
}

pub(super) struct ExaminedStore {
    /// The store that was found, with the mark that it will have once it is repaired.
    pub(super) found: FoundStore,
    /// What is wrong with the store, or `None` if it is intact and up to date.
    pub(super) finding: Option<Finding>,
    pub(super) loss: Option<Loss>,
    salvage: Option<Salvage>,
    replacement: Option<PathBuf>,
}

impl ExaminedStore {
    /// Nothing for a service that never had a store.
    pub(super) fn of(
        service: ServiceName,
        state: &StateFolder,
        note: &StoresNote,
        log: Option<&Log>,
    ) -> Result<Option<Self>, Fault> {
        let path = state.store(service);
        let reading = format!("read {}", path.display());
        let inspected = File::open(&path).map_err(Error::Io).and_then(ngari_store::inspect);
        let (cause, mark, salvage) = match inspected {
            Ok(inspection) => (None, inspection.mark, None),
            Err(Error::Io(error)) if error.kind() == ErrorKind::NotFound => {
                if note.seen(service).is_none() {
                    return Ok(None);
                }
                (Some(Cause::Missing), Mark::default(), None)
            }
            Err(_) => {
                let mut salvage = Salvage::of(&path).cannot(reading)?;
                (Some(Cause::Damaged), salvage.mark(), Some(salvage))
            }
        };
        let found = FoundStore { service, mark };
        let loss = match (cause, &salvage) {
            (Some(cause), salvage) if !salvage.as_ref().is_some_and(Salvage::is_complete) => {
                let mut loss = Loss::new(Some(service), cause);
                loss.unreadable = unreadable(service, salvage.as_ref());
                add_changes_since(mark.time, log, &mut loss).map(|()| Some(loss))
            }
            _ => note.loss_if_behind(&found, log),
        };
        let loss = loss.map_err(|error| explain(state, "read", &error))?;
        let finding = cause.or(loss.as_ref().map(|loss| loss.cause)).map(|cause| Finding {
            file: within(state, &path),
            cause,
            keeps: kept(cause, salvage.as_ref()),
            loses: losses_in_words(loss.as_ref()),
            set_aside: None,
        });
        Ok(Some(Self { found, finding, loss, salvage, replacement: None }))
    }

    /// An older copy is whole, and stays as it is.
    pub(super) fn write_replacement(&mut self, state: &StateFolder) -> Result<(), Fault> {
        if self.finding.as_ref().is_none_or(|finding| finding.cause == Cause::Behind) {
            return Ok(());
        }
        let replacement = replacement_of(&state.store(self.found.service))?;
        let doing = format!("write {}", replacement.display());
        match Salvage::write_store(self.salvage.as_mut(), &replacement, SERVICE_FORMAT) {
            Ok(()) => self.replacement = Some(replacement),
            Err(Error::Io(error)) => return Err(Fault::io(doing, &error)),
            Err(error) => {
                let (path, cause) = (replacement.display().to_string(), error.to_string());
                return Err(RepairError::CannotWriteStore { path, cause }.into());
            }
        }
        Ok(())
    }

    pub(super) fn put_replacement_in_place(&mut self, state: &StateFolder) -> Result<(), Fault> {
        if let (Some(replacement), Some(finding)) = (&self.replacement, &mut self.finding) {
            let set_aside = put_in_place(replacement, &state.store(self.found.service))?;
            finding.set_aside = set_aside.map(|path| within(state, &path));
        }
        Ok(())
    }
}

fn kept(cause: Cause, salvage: Option<&Salvage>) -> Vec<String> {
    match salvage {
        None if cause == Cause::Behind => vec!["all that this older copy holds".into()],
        None => Vec::new(),
        Some(salvage) if salvage.is_complete() => vec!["everything that it held".into()],
        Some(salvage) => {
            let tables = salvage.tables.iter().filter(|table| table.rows_kept > 0);
            let rows = |count: u64| counted(count as usize, "row");
            tables.map(|it| format!("{} ({})", described(&it.name), rows(it.rows_kept))).collect()
        }
    }
}

fn unreadable(service: ServiceName, salvage: Option<&Salvage>) -> Vec<String> {
    let has_rows = |salvage: &&Salvage| salvage.tables.iter().any(|table| table.rows_kept > 0);
    let Some(salvage) = salvage.filter(has_rows) else { return vec![contents(service).into()] };
    let mut items = Vec::new();
    for table in salvage.tables.iter().filter(|table| table.rows_lost > 0) {
        let all = counted((table.rows_lost + table.rows_kept) as usize, "row");
        items.push(format!("{} ({} of {all})", described(&table.name), table.rows_lost));
    }
    if !salvage.knows_all_tables {
        items.push("perhaps its last change, or tables whose names are lost".into());
    }
    items
}
